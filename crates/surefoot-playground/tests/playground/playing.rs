use surefoot::{BodyType, ShapeKind, Vec3, View, Voxel};
use surefoot_playground::Button::*;
use surefoot_playground::{Dial, Kind, Options, Session, picture};

use crate::fixture::*;

#[test]
fn every_kind_walks_where_the_camera_looks_and_jumps() {
    let source = yard("");
    for kind in Kind::ALL {
        let mut session = playing(&source, kind);
        session.camera.turn(std::f64::consts::FRAC_PI_2, 0.0);
        session.hold(&[Forward], 90);
        let readout = session.readout().unwrap();
        assert!(readout.velocity.distance(Vec3::X * 4.8) < 0.01, "{kind:?}: {readout:?}");
        assert_eq!((readout.name.as_str(), readout.ground), ("player", Some(("floor".into(), 0.0))));

        let mut top = 0.0_f64;
        session.watch(&[Jump], 90, |session| top = top.max(session.hero().feet.y));
        assert!((1.2..1.6).contains(&top), "{kind:?} rose {top}");
        assert!(session.hero().ground.is_some());
    }
}

#[test]
fn a_tap_between_two_ticks_is_not_lost() {
    let source = yard("");
    let mut session = playing(&source, Kind::Kinematic);
    session.hold(&[Jump], 0);
    session.hold(&[], 5);
    assert!(session.hero().feet.y > 0.1);
}

#[test]
fn every_kind_crouches_through_a_tunnel_and_cannot_stand_up_in_it() {
    let source = yard(&block([0.0, 1.8, -4.0], [5.0, 0.5, 2.0]));
    for kind in Kind::ALL {
        let mut session = playing(&source, kind);
        session.hold(&[Forward], 60);
        assert!(session.hero().feet.z > -2.0, "{kind:?} walked in upright");
        session.hold(&[Forward, Crouch], 60);
        session.hold(&[], 30);
        let inside = session.hero();
        assert!(inside.feet.z < -3.0 && inside.height < 1.2, "{inside:?}");
        session.hold(&[Forward], 120);
        let outside = session.hero();
        assert!(outside.feet.z < -7.0 && outside.height > 1.79 && outside.feet.y.abs() < 0.03, "{outside:?}");
    }
}

#[test]
fn switching_keeps_the_place_and_leaves_no_body_behind() {
    let source = yard("");
    let mut session = playing(&source, Kind::Kinematic);
    session.hold(&[Right], 60);
    session.hold(&[], 30);
    let feet = session.hero().feet;
    for kind in [Kind::Motor, Kind::Floating, Kind::Motor, Kind::Kinematic, Kind::Floating, Kind::Kinematic] {
        session.hold(&[Play(kind)], 20);
        assert_eq!((session.hero().kind, session.view().bodies().count()), (kind, 2));
        assert!(session.hero().feet.distance(feet) < 0.03);
    }
}

fn balls(view: &View) -> Vec<Vec3> {
    let loose = view.bodies().filter(|(_, body)| body.body_type() == BodyType::Dynamic);
    loose.map(|(_, body)| body.position()).collect()
}

#[test]
fn balls_fly_ahead_never_through_a_wall_and_the_oldest_go() {
    let source = yard(&block([0.0, 20.0, -8.0], [90.0, 20.0, 0.01]));
    let mut session = playing(&source, Kind::Kinematic);
    session.hold(&[Throw], 1);
    session.hold(&[], 20);
    assert!(matches!(balls(session.view())[..], [ball] if ball.z < -4.0));
    session.hold(&[Forward, Throw], 600);
    assert_eq!(balls(session.view()).len(), 32);
    assert!(balls(session.view()).iter().all(|ball| ball.z > -8.0));
}

fn solid_voxels(view: &View) -> usize {
    let grids = view.colliders().iter().filter_map(|(_, collider)| match collider.shape().kind() {
        ShapeKind::Voxels(grid) => Some(grid),
        _ => None,
    });
    let cells = || (0..4096).map(|index| [index % 16, index / 16 % 16, index / 256]);
    let chunks = grids.flat_map(|grid| grid.chunks());
    chunks.map(|(_, chunk)| cells().filter(|&cell| chunk.get(cell) != Voxel::Empty).count()).sum()
}

