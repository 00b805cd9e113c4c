//! Bodies: what they are, and what a game can read of them.

mod character;
mod collider;
mod controller;
mod def;
mod dynamics;
mod filter;
mod hooks;
mod material;
mod memory;
mod placement;
mod spin;
mod store;

pub use character::{Character, CharacterHit, Ground};
pub(crate) use character::{Stance, carried};
pub(crate) use collider::Collider;
pub(crate) use controller::WalkRules;
pub use controller::{Controller, Response};
pub use def::BodyDef;
pub(crate) use dynamics::{Coast, Drag, Inertia, MassDef, Mobility};
pub(crate) use filter::{Layers, PairKey, Tie};
pub(crate) use hooks::mixed_surface;
pub use hooks::{ContactEdit, Hooks};
pub use material::Combine;
pub(crate) use material::{Finish, Material, Surface};
pub(crate) use memory::{Firmness, Memory, Trend};
pub(crate) use placement::Placement;
pub(crate) use store::{Bodies, Roster, fetch_in_turn};

use crate::base::{BodyId, Twist};
use muro_geometry::{Aabb, Dim, IntoVector, Placed, Pose, Shape, Vector};

use std::sync::Arc;

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyKind {
    /// Nothing: a wall. [`BodyDef::fixed`] makes one, since `static` is a keyword.
    Static,
    /// The game, by a velocity or a target pose: a wall that moves. It passes through other walls.
    Kinematic,
    /// Forces and contacts.
    Dynamic,
    /// Its [`Controller`](crate::Controller).
    Character,
}

/// What a kinematic body does when it would squeeze a body into a wall. Both report
/// [`Crush`](crate::EventKind::Crush).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WhenBlocked {
    /// It halts, and goes on when there is room.
    #[default]
    Stop,
    /// It goes on, and the squeezed body is disabled where it stands.
    Crush,
}

/// A body in a [`World`](crate::World), to read. Changes go through the world, which checks them.
#[derive(Debug)]
// The fields that every step reads come first, and are kept in that order so that they share cache lines.
#[repr(C)]
pub struct Body<D: Dim> {
    pub(crate) id: BodyId,
    pub(crate) kind: BodyKind,
    pub(crate) enabled: bool,
    pub(crate) sensor: bool,
    /// It only carries hitboxes. `sensor` is then set too, since it blocks nothing, and its shape is a point.
    pub(crate) shapeless: bool,
    pub(crate) hooks: bool,
    pub(crate) report_contacts: bool,
    pub(crate) report_impulses: bool,
    pub(crate) can_sleep: bool,
    pub(crate) crushable: bool,
    pub(crate) when_blocked: WhenBlocked,
    /// It has `ties`.
    pub(crate) is_tied: bool,
    /// Movers of one group do not meet. Zero is none.
    pub(crate) group: u32,
    pub(crate) layers: Layers,
    pub(crate) character: Option<Box<Character<D>>>,
    pub(crate) memory: Memory<D>,
    pub(crate) pose: Placement<D>,
    /// Of the centre of mass; for a kinematic body, of the origin.
    pub(crate) velocity: Twist<D>,
    pub(crate) collider: Collider<D>,
    pub(crate) material: Material,
    pub(crate) part_materials: Option<Arc<[(u64, Material)]>>,
    pub(crate) finish: Option<Arc<Finish<D>>>,
    pub(crate) gravity_scale: f64,
    pub(crate) drag: Drag,
    /// The acceleration from the forces of this tick.
    pub(crate) applied_acceleration: Twist<D>,
    /// Where it was before the last tick.
    pub(crate) previous: Pose<D>,
    pub(crate) inertia: Inertia<D>,
    pub(crate) mass_def: Arc<MassDef<D>>,
    /// In the body's own frame.
    pub(crate) one_way: Option<D::Vector>,
    pub(crate) user_data: u64,
    /// How a kinematic body or a character really moved in the last tick, if `velocity` does not say.
    pub(crate) actual_velocity: Option<Twist<D>>,
    /// It counts only while `memory.resting` is above zero.
    pub(crate) trend: Trend<D>,
    /// Its joints, in order of id.
    pub(crate) ties: Option<Arc<Vec<Tie>>>,
}

