//! The algebra against nalgebra's, and the corners where targets disagree.

use nalgebra_035 as na;
use surefoot_math::*;

fn pose(seed: f64) -> Pose {
    let v = Vec3::new(sin(seed), cos(3.0 * seed), sin(7.0 * seed));
    Pose::new(v * 5.0, Quat::from_axis_angle([v.z, v.x, v.y], seed))
}

#[test]
fn poses_compose_as_nalgebras_do() {
    for seed in (0..200).map(f64::from) {
        let (a, b, point) = (pose(seed), pose(seed + 0.5), pose(seed + 0.25).position);
        let theirs = na::Isometry3::<f64>::from(a).inverse() * na::Isometry3::<f64>::from(b);
        let wanted = Vec3::from(theirs * na::Point3::<f64>::from(point));
        assert!((b.relative_to(a) * point).distance(wanted) < 1e-12);
        assert!((a.inverse() * b * point).distance(wanted) < 1e-12);
        assert!((Mat3::from(a.rotation) * point).distance(a.rotation * point) < 1e-12);
    }
}

#[test]
fn a_matrix_times_its_inverse_changes_nothing() {
    let matrix = Mat3::from(pose(1.0).rotation) * Mat3::from_diagonal(Vec3::new(2.0, 3.0, 0.1));
    assert!((matrix.try_inverse().unwrap() * matrix * Vec3::splat(1.0)).distance(Vec3::splat(1.0)) < 1e-12);
    assert_eq!(Mat3::ZERO.try_inverse(), None);
}

#[test]
fn an_arc_reaches_opposite_and_nearly_opposite_directions() {
    for to in [-Vec3::Y, Vec3::new(1e-6, -1.0, 0.0).normalize_or_zero(), Vec3::X, Vec3::Y] {
        assert!((Quat::from_rotation_arc(Vec3::Y, to) * Vec3::Y).distance(to) < 1e-9, "{to}");
    }
    assert_eq!(Quat::from_rotation_arc(Vec3::Y, Vec3::Y), Quat::IDENTITY);
}

#[test]
fn angles_read_back() {
    let turn = Vec3::new(0.3, -1.0, 2.0);
    assert!(Quat::from_scaled_axis(turn).to_scaled_axis().distance(turn) < 1e-12);
    assert!((Quat::from_rotation_y(4.0).twist_angle(Vec3::Y) - (4.0 - std::f64::consts::TAU)).abs() < 1e-12);
    assert!(
        (Quat::IDENTITY.slerp(Quat::from_rotation_y(1.0), 0.25).twist_angle(Vec3::Y) - 0.25).abs() < 1e-12
    );
}

#[test]
fn tiny_and_huge_vectors_still_have_a_direction() {
    for length in [5e-324, 1e-170, 1e300] {
        assert_eq!((Vec3::X * length).try_normalize(), Some(Vec3::X));
    }
    for length in [0.0, f64::NAN, f64::INFINITY] {
        assert_eq!((Vec3::X * length).try_normalize(), None);
    }
}

#[test]
fn zeros_tie_the_same_way_everywhere() {
    assert!(min(0.0, -0.0).is_sign_negative() && min(-0.0, 0.0).is_sign_positive());
    assert!(max(0.0, -0.0).is_sign_negative() && max(-0.0, 0.0).is_sign_positive());
}

#[test]
fn conversions_keep_every_bit() {
    let rotation = Quat::from_xyzw(0.1, 0.2, 0.3, 0.927);
    assert_eq!(Quat::from(na::UnitQuaternion::<f64>::from(rotation)), rotation);
    assert_eq!(na::UnitQuaternion::<f64>::from(rotation).w, 0.927);
    assert_eq!(glam_033::DQuat::from(rotation).w, 0.927);
    assert_eq!(mint_05::Quaternion::<f64>::from(rotation).s, 0.927);
    assert_eq!(Vec3::from(glam_033::Vec3::new(1.0, 2.0, 0.1)), Vec3::new(1.0, 2.0, f64::from(0.1_f32)));
}
