//! Reads an entity's components into what they ask of the world.

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_mesh::{Mesh, Mesh3d};
use bevy_transform::components::Transform;
use surefoot::{BodyDef, BodyType, ColliderDef, Error, Pose, Result};

use super::bodies::{MotorSpec, Tuning};
use super::characters::CharacterSpec;
use super::columns::IsBody;
use super::names::Names;
use super::{BodySpec, ColliderSpec, Kind, MeshShapes, stretch};
use crate::frame::{Frame, Hierarchy, Place};
use crate::prelude::*;

/// All that one entity asks for. One that is despawned or disabled asks for nothing.
pub(super) struct Wish {
    pub entity: Entity,
    pub key: Option<u64>,
    pub body: Option<BodyWish>,
    pub collider: Option<ColliderWish>,
    pub joint: Option<Joint>,
    pub ignored: Option<IgnoredBodies>,
    /// The body whose meshes are to come under this entity, which has nothing under it yet.
    pub empty_scene_of: Option<Entity>,
}

pub(super) struct BodyWish {
    pub spec: BodySpec,
    pub teleport: bool,
    /// Whether it stays out of the world until its colliders can enter with it. Otherwise it would fall through the floor.
    pub needs_colliders: bool,
    /// Whether colliders are to come, though there may be none yet.
    pub expects_meshes: bool,
}

pub(super) struct ColliderWish {
    pub body: Entity,
    /// Whether a `MeshCollider` made it.
    pub is_mesh: bool,
    /// None while its mesh is loading.
    pub spec: Result<Option<ColliderSpec>>,
}

impl Wish {
    pub fn is_empty(&self) -> bool {
        self.body.is_none() && self.collider.is_none() && self.joint.is_none()
    }

    /// The body for which it is waiting for a scene to be spawned or a mesh to be loaded.
    pub fn awaits_meshes_for(&self) -> Option<Entity> {
        let loading = self.collider.as_ref().filter(|collider| matches!(collider.spec, Ok(None)));
        loading.map(|collider| collider.body).or(self.empty_scene_of)
    }
}

#[derive(QueryData)]
struct BodyParts {
    rigid: Option<&'static RigidBody>,
    character: Option<&'static KinematicCharacter>,
    walker: Option<&'static Walker>,
    abilities: Option<&'static WalkerAbilities>,
    motor: Option<&'static MotorCharacter>,
    floating: Option<&'static FloatingCharacter>,
    velocities: (Option<&'static LinearVelocity>, Option<&'static AngularVelocity>),
    damping: (Option<&'static LinearDamping>, Option<&'static AngularDamping>),
    mass: Option<&'static Mass>,
    center_of_mass: Option<&'static CenterOfMass>,
    gravity_scale: Option<&'static GravityScale>,
    locks: Option<&'static LockedAxes>,
    layers: Option<&'static CollisionLayers>,
    stays_awake: Has<SleepingDisabled>,
    teleport: Has<Teleport>,
    expects_meshes: Has<MeshCollider>,
}

#[derive(QueryData)]
struct Surface {
    friction: Option<&'static Friction>,
    restitution: Option<&'static Restitution>,
    density: Option<&'static ColliderDensity>,
    velocity: Option<&'static SurfaceVelocity>,
    layers: Option<&'static CollisionLayers>,
    rolling_resistance: Option<&'static RollingResistance>,
    water: Option<&'static Water>,
    sensor: Has<Sensor>,
    one_way: Has<OneWay>,
}

#[derive(QueryData)]
struct OwnParts {
    key: Option<&'static PhysicsKey>,
    collider: Option<&'static Collider>,
    mesh: Option<&'static Mesh3d>,
    joint: Option<&'static Joint>,
    ignored: Option<&'static IgnoredBodies>,
    has_children: Has<Children>,
}