impl<D: Dim> Clone for Body<D> {
    fn clone(&self) -> Self {
        Self { character: self.character.clone(), ..self.without_character() }
    }
}

impl<D: Dim> Body<D> {
    /// Its id.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// What moves it.
    pub fn kind(&self) -> BodyKind {
        self.kind
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape<D> {
        &self.collider.shape
    }

    /// Where its shape's origin is, and how it is turned.
    pub fn pose(&self) -> Pose<D> {
        *self.pose
    }

    /// Where its shape's origin is.
    #[doc(alias("translation"))]
    pub fn position(&self) -> D::Vector {
        self.pose.position
    }

    /// How it is turned.
    pub fn rotation(&self) -> D::Rotation {
        self.pose.rotation
    }

    /// Where to draw it, a `fraction` of the way from the tick before the last to the last; see
    /// [`Clock`](crate::Clock). A teleport is not smeared.
    pub fn interpolated_pose(&self, fraction: f64) -> Pose<D> {
        if fraction < 1.0 { self.previous.interpolate(&self.pose, fraction.max(0.0)) } else { *self.pose }
    }

    /// A box around it.
    pub fn bounds(&self) -> Aabb<D> {
        self.collider.shape.bounds_at(&self.pose)
    }

    /// The velocity of its centre of mass; for a kinematic body, of its origin. For a character it is how it moved at
    /// the end of the last tick, walk included.
    ///
    /// For a kinematic body it is what that really did in the last tick: the way to its target, or less than its
    /// [`commanded_velocity`](Self::commanded_velocity) if it was held up.
    pub fn velocity(&self) -> D::Vector {
        self.true_velocity().linear
    }

    /// The velocity and the angular velocity that a kinematic body has been given, and goes on at whenever it has room.
    /// For any other body they are its own.
    pub fn commanded_velocity(&self) -> (D::Vector, D::Angular) {
        (self.velocity.linear, self.velocity.angular)
    }

    /// Its angular velocity, in radians a second.
    pub fn angular_velocity(&self) -> D::Angular {
        self.true_velocity().angular
    }

    /// The velocity of the point of the body that is at `point` in the world.
    pub fn velocity_at(&self, point: impl IntoVector<D::Vector>) -> D::Vector {
        self.true_velocity().at(point.into_vector() - self.centre_of_mass())
    }

    /// The point of the world that it turns about; for a static or kinematic body, its origin.
    #[doc(alias("center_of_mass"))]
    pub fn centre_of_mass(&self) -> D::Vector {
        self.collider.centre_at(&self.pose)
    }

    /// Its mass. Zero for a static or kinematic body.
    pub fn mass(&self) -> f64 {
        self.inertia.mass
    }

    /// How strongly gravity acts on it.
    pub fn gravity_scale(&self) -> f64 {
        self.gravity_scale
    }

    /// The rate at which it loses speed.
    pub fn linear_damping(&self) -> f64 {
        self.drag.linear
    }

    /// The rate at which it loses spin.
    pub fn angular_damping(&self) -> f64 {
        self.drag.angular
    }

    /// Its friction.
    pub fn friction(&self) -> f64 {
        self.material.friction
    }

    /// Its restitution.
    pub fn restitution(&self) -> f64 {
        self.material.restitution
    }

    /// Its [rolling resistance](BodyDef::rolling_resistance).
    pub fn rolling_resistance(&self) -> f64 {
        self.finish().rolling_resistance
    }

    /// The [velocity of its surface](BodyDef::surface_velocity), in its own frame.
    pub fn surface_velocity(&self) -> D::Vector {
        self.finish().velocity
    }

    /// Whether a moving wall [crushes](BodyDef::crushable) it rather than halt.
    pub fn is_crushable(&self) -> bool {
        self.crushable
    }

    /// The layers that it is on, one for each bit.
    pub fn layers(&self) -> u64 {
        self.layers.own
    }

    /// The layers that it meets.
    pub fn collides_with(&self) -> u64 {
        self.layers.collides_with
    }

    /// Its [group](BodyDef::group), or 0.
    pub fn group(&self) -> u32 {
        self.group
    }

    /// Whether it only reports overlaps.
    pub fn is_sensor(&self) -> bool {
        self.sensor && !self.shapeless
    }

    /// Whether it [only carries hitboxes](BodyDef::shapeless). Its shape then reads as a point.
    pub fn is_shapeless(&self) -> bool {
        self.shapeless
    }

    /// The side, in its own frame, from which alone it is solid.
    pub fn one_way(&self) -> Option<D::Vector> {
        self.one_way
    }

    /// Whether it takes part. A disabled body stays where it is, and nothing meets or finds it.
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Whether it is at rest and not being simulated.
    pub fn is_sleeping(&self) -> bool {
        self.memory.island.is_some()
    }

    /// The ground and walls that it has found, if it is a character.
    pub fn character(&self) -> Option<&Character<D>> {
        self.character.as_deref()
    }

    /// The game's own number.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// Where, in memory, the fields end that say what it is; where it is and its shape; and how it moves.
    pub(crate) const FLAGS_END: usize = std::mem::offset_of!(Self, pose);
    pub(crate) const SHAPE_END: usize = std::mem::offset_of!(Self, gravity_scale);
    pub(crate) const MOTION_END: usize = std::mem::offset_of!(Self, inertia) + 2 * size_of::<f64>();

    pub(crate) fn true_velocity(&self) -> Twist<D> {
        self.actual_velocity.unwrap_or(self.velocity)
    }

    #[inline]
    pub(crate) fn finish(&self) -> Finish<D> {
        self.finish.as_deref().copied().unwrap_or_default()
    }

    /// A copy that allocates nothing. A new field that is not `Copy` has to be named here.
    #[inline]
    pub(crate) fn without_character(&self) -> Self {
        Self {
            pose: Placement(*self.pose),
            collider: self.collider.clone(),
            memory: self.memory.clone(),
            part_materials: self.part_materials.clone(),
            finish: self.finish.clone(),
            ties: self.ties.clone(),
            mass_def: self.mass_def.clone(),
            character: None,
            ..*self
        }
    }

    /// The height of a mover's lowest point, if it were at `pose`.
    pub(crate) fn feet(&self, pose: &Pose<D>, up: D::Vector) -> f64 {
        self.collider.solid().parts().iter().map(|part| -part.at(pose).reach(-up)).fold(f64::INFINITY, f64::min)
    }

    /// The height of its highest point.
    pub(crate) fn top(&self, pose: &Pose<D>, up: D::Vector) -> f64 {
        -self.feet(pose, -up)
    }

    /// Whether its touches with `other` are wanted for events.
    #[inline]
    pub(crate) fn is_reported_with(&self, other: &Self) -> bool {
        self.report_contacts || self.report_impulses || other.report_contacts || other.report_impulses
    }

    /// Whether it is guarded against walls, as opposed to being one.
    #[inline]
    pub(crate) fn is_mover(&self) -> bool {
        matches!(self.kind, BodyKind::Dynamic | BodyKind::Character)
    }

    /// Whether it blocks, or is blocked by, anything at all.
    #[inline]
    pub(crate) fn is_solid(&self) -> bool {
        self.enabled && !self.sensor
    }

    #[inline]
    pub(crate) fn is_moving(&self) -> bool {
        self.velocity.linear != Vector::ZERO || self.velocity.angular != Vector::ZERO
    }

    /// The restitution that its meetings may have. It has none under a load, since the solver then sees to its bounces.
    #[inline]
    pub(crate) fn bounciness(&self) -> f64 {
        match self.memory.loaded {
            true => 0.0,
            false if self.part_materials.is_some() => 1.0,
            false => self.material.restitution.min(1.0),
        }
    }

    #[inline]
    pub(crate) fn material_of(&self, part: u64) -> Material {
        let Some(own) = &self.part_materials else { return self.material };
        own.binary_search_by_key(&part, |entry| entry.0).map_or(self.material, |index| own[index].1)
    }
}

impl<D: Dim> Body<D> {
    /// Its shape where it is, for questions about this body alone.
    pub fn placed(&self) -> Placed<'_, D> {
        self.collider.shape.at_unchecked(*self.pose)
    }
}
