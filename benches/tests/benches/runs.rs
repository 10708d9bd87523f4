use std::num::NonZeroU32;

use surefoot::{Pose, Vec3};
use surefoot_benches::{
    Contender, Description, Engine, Failure, Fault, Moved, RapierEngine, Ray, Run, Scene, Size,
    SurefootEngine, compare,
};

fn small(scene: Scene) -> Description {
    Description { ticks: 60, ..scene.describe(Size::uniform(0.05)) }
}

/// An engine in which characters pass through everything, or never move, no ray hits and nothing is restored.
struct Broken<const MOVES: bool>(Vec<[f64; 3]>);

impl<const MOVES: bool> Engine for Broken<MOVES> {
    const NAME: &'static str = "broken";

    type Snapshot = ();

    fn build(description: &Description) -> Self {
        Self(description.characters.clone())
    }

    fn position(&self, character: usize) -> [f64; 3] {
        self.0[character]
    }

    fn move_character(&mut self, character: usize, displacement: [f64; 3]) -> Moved {
        if MOVES {
            self.0[character] = [0, 1, 2].map(|axis| self.0[character][axis] + displacement[axis]);
        }
        Moved::default()
    }

    fn step(&mut self) {}

    fn save(&mut self) {}

    fn restore(&mut self, (): ()) {}

    fn body_poses(&self) -> Vec<Pose> {
        Vec::new()
    }

    fn cast_ray(&self, _: &Ray) -> Option<f64> {
        None
    }
}

fn fault<E: Engine>(description: &Description) -> Fault {
    Run::<E>::new(description).finish().unwrap_err()
}

fn ending<E: Engine>(scene: Scene) -> ([f64; 3], Vec<Pose>) {
    let description = small(scene);
    let mut run = Run::<E>::new(&description);
    run.play(description.ticks).unwrap();
    (run.engine().position(0), run.engine().body_poses())
}

#[test]
fn both_engines_play_every_scene_soundly() {
    for scene in Scene::ALL {
        if let Err(failure) = compare(&small(scene), &[Contender::of::<RapierEngine>()], NonZeroU32::MIN) {
            panic!("{scene:?}: {failure}");
        }
    }
}

#[test]
fn rewinding_does_not_change_the_match() {
    assert_eq!(ending::<SurefootEngine>(Scene::Rewind), ending::<SurefootEngine>(Scene::Match));
    assert_eq!(ending::<RapierEngine>(Scene::Rewind), ending::<RapierEngine>(Scene::Match));
}

#[test]
fn an_engine_that_skips_the_work_gets_no_time() {
    assert_eq!(fault::<Broken<false>>(&small(Scene::Blocks)), Fault::Stuck(0.0));
    assert!(matches!(fault::<Broken<true>>(&small(Scene::Terrain)), Fault::CharacterFell(..)));
    assert_eq!(fault::<Broken<true>>(&small(Scene::Rewind)), Fault::NotRestored(0));
}

#[test]
fn a_pile_that_falls_gets_no_time() {
    let mut pile = small(Scene::Pile);
    pile.blocks.last_mut().unwrap().position[0] += 5.0;
    assert!(matches!(fault::<RapierEngine>(&pile), Fault::Collapsed(..)));
}

#[test]
fn an_engine_whose_rays_miss_gets_no_time() {
    for scene in [Scene::Rays, Scene::RaysBlocks] {
        let outcome = compare(&small(scene), &[Contender::of::<Broken<false>>()], NonZeroU32::MIN);
        assert!(
            matches!(outcome, Err(Failure { engine: "broken", fault: Fault::RaysDisagree(..) })),
            "{outcome:?}"
        );
    }
}

/// Plays one scene, and is judged as if it were another.
fn fault_as(played: &Description, judged: &Description) -> Fault {
    Run::with_engine(judged, SurefootEngine::build(played)).finish().unwrap_err()
}

#[test]
fn bodies_that_leave_their_bin_get_no_time() {
    let bin = Description { ticks: 150, ..small(Scene::Hulls) };
    let without_walls = Description { blocks: bin.blocks[..1].to_vec(), ..bin.clone() };
    let fault = fault_as(&without_walls, &bin);
    assert!(matches!(fault, Fault::BodyFlew(..)), "{fault}");
}

#[test]
fn a_net_that_comes_apart_gets_no_time() {
    let net = Description { ticks: 30, ..small(Scene::Net) };
    let unhung = net.joints.iter().copied().filter(|joint| joint.parent.is_some()).collect();
    assert!(matches!(fault_as(&Description { joints: unhung, ..net.clone() }, &net), Fault::JointTore(0, _)));
}

#[test]
fn a_character_that_falls_to_the_storey_below_gets_no_time() {
    let rooms = Description { ticks: 60, ..Scene::Rooms.describe(Size::uniform(0.25)) };
    assert!(rooms.characters.iter().any(|start| start[1] > 6.5), "nobody starts on the top floor");
    let mut without_top_floor = rooms.clone();
    let mesh = without_top_floor.mesh.as_mut().unwrap();
    let is_top_floor = |corner: &u32| (5.7..6.1).contains(&Vec3::from(mesh.vertices[*corner as usize]).y);
    mesh.triangles.retain(|triangle| !triangle.iter().all(is_top_floor));
    assert!(matches!(fault_as(&without_top_floor, &rooms), Fault::CharacterCrossed(..)));
}
