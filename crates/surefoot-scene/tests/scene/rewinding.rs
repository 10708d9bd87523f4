use surefoot_scene::{Input, Runner, Saved};

use crate::fixture::{assert_near, finish, runner, shipped_scene, shipped_scenes, yard};

#[test]
fn running_ahead_on_wrong_input_and_restoring_leaves_no_trace() {
    let scene = shipped_scene("characters.toml");
    let wrong = Input::default().with_walk([-3.0, 0.0, 2.0]).with_jump(true).with_facing(1.0);
    let mut runner = Runner::new(&scene).unwrap();
    for wanted in finish(&mut Runner::new(&scene).unwrap()).unwrap() {
        let saved = runner.save();
        for name in ["plain", "walker", "motor", "floating"] {
            runner.set_input(name, Some(wrong)).unwrap();
        }
        (0..2).for_each(|_| runner.tick().unwrap());
        runner.restore(&saved).unwrap();
        runner.tick().unwrap();
        assert_eq!(runner.trace().to_string(), wanted);
    }
}

#[test]
fn a_new_runner_goes_on_from_saved_bytes() {
    for scene in shipped_scenes() {
        let [mut first, mut second] = [(); 2].map(|()| Runner::new(&scene).unwrap());
        (0..scene.ticks() / 2).for_each(|_| first.tick().unwrap());
        second.restore(&Saved::from_bytes(&first.save().to_bytes().unwrap()).unwrap()).unwrap();
        assert_eq!(finish(&mut first), finish(&mut second), "{}", scene.name());
        assert_eq!(first.save().diff(&second.save()), []);
    }
}

#[test]
fn damaged_bytes_and_another_scenes_state_are_refused() {
    let saved = runner(&yard("")).save();
    let bytes = saved.to_bytes().unwrap();
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1;
        assert!(
            Saved::from_bytes(&damaged).is_err() && Saved::from_bytes(&bytes[..at]).is_err(),
            "byte {at}"
        );
    }
    assert_eq!(
        runner("ticks = 1").restore(&saved).unwrap_err().to_string(),
        "saved is of another scene than test.toml"
    );
}

#[test]
fn live_input_stands_in_for_the_script_until_it_is_handed_back() {
    let mut runner = runner(&yard("dt = 0.5\nevent = [{ tick = 0, character = 'hero', walk = [-2, 0, 0] }]"));
    runner.set_input("hero", Some(Input::default().with_walk([0.0, 0.0, 4.0]))).unwrap();
    runner.tick().unwrap();
    runner.set_input("hero", None).unwrap();
    runner.tick().unwrap();
    assert_near(runner.character("hero").unwrap().position.distance([-1.0, 0.92, 2.0].into()), 0.0, 1e-6);

    assert!(runner.set_input("crate", None).is_err());
    assert!(runner.set_input("hero", Some(Input::default().with_walk([f64::NAN; 3]))).is_err());
}

#[test]
fn the_hosts_state_counts_in_a_saved_hash() {
    let mut runner = runner(&yard(""));
    let before = runner.save();
    runner.set_input("hero", Some(Input::default())).unwrap();
    assert_eq!(runner.world().hash(), before.world().hash());
    assert_ne!(runner.save().hash(), before.hash());
    assert_eq!(runner.save().diff(&before)[0].field, "drivers[0].live_input");
}
