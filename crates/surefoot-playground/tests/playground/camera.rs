use surefoot::Filter;
use surefoot_playground::Button::*;
use surefoot_playground::{Kind, Options, Session};

use crate::fixture::*;

#[test]
fn its_own_character_does_not_shorten_the_boom() {
    let source = yard("");
    for kind in Kind::ALL {
        playing(&source, kind).watch(&[Back, Jump, LookLeft], 90, |session| {
            assert!((session.camera.eye().distance(session.camera.focus()) - 7.0).abs() < 1e-9, "{kind:?}");
        });
    }
}

#[test]
fn it_keeps_out_of_walls_floors_and_ceilings() {
    let walls = [block([0.0, 2.0, 2.0], [9.0, 2.0, 0.05]), block([2.0, 2.0, 0.0], [0.05, 2.0, 9.0])];
    let source = yard(&(walls.concat() + &block([0.0, 2.2, 0.0], [9.0, 0.05, 9.0])));
    let mut session = playing(&source, Kind::Kinematic);
    for buttons in [[Back, Jump], [Right, LookUp], [LookLeft, Crouch], [LookDown, Jump], [LookRight, Back]] {
        session.watch(&buttons, 70, |session| {
            let (view, eye, hero) = (session.view(), session.camera.eye(), session.hero());
            let others = Filter::default().without_body(hero.body);
            assert_eq!(view.nearest_point(eye, 0.19, others).unwrap(), None);
            assert_eq!(
                view.cast_ray(session.camera.focus(), eye - session.camera.focus(), others).unwrap(),
                None
            );
        });
    }
}

#[test]
fn it_smooths_a_step() {
    let source = yard(&block([0.0, 0.17, -22.0], [9.0, 0.17, 20.0]));
    let mut session = playing(&source, Kind::Kinematic);
    let mut heights = Vec::new();
    session.watch(&[Forward], 120, |session| heights.push([session.hero().feet.y, session.camera.eye().y]));
    let jolt = |of: usize| heights.windows(2).map(|pair| pair[1][of] - pair[0][of]).fold(0.0, f64::max);
    assert!(jolt(1) < jolt(0) / 2.0, "{} and {}", jolt(1), jolt(0));
    assert!((heights[119][1] - heights[0][1] - 0.34).abs() < 0.01);
}

#[test]
fn without_characters_it_follows_bodies_in_turn_until_it_is_flown_away() {
    let ball = |z: f64| {
        format!(
            "[[body]]\ntype = 'dynamic'\nshape.sphere = 0.5\nposition = [0, 0.5, {z}]\nvelocity = [6, 0, 0]\n"
        )
    };
    let source =
        open("balls.toml", &format!("ticks = 600\n{FLOOR}{}{}", ball(-9.0), ball(9.0)), Options::default());
    let mut session = Session::new(&source).unwrap();
    for z in [-9.0, 9.0, -9.0] {
        let before = session.camera.focus();
        session.hold(&[FollowNext], 30);
        let focus = session.camera.focus();
        assert!(focus.x > before.x + 1.0 && (focus.z - z).abs() < 0.01, "{focus}");
    }
    session.hold(&[Forward], 10);
    let parked = session.camera.focus();
    session.hold(&[], 30);
    assert_eq!(session.camera.focus(), parked);
}
