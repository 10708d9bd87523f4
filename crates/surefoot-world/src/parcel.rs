//! Objects on their way from one world to another.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use surefoot_character3d::{Floating, Motor};
use surefoot_core::internal::{NO_BODY, Renaming, check};
use surefoot_core::{
    Blocks, BodyId, Diff, Error, FORMAT_VERSION, Malformed, Reader, Result, State, StateHash, Writer, hash,
    limits,
};
use surefoot_dynamics::internal::{Burden, Cargo, Landmark, Unpacking};
use surefoot_kinematic::ControllerInput;
use surefoot_math::Pose;

use crate::characters::Traveller;
use crate::owners::BodyOwner;
use crate::{Command, HitBox, View, World};

/// Bodies and characters apart from any world, with their joints, constraints, contact impulses, controllers and hit boxes.
/// [`World::take_out`] makes one, and [`World::put_in`] takes it. It goes through serde.
#[derive(Clone, Debug)]
pub struct Parcel(Arc<Contents>);

#[derive(Debug, State)]
struct Contents {
    objects: Objects,
    landmarks: Vec<Landmark>,
    /// What the old world remembered of its last step. That depends on what else it held, so `hash_of` leaves it out.
    machines: Vec<(BodyId, Pose)>,
    burdens: Vec<Burden>,
}

#[derive(Debug, State)]
struct Objects {
    cargo: Cargo,
    /// One for each body.
    roles: Vec<(Role, Vec<HitBox>)>,
}

#[derive(Clone, Debug, State)]
enum Role {
    #[state(tag = 0)]
    Body(Option<(Motor, ControllerInput)>),
    #[state(tag = 1)]
    Floating(Box<Floating>),
    #[state(tag = 2)]
    Kinematic(Box<Traveller>),
}

impl Role {
    fn renamed(mut self, names: &mut dyn Renaming) -> Self {
        match &mut self {
            Self::Body(_) => {}
            Self::Floating(floating) => floating.rename(names),
            Self::Kinematic(traveller) => traveller.rename(names),
        }
        self
    }
}

impl Parcel {
    /// The keys of its bodies and characters.
    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.0.objects.cargo.bodies().iter().filter_map(|body| body.key())
    }
}

impl View {
    /// A copy of the bodies and characters that have these keys. Take it between a step and the next commands.
    pub fn parcel(&self, keys: impl IntoIterator<Item = u64>) -> Result<Parcel> {
        let find = |key| {
            self.find_body(key)
                .ok_or_else(|| Error::invalid("keys", format_args!("has {key}, which nothing has")))
        };
        let ids = BTreeSet::from_iter(keys).into_iter().map(find).collect::<Result<Vec<_>>>()?;
        let (cargo, mut names) = self.dynamics.pack(&self.colliders, &ids);
        let roles = ids.iter().map(|&id| {
            let role = match self.owners.get(id) {
                BodyOwner::None => Role::Body(self.motor_state(id)),
                BodyOwner::Floating(floating) => Role::Floating(self.floatings[floating].clone().into()),
                BodyOwner::Character(character) => Role::Kinematic(self.traveller(character).into()),
            };
            Ok((role.renamed(&mut names), self.hit_boxes(id)?.cloned().collect()))
        });
        let objects = Objects { cargo, roles: roles.collect::<Result<_>>()? };
        let machines = self.machines.poses_before_step().iter();
        let machines = machines.filter_map(|&(id, pose)| Some((names.known_body(id)?, pose))).collect();
        let burdens = self.burdens.iter().filter(|burden| ids.contains(&burden.body));
        let burdens = burdens.map(|&burden| Burden { body: names.body(burden.body), ..burden }).collect();
        Ok(Parcel(Arc::new(Contents { objects, landmarks: names.into_landmarks(), machines, burdens })))
    }

    /// The hash of all that a [parcel](Self::parcel) of these keys holds. Ids and the tick have no bearing on it, so it
    /// shows that objects are the same in two worlds.
    pub fn hash_of(&self, keys: impl IntoIterator<Item = u64>) -> Result<StateHash> {
        self.parcel(keys).map(|parcel| hash(&parcel.0.objects))
    }

