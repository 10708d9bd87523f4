use std::fs;

use surefoot_core::{Blocks, State};
use surefoot_journal::{FileError, MAX_FILE_SIZE, Recording, Simulation, first_difference, snapshot};

use crate::fixture::{Board, Game, board, full_recording, map, open};

#[test]
fn a_reader_names_all_the_geometry_that_it_lacks() {
    let level = Blocks::of(&board());
    let bytes = snapshot::to_bytes::<Game>(&board(), level.hashes()).unwrap();
    assert!(!bytes.windows(5).any(|text| text == b"hills"));
    assert_eq!(snapshot::from_bytes::<Game>(&bytes, &level).unwrap(), board());

    let mut lacking = [map("hills").hash(), map("docks").hash()];
    lacking.sort();
    let error = snapshot::from_bytes::<Game>(&bytes, &Blocks::of(&map("caves"))).unwrap_err();
    assert_eq!(error.to_string(), format!("geometry is missing: {}, {}", lacking[0], lacking[1]));
    assert!(matches!(error, FileError::MissingGeometry { hashes, .. } if hashes == lacking));
}

#[test]
fn saving_replaces_a_file_and_leaves_nothing_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save");
    snapshot::save::<Game>(&path, &Board::default(), []).unwrap();
    snapshot::save::<Game>(&path, &board(), []).unwrap();
    assert_eq!(snapshot::load::<Game>(&path, &Blocks::default()).unwrap(), board());

    let occupied = folder.path().join("folder");
    fs::create_dir(&occupied).unwrap();
    assert!(matches!(snapshot::save::<Game>(&occupied, &board(), []), Err(FileError::Io { .. })));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_SIZE + 1).unwrap();
    assert!(matches!(snapshot::load::<Game>(&file, &Blocks::default()), Err(FileError::TooLarge { .. })));
    assert!(matches!(Recording::<Game>::load(&file), Err(FileError::TooLarge { .. })));
}

#[test]
fn other_kinds_of_file_are_named() {
    let message =
        |bytes: &[u8]| snapshot::from_bytes::<Game>(bytes, &Blocks::default()).unwrap_err().to_string();
    assert_eq!(message(&full_recording()), "this is not a game snapshot, but a recording");
    assert_eq!(message(b"v 0 0 0\nv 1 0 0\n"), "this is not a game snapshot, but another kind of file");
    assert_eq!(message(b""), "this is not a game snapshot, but an empty file");
}

#[test]
fn the_samples_of_format_1_open_whole() {
    let saved = include_bytes!("samples/1.snapshot");
    assert_eq!(snapshot::from_bytes::<Game<2>>(saved, &Blocks::default()).unwrap(), board());
    assert_eq!(snapshot::revision::<Game<2>>(saved).unwrap(), 1);

    let recorded = include_bytes!("samples/1.recording");
    open(recorded).verify().unwrap();
    assert_eq!(first_difference(&open(full_recording()), &open(recorded)).unwrap(), None);
}

/// The game's second version, in which a board has a wind.
struct Sequel(WindyBoard);

#[derive(Clone, Debug, PartialEq, State)]
#[state(own_version)]
struct WindyBoard {
    board: Board,
    #[state(since = 2, default = 5)]
    wind: i64,
}

impl Simulation for Sequel {
    type State = WindyBoard;
    type Command = u8;
    type Error = &'static str;
    const NAME: &str = <Game>::NAME;
    const REVISION: u32 = 2;
    const OWN_VERSION: u32 = 2;

    fn from_state(state: WindyBoard) -> Self {
        Self(state)
    }

    fn state(&self) -> &WindyBoard {
        &self.0
    }

    fn apply(&mut self, _: &u8) -> Result<(), Self::Error> {
        Err("it takes no commands")
    }

    fn tick(state: &WindyBoard) -> u64 {
        state.board.tick
    }
}

#[test]
fn a_games_own_version_is_apart_from_the_format() {
    let (none, calm) = (Blocks::default(), WindyBoard { board: board(), wind: 0 });
    let first_versions =
        [include_bytes!("samples/1.snapshot").to_vec(), snapshot::to_bytes::<Game>(&board(), []).unwrap()];
    for bytes in first_versions {
        assert_eq!(
            snapshot::from_bytes::<Sequel>(&bytes, &none).unwrap(),
            WindyBoard { wind: 5, ..calm.clone() }
        );
    }
    let bytes = snapshot::to_bytes::<Sequel>(&calm, []).unwrap();
    assert_eq!(snapshot::from_bytes::<Sequel>(&bytes, &none).unwrap(), calm);
    assert_eq!(
        snapshot::from_bytes::<Game>(&bytes, &none).unwrap_err().to_string(),
        "the file has version 2 of the game's own data, but this game reads only up to 1"
    );
}
