//! What water does to a body in one step.
//!
//! The lift is that of where the body will be when the step ends, lift included. So it can take energy from a light body
//! that is dropped in, and can never give any. Newton's method finds it, with the waterline as its derivative.

mod displacement;

use std::ops::ControlFlow;

use displacement::{Displacement, Plane};
use smallvec::SmallVec;
use surefoot_collision::internal::{Convex, Frame, Group, MassProperties};
use surefoot_collision::{Colliders, Fluid};
use surefoot_math::{Mat3, Pose, Vec3, max, min};

use crate::Body;
use crate::body::{capped, unlocked};
use crate::solver::algebra::inverse;
use crate::solver::{Spatial, StepContext, rotation_by};

const MAX_ITERATIONS: usize = 12;
const MAX_HALVINGS: usize = 24;
/// The search ends once it moves the body by less than this share of its radius.
const PRECISION: f64 = 1e-4;
/// A light body that rises freely has a wake, which holds it to the speed of a fall through this many radii,
const RISING_RADII: f64 = 2.5;
/// but never to a lift of less than this many times its weight.
const RISING_WEIGHTS: f64 = 3.0;

/// It acts throughout the step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Immersion {
    pub lift: Spatial,
    /// Per second.
    pub drag: f64,
    pub flow: Vec3,
}

/// A collider about its body's centre of mass, along the world's axes.
struct Solid {
    shape: Convex,
    volume: f64,
    center: Vec3,
}

/// A box of water that a solid may be in, as seen from the same centre.
struct Dip {
    solid: usize,
    planes: [Plane; 6],
    fluid: Fluid,
    /// Of the box.
    velocity: Vec3,
}

/// A body in or near water.
pub(crate) struct Floater<'a> {
    body: &'a Body,
    solids: SmallVec<[Solid; 2]>,
    dips: SmallVec<[Dip; 2]>,
    gravity: Vec3,
    dt: f64,
}

impl<'a> Floater<'a> {
    /// None, if no water is within `reach` of the body.
    pub fn new(
        body: &'a Body,
        dynamics: &crate::Dynamics,
        colliders: &Colliders,
        reach: f64,
    ) -> Option<Self> {
        let (mut solids, mut found) = (SmallVec::new(), SmallVec::<[_; 4]>::new());
        let owns = || body.colliders.iter().map(|&id| &colliders[id]).filter(|own| !own.def().sensor);
        for (solid, own) in owns().enumerate() {
            let _ =
                colliders.search(Group::Sensors, &own.bounds().grown(reach), own.def().mask, |id, water| {
                    if water.def().fluid.is_some() && water.body() != own.body() && own.collides_with(water) {
                        found.push((solid, colliders.rank(id), water));
                    }
                    ControlFlow::Continue(())
                });
        }
        found.first()?;
        found.sort_unstable_by_key(|&(solid, rank, _)| (solid, rank));
        let to_center = body.pose.rotation * body.mass_data.center;
        for own in owns() {
            let pose = Pose::new(-to_center, body.pose.rotation) * own.def().local_pose;
            let matter = MassProperties::of(own.shape())?;
            solids.push(Solid {
                shape: own.shape().primitive()?.placed(&pose.into()),
                volume: matter.mass,
                center: pose * matter.center,
            });
        }
        let dips = found.into_iter().filter_map(|(solid, _, water)| {
            let (half, Pose { position, rotation }) = (water.shape().bounds().max, water.pose());
            let middle = (position - body.pose.position) - to_center;
            let planes =
                [(0, -1.0), (0, 1.0), (2, -1.0), (2, 1.0), (1, -1.0), (1, 1.0)].map(|(axis, sign)| {
                    let normal = rotation * Vec3::AXES[axis] * sign;
                    (normal, normal.dot(middle) + half[axis])
                });
            let (fluid, owner) = (water.def().fluid.as_deref()?, dynamics.bodies.find(water.body())?);
            let fluid = fluid.with_flow(owner.pose.rotation * fluid.flow);
            Some(Dip { solid, planes, fluid, velocity: owner.velocity_at(body.center_of_mass()) })
        });
        Some(Self { body, solids, dips: dips.collect(), gravity: dynamics.gravity, dt: dynamics.last_dt })
    }

    /// `is_free` says that it touches no character and no loose body, and is joined to nothing.
    pub fn immersion(&self, is_free: bool, context: &StepContext) -> Immersion {
        let (drag, flow) = self.drag();
        let (body, weight) = (self.body, self.gravity.length());
        let Some(up) = (-self.gravity).try_normalize() else {
            return Immersion { lift: Spatial::default(), drag, flow };
        };
        let [by_speed, by_force] = travel_factors(drag + body.linear_damping, context);
        let [by_spin, by_torque] = travel_factors(drag + body.angular_damping, context);
        let (inverse_mass, inverse_inertia) =
            (body.inverse_mass() * by_force, body.inverse_inertia() * by_torque);
        let fall = unlocked(body.locks.translation, self.gravity * body.gravity_scale + flow * drag);
        let unlifted = Spatial {
            linear: body.velocity * by_speed + fall * by_force + inverse_mass * body.force,
            angular: body.angular_velocity * by_spin + inverse_inertia * body.torque,
        };
        let loads = Loads { up, tilts: up.tangents() };
        let moved_by = |lift: Vec3| {
            let Spatial { linear, angular } = loads.spatial(lift);
            Spatial { linear: inverse_mass * linear, angular: inverse_inertia * angular }
        };
        let [x, y, z] = Vec3::AXES.map(|lift| loads.parts(moved_by(lift)));
        let lifted = |lift: Vec3| loads.of(&self.displaced_mass(unlifted.plus(moved_by(lift), 1.0)), weight);
        let mut lift = balance(lifted, Mat3::from_columns(x, y, z), body.mass_data.radius);

        let rising =
            (2.0 * RISING_RADII * body.mass_data.radius * weight).sqrt() - (body.velocity - flow).dot(up);
        let most = body.mass() * max(RISING_WEIGHTS * weight, weight + rising * (drag + 1.0 / self.dt));
        // Whatever it touches does not hold down one that is past that speed.
        if (is_free || rising < 0.0) && lift.x > most {
            lift *= most / lift.x;
        }
        let Spatial { linear, angular } = loads.spatial(lift);
        let [linear, angular] = [linear, angular].map(|load| capped(load, surefoot_core::limits::MAX_FORCE));
        Immersion { lift: Spatial { linear, angular }, drag, flow }
    }

