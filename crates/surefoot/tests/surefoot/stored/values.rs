//! The values that games store themselves: through serde by name and by position, and as their `State` bytes.

use std::fmt::Debug;
use std::fs;

use serde::Serialize;
use serde::de::DeserializeOwned;
use surefoot::*;

use super::{folder, workshop};

/// Reads a value in its three forms, which must agree. These layouts never change, so it must also write them again.
fn read<T: Serialize + DeserializeOwned + State + PartialEq + Debug>(name: &str) -> T {
    let stored = |extension| fs::read(folder(1).join("values").join(name).with_extension(extension)).unwrap();
    let by_name: T = serde_json::from_slice(&stored("json")).unwrap();
    let (by_position, _) =
        bincode::serde::decode_from_slice(&stored("bincode"), bincode::config::standard()).unwrap();
    assert_eq!(by_name, by_position);
    assert_eq!(by_name, Reader::new(&stored("state")).whole().unwrap());
    assert_eq!(serde_json::to_vec(&by_name).unwrap(), stored("json"));
    assert_eq!(
        bincode::serde::encode_to_vec(&by_name, bincode::config::standard()).unwrap(),
        stored("bincode")
    );
    by_name
}

#[test]
fn controllers_and_definitions_open_whole() {
    assert_eq!(read::<Motor>("motor"), workshop::motor().unwrap());
    assert_eq!(read::<CharacterDef>("character_def"), workshop::character_def());
    assert_eq!(read::<FloatingDef>("floating_def"), workshop::floating_def());
    assert_eq!(read::<FloatingInput>("floating_input"), workshop::floating_input());

    let walker: Walker = read("walker");
    assert_eq!((*walker.settings(), walker.gravity_scale()), (workshop::walker_settings(), 1.25));
    assert!(walker.is_grounded() && walker.velocity().distance(Vec3::new(2.0, 1.0, 5.7)) < 1e-9);
}

#[test]
fn character_states_open_whole_on_every_kind_of_ground() {
    let states: Vec<CharacterState> = read("character_states");
    let snapshot = Snapshot::load(folder(1).join("workshop.snapshot")).unwrap();
    assert_eq!(states, workshop::character_states(&snapshot));
    let parts = Vec::from_iter(states.iter().map(|state| state.ground.map(|ground| ground.part)));
    let on = [Part::Whole, Part::Triangle(1), Part::Cell([0, 0], 1), Part::Voxel([-1, -1, -1])];
    assert_eq!(parts, [&on.map(Some)[..], &[None; 2]].concat());
}

#[test]
fn a_setting_that_is_not_named_has_its_default() {
    let walker: Walker = serde_json::from_str(r#"{"settings": {"jump_timing": {"jump_cut": 1}}}"#).unwrap();
    let settings = WalkerSettings::default().with_jump_timing(JumpTiming::default().with_jump_cut(1.0));
    assert_eq!(walker, Walker::new(settings).unwrap());
    assert_eq!(serde_json::from_str::<Motor>("{}").unwrap(), Motor::default());
    assert_eq!(serde_json::from_str::<CharacterDef>(r#"{"settings": {}}"#).unwrap(), CharacterDef::default());
    assert_eq!(serde_json::from_str::<FloatingDef>(r#"{"settings": {}}"#).unwrap(), FloatingDef::default());
}
