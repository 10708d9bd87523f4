//! Seeded characters in seeded clutter, judged by distance routines that share no code with the move.

use parry3d_f64::shape::{SharedShape, Triangle};

use super::fixture::*;

struct Chance(u64);

impl Chance {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        low + (high - low) * (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn within(&mut self, low: [f64; 3], high: [f64; 3]) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| self.between(low[axis], high[axis])))
    }
}

fn point_to_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> f64 {
    let (normal, edges) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(p, q)| (q - p).cross(point - p).dot(normal) >= 0.0) {
        return (point - a).dot(normal).abs() / normal.length();
    }
    let to_edge = |(p, q): (Vec3, Vec3)| {
        point.distance(p.lerp(q, clamp((point - p).dot(q - p) / (q - p).length_squared(), 0.0, 1.0)))
    };
    edges.map(to_edge).into_iter().fold(f64::MAX, min)
}

fn flat_to_triangle(center: Vec3, def: &CharacterDef, corners: [Vec3; 3]) -> f64 {
    let (radius, half_height, still) = (def.radius, def.half_height + def.radius, Default::default());
    let own = match SHAPE {
        CharacterShape::Box => SharedShape::cuboid(radius, half_height, radius),
        _ => SharedShape::cylinder(half_height, radius),
    };
    let triangle = Triangle::from(corners.map(|corner| (corner - center).to_array().into()));
    parry3d_f64::query::distance(&still, &*own, &still, &triangle).unwrap().distance
}

/// The gap between the bare shape and the triangles, up to 0.1. A capsule's is by a ternary search along its core.
fn clearance(center: Vec3, def: &CharacterDef, triangles: &[[Vec3; 3]]) -> f64 {
    let around = Aabb::around(center, Vec3::Y * def.half_height).grown(def.radius + 0.1);
    let gaps =
        triangles.iter().filter(|corners| Aabb::of_points(**corners).intersects(&around)).map(|&corners| {
            if SHAPE != CharacterShape::Capsule {
                return flat_to_triangle(center, def, corners);
            }
            let (mut low, mut high) = (-def.half_height, def.half_height);
            let distance = |height: f64| point_to_triangle(center + Vec3::Y * height, corners);
            for _ in 0..26 {
                let third = (high - low) / 3.0;
                if distance(low + third) < distance(high - third) { high -= third } else { low += third }
            }
            distance(low) - def.radius
        });
    gaps.fold(0.1, min)
}

/// A closed room full of boxes at any angle, in every form.
fn clutter(chance: &mut Chance) -> (Yard, Vec<[Vec3; 3]>) {
    let (mut yard, mut triangles) = (Yard::at(Pose::IDENTITY), Vec::new());
    let mut add = |half: Vec3, pose: Pose, form: Form| {
        yard.add(block((-half).into(), half.into(), form).at(pose.position).with_rotation(pose.rotation));
        triangles.extend(BOX_FACES.map(|face| face.map(|corner| pose * corners(half)[corner as usize])));
    };
    add(Vec3::new(6.0, 5.0, 6.0), Pose::at([0.0, 5.0, 0.0]), Form::Mesh);
    for index in 0..36 {
        let lean = if index % 2 == 0 { 0.0 } else { chance.between(0.0, 1.2) };
        let rotation = Quat::from_rotation_y(chance.between(0.0, 6.3)) * Quat::from_rotation_x(lean);
        let half = chance.within([0.02; 3], [1.2, 0.4, 1.2]);
        let top = if index % 6 == 1 { 2.2 } else { 0.3 };
        add(half, Pose::new(chance.within([-6.0, -0.2, -6.0], [6.0, top, 6.0]), rotation), FORMS[index % 3]);
    }
    (yard, triangles)
}

fn roam(seed: u64) {
    let mut chance = Chance(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let (yard, triangles) = clutter(&mut chance);
    let def = CharacterDef::default()
        .at([0.0, 7.0, 0.0])
        .with_radius(chance.between(0.15, 0.6))
        .with_half_height(chance.between(0.0, 0.7));
    let mut hero = yard.hero_from(def).at_rate(chance.between(30.0, 120.0));
    for leg in 0..24 {
        let ((s, c), speed) =
            (sin_cos(chance.between(0.0, 6.3)), if leg % 4 == 3 { 0.0 } else { chance.between(0.5, 9.0) });
        let velocity = Vec3::new(c, 0.0, s) * speed;
        if chance.between(0.0, 1.0) < 0.2 {
            hero.launch();
        }
        for _ in 0..40 {
            let (from, asked, was_resting) =
                (hero.position(), velocity * hero.dt, hero.character.is_grounded() && hero.fall == 0.0);
            let floor = hero.character.ground_normal();
            let tick = hero.tick(velocity);
            let need = |holds: bool, fault: &str| {
                assert!(holds, "seed {seed} {fault} from {from}, asked {asked}: {tick:?}")
            };
            need(clearance(tick.at, &def, &triangles) > 0.0199, "is in its skin");
            need(tick.at.with_y(0.0).abs().max_element() < 6.0 && tick.at.y > 0.0, "left the room");
            if was_resting && speed == 0.0 {
                need(tick.made.length() < 1e-4 && tick.grounded, "shakes at rest");
            } else if was_resting {
                need(tick.made.with_y(0.0).length() < 2.0 * asked.length() + 1e-4, "is thrown");
                let along_floor = asked - Vec3::Y * (asked.dot(floor) / floor.y);
                let is_open = |share: f64| {
                    clearance(from + along_floor * share + Vec3::Y * 0.01, &def, &triangles)
                        > 0.0264 + 0.00005 / ROUNDING
                };
                need(
                    tick.made.dot(asked) > 0.5 * asked.length_squared()
                        || ![0.25, 0.5, 1.0].into_iter().all(is_open),
                    "stalls",
                );
            }
        }
    }
}

#[test]
fn nobody_overlaps_escapes_stalls_or_shakes() {
    let seeds = std::env::var("SUREFOOT_ROAMING_SEEDS").map_or(100, |count| count.parse().unwrap());
    (0..seeds).for_each(roam);
}
