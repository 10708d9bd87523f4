use std::fs::{self, File};
use std::io::BufReader;

use fastrand::Rng;
use insta::assert_snapshot;
use serde_json::Value;
use surefoot::Vec3;

use crate::fixture::{Desk, TRIANGLE};
use crate::levels::Yard;

/// Deeper than the default jump is high.
const PIT: Option<f64> = Some(-3.0);

fn faulty() -> Yard {
    Yard::new(14, 10).with([2, 2], [2, 2], None).with([9, 5], [3, 2], PIT)
}

fn desk(yard: &Yard) -> Desk {
    Desk::with(&[("level.obj", &yard.obj())])
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn walk(yard: &Yard, flags: &str) -> Value {
    json(&desk(yard).output(&format!("walk level.obj --json {flags}")))
}

fn vector(value: &Value) -> Vec3 {
    [0, 1, 2].map(|axis| value[axis].as_f64().unwrap()).into()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Of the findings and then of the notes, from a check that finished.
#[track_caller]
fn kinds(report: &Value) -> Vec<&str> {
    assert_eq!(report["complete"], true, "{report}");
    let findings =
        report["findings"].as_array().unwrap().iter().map(|finding| finding["kind"].as_str().unwrap());
    findings.chain(report["one_way"].as_array().unwrap().iter().map(|_| "one way")).collect()
}

#[test]
fn a_hole_and_a_pit_are_found_and_nothing_else() {
    for seed in 0..16 {
        let mut random = Rng::with_seed(seed);
        let (half, depth) = (random.usize(6..12), random.usize(7..16));
        let mut patch = |left: usize| {
            let size = [random.usize(1..4), random.usize(1..4)];
            ([left + random.usize(..half - size[0]), random.usize(..=depth - size[1])], size)
        };
        let (hole, pit) =
            if seed % 2 == 0 { (patch(0), patch(half + 1)) } else { (patch(half + 1), patch(0)) };
        let mut yard = Yard::new(2 * half, depth).with(hole.0, hole.1, None).with(pit.0, pit.1, PIT);
        yard.yaw = if seed % 4 < 2 { 0.0 } else { random.f64() * 6.0 };
        yard.origin = Vec3::new(1.0, -0.5, -2.0) * [0.0, 37.3, 1e6][seed as usize % 3];

        let report = walk(&yard, &format!("--seed {seed}"));
        assert_eq!(kinds(&report), ["fall", "trap"], "{report}");
        for (index, (([x, z], [width, depth]), y)) in [(hole, 0.0), (pit, -3.0)].into_iter().enumerate() {
            let fault = [[x as f64, y, z as f64], [(x + width) as f64, y, (z + depth) as f64]];
            assert!(yard.is_near(vector(&report["findings"][index]["position"]), fault, 0.5), "{report}");
        }
    }
}

#[test]
fn a_sound_level_has_no_findings() {
    // A hollow to jump out of, a crate, a pillar, stairs down to a cellar, and a hole too small to fall through.
    let mut yard = Yard::new(30, 20).with([2, 2], [4, 4], Some(-1.2)).with([9, 3], [3, 3], Some(1.0));
    yard = yard.with([14, 4], [2, 2], Some(4.0)).with([22, 4], [1, 1], None).with([20, 12], [6, 6], PIT);
    for step in 1..10 {
        yard = yard.with([10 + step, 13], [1, 3], Some(-0.3 * step as f64));
    }
    yard.tile = 0.6;
    for seed in 0..6 {
        yard.yaw = 0.4 * f64::from(seed);
        let report = walk(&yard, &format!("--seed {seed} --strict"));
        assert!(kinds(&report).is_empty(), "{report}");
        assert!((0.85..1.1).contains(&(number(&report["area"]) / (18.0 * 12.0))), "{report}");
    }
}

#[test]
fn a_drop_into_a_large_area_is_a_note_and_a_pit_down_there_is_a_trap() {
    let yard = Yard::new(24, 12).with([12, 0], [12, 12], Some(-5.0));
    for seed in 0..3 {
        let flags = format!("--spawn 3,0,3 --seed {seed}");
        let report = walk(&yard, &format!("{flags} --strict"));
        assert_eq!(kinds(&report), ["one way"]);
        assert!((120.0..150.0).contains(&number(&report["one_way"][0]["area"])), "{report}");
        assert_eq!(
            kinds(&walk(&yard.clone().with([20, 4], [2, 2], Some(-8.0)), &flags)),
            ["trap", "one way"]
        );
    }
    let smaller = Yard::new(24, 12).with([16, 0], [8, 12], Some(-5.0));
    assert_eq!(kinds(&walk(&smaller, "")), ["one way"]);
    assert_eq!(kinds(&walk(&smaller, "--trap-area 120")), ["trap"]);
}

#[test]
fn an_open_edge_is_one_finding_and_holes_far_apart_are_two() {
    let mut open = Yard::new(30, 20);
    open.wall = None;
    assert_eq!(kinds(&walk(&open, "")), ["fall"]);
    let holes = Yard::new(14, 8).with([3, 3], [1, 1], None).with([10, 3], [1, 1], None);
    assert_eq!(kinds(&walk(&holes, "")), ["fall", "fall"]);
}

#[test]
fn the_walkers_build_decides_what_is_a_fault() {
    let hollow = Yard::new(10, 10).with([2, 2], [2, 2], Some(-1.0));
    let hole = Yard::new(10, 10).with([2, 2], [1, 1], None);
    let mut fenced = Yard::new(10, 10);
    fenced.wall = Some(2.0);
    for (yard, flags, expected) in [
        (&hollow, "", None),
        (&hollow, "--jump-height 0", Some("trap")),
        (&hollow, "--jump-height 0 --step-height 1.1", None),
        (&hole, "", Some("fall")),
        (&hole, "--speed 15", Some("fall")),
        (&hole, "--radius 0.8", None),
        (&fenced, "", None),
        (&fenced, "--jump-height 2.2", Some("fall")),
    ] {
        assert_eq!(kinds(&walk(yard, flags)), Vec::from_iter(expected), "{flags}");
    }
}

#[test]
fn it_starts_indoors_and_on_the_mainland() {
    // The roof has eaves, and the sea is far larger than all else.
    let house = Yard::new(10, 10).with_deck([-1.0, 4.0, -1.0], 12.0);
    let yard = house.with_deck([40.0, 1.0, 0.0], 6.0).with_deck([-2000.0, -30.0, -2000.0], 4000.0);
    let report = walk(&yard, "");
    assert!(yard.is_near(vector(&report["spawn"]), [[4.0, 0.0, 4.0], [6.0, 0.0, 6.0]], 0.01), "{report}");
    assert!(kinds(&report).is_empty());
}

#[test]
fn it_does_not_start_inside_a_block_that_stands_on_the_floor() {
    let mut yard = Yard::new(20, 20).with([1, 1], [10, 10], Some(4.0)).with_deck([1.0, 0.0, 1.0], 10.0);
    yard.wall = None;
    let report = walk(&yard, "--jump-height 0");
    assert!(!yard.is_near(vector(&report["spawn"]), [[1.0, 0.0, 1.0], [11.0, 4.0, 11.0]], 0.0), "{report}");
}

#[test]
fn it_starts_inside_a_closed_building_whose_faces_look_outward() {
    let corners = (0..8).map(|it| format!("v {} {} {}\n", it % 2 * 12, it / 2 % 2 * 4, it / 4 * 9));
    let faces = "f 1 2 6 5\nf 3 7 8 4\nf 1 3 4 2\nf 5 6 8 7\nf 1 5 7 3\nf 2 4 8 6\n";
    let desk = Desk::with(&[("hall.obj", &(String::from_iter(corners) + faces))]);
    assert!(number(&json(&desk.output("walk hall.obj --json --strict"))["spawn"][1]).abs() < 0.01);
}

#[test]
fn a_plain_of_two_kilometres_is_finished_and_what_lies_far_out_on_it_is_found() {
    let mut plain = Yard::new(1, 1).with_deck([0.9, 0.5, 0.9], 0.002);
    (plain.tile, plain.yaw) = (2000.0, 0.3);
    let report = walk(&plain, "--strict");
    assert!(kinds(&report).is_empty() && (number(&report["area"]) / 4e6 - 1.0).abs() < 0.05, "{report}");
    plain.wall = None;
    assert_eq!(kinds(&walk(&plain, "")), ["fall"]);

    // A strip of 2 m runs each way through the plain, and where they cross there is a hole.
    let (lines, mut obj) = ([0, 1700, 1702, 2000], String::new());
    for (x, z) in (0..9).map(|it| (it % 3, it / 3)).filter(|&it| it != (1, 1)) {
        obj.extend(
            [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(i, k)| format!("v {} 0 {}\n", lines[x + i], lines[z + k])),
        );
        obj += "f -4 -3 -2 -1\n";
    }
    let desk = Desk::with(&[("plain.obj", &obj)]);
    let report = json(&desk.output("walk plain.obj --json --spawn 300,0,300 --repro scenes --map map.png"));
    assert_eq!(kinds(&report), ["fall", "fall"]);
    let is_hole = |it: &&Value| vector(&it["position"]).distance(Vec3::new(1701.0, 0.0, 1701.0)) < 2.0;
    let hole = report["findings"].as_array().unwrap().iter().find(is_hole).unwrap();
    assert!(last_height(&desk, hole) < -3.0);
}

/// That of the walker, when a finding's scene ends.
fn last_height(desk: &Desk, finding: &Value) -> f64 {
    let trace = desk.output(&format!("run {} --trace -", finding["scene"].as_str().unwrap()));
    number(&json(trace.lines().last().unwrap())["characters"]["walker"]["position"][1])
}

#[test]
fn a_scenes_character_mantles_and_climbs() {
    let yard = Yard::new(8, 8).with([3, 3], [2, 2], Some(-2.5));
    let ladder = "o Ladder\nv 3.01 -2.5 3\nv 3.01 -2.5 5\nv 3.01 0 5\nv 3.01 0 3\nf -4 -3 -2 -1\n";
    let cast = "character = [{ name = 'tank' }, { name = 'cat', type = 'walker', mantle_height = 1.6 }]";
    let desk = Desk::with(&[("level.obj", &(yard.obj() + ladder)), ("cast.toml", cast)]);
    let traps = |flags: &str| kinds(&json(&desk.output(&format!("walk level.obj --json {flags}")))).len();
    assert_eq!(
        [traps(""), traps("--character cast.toml --name tank"), traps("--character cast.toml")],
        [1, 1, 0]
    );
    assert_eq!(
        [traps("--character cast.toml --jump-height 0"), traps("--ladders Ladder --jump-height 0")],
        [1, 0]
    );
}

#[test]
fn a_findings_scene_has_the_parts_and_the_ladders_of_its_check() {
    let mut yard = Yard::new(6, 4).with([3, 0], [3, 4], Some(5.0)).with([4, 1], [1, 2], None);
    yard.wall = Some(9.0);
    let parts = "o Ladder\nv 2.99 0 1\nv 2.99 0 3\nv 2.99 5 3\nv 2.99 5 1\nf -4 -3 -2 -1\n\
                 o Grass\nv 3 5 0\nv 3 5 4\nv 6 5 4\nv 6 5 0\nf -4 -3 -2 -1\n";
    let desk = Desk::with(&[("level.obj", &(yard.obj() + parts))]);
    let check =
        |flags: &str| json(&desk.output(&format!("walk level.obj --json --spawn 1,0,2 --repro . {flags}")));
    assert!(kinds(&check("--ladders Ladder")).is_empty() && kinds(&check("--exclude Grass")).is_empty());
    let report = check("--ladders Ladder --exclude Grass");
    assert!(kinds(&report) == ["fall"] && last_height(&desk, &report["findings"][0]) < -3.0);
}

#[test]
fn a_level_too_large_to_finish_says_so_and_invents_nothing() {
    let mut plain = Yard::new(1, 1);
    plain.tile = 1e5;
    let report = json(&desk(&plain).output("walk level.obj --json --effort 0.01 --map map.png"));
    assert_eq!((&report["complete"], &report["findings"]), (&false.into(), &json("[]")));
    assert!(number(&report["ticks"]) <= 15_000.0);
    assert_eq!(desk(&plain).run("walk level.obj --effort 0.01 --strict").code, 1);
}

#[test]
fn a_seed_gives_the_same_files_each_time() {
    let desk = desk(&faulty());
    let run = |seed: u32| {
        let report = desk.output(&format!("walk level.obj --json --seed {seed} --map map.png --repro out"));
        (report, ["map.png", "out/finding-2.toml"].map(|name| fs::read(desk.path(name)).unwrap()))
    };
    let (first, again, other) = (run(1), run(1), run(2));
    assert!(first == again);
    assert_ne!(first.1[1], other.1[1]);
}

#[test]
fn each_scene_shows_its_finding_from_any_folder() {
    let name = if cfg!(windows) { "it's#é.obj" } else { "it's \"a\"\\\n[x]#é.obj" };
    // In centimetres, with z up.
    let turn = |line: &str| match line.strip_prefix("v ") {
        Some(numbers) => {
            let numbers: Vec<f64> = numbers.split(' ').map(|number| number.parse().unwrap()).collect();
            format!("v {} {} {}\n", 100.0 * numbers[0], -100.0 * numbers[2], 100.0 * numbers[1])
        }
        None => format!("{line}\n"),
    };
    let desk = Desk::with(&[(name, &faulty().obj().lines().map(turn).collect::<String>())]);
    for flags in ["", "--jump-height 0 --radius 0.3 --height 1.2 --speed 7 --max-slope 30"] {
        let mut command = desk.command(&format!("walk --scale 0.01 --up z --json --repro a/b {flags}"));
        let report = json(str::from_utf8(&command.arg(name).output().unwrap().stdout).unwrap());
        assert_eq!(kinds(&report), ["fall", "trap"]);
        let [fall, trap] = [0, 1].map(|index| {
            let scene = desk.path(report["findings"][index]["scene"].as_str().unwrap());
            let mut run = desk.command("run --trace -");
            let trace =
                String::from_utf8(run.arg(scene).current_dir(desk.path("a")).output().unwrap().stdout);
            let place = |line| vector(&json(line)["characters"]["walker"]["position"]);
            trace.unwrap().lines().map(place).collect::<Vec<_>>()
        });
        assert!(fall[0].with_y(0.0).distance(vector(&report["spawn"])) < 0.01);
        let is_in = |place: &Vec3, within| faulty().is_near(*place, within, 0.0);
        assert!(fall.iter().any(|place| is_in(place, [[2.0, -0.3, 2.0], [4.0, 0.3, 4.0]])));
        assert!(fall.last().unwrap().y < -10.0);
        let struggle = &trap[trap.len() - 150..];
        assert!(struggle.iter().all(|place| is_in(place, [[9.0, -3.0, 5.0], [12.0, 0.0, 7.0]])));
        assert!(struggle.iter().any(|place| place.distance(struggle[0]) > 1.0));
    }
}

/// How many pixels have each of these colours.
fn count_in_map<const N: usize>(yard: &Yard, flags: &str, colors: [[u8; 3]; N]) -> [usize; N] {
    let desk = desk(yard);
    desk.output(&format!("walk level.obj --map map.png {flags}"));
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(desk.path("map.png")).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    colors.map(|color| bytes.chunks(3).filter(|&pixel| pixel == color).count())
}

#[test]
fn the_map_shows_the_floor_under_a_roof_and_under_another_storey() {
    const HIGHEST: [u8; 3] = [240, 240, 176];
    const LOWEST: [u8; 3] = [58, 92, 160];
    const TRAP: [u8; 3] = [238, 152, 64];
    let [floor, pit] = count_in_map(&faulty().with_deck([0.0, 4.0, 0.0], 14.0), "", [HIGHEST, TRAP]);
    assert!((0.8..1.2).contains(&(floor as f64 / pit as f64 / (130.0 / 6.0))), "{floor} and {pit}");

    // The deck hides nearly all of the floor.
    let mut storeys = Yard::new(10, 10).with([9, 0], [1, 3], Some(1.0)).with_deck([0.0, 2.2, 0.0], 9.0);
    storeys.wall = Some(6.0);
    let [upper, lower] = count_in_map(&storeys, "--spawn 5,0,5", [HIGHEST, LOWEST]);
    assert!(upper > 100_000 && lower > upper, "{upper} and {lower}");
}

#[test]
fn reports_and_errors() {
    let pillar = Yard::new(8, 8).with([3, 3], [2, 2], Some(4.0)).with_deck([3.0, 0.0, 3.0], 2.0);
    let desk =
        Desk::with(&[("faulty.obj", &faulty().obj()), ("sound.obj", &pillar.obj()), ("wall.obj", TRIANGLE)]);
    assert_snapshot!(desk.transcript(&[
        "walk faulty.obj --map map.png --repro scenes",
        "walk faulty.obj --strict --json",
        "walk sound.obj --strict --spawn (1.5,1e15,1.5)",
        "walk sound.obj --scale 100 --effort 0.01",
        "walk sound.obj --scale 0.01",
        "walk wall.obj --strict",
        "walk sound.obj --spawn -5,0,1",
        "walk sound.obj --spawn 2.8,0,4",
        "walk sound.obj --spawn 4,0,4",
        "walk sound.obj --spawn 1,2",
        "walk sound.obj --radius nan",
        "walk sound.obj --radius -1",
        "walk sound.obj --radius 1",
        "walk sound.obj --map sound.obj",
        "walk sound.obj --map map.jpg",
    ]));
}

#[test]
fn an_output_that_cannot_be_written_is_an_error_of_one_line() {
    let desk = desk(&faulty());
    fs::create_dir_all(desk.path("taken/finding-1.toml")).unwrap();
    for flags in ["--map missing/map.png", "--repro level.obj", "--repro level.obj/inside", "--repro taken"] {
        let outcome = desk.run(&format!("walk level.obj --json --strict {flags}"));
        assert_eq!((outcome.code, outcome.out.as_str(), outcome.err.lines().count()), (2, "", 1));
        assert!(outcome.err.starts_with("error: cannot write"), "{}", outcome.err);
    }
}
