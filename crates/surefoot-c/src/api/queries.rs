//! Queries

use super::prelude::*;
use super::shapes::Shape;

/// Whether a query sees a collider. It is called in no fixed order, and can read the world but not change it.
pub type Predicate = Option<extern "C" fn(collider: ColliderId, body: BodyId, context: Context) -> bool>;

mirror! {
    #[of(engine::Filter<'static> = engine::Filter::default())]
    pub struct Filter {
        #[init(sf_init_filter)] head: Head,
        mask: u64,
        layers: Maybe<u64>,
        sensors: bool,
        #[own] ignored_bodies: List<BodyId>,
        #[own] ignored_body_count: Length,
        #[own] ignored_colliders: List<ColliderId>,
        #[own] ignored_collider_count: Length,
        /// A last test, or null.
        #[own] predicate: Predicate,
        #[own] context: Context,
    }

    /// It is all zeros for a miss, so test `collider`.
    #[of(engine::Hit)]
    #[derive(Default)]
    pub struct Hit {
        collider: ColliderId,
        body: BodyId,
        point: Vec3,
        normal: Vec3,
        fraction: f64,
        distance: f64,
        part: Part,
        material: u16,
    }

    #[of(engine::Shot)]
    #[derive(Default)]
    pub struct Shot { hit: Hit, hit_box: Maybe<u32>, }

    #[of(engine::Overlap)]
    pub struct Overlap { collider: ColliderId, body: BodyId, part: Part, material: u16, }

    /// It is all zeros where there is no water, so test `collider`.
    #[of(engine::FluidSample)]
    #[derive(Default)]
    pub struct FluidSample { collider: ColliderId, depth: f64, flow: Vec3, density: f64, }

    #[of(engine::DebugOptions = engine::DebugOptions::default())]
    pub struct DebugOptions {
        #[init(sf_init_debug_options)] head: Head,
        shapes: bool,
        contacts: bool,
        constraints: bool,
        grounds: bool,
        region: Maybe<Aabb>,
    }
}

/// A segment to draw, with a colour from 0 to 1.
#[repr(C)]
pub struct DebugLine {
    from: Vec3,
    to: Vec3,
    red: f32,
    green: f32,
    blue: f32,
}

impl Optional<Filter> {
    fn apply<T>(&self, query: impl FnOnce(engine::Filter<'_>) -> Result<T>) -> Result<T> {
        let given = self.read("filter")?;
        let bodies = all(given.ignored_bodies.get("ignored_bodies", given.ignored_body_count)?)?;
        let colliders =
            all(given.ignored_colliders.get("ignored_colliders", given.ignored_collider_count)?)?;
        let filter: engine::Filter<'_> = given.rust()?;
        let filter = filter.without_bodies(&bodies).without_colliders(&colliders);
        let Some(predicate) = given.predicate else { return query(filter) };
        query(
            filter.with_predicate(&|id, it| {
                predicate(ColliderId::of(&id), BodyId::of(&it.body()), given.context)
            }),
        )
    }

    fn find<R, C: FromRust<R> + Default>(
        &self,
        hit: Out<C>,
        query: impl FnOnce(engine::Filter<'_>) -> Result<Option<R>>,
    ) -> Result<()> {
        hit.fill("hit", || Ok(self.apply(query)?.as_ref().map(C::of).unwrap_or_default()))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_cast_ray(
    world: In<World>,
    origin: Vec3,
    translation: Vec3,
    filter: Optional<Filter>,
    hit: Out<Hit>,
) -> Status {
    world.ask(|view| filter.find(hit, |filter| Ok(view.cast_ray(origin.get(), translation.get(), filter)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_cast_ray_all(
    world: In<World>,
    origin: Vec3,
    translation: Vec3,
    filter: Optional<Filter>,
    hits: Buffer<Hit>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| {
        let found =
            filter.apply(|filter| Ok(view.cast_ray_all(origin.get(), translation.get(), filter)?))?;
        hits.fill(capacity, count, || Ok(each(found)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_cast_shot(
    world: In<World>,
    origin: Vec3,
    translation: Vec3,
    filter: Optional<Filter>,
    shot: Out<Shot>,
) -> Status {
    world.ask(|view| {
        filter.find(shot, |filter| Ok(view.cast_shot(origin.get(), translation.get(), filter)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_cast_shape(
    world: In<World>,
    shape: In<Shape>,
    pose: Pose,
    translation: Vec3,
    filter: Optional<Filter>,
    hit: Out<Hit>,
) -> Status {
    world.ask(|view| {
        filter.find(hit, |filter| {
            Ok(view.cast_shape(&shape.get("shape")?.0, pose.rust()?, translation.get(), filter)?)
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_cast_shape_mover(
    world: In<World>,
    shape: In<Shape>,
    pose: Pose,
    translation: Vec3,
    filter: Optional<Filter>,
    hit: Out<Hit>,
) -> Status {
    world.ask(|view| {
        let shape = &shape.get("shape")?.0;
        filter
            .find(hit, |filter| Ok(view.cast_shape_mover(shape, pose.rust()?, translation.get(), filter)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_overlap_shape(
    world: In<World>,
    shape: In<Shape>,
    pose: Pose,
    filter: Optional<Filter>,
    overlaps: Buffer<Overlap>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| {
        let found =
            filter.apply(|filter| Ok(view.overlap_shape(&shape.get("shape")?.0, pose.rust()?, filter)?))?;
        overlaps.fill(capacity, count, || Ok(each(found)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_overlap_point(
    world: In<World>,
    point: Vec3,
    filter: Optional<Filter>,
    overlaps: Buffer<Overlap>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| {
        let found = filter.apply(|filter| Ok(view.overlap_point(point.get(), filter)?))?;
        overlaps.fill(capacity, count, || Ok(each(found)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_overlap_bounds(
    world: In<World>,
    bounds: Aabb,
    filter: Optional<Filter>,
    colliders: Buffer<ColliderId>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| {
        let found = filter.apply(|filter| Ok(view.overlap_bounds(bounds.rust()?, filter)?))?;
        colliders.fill(capacity, count, || Ok(each(found)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_find_nearest_point(
    world: In<World>,
    point: Vec3,
    max_distance: f64,
    filter: Optional<Filter>,
    hit: Out<Hit>,
) -> Status {
    world.ask(|view| filter.find(hit, |filter| Ok(view.nearest_point(point.get(), max_distance, filter)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_find_fluid_at(
    world: In<World>,
    point: Vec3,
    mask: u64,
    sample: Out<FluidSample>,
) -> Status {
    world.ask(|view| {
        sample.fill("sample", || {
            Ok(view.fluid_at(point.get(), mask)?.as_ref().map(FluidSample::of).unwrap_or_default())
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_list_debug_lines(
    world: In<World>,
    options: Optional<DebugOptions>,
    lines: Buffer<DebugLine>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    let twin = |line: engine::DebugLine| {
        let [red, green, blue] = line.color();
        DebugLine { from: Vec3::of(&line.from), to: Vec3::of(&line.to), red, green, blue }
    };
    world.ask(|view| {
        let options: engine::DebugOptions = options.take("options")?;
        if options
            .region
            .is_some_and(|region| (region.max - region.min).to_array().iter().any(|it| it.is_nan()))
        {
            return Err(Failure::invalid("region has a NaN"));
        }
        lines.fill(capacity, count, || Ok(view.debug_lines(options).into_iter().map(twin)))
    })
}
