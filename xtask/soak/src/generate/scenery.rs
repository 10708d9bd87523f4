//! The static part of a generated world.

use surefoot::{Quat, Vec3};

use super::{Author, LADDERS, ROOM, text};

const BOX_FACES: &str = "[[0, 1, 3], [0, 3, 2], [4, 6, 7], [4, 7, 5], [0, 4, 5], [0, 5, 1], \
                         [2, 3, 7], [2, 7, 6], [0, 2, 6], [0, 6, 4], [1, 5, 7], [1, 7, 3]]";

/// The ways in which a level can be given a box.
#[derive(Clone, Copy)]
enum Form {
    Box,
    Hull,
    Mesh,
}

const FORMS: [Form; 3] = [Form::Box, Form::Hull, Form::Mesh];

fn list(points: impl IntoIterator<Item = Vec3>) -> String {
    format!("{:?}", points.into_iter().map(Vec3::to_array).collect::<Vec<_>>())
}

fn block(half: Vec3, form: Form) -> String {
    let sign = |corner: u32, bit: u32| if corner & bit == 0 { -1.0 } else { 1.0 };
    let corners =
        list((0..8).map(|i| Vec3::new(sign(i, 4) * half.x, sign(i, 2) * half.y, sign(i, 1) * half.z)));
    match form {
        Form::Box => format!("shape.box = {}", text(half)),
        Form::Hull => format!("shape.hull = {corners}"),
        Form::Mesh => format!("shape.mesh = {{ vertices = {corners}, triangles = {BOX_FACES} }}"),
    }
}

