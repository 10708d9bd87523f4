//! Joints under loads far above their own bodies' weight.

use surefoot_collision::Shape;
use surefoot_core::BodyId;
use surefoot_dynamics::JointDef;
use surefoot_math::{Quat, Vec3};

use crate::fixture::*;

/// Ten links of 1 kg and then the load, whose centre is 4.2 m from the origin.
fn chain(lab: &mut Lab, load: f64, swing: f64) -> Vec<BodyId> {
    let (turn, mut links) = (Quat::from_rotation_z(swing), Vec::new());
    for index in 0..=10 {
        let (shape, mass) =
            if index < 10 { (Shape::capsule(0.15, 0.05), 1.0) } else { (Shape::sphere(0.2), load) };
        let top = turn * Vec3::Y * (-0.4 * f64::from(index));
        let def = dynamic(shape.unwrap().into(), top - turn * Vec3::Y * 0.2).with_rotation(turn);
        let link = lab.add(def.with_mass(mass).with_can_sleep(false));
        let joint = JointDef::ball(link, top);
        lab.dynamics.create_joint(links.last().map_or(joint, |&above| joint.with_other(above))).unwrap();
        links.push(link);
    }
    links
}

#[test]
fn a_loaded_chain_neither_stretches_nor_gains_energy() {
    for load in [1.0, 20.0, 100.0, 1000.0] {
        let mut lab = Lab::default();
        let links = chain(&mut lab, load, 1.0);
        let total = |lab: &Lab| links.iter().map(|&id| lab.energy(id)).sum::<f64>();
        let start = total(&lab);
        for (energy, length) in lab.watch(600, |lab| (total(lab), lab.position(links[10]).length())) {
            assert!(energy - start < 0.01 * start.abs(), "{load} kg: {energy} from {start}");
            assert!(length < 4.2 * 1.02, "{load} kg: {length} m");
        }
    }
}

#[test]
fn a_chain_whips_its_load_no_more_than_a_rod_would_at_any_rate() {
    // At the bottom of its swing, a rod with these masses gives its end the speed to rise this far past its start.
    const ROD: f64 = 0.145;
    for rate in [30, 60, 120, 240] {
        let mut lab = Lab::default();
        let load = chain(&mut lab, 20.0, 1.0)[10];
        let reach = |lab: &Lab| lab.position(load).y + lab.velocity(load).length_squared() / (2.0 * G);
        let start = reach(&lab);
        let tick = |_| {
            lab.dynamics.step(&mut lab.colliders, &mut lab.workspace, 1.0 / f64::from(rate), 4).unwrap();
            reach(&lab) - start
        };
        let gain = greatest((0..10 * rate).map(tick));
        assert!((0.0..ROD + 0.005).contains(&gain), "{gain} m at {rate} Hz");
    }
}

#[test]
fn an_overloaded_chain_hangs_quietly() {
    let mut lab = Lab::default();
    let links = chain(&mut lab, 10_000.0, 0.0);
    lab.run(600);
    links.iter().for_each(|&id| near_point(lab.velocity(id), Vec3::ZERO, 0.01));
}

#[test]
fn a_light_welded_arm_holds_a_heavy_end() {
    let mut lab = Lab::default();
    let arm = lab.add(dynamic(cuboid([0.5, 0.1, 0.1]), [0.5, 0.0, 0.0]).with_mass(2.0));
    let end = lab.add(dynamic(cube(0.2), [1.2, 0.0, 0.0]).with_mass(100.0));
    lab.dynamics.create_joint(JointDef::fixed(arm, Vec3::ZERO)).unwrap();
    lab.dynamics.create_joint(JointDef::fixed(end, Vec3::X).with_other(arm)).unwrap();
    lab.run(120);
    near_point(lab.position(end), [1.2, 0.0, 0.0], 0.02);
}
