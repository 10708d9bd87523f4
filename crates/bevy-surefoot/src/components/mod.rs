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

pub(crate) mod body;
pub(crate) mod character;
pub(crate) mod collider;
pub(crate) mod joint;
