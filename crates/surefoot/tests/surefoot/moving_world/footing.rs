//! Lips, sills, grates, ditches and roofs.

use surefoot::math::tan;

use super::*;

fn gets_past(mut yard: Yard, def: CharacterDef, speed: f64) -> bool {
    let start = [-1.5, def.half_height + def.radius + 0.02, 0.0];
    let mut hero = yard.hero_of(def.at(start)).walking([speed, 0.0, 0.0]);
    yard.run(&mut hero, (360.0 / speed) as usize).x > 3.0
}

fn sizes() -> [CharacterDef; 3] {
    [(0.15, 0.5), (0.4, 0.5), (1.0, 0.2)].map(|(radius, half_height)| {
        let mut def = CharacterDef::default();
        (def.radius, def.half_height) = (radius, half_height);
        def
    })
}

#[test]
fn a_lip_on_a_ramp_is_climbed_up_to_the_step_height() {
    anywhere(|yard| {
        for (def, angle, speed) in
            sizes().into_iter().flat_map(|def| [(def, 0.2, 1.0), (def, 0.7, 1.0), (def, 0.7, 6.0)])
        {
            for lip in [0.05, 0.34, 1.0] {
                let (foot, slope) = (2.0 * tan(angle), tan(angle));
                let ramp = extruded(&[
                    [-5.0, 0.0],
                    [0.0, 0.0],
                    [2.0, foot],
                    [2.0, foot + lip],
                    [12.0, 12.0 * slope + lip],
                ]);
                assert_eq!(
                    gets_past(yard().with(ramp), def, speed),
                    lip < 0.35,
                    "{} m, {angle} rad, {lip} m",
                    def.radius
                );
            }
        }
        Ok(())
    });
}

#[test]
fn a_thin_sill_is_stepped_over_unless_it_fences_a_drop() {
    anywhere(|yard| {
        for (def, speed) in sizes().into_iter().flat_map(|def| [(def, 1.0), (def, 6.0)]) {
            for drop in [0.0, 0.9, 1.1] {
                let sill = extruded(&[
                    [-5.0, 0.0],
                    [1.0, 0.0],
                    [1.0, 0.34],
                    [1.02, 0.34],
                    [1.02, -drop],
                    [9.0, -drop],
                ]);
                assert_eq!(
                    gets_past(yard().with(sill), def, speed),
                    drop < 1.0,
                    "{} m, {speed} m/s, {drop} m",
                    def.radius
                );
            }
        }
        Ok(())
    });
}

#[test]
fn a_wide_sill_is_no_fence_to_a_giant() {
    anywhere(|yard| {
        let sill = extruded(&[[-5.0, 0.0], [1.0, 0.0], [1.0, 0.7], [1.31, 0.7], [1.31, -3.0], [9.0, -3.0]]);
        assert!(gets_past(yard().with(sill), sizes()[2].with_step_height(0.8), 2.0));
        Ok(())
    });
}

#[test]
fn a_stout_capsule_climbs_narrow_treads() {
    anywhere(|yard| {
        for (run, rise, speed) in [(0.28, 0.33, 2.0), (0.2, 0.2, 1.0), (0.2, 0.3, 6.0)] {
            let steps = (0..6)
                .flat_map(|step| [0, 1].map(|top| [run * f64::from(step), rise * f64::from(step + top)]));
            let profile = Vec::from_iter([[-5.0, 0.0]].into_iter().chain(steps).chain([[9.0, 6.0 * rise]]));
            assert!(
                sizes().into_iter().all(|def| gets_past(yard().with(extruded(&profile)), def, speed)),
                "{run} m by {rise} m"
            );
        }
        Ok(())
    });
}

#[test]
fn the_floating_character_stands_level_on_a_beam_or_a_rail_between_its_legs() {
    let rail = BodyDef::fixed().with_shape(Shape::capsule(9.0, 0.03).unwrap()).at([0.0, -0.03, 0.0]);
    let rail = rail.with_rotation(Quat::from_rotation_x(std::f64::consts::FRAC_PI_2));
    anywhere(|yard| {
        for (bar, aside) in [fixed([-0.01, -0.2, -9.0], [0.01, 0.0, 9.0]), rail.clone()]
            .iter()
            .flat_map(|bar| [(bar, 0.07), (bar, 0.2)])
        {
            let mut yard = yard().with(bar.clone());
            let mut actor = Actor::new(&mut yard, Kind::Floating, [aside, 0.0, 0.0]);
            actor.walk = Vec3::Z * 2.0;
            for place in actor.run(&mut yard, 90) {
                assert_at(place, [aside, 1.15, place.z], 0.02);
            }
        }
        Ok(())
    });
}

#[test]
fn every_kind_walks_along_a_ditch_and_jumps_out_of_it() {
    let vee = [[-9.0, 0.0], [-0.7, 0.0], [0.0, -1.2], [0.7, 0.0], [9.0, 0.0]];
    let slot = [[-9.0, 0.0], [-0.37, 0.0], [-0.37, -3.0], [0.37, -3.0], [0.37, 0.0], [9.0, 0.0]];
    anywhere(|yard| {
        for (kind, ditch) in KINDS.into_iter().flat_map(|kind| [(kind, &vee[..]), (kind, &slot[..])]) {
            let mut yard = yard().with(extruded(ditch));
            let mut actor = Actor::new(&mut yard, kind, [0.0; 3]);
            actor.run(&mut yard, 60);
            actor.walk = Vec3::Z * 3.0;
            let track = actor.run(&mut yard, 60);
            assert_near(track[59].z - track[29].z, 1.5, 0.05);
            actor.jump = true;
            assert!(highest(&actor.run(&mut yard, 40)) > track[59].y + 1.2, "{kind:?}");
        }
        Ok(())
    });
}

#[test]
fn a_ridge_or_a_crease_is_landed_on_without_slipping() {
    anywhere(|yard| {
        for (kind, [left, right]) in SWEPT
            .into_iter()
            .flat_map(|kind| [[0.7, -0.7], [0.2, 0.7], [-0.7, 0.7], [-0.3, 0.75]].map(|it| (kind, it)))
        {
            for x in (-7..=7).map(|x| 0.05 * f64::from(x)) {
                let mut yard =
                    yard().with(extruded(&[[-5.0, -5.0 * tan(left)], [0.0, 0.0], [5.0, 5.0 * tan(right)]]));
                let mut actor = Actor::new(&mut yard, kind, [x, 0.6, 0.0]);
                assert_near(actor.after(&mut yard, 50).x, x, 1e-4);
                assert!(actor.is_grounded(&yard));
            }
        }
        Ok(())
    });
}
