use surefoot_benches::settings::{DT, GRAVITY, SPEED};
use surefoot_benches::{Description, Host, Moved, Scene, Size};

const BORDER: f64 = 3.0;

fn host() -> Host {
    Host::new(&Description { border: BORDER, ..Scene::Blocks.describe(Size::uniform(0.01)) })
}

#[test]
fn a_heading_lasts_30_to_90_ticks_at_walking_speed() {
    let mut host = host();
    let walks: Vec<_> = (0..10_000).map(|_| host.plan(0, [0.0; 3])).map(|[x, _, z]| (x, z)).collect();
    assert!(walks.iter().all(|&(x, z)| (libm::hypot(x, z) - SPEED * DT).abs() < 1e-12));
    // The last heading is cut short.
    assert!(walks.chunk_by(|a, b| a == b).rev().skip(1).all(|leg| (30..=90).contains(&leg.len())));
}

#[test]
fn a_character_turns_back_at_the_border() {
    let mut host = host();
    let [mut x, mut z] = [0.0; 2];
    for _ in 0..10_000 {
        let step = host.plan(0, [x, 0.0, z]);
        x += step[0];
        z += step[2];
        assert!([x, z].iter().all(|at| at.abs() <= BORDER + SPEED * DT));
    }
}

#[test]
fn a_fall_gathers_speed_until_the_ground_ends_it() {
    let mut host = host();
    let mut fall = |moved| {
        let drop = host.plan(0, [0.0; 3])[1];
        host.observe(0, moved);
        (drop / (GRAVITY * DT * DT)).round()
    };
    let air = Moved::default();
    let moves = [air, Moved { ceiling: true, ..air }, Moved { grounded: true, ..air }, air];
    assert_eq!(moves.map(&mut fall), [1.0, 2.0, 3.0, 1.0]);
}
