//! What a game can read of a body.

use super::{Body, BodyKind, Character, Collider, Colliders, Combine, WhenBlocked};
use crate::base::BodyId;
use muro_geometry::{Aabb, Dim, IntoVector, Placed, Pose, Shape, Vector};

impl<D: Dim> Body<D> {
    /// Its id.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// What moves it.
    pub fn kind(&self) -> BodyKind {
        self.kind
    }

    /// Its own shape, without its [colliders](Self::colliders).
    pub fn shape(&self) -> &Shape<D> {
        self.colliders.as_ref().and_then(|all| all.own_shape()).unwrap_or(&self.form.shape)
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
    /// [`Clock`](crate::Clock). It follows the body's path within that tick, bounces included. A teleport is not smeared.
    pub fn interpolated_pose(&self, fraction: f64) -> Pose<D> {
        match &self.trails {
            Some(trails) if fraction < 1.0 => trails.pose_at(self.id, [self.previous, *self.pose], fraction.max(0.0)),
            None if fraction < 1.0 => self.previous.interpolate(&self.pose, fraction.max(0.0)),
            _ => *self.pose,
        }
    }

    /// A box around its shape and its solid colliders.
    pub fn bounds(&self) -> Aabb<D> {
        self.form.shape.bounds_at(&self.pose)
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
        self.form.centre_at(&self.pose)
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

    /// Its [rolling resistance](super::BodyDef::rolling_resistance).
    pub fn rolling_resistance(&self) -> f64 {
        self.finish().rolling_resistance
    }

    /// The [velocity of its surface](super::BodyDef::surface_velocity), in its own frame.
    pub fn surface_velocity(&self) -> D::Vector {
        self.finish().velocity
    }

    /// Whether a moving wall [crushes](super::BodyDef::crushable) it rather than halt.
    pub fn is_crushable(&self) -> bool {
        self.crushable
    }

    /// The layers that it is on, one for each bit.
    pub fn layers(&self) -> u64 {
        self.makeup().own().layers.own
    }

    /// The layers that it meets.
    pub fn collides_with(&self) -> u64 {
        self.makeup().own().layers.collides_with
    }

    /// Its [group](super::BodyDef::group), or 0.
    pub fn group(&self) -> u32 {
        self.group
    }

    /// Whether its own shape only reports overlaps.
    pub fn is_sensor(&self) -> bool {
        self.makeup().own().sensor
    }

    /// Whether it [has no shape of its own](super::BodyDef::shapeless). Its shape then reads as a point.
    pub fn is_shapeless(&self) -> bool {
        self.makeup().own_shape().is_none()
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

    /// Its shape where it is, together with its solid colliders, for questions about this body alone.
    pub fn placed(&self) -> Placed<'_, D> {
        self.form.shape.at_unchecked(*self.pose)
    }

    /// The shapes that it carries besides its own, in order of id.
    pub fn colliders(&self) -> &[Collider<D>] {
        self.colliders.as_deref().map_or(&[], Colliders::list)
    }

    /// The bodies that it [ignores](super::BodyDef::ignore), in order of id.
    pub fn ignored(&self) -> &[BodyId] {
        self.ignored.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Whether it is [streamed](super::BodyDef::streamed).
    pub fn is_streamed(&self) -> bool {
        self.streamed
    }

    /// Its density. That sets its mass, unless the mass was given.
    pub fn density(&self) -> f64 {
        self.mass_def.density
    }

    /// Its moments of inertia about its own axes, through its centre of mass. They are zero for a static or kinematic body.
    pub fn inertia(&self) -> D::Angular {
        let inverse = self.inertia.inverse;
        if !self.is_mover() {
            return Vector::ZERO;
        }
        let tensor = (inverse / inverse.z_axis.z).inverse() / inverse.z_axis.z;
        D::lower_angular(Vector::from_fn(|axis| tensor.col(axis)[axis]))
    }

    /// Its [ground friction](super::BodyDef::ground_friction).
    pub fn ground_friction(&self) -> f64 {
        self.drag.ground
    }

    /// The [rule](super::BodyDef::combine_friction) that it has chosen for friction.
    pub fn friction_rule(&self) -> Option<Combine> {
        self.finish().friction_rule
    }

    /// The [rule](super::BodyDef::combine_restitution) that it has chosen for restitution.
    pub fn restitution_rule(&self) -> Option<Combine> {
        self.finish().restitution_rule
    }

    /// What it does when it squeezes another.
    pub fn when_blocked(&self) -> WhenBlocked {
        self.when_blocked
    }

    /// Whether [hooks](super::BodyDef::hooks) are asked about its pairs.
    pub fn has_hooks(&self) -> bool {
        self.hooks
    }

    /// Whether its contacts [give events](super::BodyDef::report_contacts).
    pub fn reports_contacts(&self) -> bool {
        self.report_contacts
    }

    /// Whether its contacts [give their impulses](super::BodyDef::report_impulses).
    pub fn reports_impulses(&self) -> bool {
        self.report_impulses
    }

    /// Whether it may sleep when at rest.
    pub fn can_sleep(&self) -> bool {
        self.can_sleep
    }

    /// The friction and the restitution of a part of its own shape.
    pub fn part_material(&self, part: u64) -> (f64, f64) {
        let material = self.own_material(part);
        (material.friction, material.restitution)
    }

    /// Whether its motion along one of the world's axes is [locked](super::BodyDef::lock_translation).
    pub fn is_translation_locked(&self, axis: usize) -> bool {
        axis < D::N && self.mass_def.free.linear.at(axis) == 0.0
    }

    /// Whether its turning about one of the world's axes is [locked](super::BodyDef::lock_rotation_about).
    pub fn is_rotation_locked(&self, axis: usize) -> bool {
        let locks = D::lift_angular(D::Angular::splat(1.0) - self.mass_def.free.angular);
        axis < 3 && locks[axis] != 0.0
    }
}
