use serde::{Deserialize, Serialize};
use surefoot_collision::{Collider, ColliderDef, Filter, Part};
use surefoot_core::internal::{Renaming, check};
use surefoot_core::{BodyId, ColliderId, Diff, Malformed, Reader, Result, State, Writer, limits};
use surefoot_math::{Pose, Quat, Vec3, cos};

use crate::motion::bounded;
use crate::{Bodies, CharacterDef, CharacterSettings, CharacterShape, ContactSettings};

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub struct Ground {
    /// The unit normal of the floor. On the nose of a step it is the tread's, and in a trough the crease's.
    pub normal: Vec3,
    /// The point stood on.
    pub point: Vec3,
    /// The velocity of that point, with a conveyor's.
    pub velocity: Vec3,
    /// The body.
    pub body: BodyId,
    /// The body's key, which finds it on a peer that has other ids.
    pub body_key: Option<u64>,
    /// The collider.
    pub collider: ColliderId,
    /// Its triangle, cell or voxel.
    pub part: Part,
    /// That part's material index.
    pub material: u16,
}

impl Ground {
    /// The ground of a character of another kind.
    #[doc(hidden)]
    pub fn new(
        [normal, point, velocity]: [Vec3; 3],
        (id, collider): (ColliderId, &Collider),
        part: Part,
        material: u16,
    ) -> Self {
        Self {
            normal,
            point,
            velocity,
            body: collider.body(),
            body_key: collider.owner().key,
            collider: id,
            part,
            material,
        }
    }
}

/// All that a move reads and changes: what a server sends to correct a client.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub struct CharacterState {
    /// The capsule's centre.
    pub position: Vec3,
    /// Half of the capsule's core segment.
    pub half_height: f64,
    /// The capsule's radius.
    pub radius: f64,
    /// What it stands on, unless it is in the air.
    pub ground: Option<Ground>,
}

impl CharacterState {
    #[doc(hidden)]
    pub fn rename(&mut self, names: &mut dyn Renaming) {
        if let Some(ground) = &mut self.ground {
            (ground.body, ground.collider) = (names.body(ground.body), names.collider(ground.collider));
        }
    }

    fn check(&self) -> Result<()> {
        check::position("position", self.position)?;
        check::positive("radius", self.radius, limits::MAX_CHARACTER_SIZE)?;
        check::non_negative("half_height", self.half_height, limits::MAX_CHARACTER_SIZE)?;
        if let Some(ground) = &self.ground {
            check::unit("ground.normal", ground.normal)?;
            check::vector("ground.point", ground.point, limits::MAX_TRANSLATION)?;
            check::vector("ground.velocity", ground.velocity, limits::MAX_TRANSLATION)?;
        }
        Ok(())
    }
}

/// A kinematic character. A `World` keeps these for you; without one, keep them yourself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character {
    pub(crate) state: CharacterState,
    pub(crate) settings: CharacterSettings,
    pub(crate) shape: CharacterShape,
    pub(crate) contact: ContactSettings,
    body: Option<BodyId>,
    /// Takes +y to `up`.
    pub(crate) rotation: Quat,
    /// The least y of a floor's normal.
    pub(crate) floor_cos: f64,
}

impl Character {
    /// A character in the air.
    pub fn new(def: CharacterDef) -> Result<Self> {
        let CharacterDef { position, half_height, radius, settings, key: _ } = def;
        Self::from_parts(CharacterState { position, half_height, radius, ground: None }, settings, None)
    }

    fn from_parts(state: CharacterState, settings: CharacterSettings, body: Option<BodyId>) -> Result<Self> {
        /// A slope built at exactly the steepest angle is floor, whichever way its normal was rounded.
        const ROUNDING: f64 = 1e-9;
        state.check()?;
        let settings = settings.checked()?;
        let rotation = Quat::from_rotation_arc(Vec3::Y, settings.up);
        let (shape, contact) = Default::default();
        Ok(Self {
            state,
            settings,
            shape,
            contact,
            body,
            rotation,
            floor_cos: cos(settings.max_slope_angle) - ROUNDING,
        })
    }

    /// Gives it another shape of the same width and height. The next move frees it of what that overlaps.
    #[must_use]
    pub fn with_shape(self, shape: CharacterShape) -> Self {
        Self { shape, ..self }
    }

    /// A capsule, unless it was given another.
    #[inline]
    pub fn shape(&self) -> CharacterShape {
        self.shape
    }

    /// What it does to bodies and to other characters, and they to it.
    #[inline]
    pub fn contact_settings(&self) -> &ContactSettings {
        &self.contact
    }

    /// Changes that.
    pub fn set_contact_settings(&mut self, settings: ContactSettings) -> Result<()> {
        self.contact = settings.checked()?;
        Ok(())
    }

