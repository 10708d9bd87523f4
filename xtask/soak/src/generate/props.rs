//! Dynamic bodies, loose or on joints, and water.

use surefoot::{Quat, Vec3};

use super::{Author, text};
use crate::trial::Joint;

impl Author<'_> {
    pub(super) fn add_prop(&mut self) {
        let props: [fn(&mut Self); 8] = [
            Self::add_crate,
            Self::add_crate,
            Self::add_crate,
            Self::add_crate,
            Self::add_door,
            Self::add_seesaw,
            Self::add_chain,
            Self::add_pool,
        ];
        self.dice.pick(props)(self);
    }

    /// Some are thrown.
    fn add_crate(&mut self) {
        let (position, rotation, shape) = (self.place(1.0, 5.0), self.dice.lean(3.0), self.convex_shape(0.6));
        self.add_dynamic("crate", position, rotation, &shape);
        self.last_body().velocity = self.dice.heading() * self.dice.usually(0.0, 0.0, 40.0);
    }

    fn add_door(&mut self) {
        let (hinge, yaw) = (self.place(1.1, 1.1), self.dice.yaw());
        let door = self.add_dynamic("door", hinge + yaw * Vec3::X * 0.5, yaw, "shape.box = [0.5, 1, 0.03]");
        let keys = self.dice.pick(["", ", limits = [0, 1.6]", ", spring.frequency = 0.7"]);
        self.hang(door, hinge, Some(Vec3::Y), format!("type = 'hinge'{keys}"));
    }

    fn add_seesaw(&mut self) {
        let (pivot, yaw) = (self.place(0.2, 0.6), self.dice.yaw());
        let plank = self.add_dynamic("seesaw", pivot, yaw, "shape.box = [2, 0.05, 0.8]");
        self.hang(plank, pivot, Some(yaw * Vec3::Z), "type = 'hinge'".into());
    }

    /// It starts level, and swings down among the characters.
    fn add_chain(&mut self) {
        let (links, top, way) = (self.dice.0.u32(1..5), self.place(0.0, 0.0), self.dice.heading() * 0.8);
        let (top, mut above) = (top + Vec3::Y * (0.8 * f64::from(links) + 0.6), None);
        for link in (0..links).map(f64::from) {
            let (anchor, keys) = (top + way * link, String::from("type = 'ball'"));
            let ball = self.add_dynamic("link", anchor + way, Quat::IDENTITY, "shape.sphere = 0.25");
            match above.replace(ball.clone()) {
                None => self.hang(ball, anchor, None, keys),
                Some(above) => {
                    self.trial.joints.push(Joint {
                        bodies: [ball, above],
                        anchors: [anchor; 2],
                        axis: None,
                        keys,
                    });
                }
            }
        }
    }

    /// A block of water that stands on the floor, with a raft.
    fn add_pool(&mut self) {
        let (half, yaw) = (self.dice.within([1.5, 0.3, 1.5], [4.0, 1.5, 4.0]), self.dice.yaw());
        let (center, flow) = (self.place(half.y, half.y), self.dice.usually(0.0, 0.0, 2.0));
        let keys = format!("fluid = {{ flow = [{flow:?}, 0, 0] }}, shape.box = {}", text(half));
        self.add_body("pool", center, yaw, &keys);
        let keys = "type = 'dynamic', density = 400, shape.box = [0.8, 0.15, 0.8]";
        self.add_body("raft", center + Vec3::Y * half.y, yaw, keys);
    }

    fn add_dynamic(&mut self, noun: &str, position: Vec3, rotation: Quat, shape: &str) -> String {
        let keys = format!("type = 'dynamic', mass = {:?}, {shape}", self.dice.between(5.0, 200.0));
        self.add_body(noun, position, rotation, &keys)
    }

    /// From a static body and not from the world, so that a train can take it along.
    fn hang(&mut self, body: String, anchor: Vec3, axis: Option<Vec3>, keys: String) {
        let peg = self.add_body("peg", anchor, Quat::IDENTITY, "sensor = true, shape.sphere = 0.01");
        self.trial.joints.push(Joint { bodies: [body, peg], anchors: [anchor; 2], axis, keys });
    }
}
