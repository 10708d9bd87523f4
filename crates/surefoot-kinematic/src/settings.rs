use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{Result, State, limits};
use surefoot_math::Vec3;

/// Which length a move keeps on a slope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, State)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SlopeSpeed {
    /// Its length as seen from above, so slopes cost no time.
    #[default]
    #[state(tag = 0)]
    Horizontal,
    /// Its length along the ground.
    #[state(tag = 1)]
    AlongSurface,
}

/// How a kinematic character moves. Any of it can be changed later.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
#[non_exhaustive]
pub struct CharacterSettings {
    /// The steepest floor, in radians: above 0 and up to 1.5, and 0.8 by default. Anything steeper is a wall.
    pub max_slope_angle: f64,
    /// How far it looks down for floor, in metres; 0.3 by default. With too little it skips down stairs, and with
    /// too much it is pulled off ledges.
    pub snap_distance: f64,
    /// The gap that it keeps from every surface, in metres; 0.02 by default. It must stay well above the
    /// rounding of a position. A thick one shows as hovering, and closes narrow doors.
    pub skin: f64,
    /// The tallest riser that it climbs, in metres; 0.35 by default. Its round foot also rolls over any edge
    /// that it meets at a floor's angle, which is 0.13 m with the defaults.
    pub step_height: f64,
    /// What its pushes weigh, in kilograms; 80 by default. A steady push is a force of mass × speed: at 4 m/s
    /// it slides about 54 kg at a friction of 0.6.
    pub mass: f64,
    /// The heaviest body that it pushes, in its own masses; 2 by default. At 0 it pushes none.
    pub push_max_mass_ratio: f64,
    /// Any direction, +y by default.
    pub up: Vec3,
    /// Whether a fall snaps to the floor too, as it does by default. If not, only a character that was
    /// grounded snaps, and the end of a fall is not cut short.
    pub snap_in_air: bool,
    /// Which length a move keeps on a slope.
    pub slope_speed: SlopeSpeed,
    /// The layers that it is on, 1 by default.
    pub layers: u64,
    /// The layers that block it, all by default.
    pub mask: u64,
    /// The host's own number.
    pub user_data: u64,
}

impl Default for CharacterSettings {
    fn default() -> Self {
        Self {
            max_slope_angle: 0.8,
            snap_distance: 0.3,
            skin: 0.02,
            step_height: 0.35,
            mass: 80.0,
            push_max_mass_ratio: 2.0,
            up: Vec3::Y,
            snap_in_air: true,
            slope_speed: SlopeSpeed::Horizontal,
            layers: 1,
            mask: u64::MAX,
            user_data: 0,
        }
    }
}

/// The same setters go on the settings and on the definition that holds them.
macro_rules! setting_setters {
    ($($within:ident)?) => {
        surefoot_core::setters! {
            with_max_slope_angle => $($within.)? max_slope_angle: f64,
            with_snap_distance => $($within.)? snap_distance: f64,
            with_skin => $($within.)? skin: f64,
            with_step_height => $($within.)? step_height: f64,
            with_mass => $($within.)? mass: f64,
            with_push_max_mass_ratio => $($within.)? push_max_mass_ratio: f64,
            with_up => $($within.)? up: into Vec3,
            with_snap_in_air => $($within.)? snap_in_air: bool,
            with_slope_speed => $($within.)? slope_speed: SlopeSpeed,
            with_layers => $($within.)? layers: u64,
            with_mask => $($within.)? mask: u64,
            with_user_data => $($within.)? user_data: u64,
        }
    };
}

impl CharacterSettings {
    setting_setters!();

    /// These settings with a unit `up`, if each is sound.
    pub(crate) fn checked(self) -> Result<Self> {
        check::slope_angle("max_slope_angle", self.max_slope_angle)?;
        check::non_negative("snap_distance", self.snap_distance, f64::MAX)?;
        check::positive("skin", self.skin, f64::MAX)?;
        check::non_negative("step_height", self.step_height, f64::MAX)?;
        check::mass("mass", self.mass)?;
        check::non_negative("push_max_mass_ratio", self.push_max_mass_ratio, limits::MAX_PUSH_MASS_RATIO)?;
        Ok(Self { up: check::direction("up", self.up)?, ..self })
    }
}

/// What a kinematic character does to dynamic bodies and to other characters, and they to it. All of it is off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
#[non_exhaustive]
pub struct ContactSettings {
    /// Whether it weighs on dynamic ground with its mass, so that a seesaw tips and a raft sits lower. It takes a `World`.
    pub presses_ground: bool,
    /// A dynamic body of at least this many kilograms shoves it as a kinematic one does, until it is pinned.
    pub yields_to_mass: Option<f64>,
    /// Above 0 it is soft. Two soft characters pass through each other, and where they overlap they drift apart at up
    /// to this many metres a second. With less than a third of its pace a crowd walks inside itself.
    pub separation_speed: f64,
}

impl ContactSettings {
    surefoot_core::setters! {
        with_presses_ground => presses_ground: bool,
        with_yields_to_mass => yields_to_mass: some f64,
        with_separation_speed => separation_speed: f64,
    }

    pub(crate) fn checked(self) -> Result<Self> {
        self.yields_to_mass.map(|mass| check::mass("yields_to_mass", mass)).transpose()?;
        check::non_negative("separation_speed", self.separation_speed, limits::MAX_SPEED).map(|_| self)
    }
}

/// Describes a kinematic character. The default is a person 1.8 m tall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
#[non_exhaustive]
pub struct CharacterDef {
    /// The capsule's centre. On a level floor it rests at `half_height + radius + skin`.
    pub position: Vec3,
    /// Half of the capsule's core segment, in metres; 0.5 by default.
    pub half_height: f64,
    /// In metres; 0.4 by default.
    pub radius: f64,
    /// How it moves.
    pub settings: CharacterSettings,
    /// A number that no other character or body has. It finds this one on any peer, and breaks ties before the id does.
    pub key: Option<u64>,
}

impl Default for CharacterDef {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            half_height: 0.5,
            radius: 0.4,
            settings: CharacterSettings::default(),
            key: None,
        }
    }
}

impl CharacterDef {
    surefoot_core::setters! {
        at => position: into Vec3,
        with_half_height => half_height: f64,
        with_radius => radius: f64,
        with_settings => settings: CharacterSettings,
        with_key => key: some u64,
    }
    setting_setters!(settings);
}
