use insta::assert_snapshot;

use crate::fixture::{Desk, TRIANGLE};

#[test]
fn measures_and_errors() {
    let desk = Desk::with(&[("level.obj", TRIANGLE), ("empty.obj", "v 0 0 0\n")]);
    assert_snapshot!(desk.transcript(&[
        "inspect level.obj",
        "inspect level.obj --scale 0.01 --up z --json",
        "inspect level.obj --scale -1",
        "inspect empty.obj --json",
    ]));
}

#[test]
fn parts_are_listed_and_chosen() {
    let desk = Desk::with(&[("a.obj", &format!("o Floor\n{TRIANGLE}o Grass\nf 3 2 1\n"))]);
    assert!(desk.output("inspect a.obj").ends_with("    Floor: 1 triangle\n    Grass: 1 triangle\n"));
    assert!(!desk.output("inspect a.obj --json --exclude G*").contains("Grass"));
    assert!(desk.run("inspect a.obj --include Flor").err.ends_with("the nearest name is `Floor`\n"));
}
