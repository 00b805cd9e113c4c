//! Changes to a body that cannot put it in a wall.

use crate::body::{Material, Twist};
use crate::{Body, BodyId, BodyKind, Dim, Error, IntoVector, Pose, Vector, World};
use muro_geometry::raw::check;

impl<D: Dim> World<D> {
    /// Sets a body's velocity. For a character it is the velocity besides its walk, as from a blast, which lasts until
    /// ground or walls take it away.
    pub fn set_velocity(&mut self, id: BodyId, velocity: impl IntoVector<D::Vector>) -> Result<(), Error> {
        let linear = check::finite("velocity", velocity.into_vector())?;
        let body = self.movable(id)?;
        body.set_velocity(Twist { linear, ..body.velocity });
        self.targets.retain(|target| target.0 != id);
        Ok(())
    }

    /// Sets a body's angular velocity, in radians a second. Characters and points do not turn.
    pub fn set_angular_velocity(&mut self, id: BodyId, angular: impl IntoVector<D::Angular>) -> Result<(), Error> {
        let angular = check::finite("angular velocity", angular.into_vector())?;
        let body = self.movable(id)?;
        if body.character.is_none() {
            body.set_velocity(Twist { angular, ..body.velocity });
        }
        self.targets.retain(|target| target.0 != id);
        Ok(())
    }

    /// Has a kinematic body sweep to a pose during the next tick, along the shorter arc, and stop there.
    pub fn set_target(&mut self, id: BodyId, pose: impl Into<Pose<D>>) -> Result<(), Error> {
        let (pose, body) = (check::pose(pose.into())?, self.body(id)?);
        if body.kind != BodyKind::Kinematic || !body.enabled {
            return Err(Error::WrongKind { body: id, needed: "an enabled kinematic body" });
        }
        check::finite("velocity", (pose.position - body.pose.position) * self.settings.tick_rate)?;
        match self.targets.binary_search_by_key(&id, |target| target.0) {
            Ok(index) => self.targets[index].1 = pose,
            Err(place) => self.targets.insert(place, (id, pose)),
        }
        Ok(())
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
        let (slot, material) = (self.slot(id)?, Material { friction, restitution }.checked()?);
        self.wake_slot(slot);
        self.wake_near(slot, &self.bodies[slot as usize].bounds());
        let body = &mut self.bodies[slot as usize];
        (body.material, body.memory.fresh) = (material, true);
        self.ledger.changed(slot);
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
        self.wake_slot(self.slot(id)?);
        Ok(())
    }

    /// A body that is not static, awake.
    fn movable(&mut self, id: BodyId) -> Result<&mut Body<D>, Error> {
        let slot = self.slot(id)?;
        if self.bodies[slot as usize].kind == BodyKind::Static {
            return Err(Error::WrongKind { body: id, needed: "able to move: it is static" });
        }
        self.wake_slot(slot);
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

    fn kick(&mut self, id: BodyId, impulse: Twist<D>) -> Result<(), Error> {
        let own =
            |body: &Body<D>| body.character.as_ref().map_or(body.velocity, |own| Twist::straight(own.stance.momentum));
        let velocity = self.loaded(id, impulse, own)?;
        self.movable(id)?.set_velocity(velocity);
        Ok(())
    }

    fn push(&mut self, id: BodyId, force: Twist<D>) -> Result<(), Error> {
        let acceleration = self.loaded(id, force, |body| body.pushed)?;
        let body = self.movable(id)?;
        body.pushed = if body.enabled { acceleration } else { Twist::ZERO };
        Ok(())
    }
}

impl<D: Dim> Body<D> {
    fn set_velocity(&mut self, velocity: Twist<D>) {
        self.velocity = if self.is_mover() { self.inertia.allowed(velocity) } else { velocity };
        if let Some(character) = &mut self.character {
            (character.stance.momentum, character.stance.ground) = (velocity.linear, None);
        }
    }
}
