//! What a game puts on its entities.

/// Lets a component with one field stand in for that field.
macro_rules! deref {
    ($($Component:ty => $Target:ty),* $(,)?) => {$(
        impl std::ops::Deref for $Component {
            type Target = $Target;

            fn deref(&self) -> &$Target {
                &self.0
            }
        }

        impl std::ops::DerefMut for $Component {
            fn deref_mut(&mut self) -> &mut $Target {
                &mut self.0
            }
        }
    )*};
}

/// Calls a macro with every public component.
macro_rules! with_components {
    ($then:ident) => {
        $then!(PhysicsKey RigidBody Teleport LinearVelocity AngularVelocity Mass CenterOfMass LinearDamping);
        $then!(AngularDamping GravityScale LockedAxes SleepingDisabled ExternalForce ExternalImpulse IgnoredBodies);
        $then!(Collider MeshCollider CollisionNames Friction Restitution ColliderDensity SurfaceVelocity);
        $then!(RollingResistance Water CollisionLayers Sensor OneWay Joint NoInterpolation);
        $then!(KinematicCharacter Walker WalkerAbilities CharacterMove MotorCharacter FloatingCharacter CharacterInput);
    };
}
pub(crate) use with_components;

pub(crate) mod body;
pub(crate) mod character;
pub(crate) mod collider;
pub(crate) mod joint;
