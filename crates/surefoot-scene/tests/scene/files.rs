//! Scene files as people save them.

use std::fs;

use surefoot_math::Vec3;
use surefoot_scene::scene_limits::MAX_FILE_BYTES;
use surefoot_scene::{CharacterKind, Level, LevelOptions, Runner, Scene};
use tempfile::tempdir;

use crate::fixture::{assert_near, finish, repository, runner, try_trace, yard};

/// 20 m square at scale 2, with z up.
const FLOOR: &str = "v -5 -5 1\nv 5 -5 1\nv 5 5 1\nv -5 5 1\nusemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n";

#[test]
fn a_bom_crlf_utf16_and_the_spelling_of_numbers_make_no_difference() {
    let text = yard("ticks = 20\nevent = [{ tick = 2, character = 'hero', walk = [10, 0, 0] }]");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        text.replace("[10, 0, 0]", "[1e1, 0.0, +0]").replace("ticks = 20", "ticks = 20.0").into_bytes(),
        text.replace("10", "0xA").replace("50", "5_0").into_bytes(),
        utf16,
    ];
    let (folder, wanted) = (tempdir().unwrap(), try_trace(&text).unwrap());
    for bytes in saved {
        let path = folder.path().join("scene.toml");
        fs::write(&path, bytes).unwrap();
        assert_eq!(finish(&mut Runner::new(&Scene::load(path).unwrap()).unwrap()).unwrap(), wanted);
    }
}

#[test]
fn a_mask_has_64_bits_however_it_is_written() {
    let hash = |mask| runner(&format!("character = [{{ {mask} }}]")).world().hash();
    assert_eq!([hash("mask = -1"), hash("mask = 0xffff_ffff_ffff_ffff")], [hash(""); 2]);
    assert_ne!(hash("mask = 0x7fff_ffff_ffff_ffff"), hash(""));
}

#[test]
fn a_level_is_found_beside_its_scene_and_keeps_its_materials() {
    let folder = tempdir().unwrap();
    let [path, level] = ["scene.toml", "floor.obj"].map(|name| folder.path().join(name));
    fs::write(&level, FLOOR).unwrap();
    let body = "body = [{ shape = { file = 'floor.obj', scale = 2, up = 'z' } }]";
    fs::write(&path, format!("ticks = 60\n{body}\ncharacter = [{{ position = [-8, 4, -6] }}]")).unwrap();

    let scene = Scene::load(&path).unwrap();
    let mut runner = Runner::new(&scene).unwrap();
    finish(&mut runner).unwrap();
    let (_, character) = runner.world().characters().next().unwrap();
    assert_near(character.position().y, 2.92, 1e-6);
    assert_eq!(character.ground().unwrap().material, 1);
    assert!(scene.files().eq([&path, &level]));
}

#[test]
fn a_scene_from_a_level_holds_up_every_kind_of_character() {
    let options = LevelOptions::default().with_up(surefoot_scene::UpAxis::Z);
    let level = Level::from_bytes(FLOOR.as_bytes(), options).unwrap();
    let cast = ["a", "\"b\"", "c\\", "ð"].into_iter().zip(CharacterKind::ALL).zip([-3.0, -1.0, 1.0, 3.0]);
    let cast: Vec<_> = cast.map(|((name, &kind), x)| (name, kind, Vec3::new(x, 2.5, 0.0))).collect();
    let mut runner = Runner::new(&Scene::from_level(&level, "floor.obj", cast.clone()).unwrap()).unwrap();
    (0..60).for_each(|_| runner.tick().unwrap());
    let found: Vec<_> = runner.characters().map(|actor| (actor.name, actor.kind, actor.grounded)).collect();
    assert_eq!(found, cast.iter().map(|&(name, kind, _)| (name, kind, true)).collect::<Vec<_>>());
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("huge.toml");
    fs::File::create(&path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_eq!(Scene::load(path).unwrap_err().cause(), "it is past the limit of 64 MiB for a scene file");
}

#[test]
fn a_scene_cut_anywhere_is_read_or_refused_in_one_line() {
    let text = fs::read_to_string(repository().join("scenes/quarry.toml")).unwrap();
    let errors: Vec<_> = (0..text.len()).filter_map(|end| Scene::parse(&text[..end], "cut").err()).collect();
    assert!(errors.len() > text.len() / 2);
    assert!(errors.iter().all(|error| error.line().is_some() && !error.to_string().contains('\n')));
}

#[test]
fn deep_nesting_is_refused() {
    let text = format!("gravity = {}{}", "[".repeat(100_000), "]".repeat(100_000));
    assert_eq!(Scene::parse(&text, "deep").unwrap_err().line(), Some(1));
}

#[test]
fn the_manuals_examples_run() {
    let manual = fs::read_to_string(repository().join("docs/scene-files.md")).unwrap();
    let examples: Vec<_> =
        manual.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!examples.is_empty());
    examples.iter().for_each(|example| assert!(!try_trace(example).unwrap().is_empty()));
}