impl Author<'_> {
    pub(super) fn build_room(&mut self) {
        self.add_body("room", Vec3::Y * ROOM, Quat::IDENTITY, &block(Vec3::splat(ROOM), Form::Mesh));
        let features: [fn(&mut Self); 10] = [
            Self::add_tower,
            Self::add_stairs,
            Self::add_wedge,
            Self::add_sliver,
            Self::add_block,
            Self::add_block,
            Self::add_convex,
            Self::add_convex,
            Self::add_hills,
            Self::add_voxels,
        ];
        for _ in 0..self.dice.0.u32(8..32) {
            self.dice.pick(features)(self);
        }
    }

    /// Solid or open, with risers on both sides of what a character can climb.
    fn add_stairs(&mut self) {
        let (foot, yaw, form) = (self.dice.place(0.0, 0.0), self.dice.yaw(), self.dice.pick(FORMS));
        let (rise, run, half_width) =
            (self.dice.between(0.05, 0.45), self.dice.between(0.15, 0.8), self.dice.between(0.4, 2.0));
        let is_open = self.dice.chance(0.3);
        for step in (1..self.dice.0.u32(2..8)).map(f64::from) {
            let half = Vec3::new(0.5 * run, if is_open { 0.02 } else { 0.5 * rise * step }, half_width);
            let center = foot + yaw * Vec3::new(run * step, rise * step - half.y, 0.0);
            self.add_body("step", center, yaw, &block(half, form));
        }
    }

    /// Two slabs that close on a line: a corner, a trough, a roof or anything between.
    fn add_wedge(&mut self) {
        let (apex, half_angle) = (self.dice.place(0.0, 1.0), self.dice.between(0.05, 1.2));
        let (frame, form) = (self.dice.lean(3.0), self.dice.pick(FORMS));
        for angle in [half_angle, -half_angle] {
            let rotation = frame * Quat::from_rotation_y(angle);
            self.add_body(
                "wedge",
                apex + rotation * Vec3::X * 1.5,
                rotation,
                &block(Vec3::new(1.5, 1.5, 0.05), form),
            );
        }
    }

    fn add_sliver(&mut self) {
        let (length, width) = (self.dice.between(0.5, 4.0), self.dice.pick([1e-6, 1e-4, 0.01, 0.3]));
        let shape = if self.dice.chance(0.5) {
            let corners =
                [Vec3::X * length, Vec3::X * -length, Vec3::new(self.dice.between(-4.0, 4.0), 0.0, width)];
            format!("shape.mesh = {{ vertices = {}, triangles = [[0, 1, 2]] }}", list(corners))
        } else {
            block(Vec3::new(length, self.dice.between(0.002, 0.5), 0.002), self.dice.pick(FORMS))
        };
        self.scatter("sliver", &shape, 1.2);
    }

    fn add_block(&mut self) {
        let shape = block(self.dice.within([0.02; 3], [2.0, 0.6, 2.0]), self.dice.pick(FORMS));
        // Some hang low enough to be ceilings.
        let highest = self.dice.pick([0.3, 0.3, 2.4]);
        self.scatter("block", &shape, highest);
    }

    /// To climb, or to mantle onto.
    fn add_tower(&mut self) {
        let (half, layers) =
            (self.dice.within([0.3, 0.4, 0.3], [1.5, 2.0, 1.5]), self.dice.pick([1, 1 | LADDERS]));
        let keys = format!("layers = {layers}, {}", block(half, self.dice.pick(FORMS)));
        let (center, rotation) = (self.dice.place(half.y, half.y), self.dice.lean(0.1));
        self.add_body("tower", center, rotation, &keys);
    }

    fn add_convex(&mut self) {
        let shape = self.convex_shape(1.5);
        self.scatter("solid", &shape, 0.6);
    }

    pub(super) fn convex_shape(&mut self, size: f64) -> String {
        let (radius, half_height) = (self.dice.between(0.1, size), self.dice.between(0.1, size));
        match self.dice.0.u32(..5) {
            0 => format!("shape.sphere = {radius:?}"),
            1 => format!("shape.capsule = {{ radius = {radius:?}, half_height = {half_height:?} }}"),
            2 => format!("shape.cylinder = {{ radius = {radius:?}, half_height = {half_height:?} }}"),
            3 => format!("shape.hull = {}", list((0..12).map(|_| self.dice.within([-size; 3], [size; 3])))),
            _ => block(Vec3::new(radius, half_height, radius), Form::Box),
        }
    }

    fn add_hills(&mut self) {
        let cell = self.dice.between(0.25, 1.2);
        let height = cell * self.dice.pick([0.1, 0.5, 1.5]);
        let heights = [(); 7].map(|()| [(); 7].map(|()| self.dice.between(-0.2 * height, height)));
        let (corner, yaw) = (self.dice.place(0.0, 0.0), self.dice.yaw());
        self.add_body(
            "hills",
            corner,
            yaw,
            &format!("shape.heightfield = {{ cell = {cell:?}, heights = {heights:?} }}"),
        );
    }

    /// They lie across a corner of four chunks, and are dug and filled all through the trial.
    fn add_voxels(&mut self) {
        let size = self.dice.pick([0.125, 0.25, 0.5, 1.0]);
        let boxes: Vec<_> = (0..6).map(|_| self.voxel_box(size, true)).collect();
        let shape =
            format!("shape.voxels = {{ size = {size:?}, solid = [], boxes = [{}] }}", boxes.join(", "));
        let (corner, yaw) = (self.dice.place(0.0, 0.0), self.dice.yaw());
        let name = self.add_body("voxels", corner, yaw, &shape);
        for _ in 0..8 {
            let (tick, is_solid) = (self.dice.0.u64(..self.trial.ticks), self.dice.chance(0.4));
            let edit = self.voxel_box(size, is_solid);
            self.add_event(tick, &name, format!("voxel_box = {edit}"));
        }
    }

    fn voxel_box(&mut self, size: f64, is_solid: bool) -> String {
        let cells = |point: Vec3| (point / size).to_array().map(|index| index.floor() as i32);
        let from = self.dice.within([-2.0, 0.0, -2.0], [1.0, 0.2, 1.0]);
        let to = from + self.dice.within([0.0; 3], [1.5, 0.9, 1.5]);
        format!("{{ from = {:?}, to = {:?}, solid = {is_solid} }}", cells(from), cells(to))
    }

    fn scatter(&mut self, noun: &str, shape: &str, highest: f64) {
        let (position, rotation) = (self.dice.place(-0.2, highest), self.dice.lean(1.571));
        self.add_body(noun, position, rotation, shape);
    }
}