#[derive(SystemParam)]
pub(crate) struct Scene<'w, 's> {
    hierarchy: Hierarchy<'w, 's>,
    transforms: Query<'w, 's, &'static Transform>,
    own: Query<'w, 's, OwnParts>,
    is_body: Query<'w, 's, Option<&'static RigidBody>, IsBody>,
    bodies: Query<'w, 's, BodyParts>,
    surfaces: Query<'w, 's, Surface>,
    mesh_colliders: Query<'w, 's, (Entity, &'static MeshCollider)>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
    pub(super) names: Names<'w, 's>,
    pub(super) shapes: ResMut<'w, MeshShapes>,
}

impl Scene<'_, '_> {
    pub(super) fn wish(&mut self, entity: Entity) -> Wish {
        let mut wish = Wish {
            entity,
            key: None,
            body: None,
            collider: None,
            joint: None,
            ignored: None,
            empty_scene_of: None,
        };
        let Some(own) = self.own.get(entity).ok().filter(|_| self.hierarchy.is_active(entity)) else {
            return wish;
        };
        (wish.key, wish.joint) = (own.key.map(|key| key.0), own.joint.copied());
        wish.ignored = own.ignored.cloned();

        // The entity whose surface counts beside this one's, and the shape unless it is loading.
        let geometry = own.collider.map(|collider| (entity, Some(collider.clone()))).or_else(|| {
            let mesh = own.mesh?.id();
            let (source, &kind) =
                self.hierarchy.lineage(entity).find_map(|kin| self.mesh_colliders.get(kin).ok())?;
            let kind = self.names.kind(entity, source, kind)?;
            Some((source, self.meshes.as_ref().and_then(|meshes| self.shapes.get(meshes, mesh, kind))))
        });
        let body = self.hierarchy.lineage(entity).find(|&kin| self.is_body.contains(kin)).unwrap_or(entity);
        let is_empty_scene = geometry.is_none() && !own.has_children && self.mesh_colliders.contains(entity);
        wish.empty_scene_of = is_empty_scene.then_some(body);
        wish.collider = geometry.map(|(source, collider)| {
            let spec = collider.map(|collider| self.collider(&collider, [entity, source, body])).transpose();
            ColliderWish { body, is_mesh: own.collider.is_none(), spec }
        });
        if self.is_body.contains(entity)
            || wish.collider.as_ref().is_some_and(|collider| collider.body == entity)
        {
            wish.body = self.body(entity);
        }
        wish
    }

    pub(super) fn is_dynamic(&self, body: Entity) -> bool {
        self.is_body
            .get(body)
            .is_ok_and(|rigid| !matches!(rigid, Some(RigidBody::Static | RigidBody::Kinematic)))
    }

    fn body(&self, entity: Entity) -> Option<BodyWish> {
        let parts = self.bodies.get(entity).ok()?;
        let kind = parts.kind();
        let [linear, angular] =
            [parts.velocities.0.map(|it| it.0.into()), parts.velocities.1.map(|it| it.0.into())];
        let is_free = !matches!(kind, Kind::Rigid(BodyType::Static | BodyType::Kinematic));
        let mut ancestors = self.hierarchy.lineage(entity).skip(1);
        let moves = |kin| self.is_body.get(kin).is_ok_and(|rigid| rigid != Some(&RigidBody::Static));
        let spec = BodySpec {
            kind,
            tuning: parts.tuning(kind),
            pose: self.hierarchy.frame(entity, &self.transforms).pose,
            velocities: match kind {
                Kind::Rigid(BodyType::Static) | Kind::Character(CharacterSpec { walker: None, .. }) => {
                    [None; 2]
                }
                Kind::Character(_) => [linear, None],
                _ => [linear, angular],
            },
            place: self.transforms.get(entity).map(Place::of).unwrap_or_default(),
            nested: is_free && ancestors.any(moves),
        };
        let needs_colliders = kind == Kind::Rigid(BodyType::Dynamic) || !self.is_body.contains(entity);
        Some(BodyWish {
            spec,
            teleport: parts.teleport,
            needs_colliders,
            expects_meshes: parts.expects_meshes,
        })
    }

