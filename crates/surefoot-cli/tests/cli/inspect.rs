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
