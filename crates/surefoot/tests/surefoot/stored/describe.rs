//! All that can be read of a stored thing, as text. Each field is named here, so a type that grows does not
//! change the text, and a field that is lost or swapped does.

use std::fmt::Write;

use surefoot::scene::Runner;
use surefoot::*;

/// `fields!(body: position(), key())` gives `position()=… key()=…`.
macro_rules! fields {
    ($value:ident: $($field:ident $(($($argument:expr)?))?),*) => {
        [$(format!("{}={:?}", stringify!($field), $value.$field$(($($argument)?))?)),*].join(" ")
    };
}

fn shape(shape: &Shape) -> String {
    match shape.kind() {
        ShapeKind::Sphere { radius, .. } => format!("sphere {radius}"),
        ShapeKind::Capsule { radius, half_height, .. } => format!("capsule {radius} {half_height}"),
        ShapeKind::Cuboid { half_extents, .. } => format!("cuboid {half_extents:?}"),
        ShapeKind::Cylinder { radius, half_height, .. } => format!("cylinder {radius} {half_height}"),
        ShapeKind::Hull(hull) => fields!(hull: vertices()),
        ShapeKind::Mesh(mesh) => fields!(mesh: vertices(), triangles(), material(0), material(1)),
        ShapeKind::HeightField(field) => fields!(field: cell_size(), columns(), heights(), material([1, 0])),
        ShapeKind::Voxels(grid) => {
            let chunks = grid.chunks().map(|(place, cells)| (place, chunk(cells)));
            format!("voxels {} {:?}", grid.cell_size(), Vec::from_iter(chunks))
        }
        other => panic!("{other:?} is not described"),
    }
}

fn chunk(chunk: &VoxelChunk) -> StateHash {
    let material = |index: i32| match chunk.get([index % 16, index / 16 % 16, index / 256]) {
        Voxel::Solid(material) => i32::from(material),
        _ => -1,
    };
    hash(&Vec::from_iter((0..CHUNK_SIZE.pow(3)).map(material)))
}

fn collider_def(def: &ColliderDef) -> String {
    let material = def.material;
    [
        shape(&def.shape),
        fields!(def: local_pose, layers, mask, sensor, one_way, user_data, key),
        fields!(material: friction, restitution, density, surface_velocity, index),
    ]
    .join(" ")
}

fn body_def(def: &BodyDef) -> String {
    fields!(def: body_type, pose, velocity, angular_velocity, mass, linear_damping, angular_damping,
        gravity_scale, locks, can_sleep, enabled, user_data, key)
        + &format!(" {:?}", Vec::from_iter(def.colliders.iter().map(collider_def)))
}

fn constraint_def(def: &ConstraintDef) -> String {
    fields!(def: kind, body, other, anchor, other_anchor, axis, target_velocity, min_force, max_force, warm_force)
}

fn joint_def(def: &JointDef) -> String {
    fields!(def: kind, body, other, anchor, other_anchor, axis, limits, collide_connected, user_data, key)
        + &format!(" motor={:?}", def.motor.map(|motor| (motor.target_velocity, motor.max_force)))
}

fn command(command: &Command) -> String {
    use Command::*;
    let arguments = match command {
        Step { dt, substeps, .. } => format!("{dt} {substeps}"),
        SetGravity { gravity, .. } => format!("{gravity:?}"),
        CreateBody { def, .. } => body_def(def),
        DestroyBody { body, .. } => format!("{body:?}"),
        ChangeBody { body, change, .. } => format!("{body:?} {change:?}"),
        AddCollider { body, def, .. } => format!("{body:?} {}", collider_def(def)),
        ReplaceCollider { collider, def, .. } => format!("{collider:?} {}", collider_def(def)),
        RemoveCollider { collider, .. } => format!("{collider:?}"),
        EditVoxels { collider, edit: VoxelEdit::Chunk(place, cells), .. } => {
            format!("{collider:?} {place:?} {}", chunk(cells))
        }
        EditVoxels { collider, edit, .. } => format!("{collider:?} {edit:?}"),
        CreateConstraint { def, .. } | AddStepConstraint { def, .. } => constraint_def(def),
        SetConstraint { constraint, def, .. } => format!("{constraint:?} {}", constraint_def(def)),
        DestroyConstraint { constraint, .. } => format!("{constraint:?}"),
        CreateJoint { def, .. } => joint_def(def),
        ChangeJoint { joint, change, .. } => format!("{joint:?} {change:?}"),
        DestroyJoint { joint, .. } => format!("{joint:?}"),
        CreateCharacter { def, .. } => format!("{def:?}"),
        DestroyCharacter { character, .. } => format!("{character:?}"),
        MoveCharacter { character, request, .. } => {
            format!("{character:?} ")
                + &fields!(request: displacement, snap, stairs, push, mask, ignored_colliders())
        }
        TeleportCharacter { character, position, .. } => format!("{character:?} {position:?}"),
        SetStance { character, half_height, radius, .. } => format!("{character:?} {half_height} {radius}"),
        SetCharacterSettings { character, settings, .. } => format!("{character:?} {settings:?}"),
        SetCharacterState { character, state, .. } => format!("{character:?} {state:?}"),
        SetCharacterEnabled { character, enabled, .. } => format!("{character:?} {enabled}"),
        CreateFloating { def, .. } => format!("{def:?}"),
        DestroyFloating { floating, .. } => format!("{floating:?}"),
        ChangeFloating { floating, change, .. } => format!("{floating:?} {change:?}"),
        SetIgnored { body, others, .. } => format!("{body:?} {others:?}"),
        SetController { character, controller, .. } => format!("{character:?} {:?}", controller.abilities()),
        RemoveController { character, .. } => format!("{character:?}"),
        SetMoveOptions { character, options, .. } => {
            format!("{character:?} {}", fields!(options: snap, stairs, push))
        }
        SetMotor { body, motor, .. } => format!("{body:?} {motor:?}"),
        RemoveMotor { body, .. } => format!("{body:?}"),
        SetInput { character, input, .. } => {
            format!("{character:?} {}", fields!(input: velocity, jump, crouch))
        }
        SetCharacterShape { character, shape, .. } => format!("{character:?} {shape:?}"),
        SetContactSettings { character, settings, .. } => format!("{character:?} {settings:?}"),
        SetObjectState { object, state, .. } => format!("{object:?} {state:?}"),
        SetHitBoxes { object, boxes, .. } => {
            format!("{object:?} {:?}", Vec::from_iter(boxes.iter().map(|it| (shape(&it.shape), it.pose))))
        }
        PutIn { parcel, .. } => format!("{:?}", Vec::from_iter(parcel.keys())),
        other => panic!("{other:?} is not described"),
    };
    format!("{} {arguments}", command.name())
}

