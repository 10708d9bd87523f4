//! The pipelines that run `shading.wgsl`.
//!
//! kiss3d's own material is not used. On the software renderer of Mesa 22, which virtual machines have, it takes
//! seconds for a frame, and memory grows by gigabytes a minute.

use kiss3d::camera::Camera3d;
use kiss3d::context::Context;
use kiss3d::glamx::glam::camera::rh::proj::directx;
use kiss3d::glamx::{Pose3, Vec3};
use wgpu::{BindGroup, BindGroupLayout, BindingResource, BindingType, RenderPipeline, VertexStepMode};

use super::lens::Lens;

pub const VERTEX_SIZE: u64 = 36;
const POSE_SIZE: u64 = 28;
/// That of `Frame` in the shader.
const FRAME_SIZE: u64 = 224;
const SHADOW_TEXELS: u32 = 2048;
/// Shadows reach so many metres to each side of a point ahead of the eye, and towards the sun.
const SHADOW_REACH: f32 = 26.0;
const SHADOW_DEPTH: f32 = 100.0;
const TO_SUN: Vec3 = Vec3::new(0.62, 0.85, 0.36);

pub struct Shading {
    pub shadow: RenderPipeline,
    pub solid: RenderPipeline,
    pub sky: RenderPipeline,
    pub glass: RenderPipeline,
    pub frame_group: BindGroup,
    pub shadow_group: BindGroup,
    pub shadow_map: wgpu::TextureView,
    frame: wgpu::Buffer,
}

impl Shading {
    pub fn new(samples: u32) -> Self {
        let gpu = Context::get();
        let frame = gpu.create_buffer_simple(
            None,
            FRAME_SIZE,
            wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
        );
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let (frame_layout, frame_group) = bind(&[(uniform, frame.as_entire_binding())]);
        let (shadow_map, shadow_layout, shadow_group) = shadow_map();

        let module = &gpu.create_shader_module(None, include_str!("shading.wgsl"));
        let buffers = [
            (
                VERTEX_SIZE,
                VertexStepMode::Vertex,
                &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4][..],
            ),
            (
                POSE_SIZE,
                VertexStepMode::Instance,
                &wgpu::vertex_attr_array![4 => Float32x4, 5 => Float32x3][..],
            ),
        ];
        let buffers = buffers.map(|(array_stride, step_mode, attributes)| {
            Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
        });
        let pipeline = |vertex, buffers, fragment: Option<&str>, blend: Option<wgpu::BlendState>| {
            let groups = [Some(&frame_layout), fragment.and(Some(&shadow_layout))];
            let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() };
            let targets = &[Some(wgpu::ColorTargetState { blend, ..Context::render_format().into() })];
            gpu.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&gpu.create_pipeline_layout(&layout)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    buffers,
                    compilation_options: Default::default(),
                },
                fragment: fragment.map(|_| wgpu::FragmentState {
                    module,
                    entry_point: fragment,
                    targets,
                    compilation_options: Default::default(),
                }),
                primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: Context::depth_format(),
                    depth_write_enabled: Some(blend.is_none()),
                    depth_compare: Some(wgpu::CompareFunction::LessEqual),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: fragment.map_or(1, |_| samples),
                    ..Default::default()
                },
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            shadow: pipeline("shadow_vertex", &buffers[..], None, None),
            solid: pipeline("prop_vertex", &buffers, Some("prop_fragment"), None),
            sky: pipeline("sky_vertex", &[], Some("sky_fragment"), None),
            glass: pipeline(
                "prop_vertex",
                &buffers,
                Some("prop_fragment"),
                Some(wgpu::BlendState::ALPHA_BLENDING),
            ),
            frame_group,
            shadow_group,
            shadow_map,
            frame,
        }
    }

    /// Points the camera and the shadow map for a frame.
    pub fn aim(&self, lens: &Lens, gaze: Vec3) {
        let (to_sun, texel) = (TO_SUN.normalize(), 2.0 * SHADOW_REACH / SHADOW_TEXELS as f32);
        let mut sun = Pose3::look_at_rh(Vec3::ZERO, -to_sun, Vec3::Y);
        // The map moves by whole texels, or the edges of shadows would crawl.
        let middle = sun.rotation * (lens.eye() + gaze * 0.7 * SHADOW_REACH);
        sun.translation = -(middle / texel).round() * texel;
        let (side, depth) = (SHADOW_REACH, SHADOW_DEPTH);
        let to_shadow = directx::orthographic(-side, side, -side, side, -depth, depth) * sun.to_mat4();

        let matrices = [lens.transformation(), lens.inverse_transformation(), to_shadow];
        let vectors = [lens.eye().extend(texel), to_sun.extend(0.0)].into_iter().flat_map(|it| it.to_array());
        let numbers = matrices.iter().flat_map(|it| it.to_cols_array()).chain(vectors);
        Context::get().write_buffer(&self.frame, 0, &numbers.flat_map(f32::to_ne_bytes).collect::<Vec<_>>());
    }
}

fn shadow_map() -> (wgpu::TextureView, BindGroupLayout, BindGroup) {
    let gpu = Context::get();
    let texture = gpu.create_texture(&wgpu::TextureDescriptor {
        label: Some("shadow map"),
        size: wgpu::Extent3d { width: SHADOW_TEXELS, height: SHADOW_TEXELS, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: Context::depth_format(),
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    let test = gpu.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        compare: Some(wgpu::CompareFunction::LessEqual),
        ..Default::default()
    });
    let (view, sample_type) = (texture.create_view(&Default::default()), wgpu::TextureSampleType::Depth);
    let depths = BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let (layout, group) = bind(&[
        (depths, BindingResource::TextureView(&view)),
        (BindingType::Sampler(wgpu::SamplerBindingType::Comparison), BindingResource::Sampler(&test)),
    ]);
    (view, layout, group)
}

fn bind(resources: &[(BindingType, BindingResource<'_>)]) -> (BindGroupLayout, BindGroup) {
    let (gpu, visibility) = (Context::get(), wgpu::ShaderStages::VERTEX_FRAGMENT);
    let (slots, entries): (Vec<_>, Vec<_>) = (resources.iter().cloned().zip(0..))
        .map(|((ty, resource), binding)| {
            (
                wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
                wgpu::BindGroupEntry { binding, resource },
            )
        })
        .unzip();
    let layout =
        gpu.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &slots });
    let group =
        gpu.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
    (layout, group)
}