    /// An error leaves it half changed.
    fn unpack(
        &mut self,
        Contents { objects, landmarks, machines, burdens }: &Contents,
    ) -> Result<(), Malformed> {
        let mut names = Unpacking::new(landmarks, &self.dynamics, &self.colliders);
        let ids = self.dynamics.unpack(&mut self.colliders, &objects.cargo, &mut names)?;
        Malformed::unless(ids.len() == objects.roles.len(), "its bodies and their owners differ in number")?;
        for (&id, (role, hit_boxes)) in ids.iter().zip(&objects.roles) {
            self.cast_in_role(id, role.clone().renamed(&mut names))?;
            self.put_hit_boxes(id, hit_boxes)?;
            self.note_for_sensors(id);
        }
        for &(id, pose) in machines {
            check::stored_pose(pose, 2.0 * limits::MAX_POSITION)?;
            Some(names.body(id))
                .filter(|&id| id != NO_BODY)
                .into_iter()
                .for_each(|id| self.machines.learn(id, pose));
        }
        self.measure_machines();
        let all = self.burdens.make_mut();
        all.extend(burdens.iter().map(|&burden| Burden { body: names.body(burden.body), ..burden }));
        all.sort_by_key(|burden| burden.body);
        self.load_burdens()
    }

    fn cast_in_role(&mut self, id: BodyId, role: Role) -> Result<(), Malformed> {
        let fits = self.body(id)?.is_character() == matches!(role, Role::Kinematic(_));
        Malformed::unless(fits, "a character and its body disagree")?;
        match role {
            Role::Body(None) => {}
            Role::Body(Some((motor, input))) => self.put_motor_state(id, Some((motor, input.checked()?))),
            Role::Floating(floating) => {
                Malformed::unless(floating.body() == id, "a character has another's body")?;
                self.floatings.check_room(1)?;
                let floating = self.floatings.insert(*floating);
                self.load_floating(floating)?;
            }
            Role::Kinematic(traveller) => self.admit(id, *traveller)?,
        }
        Ok(())
    }
}

impl World {
    /// Removes the bodies and characters that have these keys, and returns them as a [parcel](View::parcel).
    pub fn take_out(&mut self, keys: impl IntoIterator<Item = u64>) -> Result<Parcel> {
        let parcel = check::float_mode().and_then(|()| self.parcel(keys));
        let parcel = self.unless_refused(parcel)?;
        for id in Vec::from_iter(parcel.keys().filter_map(|key| self.find_body(key))) {
            self.destroy_object(id)?;
        }
        Ok(parcel)
    }

    /// Removes a body, or the character whose body it is.
    pub fn destroy_object(&mut self, body: BodyId) -> Result<()> {
        match self.owners.get(body) {
            BodyOwner::None => self.destroy_body(body),
            BodyOwner::Character(id) => self.destroy_character(id),
            BodyOwner::Floating(id) => self.destroy_floating(id),
        }
    }

    /// Adds a parcel's objects. Where their surroundings are the same, they go on with the same bits.
    ///
    /// What they touch or are joined to is found by its key, or else by its shape and place. A parcel is refused if one of
    /// its keys is taken, if the other end of a joint is missing, or if it is unsound.
    pub fn put_in(&mut self, parcel: impl std::borrow::Borrow<Parcel>) -> Result<()> {
        let parcel = parcel.borrow();
        let result = self.edit(|view| {
            let mut changed = view.clone();
            changed
                .unpack(&parcel.0)
                .map_err(|why| Error::invalid("parcel", format_args!("does not fit: {why}")))?;
            view.clone_from(&changed);
            Ok(())
        });
        self.conclude(result, || Command::PutIn { parcel: parcel.clone() })
    }
}

impl State for Parcel {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        Contents::read(input).map(|contents| Self(contents.into()))
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        self.0.diff(&other.0, diff);
    }
}

impl PartialEq for Parcel {
    fn eq(&self, other: &Self) -> bool {
        hash(self) == hash(other)
    }
}

/// The solver's records are read as they are in a snapshot, by the same migrations.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Parcel")]
struct Stored {
    format: u32,
    geometry: Vec<Vec<u8>>,
    contents: Vec<u8>,
}

impl Serialize for Parcel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut out = Writer::new();
        self.write(&mut out);
        let geometry = out.take_blocks().iter().map(|(_, bytes)| bytes.to_vec()).collect();
        Stored { format: FORMAT_VERSION, geometry, contents: out.take_bytes() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Parcel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (Stored { format, geometry, contents }, mut blocks) =
            (Stored::deserialize(deserializer)?, Blocks::default());
        if !(2..=FORMAT_VERSION).contains(&format) {
            return Err(D::Error::custom(format_args!(
                "a parcel has format {format}, but 2 to {FORMAT_VERSION} can be read"
            )));
        }
        geometry.into_iter().for_each(|bytes| _ = blocks.insert(bytes));
        Reader::new(&contents).with_version(format).with_blocks(&blocks).whole().map_err(D::Error::custom)
    }
}
