//! The general joint, of which every named joint and every velocity constraint is a case.

use smallvec::SmallVec;
use surefoot_core::State;
use surefoot_math::{Quat, Vec3, clamp};

use super::{AxisDrive, Joint, JointKind, JointSpring, SpringTarget};
use crate::{ConstraintDef, ConstraintKind};

/// A measure of where the first frame is in the second. A number names an axis, and an angle wraps half a turn from
/// its `middle`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Coordinate {
    Slide(usize),
    Distance,
    /// A part of a turn that stays small.
    Rotation(usize),
    /// A part of the turn from one x axis to the other, which stays small however they twist.
    Tilt(usize),
    /// About the second x axis.
    Angle {
        middle: f64,
    },
    /// One of three turns in a row: about the second x, about y, and about the first z.
    Cardan {
        axis: usize,
        middle: f64,
    },
    /// The rate of turning about the first x axis.
    Spin,
    /// What is left of the turn after the swing.
    Twist {
        middle: f64,
    },
    /// The angle between the x axes.
    Swing,
}

/// A spring without its target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spring {
    pub frequency: f64,
    pub damping_ratio: f64,
    pub max_force: f64,
}

impl From<JointSpring> for Spring {
    fn from(JointSpring { frequency, damping_ratio, max_force, .. }: JointSpring) -> Self {
        Self { frequency, damping_ratio, max_force }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    /// To keep this value.
    Lock(f64),
    Spring {
        spring: Spring,
        target: f64,
    },
    Motor {
        speed: f64,
        forces: [f64; 2],
    },
    LowerLimit,
    UpperLimit,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    pub coordinate: Coordinate,
    pub goal: Goal,
    pub limits: Option<[f64; 2]>,
    /// Which of its joint's free motions it acts on.
    motion: u8,
}

impl Axis {
    #[inline]
    pub fn is_locked(&self) -> bool {
        matches!(self.goal, Goal::Lock(_))
    }