    #[inline]
    pub(crate) fn is_soft(&self) -> bool {
        self.contact.separation_speed > 0.0
    }

    #[inline]
    pub(crate) fn skin(&self) -> f64 {
        bounded(self.settings.skin)
    }

    /// Names the body that holds its own capsule among the colliders, so that it does not run into itself.
    #[must_use]
    pub fn with_body(self, body: BodyId) -> Self {
        Self { body: Some(body), ..self }
    }

    /// The body that holds its capsule. In a `World` it always has one.
    #[inline]
    pub fn body(&self) -> Option<BodyId> {
        self.body
    }

    /// Its shape as a collider, for others to see.
    pub fn collider_def(&self) -> Result<ColliderDef> {
        let CharacterSettings { layers, mask, user_data, .. } = self.settings;
        let mut def = ColliderDef::new(self.shape.sized(self.state.half_height, self.state.radius)?);
        def.soft = self.is_soft();
        Ok(def.with_layers(layers).with_mask(mask).with_user_data(user_data))
    }

    /// The capsule's centre.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.state.position
    }

    /// The capsule's centre, and the rotation that takes +y to its `up`.
    #[inline]
    pub fn pose(&self) -> Pose {
        Pose::new(self.state.position, self.rotation)
    }

    /// What it stands on.
    #[inline]
    pub fn ground(&self) -> Option<&Ground> {
        self.state.ground.as_ref()
    }

    /// Whether it stands on anything.
    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.state.ground.is_some()
    }

    /// The normal of its ground, which is zero in the air.
    pub fn ground_normal(&self) -> Vec3 {
        self.ground().map_or(Vec3::ZERO, |ground| ground.normal)
    }

    /// Its half height and its radius.
    pub fn stance(&self) -> (f64, f64) {
        (self.state.half_height, self.state.radius)
    }

    /// How it moves.
    #[inline]
    pub fn settings(&self) -> &CharacterSettings {
        &self.settings
    }

    /// Its position, stance and ground.
    #[inline]
    pub fn state(&self) -> &CharacterState {
        &self.state
    }

    /// Changes how it moves. A new `up` turns it about its centre, and takes its ground away.
    pub fn set_settings(&mut self, settings: CharacterSettings) -> Result<()> {
        let changed = Self::from_parts(self.state, settings, self.body)?;
        let ground = self.state.ground.filter(|_| changed.settings.up == self.settings.up);
        *self = Self {
            state: CharacterState { ground, ..self.state },
            shape: self.shape,
            contact: self.contact,
            ..changed
        };
        Ok(())
    }

    /// Sets its position, stance and ground exactly.
    pub fn set_state(&mut self, state: CharacterState) -> Result<()> {
        state.check()?;
        self.state = state;
        Ok(())
    }

    /// Puts it somewhere else, in the air.
    pub fn teleport(&mut self, position: impl Into<Vec3>) -> Result<()> {
        self.set_state(CharacterState { position: position.into(), ground: None, ..self.state })
    }

    pub(crate) fn displaced(&self, by: Vec3) -> Self {
        Self { state: CharacterState { position: self.state.position + by, ..self.state }, ..*self }
    }

    /// For a state that one of this crate's own calls has just worked out.
    #[doc(hidden)]
    #[inline]
    pub fn state_mut(&mut self) -> &mut CharacterState {
        &mut self.state
    }

    /// Sees all that blocks this character.
    #[inline]
    pub fn filter(&self) -> Filter<'static> {
        let mut filter = Filter::default().with_mask(self.settings.mask).with_layers(self.settings.layers);
        (filter.ignored_body, filter.soft) = (self.body, self.is_soft());
        filter
    }

    #[inline]
    pub(crate) fn filter_among<'a>(&self, bodies: &'a dyn Bodies) -> Filter<'a> {
        self.filter().without_bodies(self.body.map_or(&[], |body| bodies.passed_by(body)))
    }
}

impl State for Character {
    fn write(&self, out: &mut Writer) {
        self.state.write(out);
        self.settings.write(out);
        self.body.write(out);
        (self.shape, self.contact).write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let character = Self::from_parts(State::read(input)?, State::read(input)?, State::read(input)?)?;
        let (shape, contact): (_, ContactSettings) =
            if input.version() >= 2 { State::read(input)? } else { Default::default() };
        Ok(Self { shape, contact: contact.checked()?, ..character })
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        self.state.diff(&other.state, diff);
        self.settings.diff(&other.settings, diff);
        diff.field("body", &self.body, &other.body);
        diff.field("shape", &self.shape, &other.shape);
        self.contact.diff(&other.contact, diff);
    }
}
