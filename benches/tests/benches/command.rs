use std::process::Command;

#[test]
fn an_unknown_scene_is_refused_with_the_known_ones() {
    let output = Command::new(env!("CARGO_BIN_EXE_compare")).arg("swamp").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success());
    assert!(message.contains("swamp"), "{message}");
    assert!(message.contains("terrain, blocks, crowd, match, rewind, pile"), "{message}");
}