    /// Where its force is kept between steps. It stays the same while other rows come and go.
    #[inline]
    fn slot(&self) -> Option<usize> {
        let place = match self.goal {
            Goal::Lock(_) => return None,
            Goal::Motor { .. } => 0,
            Goal::LowerLimit => 1,
            Goal::UpperLimit => 2,
            Goal::Spring { .. } => 3,
        };
        Some(4 * usize::from(self.motion) + place)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Axes {
    /// Whether the origins of the frames are held together.
    pub is_pinned: bool,
    /// Locks come first.
    pub rows: Vec<Axis>,
    /// A spring toward a rotation of the first frame in the second.
    pub pose: Option<(Spring, Quat)>,
}

impl Axes {
    #[inline]
    pub fn set_joint(&mut self, joint: &Joint) {
        use Coordinate::{Angle, Distance, Rotation, Slide, Spin, Swing, Tilt, Twist};
        let def = &joint.def;
        let drive = AxisDrive { limits: def.limits, motor: def.motor, spring: def.spring };
        // A swing or a distance passes through zero and rises again, so a limit there must not stop it.
        let unsigned =
            def.limits.map(|[least, most]| [if least > 0.0 { least } else { f64::NEG_INFINITY }, most]);
        self.reset(matches!(def.kind, JointKind::Fixed | JointKind::Ball | JointKind::Hinge));
        match def.kind {
            JointKind::Fixed => self.lock([Rotation(0), Rotation(1), Rotation(2)], 0.0),
            JointKind::Ball => {
                self.pose = def
                    .spring
                    .map(|spring| (spring.into(), pose_in_frame(&spring, joint.frames[0].rotation)));
                self.drive(0, Spin, AxisDrive { motor: def.motor, ..AxisDrive::default() }, 0.0);
                self.drive(0, Swing, AxisDrive { limits: unsigned, ..AxisDrive::default() }, 0.0);
                let twist = AxisDrive { limits: def.twist_limits, ..AxisDrive::default() };
                self.drive(1, Twist { middle: middle(&twist, 0.0) }, twist, 0.0);
            }
            JointKind::Hinge => {
                self.lock([Tilt(1), Tilt(2)], 0.0);
                self.drive(0, Angle { middle: middle(&drive, joint.angle) }, drive, 0.0);
            }
            JointKind::Slider => {
                self.lock([Rotation(0), Rotation(1), Rotation(2), Slide(1), Slide(2)], 0.0);
                self.drive(0, Slide(0), drive, joint.length);
            }
            JointKind::Distance if drive == AxisDrive::default() => self.lock([Distance], joint.length),
            JointKind::Distance => {
                self.drive(0, Distance, AxisDrive { limits: unsigned, ..drive }, joint.length)
            }
            JointKind::General => self.set_general(joint),
        }
    }

    fn set_general(&mut self, joint: &Joint) {
        let (slides, turns) = (joint.def.locks.translation, joint.def.locks.rotation);
        let locked = |locks: [bool; 3]| (0..3).filter(move |&axis| locks[axis]);
        self.is_pinned = slides == [true; 3];
        match turns {
            [true, true, true] => self.lock((0..3).map(Coordinate::Rotation), 0.0),
            _ => self.lock(locked(turns).map(|axis| Coordinate::Cardan { axis, middle: 0.0 }), 0.0),
        }
        if !self.is_pinned {
            self.lock(locked(slides).map(Coordinate::Slide), 0.0);
        }
        for (motion, &drive) in joint.drives.iter().flat_map(|drives| drives.iter()).enumerate() {
            let (axis, target) = (motion % 3, drive.spring.map_or(0.0, |spring| target_of(&spring, 0.0)));
            match motion < 3 {
                true if !slides[axis] => self.drive(motion as u8, Coordinate::Slide(axis), drive, 0.0),
                false if !turns[axis] => {
                    self.drive(
                        motion as u8,
                        Coordinate::Cardan { axis, middle: middle(&drive, target) },
                        drive,
                        0.0,
                    );
                }
                _ => {}
            }
        }
    }

    /// Multiplies each spring's frequency, and keeps the force of its damper.
    pub fn soften(&mut self, factor: f64) {
        let springs = self.rows.iter_mut().filter_map(|row| match &mut row.goal {
            Goal::Spring { spring, .. } => Some(spring),
            _ => None,
        });
        for spring in springs.chain(self.pose.as_mut().map(|(spring, _)| spring)) {
            (spring.frequency, spring.damping_ratio) =
                (spring.frequency * factor, spring.damping_ratio * factor);
        }
    }

    /// For frames whose x is the constraint's axis.
    pub fn set_constraint(&mut self, def: &ConstraintDef) {
        let coordinate = match def.kind {
            ConstraintKind::Linear => Coordinate::Slide(0),
            ConstraintKind::Angular => Coordinate::Angle { middle: 0.0 },
        };
        let goal = Goal::Motor { speed: def.target_velocity, forces: [def.min_force, def.max_force] };
        self.reset(false);
        self.rows.push(Axis { coordinate, goal, limits: None, motion: 0 });
    }

    #[inline]
    fn reset(&mut self, is_pinned: bool) {
        (self.is_pinned, self.pose) = (is_pinned, None);
        self.rows.clear();
    }

    fn lock(&mut self, coordinates: impl IntoIterator<Item = Coordinate>, value: f64) {
        let lock = |coordinate| Axis { coordinate, goal: Goal::Lock(value), limits: None, motion: 0 };
        self.rows.extend(coordinates.into_iter().map(lock));
    }

    #[inline(always)]
    fn drive(
        &mut self,
        motion: u8,
        coordinate: Coordinate,
        AxisDrive { limits, motor, spring }: AxisDrive,
        rest: f64,
    ) {
        let mut add = |goal| self.rows.push(Axis { coordinate, goal, limits, motion });
        if let Some(spring) = spring {
            add(Goal::Spring { spring: spring.into(), target: target_of(&spring, rest) });
        }
        if let Some(motor) = motor {
            add(Goal::Motor { speed: motor.target_velocity, forces: [-motor.max_force, motor.max_force] });
        }
        if let Some([least, _]) = limits {
            if least.is_finite() {
                add(Goal::LowerLimit);
            }
            add(Goal::UpperLimit);
        }
    }
}

fn middle(drive: &AxisDrive, otherwise: f64) -> f64 {
    drive.limits.map_or(otherwise, |[least, most]| 0.5 * (least + most))
}

fn target_of(spring: &JointSpring, rest: f64) -> f64 {
    if let SpringTarget::At(target) = spring.target { target } else { rest }
}

/// A pose of the body, as a rotation of its `frame`.
fn pose_in_frame(spring: &JointSpring, frame: Quat) -> Quat {
    let SpringTarget::Pose(pose) = spring.target else { return Quat::IDENTITY };
    frame.inverse() * pose.try_normalize().unwrap_or(Quat::IDENTITY) * frame
}

/// The forces on a joint's body in the last substep, from which the next step starts.
#[derive(Clone, Debug, Default, State)]
pub(crate) struct JointForces {
    /// What the locks give at the anchor, in the world.
    pub force: Vec3,
    #[state(sparse)]
    pub torque: Vec3,
    /// What a pose motor gives, in the world.
    #[state(sparse)]
    pub pose: Vec3,
    /// For each free motion its motor's, its lower limit's, its upper limit's and its spring's. The missing are zero.
    pub drives: SmallVec<[f64; 4]>,
    /// Whether the load is too great for the joint to be solved by itself.
    pub is_strained: bool,
}

impl JointForces {
    #[inline]
    pub fn of(&self, axis: &Axis) -> f64 {
        let force = axis.slot().and_then(|slot| self.drives.get(slot).copied()).unwrap_or(0.0);
        match axis.goal {
            Goal::Motor { forces: [least, most], .. } => clamp(force, least, most),
            _ => force,
        }
    }

    #[inline]
    pub fn set(&mut self, axis: &Axis, force: f64) {
        if let Some(slot) = axis.slot() {
            self.drives.resize(self.drives.len().max(slot + 1), 0.0);
            self.drives[slot] = force;
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        [self.force, self.torque, self.pose]
            .into_iter()
            .flat_map(Vec3::to_array)
            .chain(self.drives.iter().copied())
    }
}
