//! The session's camera, as kiss3d wants one.

use kiss3d::camera::Camera3d;
use kiss3d::event::WindowEvent;
use kiss3d::glamx::glam::camera::rh::proj::directx;
use kiss3d::glamx::{Mat4, Pose3, Vec3};
use kiss3d::window::Canvas;

const FIELD_OF_VIEW: f32 = 0.95;
const NEAR: f32 = 0.1;
const FAR: f32 = 1000.0;

pub struct Lens {
    eye: Vec3,
    view: Pose3,
    projection: Mat4,
}

impl Lens {
    pub fn new(eye: Vec3, gaze: Vec3, aspect: f32) -> Self {
        let view = Pose3::look_at_rh(eye, eye + gaze, Vec3::Y);
        Self { eye, view, projection: directx::perspective(FIELD_OF_VIEW, aspect, NEAR, FAR) }
    }
}

impl Camera3d for Lens {
    fn eye(&self) -> Vec3 {
        self.eye
    }

    fn view_transform(&self) -> Pose3 {
        self.view
    }

    fn view_transform_pair(&self, _: usize) -> (Pose3, Mat4) {
        (self.view, self.projection)
    }

    fn transformation(&self) -> Mat4 {
        self.projection * self.view.to_mat4()
    }

    fn inverse_transformation(&self) -> Mat4 {
        self.transformation().inverse()
    }

    fn clip_planes(&self) -> (f32, f32) {
        (NEAR, FAR)
    }

    fn handle_event(&mut self, _: &Canvas, _: &WindowEvent) {}

    fn update(&mut self, _: &Canvas) {}
}
