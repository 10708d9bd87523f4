// A sun with one shadow map, light from the sky and from the eye, checks and haze. Colours are linear.

struct Frame {
    to_screen: mat4x4f,
    from_screen: mat4x4f,
    to_shadow: mat4x4f,
    eye: vec3f,
    // The width of a texel of the shadow map, in metres.
    texel: f32,
    to_sun: vec3f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_test: sampler_comparison;

const HORIZON = vec3f(0.74, 0.82, 0.90);
const ZENITH = vec3f(0.20, 0.42, 0.82);
const NADIR = vec3f(0.40, 0.47, 0.56);
const SUNLIGHT = vec3f(0.76, 0.69, 0.57);
const SKYLIGHT = vec3f(0.29, 0.35, 0.46);
const GROUNDLIGHT = vec3f(0.27, 0.25, 0.24);
const EYELIGHT = 0.24;
const CHECK_CONTRAST = 0.16;
const GLOSS = 0.3;
// The metres in which haze takes about two thirds of a colour.
const HAZE = 600.0;

struct Vertex {
    @location(0) place: vec3f,
    @location(1) normal: vec3f,
    @location(2) checks: vec2f,
    @location(3) colour: vec4f,
    @location(4) rotation: vec4f,
    @location(5) position: vec3f,
}

struct Fragment {
    @builtin(position) screen: vec4f,
    @location(0) place: vec3f,
    @location(1) normal: vec3f,
    @location(2) checks: vec2f,
    @location(3) colour: vec4f,
}

fn rotate(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

@vertex
fn shadow_vertex(vertex: Vertex) -> @builtin(position) vec4f {
    return frame.to_shadow * vec4f(rotate(vertex.rotation, vertex.place) + vertex.position, 1.0);
}

@vertex
fn prop_vertex(vertex: Vertex) -> Fragment {
    let place = rotate(vertex.rotation, vertex.place) + vertex.position;
    let colour = vec4f(pow(vertex.colour.rgb, vec3f(2.2)), vertex.colour.a);
    let normal = rotate(vertex.rotation, vertex.normal);
    return Fragment(frame.to_screen * vec4f(place, 1.0), place, normal, vertex.checks, colour);
}

// From -1 to 1. It is the mean over the pixel, so distant checks fade and do not shimmer.
fn checker(at: vec2f) -> f32 {
    let width = fwidth(at) + 1e-3;
    let zigzag = abs(fract((at - width / 2.0) / 2.0) - 0.5) - abs(fract((at + width / 2.0) / 2.0) - 0.5);
    let mean = 2.0 * zigzag / width;
    return mean.x * mean.y;
}

// The share of the sun that reaches a point. Shadows fade out towards the edge of the map.
fn sunshine(place: vec3f, normal: vec3f) -> f32 {
    // Lifted off the surface, which would otherwise shade itself in stripes.
    let at = (frame.to_shadow * vec4f(place + normal * 2.0 * frame.texel, 1.0)).xyz;
    let uv = vec2f(0.5, -0.5) * at.xy + 0.5;
    let reach = vec3f(0.6, -0.6, 0.0) / f32(textureDimensions(shadow_map).x);
    let lit = textureSampleCompareLevel(shadow_map, shadow_test, uv + reach.xx, at.z)
        + textureSampleCompareLevel(shadow_map, shadow_test, uv + reach.xy, at.z)
        + textureSampleCompareLevel(shadow_map, shadow_test, uv + reach.yx, at.z)
        + textureSampleCompareLevel(shadow_map, shadow_test, uv + reach.yy, at.z);
    let edge = max(max(abs(at.x), abs(at.y)), abs(2.0 * at.z - 1.0));
    return mix(lit / 4.0, 1.0, smoothstep(0.85, 1.0, edge));
}

@fragment
fn prop_fragment(point: Fragment) -> @location(0) vec4f {
    let normal = normalize(point.normal);
    let to_eye = normalize(frame.eye - point.place);
    let sun = max(dot(normal, frame.to_sun), 0.0) * sunshine(point.place, normal);
    let light = SUNLIGHT * sun + mix(GROUNDLIGHT, SKYLIGHT, 0.5 + 0.5 * normal.y)
        + EYELIGHT * max(dot(normal, to_eye), 0.0);
    let paint = point.colour.rgb * (1.0 - CHECK_CONTRAST * (0.5 + 0.5 * checker(point.checks)));
    // Only what has no checks shines: the characters.
    let gloss = select(0.0, GLOSS, all(point.checks == vec2f(0.0)));
    let shine = gloss * sun * pow(max(dot(normal, normalize(to_eye + frame.to_sun)), 0.0), 40.0);
    let clarity = exp(-distance(frame.eye, point.place) / HAZE);
    return vec4f(mix(HORIZON, paint * light + shine, clarity), point.colour.a);
}

struct Sky {
    @builtin(position) screen: vec4f,
    @location(0) way: vec3f,
}

// One triangle that covers the screen, as far away as can be.
@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> Sky {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let far = frame.from_screen * vec4f(corner, 0.99, 1.0);
    return Sky(vec4f(corner, 1.0, 1.0), far.xyz / far.w - frame.eye);
}

@fragment
fn sky_fragment(sky: Sky) -> @location(0) vec4f {
    let altitude = normalize(sky.way).y;
    return vec4f(mix(select(NADIR, ZENITH, altitude > 0.0), HORIZON, exp(-4.0 * abs(altitude))), 1.0);
}
