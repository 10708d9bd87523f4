//! Keeps the graphics card in step with a session's picture, and draws it.

use std::collections::BTreeMap;

use kiss3d::camera::Camera3d;
use kiss3d::color::Color;
use kiss3d::context::Context;
use kiss3d::glamx;
use kiss3d::post_processing::Tonemap;
use kiss3d::renderer::Renderer3d;
use kiss3d::resource::RenderContext;
use kiss3d::scene::SceneNode3d;
use kiss3d::window::Window;
use surefoot::Vec3;
use surefoot_playground::Session;
use surefoot_playground::picture::{self, Face, Paint, Painter, Prop, PropId};
use wgpu::{BufferUsages, RenderPass, RenderPipeline};

use super::lens::Lens;
use super::shading::{Shading, VERTEX_SIZE};

/// The card draws in `f32`, so it gets places relative to the nearest point of a grid this wide, in metres.
const ORIGIN_GRID: f64 = 256.0;
/// Lines are drawn this share of the way towards the eye, or the surfaces that they outline would hide them.
const LINE_LIFT: f64 = 0.004;
const GLASS_OPACITY: u8 = 80;

pub struct Stage {
    shading: Shading,
    has_shadows: bool,
    painter: Painter,
    models: BTreeMap<PropId, Model>,
    /// One for each model, in their order.
    poses: Option<wgpu::Buffer>,
}

/// A prop on the graphics card.
struct Model {
    prop: Prop,
    /// The point of the prop's frame that its vertices are measured from.
    anchor: Vec3,
    vertices: Option<wgpu::Buffer>,
}

impl Stage {
    pub fn new(window: &mut Window, has_shadows: bool) -> Self {
        // kiss3d draws only the lines and the panels, and would keep half a gigabyte for shadows of its own.
        window.set_shadows_enabled(false);
        window.set_shadow_resolution(1);
        window.set_tonemap(Tonemap::None);
        let shading = Shading::new(window.samples());
        Self { shading, has_shadows, painter: Painter::default(), models: BTreeMap::new(), poses: None }
    }

    /// Returns whether the window is still open.
    pub async fn draw(&mut self, window: &mut Window, session: &Session<'_>, seconds: f64) -> bool {
        let (eye, gaze) = (session.camera.eye(), narrow(session.camera.gaze()));
        let origin = eye.map(|along| (along / ORIGIN_GRID).round() * ORIGIN_GRID);
        let props = self.painter.props(session, seconds);
        self.set_out(props, origin);
        for line in picture::lines(session) {
            let [from, to] = line.ends.map(|end| narrow(end.lerp(eye, LINE_LIFT) - origin));
            let [r, g, b] = line.colour.map(|channel| channel.powf(2.2));
            window.draw_line(from, to, Color::new(r, g, b, 1.0), 2.0, false);
        }
        let mut lens = Lens::new(narrow(eye - origin), gaze, window.width() as f32 / window.height() as f32);
        self.shading.aim(&lens, gaze);
        self.cast_shadows();
        window.render(Some(&mut SceneNode3d::empty()), None, Some(&mut lens), None, Some(self), None).await
    }

    fn set_out(&mut self, props: Vec<Prop>, origin: Vec3) {
        let mut old = std::mem::take(&mut self.models);
        for prop in props {
            let model = match old.remove(&prop.id) {
                Some(model) if model.prop.paint == prop.paint && model.prop.geometry == prop.geometry => {
                    Model { prop, ..model }
                }
                _ => Model::new(prop),
            };
            self.models.insert(model.prop.id, model);
        }
        let numbers = self.models.values().flat_map(|Model { prop: Prop { pose, .. }, anchor, .. }| {
            pose.rotation.to_array().into_iter().chain((*pose * *anchor - origin).to_array())
        });
        self.poses = upload(&numbers.flat_map(bytes).collect::<Vec<_>>());
    }

