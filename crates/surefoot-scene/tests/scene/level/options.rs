//! The scale and the up axis.

use surefoot_scene::UpAxis;

use super::*;

#[test]
fn scale_and_z_up_map_the_vertices() {
    let options = LevelOptions::default().with_scale(2.0).with_up(UpAxis::Z);
    let level = Level::from_bytes(b"v 1 2 3\nv 0 0 0\nv 1 0 0\nf 1 2 3", options).unwrap();
    assert_eq!(level.vertices()[0], [2.0, 6.0, -4.0]);
    assert_eq!(level.vertices()[1].map(f64::to_bits), [0; 3]);
}

#[test]
fn a_bad_scale_is_refused() {
    let scaled = |scale| Level::from_bytes(FLOOR.as_bytes(), LevelOptions::default().with_scale(scale));
    for scale in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_refused(scaled(scale), Options, "scale is");
    }
    assert_refused(scaled(1e300), Limit, "at scale 1e300");
}

#[test]
fn the_up_axis_reads_back_as_it_prints() {
    for axis in [UpAxis::Y, UpAxis::Z] {
        assert_eq!(axis.to_string().parse(), Ok(axis));
        assert_eq!(serde_json::from_value::<UpAxis>(axis.to_string().into()).unwrap(), axis);
    }
    assert_eq!("x".parse::<UpAxis>().unwrap_err().to_string(), r#"up is "x", but must be "y" or "z""#);
}