    /// Its rate and the velocity that it drags toward, as the step begins.
    fn drag(&self) -> (f64, Vec3) {
        let (mut rate, mut pull) = (0.0, Vec3::ZERO);
        self.for_each_dip(Spatial::default(), |Dip { fluid, velocity, .. }, part, share| {
            rate += fluid.drag * part.volume * share;
            pull += (fluid.flow + *velocity) * (fluid.drag * part.volume * share);
        });
        let whole: f64 = self.solids.iter().map(|solid| solid.volume).sum();
        if rate > 0.0 { (rate / whole, pull / rate) } else { (0.0, Vec3::ZERO) }
    }

    fn displaced_mass(&self, moved: Spatial) -> Displacement {
        let mut sum = Displacement::default();
        self.for_each_dip(moved, |dip, part, share| sum.add(part, dip.fluid.density * share));
        sum
    }

    /// Visits what each dip displaces once the body has moved, with the share of that which counts. Where boxes overlap,
    /// a solid still displaces no more than its volume.
    fn for_each_dip(&self, moved: Spatial, mut visit: impl FnMut(&Dip, &Displacement, f64)) {
        let frame = Frame { origin: Vec3::ZERO, axes: rotation_by(moved.angular).into() };
        for dips in self.dips.chunk_by(|a, b| a.solid == b.solid) {
            let Solid { shape, volume, center } = &self.solids[dips[0].solid];
            let (shape, center) = (shape.placed(&frame), frame.axes * *center);
            let parts = SmallVec::<[Displacement; 2]>::from_iter(dips.iter().map(|dip| {
                let passed = if moved.linear == Vec3::ZERO {
                    Vec3::ZERO
                } else {
                    moved.linear - dip.velocity * self.dt
                };
                Displacement::of(
                    &shape,
                    (*volume, center),
                    &dip.planes.map(|(normal, offset)| (normal, offset - normal.dot(passed))),
                )
            }));
            let share = min(volume / parts.iter().map(|part| part.volume).sum::<f64>(), 1.0);
            dips.iter().zip(&parts).for_each(|(dip, part)| visit(dip, part, share));
        }
    }
}

/// How far the substeps take a damped body for each unit of its speed, and of a steady acceleration.
fn travel_factors(damping: f64, &StepContext { h, substeps, .. }: &StepContext) -> [f64; 2] {
    let (kept, mut speeds, mut travels) = (1.0 / (1.0 + h * damping), [1.0, 0.0], [0.0; 2]);
    for _ in 0..substeps {
        speeds = [speeds[0] * kept, (speeds[1] + h) * kept];
        travels = [travels[0] + speeds[0] * h, travels[1] + speeds[1] * h];
    }
    travels
}

/// A lift is three numbers: a force upward, and torques about two level axes.
struct Loads {
    up: Vec3,
    tilts: [Vec3; 2],
}

impl Loads {
    fn spatial(&self, lift: Vec3) -> Spatial {
        Spatial { linear: self.up * lift.x, angular: self.tilts[0] * lift.y + self.tilts[1] * lift.z }
    }

    fn parts(&self, Spatial { linear, angular }: Spatial) -> Vec3 {
        Vec3::new(linear.dot(self.up), angular.dot(self.tilts[0]), angular.dot(self.tilts[1]))
    }

    /// The lift of a displaced mass, and by how much it falls as the body rises and tilts.
    fn of(
        &self,
        &Displacement { volume, moment, waterline: (area, first, second) }: &Displacement,
        gravity: f64,
    ) -> (Vec3, Mat3) {
        let [a, b] = self.tilts.map(|tilt| self.up.cross(tilt));
        let row = |whole: f64, moment: Vec3| Vec3::new(whole, moment.dot(a), moment.dot(b)) * gravity;
        let stiffness = Mat3::from_columns(
            row(area, first),
            row(first.dot(a), second * a),
            row(first.dot(b), second * b),
        );
        (row(volume, moment), stiffness)
    }
}

/// The lift that equals what `lifted` makes of it. `give` is how far a lift moves the body.
fn balance(lifted: impl Fn(Vec3) -> (Vec3, Mat3), give: Mat3, radius: f64) -> Vec3 {
    let (mut lift, (mut wanted, mut stiffness)) = (Vec3::ZERO, lifted(Vec3::ZERO));
    for _ in 0..MAX_ITERATIONS {
        let mut step = inverse(Mat3::IDENTITY + stiffness * give).unwrap_or(Mat3::ZERO) * (wanted - lift);
        let way = give * step;
        if (way * Vec3::new(1.0 / radius, 1.0, 1.0)).length() < PRECISION {
            return lift + step;
        }
        // A step that leaves or enters the water overshoots.
        let slope = (wanted - lift).dot(way);
        for _ in 0..MAX_HALVINGS {
            (wanted, stiffness) = lifted(lift + step);
            if (wanted - (lift + step)).dot(way) > -0.5 * slope {
                break;
            }
            step *= 0.5;
        }
        lift += step;
    }
    lift
}