    fn cast_shadows(&self) {
        let gpu = Context::get();
        let mut encoder = gpu.create_command_encoder(Some("shadows"));
        let depth_ops =
            Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
        let map = wgpu::RenderPassDepthStencilAttachment {
            view: &self.shading.shadow_map,
            depth_ops,
            stencil_ops: None,
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(map),
            ..Default::default()
        });
        self.draw_props(&mut pass, &self.shading.shadow, |prop| self.has_shadows && prop.casts_shadow());
        drop(pass);
        gpu.submit([encoder.finish()]);
    }

    fn draw_props(
        &self,
        pass: &mut RenderPass<'_>,
        pipeline: &RenderPipeline,
        is_wanted: impl Fn(&Prop) -> bool,
    ) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.shading.frame_group, &[]);
        let Some(poses) = &self.poses else { return };
        pass.set_vertex_buffer(1, poses.slice(..));
        for (model, index) in self.models.values().zip(0..).filter(|(model, _)| is_wanted(&model.prop)) {
            let Some(vertices) = &model.vertices else { continue };
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw(0..(vertices.size() / VERTEX_SIZE) as u32, index..index + 1);
        }
    }
}

impl Renderer3d for Stage {
    fn render(&mut self, _: usize, _: &mut dyn Camera3d, pass: &mut RenderPass<'_>, _: &RenderContext) {
        let is_glass = |prop: &Prop| matches!(prop.paint, Paint::Glass(_));
        pass.set_bind_group(1, &self.shading.shadow_group, &[]);
        self.draw_props(pass, &self.shading.solid, |prop| !is_glass(prop));
        pass.set_pipeline(&self.shading.sky);
        pass.draw(0..3, 0..1);
        self.draw_props(pass, &self.shading.glass, is_glass);
    }
}

impl Model {
    fn new(prop: Prop) -> Self {
        let check = prop.geometry.check_size();
        let (frequency, opacity) = match prop.paint {
            Paint::Scenery(..) | Paint::Checked(_) => (check.recip(), u8::MAX),
            Paint::Plain(_) => (0.0, u8::MAX),
            Paint::Glass(_) => (0.0, GLASS_OPACITY),
        };
        let (mut anchor, mut vertices) = (None, Vec::new());
        prop.geometry.for_each_face(&mut |face| {
            // An even number of checks from the origin, so that the patterns of two pieces meet.
            let anchor = *anchor
                .get_or_insert_with(|| face.corners[0].map(|it| (it / check / 2.0).round() * check * 2.0));
            let (colour, axes) = (prop.paint.on(&face), check_axes(&face));
            for (corner, normal) in face.corners.into_iter().zip(face.smooth.unwrap_or([face.normal(); 3])) {
                let place = corner - anchor;
                let numbers = [place, normal].into_iter().flat_map(Vec3::to_array);
                vertices.extend(numbers.chain(axes.map(|axis| place[axis] * frequency)).flat_map(bytes));
                vertices.extend(colour.into_iter().chain([opacity]));
            }
        });
        Self { anchor: anchor.unwrap_or_default(), vertices: upload(&vertices), prop }
    }
}

/// Checks are cast along the axis that a face is turned to, and along y onto all that is round.
fn check_axes(face: &Face) -> [usize; 2] {
    match face.normal().abs() {
        normal if face.smooth.is_some() || normal.y > 0.5 => [0, 2],
        normal if normal.x > normal.z => [2, 1],
        _ => [0, 1],
    }
}

/// wgpu cannot bind an empty buffer.
fn upload(bytes: &[u8]) -> Option<wgpu::Buffer> {
    (!bytes.is_empty()).then(|| Context::get().create_buffer_init(None, bytes, BufferUsages::VERTEX))
}

fn bytes(number: f64) -> [u8; 4] {
    (number as f32).to_ne_bytes()
}

fn narrow(vector: Vec3) -> glamx::Vec3 {
    glamx::Vec3::from_array(vector.into())
}
