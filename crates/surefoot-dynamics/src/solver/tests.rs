use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use surefoot_math::Mat3;

use super::bodies::{Motion, Response};
use super::*;

const BODIES: u32 = 12;

fn vector(size: f64) -> impl Strategy<Value = Vec3> {
    proptest::array::uniform3(-size..size).prop_map(Vec3::from)
}

type Body = (Spatial, Response, Motion);

fn body() -> impl Strategy<Value = Body> {
    (vector(5.0), vector(5.0), 0.1..2.0).prop_map(|(linear, angular, inverse)| {
        let gain = Spatial { linear: Vec3::Y * -0.04, angular: Vec3::ZERO };
        (
            Spatial { linear, angular },
            Response {
                inverse_mass: Vec3::splat(inverse),
                inverse_inertia: Mat3::IDENTITY * (3.0 * inverse),
                is_dynamic: true,
                ..Response::default()
            },
            Motion { gain, kept: [1.0; 2], ..Motion::default() },
        )
    })
}

fn touch() -> impl Strategy<Value = Touch> {
    let points = proptest::collection::vec((vector(0.5), -0.02..0.02_f32), 1..=4);
    (vector(1.0), vector(1.0), points, 0.0..1.0_f32, any::<bool>()).prop_map(
        |(normal, offset, points, friction, bounces)| {
            let (normal, offset) = (normal.normalize_or_zero().into(), offset.into());
            let restitution = if bounces { 0.5 } else { 0.0 };
            let mut touch = Touch {
                normal,
                offset,
                friction,
                restitution,
                point_count: points.len() as u32,
                max_force: 1e30,
                push_out: 3.0,
                ..Touch::default()
            };
            for (point, (arm, separation)) in touch.points.iter_mut().zip(points) {
                *point = padded(arm, separation);
            }
            touch
        },
    )
}

/// Prints the results, since equal text means equal bits. A second body equal to the first is the world.
fn solve<L: Lanes>(bodies: &[Body], contacts: &[(u32, u32, Touch)]) -> String {
    let (mut solver, context) = (Solver::<L>::default(), StepContext::new(1.0 / 60.0, 4));
    solver.clear();
    let slots: Vec<u32> = bodies
        .iter()
        .map(|&(velocity, response, motion)| solver.bodies.push(velocity, response, motion))
        .collect();
    for (index, &(first, second, ref touch)) in (0..).zip(contacts) {
        let [first, second] = [first, second].map(|body| slots[body as usize]);
        let (second, support) =
            if first == second { (WORLD, Support::Static) } else { (second, Support::Dynamic) };
        solver.add_contact(index, touch, [first, second], support);
    }
    solver.run(&Vec::from_iter(contacts.iter().map(|contact| contact.2)), &context);
    let mut outcomes = vec![Outcome::default(); contacts.len()];
    solver.for_each_outcome(&context, |index, outcome| outcomes[index] = outcome);
    format!("{:?} {outcomes:?}", [&solver.bodies.velocities[2..], &solver.bodies.drifts[2..]])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(64) })]

    #[test]
    fn the_wide_kernel_has_the_bits_of_the_plain_one(
        bodies in proptest::collection::vec(body(), BODIES as usize),
        contacts in proptest::collection::vec((0..BODIES, 0..BODIES, touch()), 1..300),
    ) {
        prop_assert_eq!(solve::<f32x4>(&bodies, &contacts), solve::<f32>(&bodies, &contacts));
    }
}
