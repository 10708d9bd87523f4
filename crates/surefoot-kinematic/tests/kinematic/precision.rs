//! Huge shapes, tiny moves and far places.

use super::fixture::*;

#[test]
fn a_huge_floor() {
    for (yard, (half, form)) in each(yards(), each([500.0, 5000.0], FORMS)) {
        let mut hero =
            yard.block([-half, -1.0, -half], [half, 0.0, half], form).hero([0.8 * half, REST, 0.8 * half]);
        hero.walk([-9.0, 0.0, 0.0], 120)
            .always_grounded()
            .always(|tick| tick.made.distance(Vec3::X * -9.0 * DT) < 1e-7);
    }
}

#[test]
fn sliver_triangles() {
    for yard in yards() {
        let mut hero = yard
            .with(grid([-500.0, 0.0, -1.0], [1000.0, 0.0, 0.0], [0.0, 0.0, 0.01], 1, 500))
            .hero([0.0, REST, 0.0]);
        hero.walk([3.0, 0.0, 1.0], 120)
            .always(|tick| tick.made.distance(Vec3::new(3.0, 0.0, 1.0) * DT) < 1e-7);
    }
}

#[test]
fn tiny_moves_add_up() {
    for yard in floors() {
        assert!((yard.hero([0.0, REST, 0.0]).walk([3e-4, 0.0, 0.0], 600).end().x - 3e-3).abs() < 1e-6);
        let mut climber = yard.hero([0.0, REST, 0.0]);
        (0..1000).for_each(|_| drop(climber.make([0.0, 1e-6, 0.0])));
        assert!((climber.position().y - REST - 1e-3).abs() < 1e-6, "{}", climber.position());
    }
}

#[test]
fn far_from_the_origin_is_like_the_origin() {
    for shift in [5e3, 1e6, 1e9] {
        let yard = Yard::at(Pose::at([shift; 3])).block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0], Form::Box);
        let track = yard.staircase(0.2, 0.3, Form::Box).hero([0.0, REST, 0.0]).walk([2.0, 0.0, 0.3], 180);
        assert_at(track.always_grounded().end(), [6.0, 2.0 + REST, 0.9]);
    }
}
