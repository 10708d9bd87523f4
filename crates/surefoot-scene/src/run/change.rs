//! The actions that need nothing but the world.

use surefoot_character3d::FloatingChange;
use surefoot_collision::ShapeKind;
use surefoot_core::{BodyId, CharacterId, ColliderId, Error, FloatingId, Result};
use surefoot_dynamics::BodyChange;
use surefoot_kinematic::CharacterDef;
use surefoot_world::{View, World};

use super::create::{outfit, unfit};
use super::host::Binding;
use crate::script::{Action, Control, KinematicDef};

pub(super) fn apply(world: &mut World, binding: &Binding, action: &Action) -> Result<()> {
    match (binding, action) {
        (_, &Action::Control(Control::Launch(speed))) => launch(world, binding, speed),
        (&Binding::Body(body), _) => on_body(world, body, action),
        (&Binding::Collider(collider), _) => on_collider(world, collider, action),
        (&Binding::Kinematic(character, _), _) => on_kinematic(world, character, action),
        (&Binding::Motor(body), _) => on_motor(world, body, action),
        (&Binding::Floating(floating, torso), _) => on_floating(world, floating, torso, action),
        (&Binding::Joint(joint), Action::Joint(change)) => world.change_joint(joint, *change),
        (&Binding::Constraint(id), Action::Constraint(patch)) => {
            world.set_constraint(id, patch.on(*world.constraint(id)?.def())?)
        }
        _ => Err(unfit()),
    }
}

pub(super) fn launch(world: &mut World, binding: &Binding, speed: f64) -> Result<()> {
    match *binding {
        Binding::Kinematic(id, _) => world.edit_controller(id, |controller| controller.force_jump(speed)),
        Binding::Floating(id, torso) => {
            world.change_floating(id, FloatingChange::Launch(world.body(torso)?.velocity().with_y(speed)))
        }
        _ => Err(unfit()),
    }
}

fn on_body(world: &mut World, id: BodyId, action: &Action) -> Result<()> {
    let body = world.body(id)?;
    let change = match *action {
        Action::Body(change) => change,
        Action::Enabled(enabled) => BodyChange::Enabled(enabled),
        Action::Teleport(ref pose) => BodyChange::Teleport(pose.on(body.pose())?),
        Action::Target(ref pose) => BodyChange::Target(pose.on(body.pose())?),
        Action::LinearDamping(linear) => BodyChange::Damping { linear, angular: body.angular_damping() },
        Action::AngularDamping(angular) => BodyChange::Damping { linear: body.linear_damping(), angular },
        _ => return on_collider(world, collider_for(world, id, action)?, action),
    };
    world.change_body(id, change)
}

/// The first of a body's colliders that an action suits.
fn collider_for(view: &View, body: BodyId, action: &Action) -> Result<ColliderId> {
    let needs_voxels = matches!(action, Action::Voxels(_));
    let is_voxels = |id| view.collider(id).is_ok_and(|it| matches!(it.shape().kind(), ShapeKind::Voxels(_)));
    let found = view.body(body)?.colliders().iter().copied().find(|&id| !needs_voxels || is_voxels(id));
    found
        .ok_or_else(|| Error::invalid("body", if needs_voxels { "has no voxels" } else { "has no collider" }))
}

fn on_collider(world: &mut World, id: ColliderId, action: &Action) -> Result<()> {
    match action {
        Action::Collider(patch) => world.replace_collider(id, patch.on(world.collider(id)?.def().clone())?),
        Action::Voxels(edit) => world.edit_voxels(id, edit.clone()),
        _ => Err(unfit()),
    }
}

fn on_kinematic(world: &mut World, id: CharacterId, action: &Action) -> Result<()> {
    let character = *world.character(id)?;
    match action {
        Action::Enabled(enabled) => world.set_character_enabled(id, *enabled),
        Action::Teleport(pose) => world.teleport_character(id, pose.on(character.pose())?.position),
        Action::State(state) => world.set_character_state(id, state.on(*character.state())?),
        Action::Stance(stance) => {
            let stance = stance.on(*character.state())?;
            world.set_stance(id, stance.half_height, stance.radius)
        }
        Action::KinematicSettings(settings, controller_settings) => {
            let (shape, contact) = (character.shape(), *character.contact_settings());
            let mut def = KinematicDef { character: CharacterDef::default(), shape, contact };
            def.character.settings = *character.settings();
            let def = settings.on(def)?;
            if let Some(patch) = controller_settings {
                world.edit_controller(id, |controller| patch.on(*controller).map(|it| *controller = it))?;
            }
            world.set_character_settings(id, def.character.settings)?;
            outfit(world, id, &def)
        }
        _ => Err(unfit()),
    }
}

fn on_motor(world: &mut World, body: BodyId, action: &Action) -> Result<()> {
    let mut motor = *world.motor(body)?;
    match action {
        Action::Teleport(pose) => {
            world.teleport_motor(body, &motor.config, pose.on(world.body(body)?.pose())?)
        }
        Action::MotorSettings(settings) => {
            motor.config = settings.on(motor.config)?;
            world.set_motor(body, motor)
        }
        _ => on_body(world, body, action),
    }
}

fn on_floating(world: &mut World, id: FloatingId, torso: BodyId, action: &Action) -> Result<()> {
    let change = match action {
        Action::Enabled(enabled) => FloatingChange::Enabled(*enabled),
        Action::Teleport(pose) => FloatingChange::Teleport(pose.on(world.body(torso)?.pose())?.position),
        Action::FloatingSettings(settings) => {
            FloatingChange::Settings(settings.on(*world.floating(id)?.settings())?)
        }
        _ => return on_body(world, torso, action),
    };
    world.change_floating(id, change)
}
