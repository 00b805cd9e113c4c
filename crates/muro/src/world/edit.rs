//! Changes to a body that cannot put it in a wall.

use super::World;
use super::dim::Dim;
use crate::base::{BodyId, Error, Twist};
use crate::body::{Body, BodyKind, Finish, Inertia, MassDef, Material};
use muro_geometry::raw::check;
use muro_geometry::{IntoVector, Pose, Vector};

impl<D: Dim> World<D> {
    /// Sets a body's velocity. For a character it sets the [free velocity](crate::Character::free_velocity), to which
    /// its walk is added.
    #[doc(alias = "set_linvel")]
    pub fn set_velocity(&mut self, id: BodyId, velocity: impl IntoVector<D::Vector>) -> Result<(), Error> {
        let linear = check::finite("velocity", velocity.into_vector())?;
        let body = self.movable(id)?;
        body.set_velocity(Twist { linear, ..body.velocity });
        self.state.targets.remove(id);
        Ok(())
    }

    /// Sets a body's angular velocity, in radians a second. A character turns at that rate until the next call,
    /// as far as there is room. Points do not turn.
    pub fn set_angular_velocity(&mut self, id: BodyId, angular: impl IntoVector<D::Angular>) -> Result<(), Error> {
        let angular = check::finite("angular velocity", angular.into_vector())?;
        let body = self.movable(id)?;
        match &mut body.character {
            Some(character) => character.stance.spin = angular * body.mass_def.free.angular,
            None => body.set_velocity(Twist { angular, ..body.velocity }),
        }
        self.state.targets.remove(id);
        Ok(())
    }

    /// Has a kinematic body sweep to a pose during the next tick, along the shorter arc, and stop there.
    pub fn set_target(&mut self, id: BodyId, pose: Pose<D>) -> Result<(), Error> {
        let pose = self.checked_target(id, pose)?;
        self.state.targets.set(id, pose);
        Ok(())
    }

    /// The pose that a body is to sweep to during the next tick, if it has been given one.
    pub fn target(&self, id: BodyId) -> Result<Option<Pose<D>>, Error> {
        self.slot(id).map(|_| self.state.targets.get(id))
    }

    pub(super) fn checked_target(&self, id: BodyId, pose: Pose<D>) -> Result<Pose<D>, Error> {
        let pose = check::pose(pose)?;
        let body = self.body(id)?;
        if body.kind != BodyKind::Kinematic || !body.enabled {
            return Err(Error::WrongKind { body: id, needed: "an enabled kinematic body" });
        }
        check::finite("velocity", (pose.position - body.pose.position) * self.state.settings.tick_rate)?;
        Ok(pose)
    }

    /// [`Self::set_target`] for the position alone. The rotation is that of any target so far, or else the body's own.
    pub fn set_target_position(&mut self, id: BodyId, position: impl IntoVector<D::Vector>) -> Result<(), Error> {
        let so_far = self.state.targets.get(id).unwrap_or(self.body(id)?.pose());
        self.set_target(id, Pose { position: position.into_vector(), ..so_far })
    }

