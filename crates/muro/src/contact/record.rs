//! A contact, as it is kept from step to step.

use crate::base::BodyId;
use muro_geometry::Dim;
use muro_geometry::glam::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct ContactPoint {
    /// From the owner's centre of mass.
    pub arm: Vec3,
    pub gap: f32,
    /// The impulse along the normal in the solver's last substep.
    pub impulse: f32,
}

/// Two pieces that bear on each other. It is owned by the mover if the other is a wall, and else by the lower id.
#[derive(Clone, Copy, Debug, PartialEq)]
// The solver loads each vector together with the number after it.
#[repr(C)]
pub(crate) struct Contact {
    pub other: BodyId,
    pub parts: [u64; 2],
    pub other_slot: u32,
    pub with_wall: bool,
    /// The two really touch, and are not just about to.
    pub touching: bool,
    pub count: u8,
    /// From the owner to the other.
    pub normal: Vec3,
    pub friction: f32,
    pub surface_velocity: Vec3,
    /// The fraction of the step at which the two are expected to touch.
    pub time: f32,
    /// The impulses of friction along the surface and about the normal, in the solver's last substep.
    pub friction_impulse: Vec3,
    pub twist_impulse: f32,
    /// The impulse along the normal in the whole step.
    pub total_normal_impulse: f32,
    /// How far the two have moved since the points were found.
    pub drift: f32,
    pub points: [ContactPoint; 4],
}

impl Contact {
    #[inline(always)]
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..usize::from(self.count)]
    }

    #[inline]
    pub fn least_gap(&self) -> f64 {
        self.points().iter().fold(f32::MAX, |least, point| least.min(point.gap)).into()
    }
}

/// The contact with `other` between these parts.
#[inline]
pub(crate) fn find_contact(contacts: &[Contact], other: BodyId, parts: [u64; 2]) -> Option<&Contact> {
    contacts.iter().find(|contact| contact.other == other && contact.parts == parts)
}

#[inline(always)]
pub(crate) fn narrow<D: Dim>(vector: D::Vector) -> Vec3 {
    D::lift(vector).as_vec3()
}

#[inline(always)]
pub(crate) fn widen<D: Dim>(vector: Vec3) -> D::Vector {
    D::lower(vector.as_dvec3())
}
