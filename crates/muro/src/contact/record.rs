//! A contact, as it is kept from step to step.

use crate::base::BodyId;
use crate::base::tolerance::FOLLOWED_JUMP;
use crate::body::{Body, Surface};
use muro_geometry::glam::Vec3;
use muro_geometry::raw::{Core, Manifold, Separation};
use muro_geometry::{Dim, Vector};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct ContactPoint {
    /// From the owner's centre of mass.
    pub arm: Vec3,
    pub gap: f32,
    /// The impulse along the normal at the rate at which the solver ended the step.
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
    /// The impulses of friction along the surface and about the normal, at the rate at which the step ended.
    pub friction_impulse: Vec3,
    pub twist_impulse: f32,
    /// The impulse along the normal in the whole step.
    pub total_normal_impulse: f32,
    /// How far the two have moved since the points were found.
    pub drift: f32,
    /// Zero unless it is to bounce in this step.
    pub restitution: f32,
    /// The greatest torque against rolling, for each unit of force along the normal.
    pub rolling_lever: f32,
    pub points: [ContactPoint; 4],
}

/// What a contact is made of, besides its points.
pub(crate) struct ContactDraft<'a, D: Dim> {
    /// The owner, and the other.
    pub bodies: [&'a Body<D>; 2],
    pub other_slot: u32,
    pub parts: [u64; 2],
    pub apart: Separation<D>,
    pub surface: Surface<D>,
}

impl<D: Dim> ContactDraft<'_, D> {
    /// The radius of what rolls: the smaller of the round parts, or else of any. A wall does not roll.
    fn rolling_radius(&self) -> f64 {
        let movers = (0..2).filter(|&side| self.bodies[side].is_mover());
        let parts = movers.map(|side| &self.bodies[side].form.solid().parts()[self.parts[side] as usize]);
        let radii = parts.map(|part| match &part.core {
            Core::Cylinder(cylinder) => (false, cylinder.radius),
            _ => (part.radius == 0.0, part.inradius()),
        });
        radii.reduce(|a, b| if b < a { b } else { a }).map_or(0.0, |(_, radius)| radius)
    }
}

impl Contact {
    /// One without a load. `centre` is the owner's centre of mass.
    #[inline(always)]
    pub fn new<D: Dim>(draft: &ContactDraft<D>, points: &Manifold<D>, centre: D::Vector, touch: f64) -> Self {
        let Surface { material, rolling_resistance, surface_velocity } = draft.surface;
        let mut contact = Self {
            other: draft.bodies[1].id,
            parts: draft.parts,
            other_slot: draft.other_slot,
            with_wall: !draft.bodies[1].is_mover(),
            touching: draft.apart.distance <= touch,
            count: points.len() as u8,
            normal: narrow::<D>(draft.apart.normal),
            friction: material.friction as f32,
            surface_velocity: narrow::<D>(surface_velocity),
            time: 0.0,
            friction_impulse: Vec3::ZERO,
            twist_impulse: 0.0,
            total_normal_impulse: 0.0,
            drift: 0.0,
            restitution: 0.0,
            rolling_lever: if rolling_resistance > 0.0 {
                (rolling_resistance * draft.rolling_radius()) as f32
            } else {
                0.0
            },
            points: [ContactPoint::default(); 4],
        };
        for (point, found) in contact.points.iter_mut().zip(points) {
            *point = ContactPoint { arm: narrow::<D>(found.position - centre), gap: found.gap as f32, impulse: 0.0 };
        }
        contact
    }

    /// Takes over the impulses of the same pieces' last contact. Each old point hands its own to the nearest new one,
    /// so the load carries over when points come and go.
    #[inline(always)]
    pub fn inherit(&mut self, old: &Self) {
        self.friction_impulse = old.friction_impulse;
        self.twist_impulse = old.twist_impulse;
        for old in old.points() {
            let away = |index: usize| self.points[index].arm.distance_squared(old.arm);
            let others = 1..usize::from(self.count);
            let nearest = others.fold(0, |best, index| if away(index) < away(best) { index } else { best });
            self.points[nearest].impulse += old.impulse;
        }
    }

    /// Follows only a part of a jump of its normal that is greater than `explained` radians. An overlap can have two ways
    /// out that are equally short, as at the rim of a can, and to take each in turn would keep a heap shaking.
    #[inline(always)]
    pub fn steady(&mut self, old: &Self, explained: f32) {
        let is_point = self.count == 1 && old.count == 1 && self.points[0].gap < 0.0 && self.last_load() > 0.0;
        if is_point && self.normal.distance_squared(old.normal) > explained * explained {
            self.normal = old.normal.lerp(self.normal, FOLLOWED_JUMP).normalize();
            self.points[0].arm = old.points[0].arm.lerp(self.points[0].arm, FOLLOWED_JUMP);
        }
    }

    /// Its normal, with the length that a certificate asks for.
    #[inline(always)]
    pub fn unit_normal<D: Dim>(&self) -> Option<D::Vector> {
        widen::<D>(self.normal).unit()
    }

    /// The impulse along the normal, at the rate at which it was last solved.
    #[inline(always)]
    pub fn last_load(&self) -> f32 {
        self.points.iter().map(|point| point.impulse).sum()
    }

    /// Lessens its friction for this step, to that of no more than `most_load` if its last load goes on.
    #[inline]
    pub fn limit_friction(&mut self, most_load: f32) {
        let load = self.last_load();
        if load > most_load {
            self.friction *= most_load / load;
            self.drift = f32::MAX;
        }
    }

    /// Gives it the same forces in a step that is `factor` times as long.
    pub fn scale_impulses(&mut self, factor: f32) {
        self.points.iter_mut().for_each(|point| point.impulse *= factor);
        self.friction_impulse *= factor;
        self.twist_impulse *= factor;
        self.total_normal_impulse *= factor;
    }

    /// Whether the solver has stopped an approach that is to come back.
    #[inline(always)]
    pub fn bounces(&self) -> bool {
        self.restitution > 0.0 && self.total_normal_impulse > 0.0
    }

    /// From the owner's centre of mass to where the load acts.
    pub fn load_arm<D: Dim>(&self) -> D::Vector {
        let total: f32 = self.points().iter().map(|point| point.impulse).sum();
        let share =
            |point: &ContactPoint| if total > 0.0 { point.impulse / total } else { 1.0 / f32::from(self.count) };
        widen::<D>(self.points().iter().map(|point| point.arm * share(point)).sum())
    }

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