pub fn view(view: &View) -> String {
    let dynamics = view.dynamics();
    let mut lines = vec![fields!(dynamics: step_count(), last_dt(), gravity(), awake_bodies())];
    for (id, body) in view.bodies() {
        let links = (Vec::from_iter(body.joints()), Vec::from_iter(body.constraints()));
        let measures = fields!(body: body_type(), pose(), velocity(), angular_velocity(), mass(), center_of_mass(),
            inverse_inertia(), colliders(), linear_damping(), angular_damping(), gravity_scale(), locks(), target(),
            can_sleep(), is_sleeping(), is_enabled(), is_character(), key(), user_data());
        lines.push(format!("{id:?} {measures} {links:?}"));
    }
    for (id, collider) in view.colliders().iter() {
        let (owner, visitors) = (collider.owner(), Vec::from_iter(view.sensor_visitors(id)));
        let place =
            fields!(collider: pose(), is_enabled()) + " " + &fields!(owner: body, pose, mobility, key);
        lines.push(format!("{id:?} {place} {} {visitors:?}", collider_def(collider.def())));
    }
    for (id, joint) in dynamics.joints() {
        let now = view.read_joint(id).unwrap();
        let reading = fields!(now: anchor, other_anchor, axis, angle, swing, translation, distance);
        lines.push(format!("{id:?} {} {} {reading}", joint_def(joint.def()), joint.motor_force()));
    }
    for (id, constraint) in dynamics.constraints() {
        lines.push(format!("{id:?} {} {}", constraint_def(constraint.def()), constraint.force()));
    }
    lines.extend(dynamics.step_constraints().iter().map(constraint_def));
    lines.extend(
        (0..).map_while(|index| view.step_constraint_force(index)).map(|force| format!("row {force}")),
    );
    lines
        .extend(dynamics.contacts().map(|it| fields!(it: colliders, bodies, point, normal, material, force)));
    for (id, character) in view.characters() {
        let in_world = (view.is_character_enabled(id).unwrap(), view.ground_turn(id).unwrap());
        lines.push(format!("{id:?} {} {in_world:?}", fields!(character: body(), state(), settings())));
    }
    for (id, floating) in view.floatings() {
        let own = fields!(floating: body(), colliders(), settings(), input(), is_jumping());
        let ground = (floating.ground())
            .map(|it| fields!(it: normal(), point(), velocity(), body(), collider(), part(), material()));
        lines.push(format!("{id:?} {own} {ground:?}"));
    }
    lines.join("\n") + "\n"
}

/// The host's part of a run, and its world.
pub fn runner(runner: &Runner) -> String {
    let mut text = format!("{} ticks played\n", runner.ticks_played());
    for actor in runner.characters() {
        let input = actor.input;
        let (own, held) = (fields!(actor: name, kind, body, position), fields!(input: walk, jump, facing));
        writeln!(text, "{own} {held}").unwrap();
    }
    text + &view(runner.world())
}

/// A hash stands for the text of each keyframe, and for that of a long run's commands.
pub fn recording(recording: &Recording, commands: &[Command]) -> String {
    let hashes = hash(&Vec::from_iter(recording.ticks().map(|it| (it.tick, it.hash))));
    let mut text = fields!(recording: revision(), format_version(), is_cut(), tick_count(), notes());
    let all = hash(&Vec::from_iter(commands.iter().map(command)));
    writeln!(text, "\nhashes {hashes}\n{} commands {all}", commands.len()).unwrap();
    if recording.tick_count() < 100 {
        commands.iter().for_each(|each| writeln!(text, "{}", command(each)).unwrap());
    }
    for keyframe in recording.keyframes() {
        let state = hash(&view(&keyframe.state().unwrap()));
        writeln!(text, "keyframe {} {} {state}", keyframe.checkpoint().tick, keyframe.is_restore()).unwrap();
    }
    text
}