    /// Changes a body's momentum at once, at its centre of mass.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl IntoVector<D::Vector>) -> Result<(), Error> {
        self.kick(id, Twist::straight(check::finite("impulse", impulse.into_vector())?))
    }

    /// Changes a body's momentum at once, at a point of the world.
    pub fn apply_impulse_at(
        &mut self,
        id: BodyId,
        impulse: impl IntoVector<D::Vector>,
        point: impl IntoVector<D::Vector>,
    ) -> Result<(), Error> {
        self.kick(id, self.off_centre(id, check::finite("impulse", impulse.into_vector())?, point.into_vector())?)
    }

    /// Changes a body's angular momentum at once.
    pub fn apply_angular_impulse(&mut self, id: BodyId, impulse: impl IntoVector<D::Angular>) -> Result<(), Error> {
        self.kick(id, Twist { linear: Vector::ZERO, angular: check::finite("angular impulse", impulse.into_vector())? })
    }

    /// Pushes a body at its centre of mass throughout the next tick.
    pub fn apply_force(&mut self, id: BodyId, force: impl IntoVector<D::Vector>) -> Result<(), Error> {
        self.push(id, Twist::straight(check::finite("force", force.into_vector())?))
    }

    /// Pushes a body at a point of the world throughout the next tick.
    pub fn apply_force_at(
        &mut self,
        id: BodyId,
        force: impl IntoVector<D::Vector>,
        point: impl IntoVector<D::Vector>,
    ) -> Result<(), Error> {
        self.push(id, self.off_centre(id, check::finite("force", force.into_vector())?, point.into_vector())?)
    }

    /// Turns a body throughout the next tick.
    pub fn apply_torque(&mut self, id: BodyId, torque: impl IntoVector<D::Angular>) -> Result<(), Error> {
        self.push(id, Twist { linear: Vector::ZERO, angular: check::finite("torque", torque.into_vector())? })
    }

    /// Changes a body's friction and restitution. Parts that have their own keep them.
    pub fn set_material(&mut self, id: BodyId, friction: f64, restitution: f64) -> Result<(), Error> {
        let material = Material { friction, restitution }.checked()?;
        self.resurface(id)?.material = material;
        Ok(())
    }

    /// Changes a body's [rolling resistance](crate::BodyDef::rolling_resistance).
    pub fn set_rolling_resistance(&mut self, id: BodyId, rolling_resistance: f64) -> Result<(), Error> {
        self.refinish(id, Finish { rolling_resistance, ..self.body(id)?.finish() })
    }

    /// Changes the [velocity of a body's surface](crate::BodyDef::surface_velocity), and wakes what lies on it.
    pub fn set_surface_velocity(&mut self, id: BodyId, velocity: impl IntoVector<D::Vector>) -> Result<(), Error> {
        self.refinish(id, Finish { velocity: velocity.into_vector(), ..self.body(id)?.finish() })
    }

    /// Changes a body's mass. Its inertia follows, unless that was given.
    pub fn set_mass(&mut self, id: BodyId, mass: f64) -> Result<(), Error> {
        let body = self.body(id)?;
        if !body.is_mover() {
            return Err(Error::WrongKind { body: id, needed: "a dynamic body or a character" });
        }
        let def = MassDef { mass: Some(mass), ..*body.mass_def };
        let inertia = Inertia::new(&def, &body.form, body.colliders.as_deref(), body.kind)?;
        let body = self.movable(id)?;
        body.mass_def = def.into();
        body.inertia = inertia;
        body.memory.edited = true;
        Ok(())
    }

    /// Changes the rates at which a body loses [speed](crate::BodyDef::linear_damping) and spin.
    pub fn set_damping(&mut self, id: BodyId, linear: f64, angular: f64) -> Result<(), Error> {
        let linear = check::not_negative("linear damping", linear)?;
        let angular = check::not_negative("angular damping", angular)?;
        let drag = &mut self.movable(id)?.drag;
        drag.linear = linear;
        drag.angular = angular;
        Ok(())
    }

    /// Changes how strongly gravity acts on a body.
    pub fn set_gravity_scale(&mut self, id: BodyId, scale: f64) -> Result<(), Error> {
        let scale = check::finite("gravity scale", scale)?;
        self.movable(id)?.gravity_scale = scale;
        Ok(())
    }

    /// Changes the game's own number for a body.
    pub fn set_user_data(&mut self, id: BodyId, user_data: u64) -> Result<(), Error> {
        let slot = self.slot(id)?;
        self.bodies[slot as usize].user_data = user_data;
        self.ledger.changed(slot);
        Ok(())
    }

    /// Wakes a body, and all that sleeps with it.
    pub fn wake(&mut self, id: BodyId) -> Result<(), Error> {
        let slot = self.slot(id)?;
        self.access().sleep().wake(slot);
        Ok(())
    }

    /// Wakes a body, which may be a wall, and all that sleeps on or against it. Call this when your [`Hooks`](crate::Hooks)
    /// would answer differently about it from now on: they are not asked about sleeping bodies.
    pub fn wake_around(&mut self, id: BodyId) -> Result<(), Error> {
        let slot = self.slot(id)?;
        self.access().sleep().disturb(slot);
        Ok(())
    }

    fn refinish(&mut self, id: BodyId, finish: Finish<D>) -> Result<(), Error> {
        if finish != self.body(id)?.finish() {
            let finish = finish.checked()?;
            self.resurface(id)?.finish = finish;
        }
        Ok(())
    }

    /// A body whose surface is about to change, with all awake that touches it.
    fn resurface(&mut self, id: BodyId) -> Result<&mut Body<D>, Error> {
        let slot = self.slot(id)?;
        self.access().sleep().disturb(slot);
        self.ledger.changed(slot);
        let body = &mut self.bodies[slot as usize];
        body.memory.edited = true;
        Ok(body)
    }

    /// The slot of a body that is not static.
    pub(super) fn movable_slot(&self, id: BodyId) -> Result<u32, Error> {
        let slot = self.slot(id)?;
        match self.bodies[slot as usize].kind {
            BodyKind::Static => Err(Error::WrongKind { body: id, needed: "able to move: it is static" }),
            _ => Ok(slot),
        }
    }

    /// Such a body, awake.
    fn movable(&mut self, id: BodyId) -> Result<&mut Body<D>, Error> {
        let slot = self.movable_slot(id)?;
        self.access().sleep().wake(slot);
        Ok(&mut self.bodies[slot as usize])
    }

    fn off_centre(&self, id: BodyId, linear: D::Vector, point: D::Vector) -> Result<Twist<D>, Error> {
        Ok(Twist {
            linear,
            angular: D::cross(check::finite("point", point)? - self.body(id)?.centre_of_mass(), linear),
        })
    }

    /// `so_far` with the body's response to a load added, unless that is out of range.
    fn loaded(&self, id: BodyId, load: Twist<D>, so_far: impl Fn(&Body<D>) -> Twist<D>) -> Result<Twist<D>, Error> {
        let body = self.body(id)?;
        if !body.is_mover() {
            return Err(Error::WrongKind { body: id, needed: "a dynamic body or a character" });
        }
        let sum = so_far(body) + body.inertia.mobility(&body.pose).respond(load);
        let what = "the resulting motion";
        Ok(Twist { linear: check::finite(what, sum.linear)?, angular: check::finite(what, sum.angular)? })
    }

    /// The velocity that an impulse would leave a body with.
    pub(super) fn kicked(&self, id: BodyId, impulse: Twist<D>) -> Result<Twist<D>, Error> {
        let own =
            |body: &Body<D>| body.character.as_ref().map_or(body.velocity, |own| Twist::straight(own.stance.momentum));
        self.loaded(id, impulse, own)
    }

    pub(super) fn kick(&mut self, id: BodyId, impulse: Twist<D>) -> Result<(), Error> {
        let velocity = self.kicked(id, impulse)?;
        self.movable(id)?.set_velocity(velocity);
        Ok(())
    }

    fn push(&mut self, id: BodyId, force: Twist<D>) -> Result<(), Error> {
        let acceleration = self.loaded(id, force, |body| body.applied_acceleration)?;
        let body = self.movable(id)?;
        body.applied_acceleration = if body.enabled { acceleration } else { Twist::ZERO };
        Ok(())
    }
}