    fn collider(&self, collider: &Collider, [entity, source, body]: [Entity; 3]) -> Result<ColliderSpec> {
        let on_body = Frame { pose: Pose::IDENTITY, ..self.hierarchy.frame(body, &self.transforms) };
        let Frame { pose, stretch } =
            self.hierarchy.frame_under((Some(body), on_body), Some(entity), &self.transforms);
        let mut def = ColliderDef::new(collider.shape()?.clone());
        def.local_pose = pose;
        for kin in [body, source, entity] {
            let Ok(surface) = self.surfaces.get(kin) else { continue };
            surface.coat(&mut def);
            // A body that is a sensor itself may still have solid children.
            if kin == source || kin == entity {
                def.sensor |= surface.sensor;
                def.fluid = surface.water.map(|water| Box::new(water.0)).or(def.fluid.take());
                def.one_way |= surface.one_way;
            }
        }
        let def = def.checked()?;
        stretch::check(stretch)?;
        match self.bodies.get(body).map(|parts| parts.kind()) {
            Ok(Kind::Character(_)) => Err(Error::invalid(
                "collider",
                "cannot be on a kinematic character; put it on a child with a RigidBody::Kinematic of its own",
            )),
            Ok(Kind::Rigid(body_type)) if !def.shape.is_convex() => {
                BodyDef::new(body_type).with_collider(def.clone()).checked().map(drop)
            }
            _ => Ok(()),
        }?;
        Ok(ColliderSpec { def, stretch })
    }
}

impl BodyPartsItem<'_, '_> {
    /// Of several that the components name, the first here counts.
    fn kind(&self) -> Kind {
        let layers = |layers, mask| self.layers.map_or((layers, mask), |own| (own.layers, own.mask));
        if let Some(&KinematicCharacter { radius, length, mut settings, shape, contact }) = self.character {
            (settings.layers, settings.mask) = layers(settings.layers, settings.mask);
            let walker = self.walker.map(|walker| walker.with_up(settings.up));
            let abilities = self.abilities.map_or_else(Abilities::default, |abilities| abilities.0);
            Kind::Character(CharacterSpec {
                half_height: length / 2.0,
                radius,
                settings,
                shape,
                contact,
                walker,
                abilities,
            })
        } else if let Some(&MotorCharacter { radius, length, mass, config }) = self.motor {
            let CollisionLayers { layers, mask } = self.layers.copied().unwrap_or_default();
            Kind::Motor(MotorSpec { half_height: length / 2.0, radius, mass, layers, mask, config })
        } else if let Some(&FloatingCharacter(mut settings)) = self.floating {
            (settings.layers, settings.mask) = layers(settings.layers, settings.mask);
            Kind::Floating(settings)
        } else {
            Kind::Rigid(match self.rigid {
                Some(RigidBody::Dynamic) => BodyType::Dynamic,
                Some(RigidBody::Kinematic) => BodyType::Kinematic,
                Some(RigidBody::Static) | None => BodyType::Static,
            })
        }
    }

    fn tuning(&self, kind: Kind) -> Tuning {
        let gravity_scale = self.gravity_scale.map_or(Tuning::PLAIN.gravity_scale, |scale| scale.0.into());
        let tuning = Tuning {
            mass: self.mass.map(|mass| mass.0.into()),
            center_of_mass: self
                .center_of_mass
                .map(|center| center.0.into())
                .filter(|_| matches!(kind, Kind::Rigid(_))),
            linear_damping: self.damping.0.map_or(0.0, |damping| damping.0.into()),
            angular_damping: self.damping.1.map_or(0.0, |damping| damping.0.into()),
            gravity_scale,
            locks: self.locks.map_or(Locks::NONE, |locks| locks.0),
            can_sleep: !self.stays_awake,
        };
        match kind {
            Kind::Rigid(_) => tuning,
            Kind::Character(_) => Tuning { gravity_scale, ..Tuning::PLAIN },
            Kind::Motor(motor) => {
                Tuning { mass: Some(motor.mass), locks: tuning.locks | Locks::ROTATION, ..tuning }
            }
            Kind::Floating(_) => {
                Tuning { mass: Tuning::PLAIN.mass, can_sleep: Tuning::PLAIN.can_sleep, ..tuning }
            }
        }
    }
}

impl SurfaceItem<'_, '_> {
    fn coat(&self, def: &mut ColliderDef) {
        let material = &mut def.material;
        material.friction = self.friction.map_or(material.friction, |it| it.0.into());
        material.restitution = self.restitution.map_or(material.restitution, |it| it.0.into());
        material.rolling_resistance =
            self.rolling_resistance.map_or(material.rolling_resistance, |it| it.0.into());
        material.density = self.density.map_or(material.density, |it| it.0.into());
        material.surface_velocity = self.velocity.map_or(material.surface_velocity, |it| it.0.into());
        (def.layers, def.mask) = self.layers.map_or((def.layers, def.mask), |it| (it.layers, it.mask));
    }
}
