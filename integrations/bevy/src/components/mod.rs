//! What a game puts on its entities.

/// Lets a tuple struct of one field be used as that field.
macro_rules! deref {
    ($($name:ident => $field:ty),+) => {$(
        impl<D: crate::Dim> std::ops::Deref for $name<D> {
            type Target = $field;

            fn deref(&self) -> &$field {
                &self.0
            }
        }

        impl<D: crate::Dim> std::ops::DerefMut for $name<D> {
            fn deref_mut(&mut self) -> &mut $field {
                &mut self.0
            }
        }
    )+};
}

pub mod body;
pub mod character;
pub mod collider;
pub mod hitbox;
pub mod joint;
pub mod joint_kinds;
pub mod motion;
pub mod stretch;