#[test]
fn the_arena_has_voxels_to_dig_within_reach_only() {
    let source = arena();
    let mut session = playing(&source, Kind::Kinematic);
    let whole = solid_voxels(session.view());
    session.hold(&[Dig], 1);
    assert_eq!((solid_voxels(session.view()), picture::lines(&session).len()), (whole, 0));

    let options = Options { spawn: Some(Vec3::new(-12.0, 0.0, 8.0)), ..Options::default() };
    let source = surefoot_playground::Source::open(None, options).unwrap();
    let mut session = playing(&source, Kind::Motor);
    session.camera.turn(std::f64::consts::PI, 0.0);
    assert_eq!(picture::lines(&session).len(), 12, "the voxel is outlined");
    session.hold(&[Dig], 1);
    assert_eq!(solid_voxels(session.view()), whole - 1);
    session.hold(&[Dig], 30);
    assert_eq!(solid_voxels(session.view()), whole - 4);
}

#[test]
fn a_fall_out_of_the_world_ends_at_the_start() {
    let options = Options { spawn: Some(Vec3::ZERO), ..Options::default() };
    let source = open("ledge.toml", &block([0.0, -0.5, 0.0], [1.0, 0.5, 1.0]), options);
    let mut session = playing(&source, Kind::Floating);
    let mut lowest = 0.0_f64;
    session.hold(&[Forward], 60);
    session.watch(&[], 200, |session| lowest = lowest.min(session.hero().feet.y));
    assert!(lowest < -20.0 && session.hero().feet.length() < 0.03);
}

#[test]
fn both_ends_of_every_slider_are_accepted_and_kept() {
    let source = yard("");
    for kind in Kind::ALL {
        for dial in Dial::of(kind) {
            let mut session = playing(&source, kind);
            assert!(dial.range.contains(&(dial.get)(&session.tuning)), "{}", dial.name);
            for end in [*dial.range.start(), *dial.range.end()] {
                (dial.set)(&mut session.tuning, end);
                session.hold(&[Forward, Run, Crouch], 5);
                session.hold(&[Forward, Run, Jump], 5);
                assert_eq!((dial.get)(&session.tuning), end, "{}", dial.name);
            }
        }
    }
}

fn set(session: &mut Session<'_>, name: &str, value: f64) {
    let dial = Dial::of(session.hero().kind).iter().find(|dial| dial.name == name).unwrap();
    (dial.set)(&mut session.tuning, value);
}

#[test]
fn sliders_change_how_the_character_moves() {
    let source = yard(&block([0.0, 0.3, -22.0], [9.0, 0.3, 20.0]));
    for kind in Kind::ALL {
        let mut session = playing(&source, kind);
        set(&mut session, "speed", 2.0);
        set(&mut session, "jump_speed", 8.0);
        session.hold(&[Back], 90);
        assert!((session.readout().unwrap().velocity.z - 2.0).abs() < 0.01, "{kind:?}");
        session.hold(&[Jump], 45);
        assert!(session.hero().feet.y > 3.0, "{kind:?}");
    }
    let mut session = playing(&source, Kind::Kinematic);
    for (step_height, level) in [(0.35, 0.0), (0.7, 0.6)] {
        set(&mut session, "step_height", step_height);
        session.hold(&[Forward], 60);
        assert!((session.hero().feet.y - level).abs() < 0.03);
    }
}

/// A hut of 20 m by 20 m with a flat roof, in centimetres with z up, far from the origin.
const HUT: &str = "v 9000 0 500\nv 11000 0 500\nv 11000 2000 500\nv 9000 2000 500\n\
    v 9000 0 900\nv 11000 0 900\nv 11000 2000 900\nv 9000 2000 900\n\
    f 5 6 7 8\nf 1 2 3 4\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

#[test]
fn a_bare_level_starts_on_its_floor_and_takes_every_kind() {
    let source = open("hut.OBJ", HUT, Options { scale: Some(0.01), up: "z".parse().ok(), spawn: None });
    for kind in Kind::ALL {
        let hero = playing(&source, kind).hero();
        assert!(hero.ground.is_some() && (hero.feet.y - 5.0).abs() < 0.03, "{hero:?}");
    }
}

#[test]
fn joining_a_scene_copies_the_watched_capsule() {
    let dwarf = "[[character]]\nname = 'dwarf'\nposition = [30, 0.52, 0]\nradius = 0.3\nhalf_height = 0.2\n";
    let source = open("dwarf.toml", &format!("{FLOOR}{dwarf}"), Options::default());
    let mut session = Session::new(&source).unwrap();
    assert!(session.player().is_none());
    let watched = session.followed().unwrap();
    session.hold(&[Play(Kind::Kinematic)], 5);
    let hero = session.hero();
    assert!((0.9..2.1).contains(&hero.feet.distance(watched.feet)) && hero.ground.is_some());
    assert_eq!((hero.height, hero.radius), (watched.height, watched.radius));
    for name in ["player", "dwarf", "player"] {
        assert_eq!(session.readout().unwrap().name, name);
        session.hold(&[FollowNext], 1);
    }
}
