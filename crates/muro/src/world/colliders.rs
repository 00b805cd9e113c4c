//! What a game does with colliders and sensors.

use super::World;
use super::dim::Dim;
use super::entry::{Anchor, Landing};
use crate::base::{BodyId, ColliderId, Error};
use crate::body::{Collider, ColliderDef, Fittings};

impl<D: Dim> World<D> {
    /// Gives a body a further shape, if there is room. A dynamic body is moved out of the walls that the collider reaches into,
    /// but never through one. Its mass follows, unless that was given.
    ///
    /// The time grows with the body's shapes. To give it many, use [`BodyDef::collider`](crate::BodyDef::collider).
    ///
    /// ```
    /// use muro::d2::{BodyDef, ColliderDef, Shape, World};
    ///
    /// let mut world = World::new();
    /// let hero = world.add(BodyDef::character(Shape::ball(0.5)?))?;
    /// let coin = world.add(BodyDef::kinematic(Shape::ball(0.1)?).at([2.0, 0.0]))?;
    /// let magnet = world.add_collider(hero, ColliderDef::new(Shape::ball(3.0)?).sensor(true))?;
    /// world.step();
    /// assert!(world.bodies_in_collider(magnet)?.eq([coin]));
    /// # Ok::<(), muro::Error>(())
    /// ```
    pub fn add_collider(&mut self, body: BodyId, def: ColliderDef<D>) -> Result<ColliderId, Error> {
        self.edit_fittings(body, |fittings| fittings.add(body, def))
    }

    /// Takes a collider off its body. It is refused only if that leaves a body in a wall, as when solid tiles take the place of water.
    pub fn remove_collider(&mut self, id: ColliderId) -> Result<(), Error> {
        let old = self.collider(id)?.user_data();
        self.edit_fittings(id.body, |fittings| Ok(_ = fittings.colliders.remove(fittings.place(id)?)))?;
        self.state.reports.departed.insert((id, old));
        Ok(())
    }

    /// Changes anything about a collider through its [`definition`](Collider::definition), if there is room. Like a teleport, this
    /// is not swept.
    pub fn edit_collider(
        &mut self,
        id: ColliderId,
        edit: impl FnOnce(ColliderDef<D>) -> ColliderDef<D>,
    ) -> Result<(), Error> {
        let collider = edit(self.collider(id)?.definition()).build(id)?;
        self.edit_fittings(id.body, |fittings| {
            let place = fittings.place(id)?;
            fittings.colliders[place] = collider;
            Ok(())
        })
    }

    /// The collider with this id.
    pub fn collider(&self, id: ColliderId) -> Result<&Collider<D>, Error> {
        let member = self.bodies.by_id(id.body).and_then(|body| body.makeup().numbered(id.number));
        member.and_then(|member| member.collider).ok_or(Error::NoSuchCollider(id))
    }

    /// The bodies that are in any sensor of a body, in order of id: those that have entered it, and have neither left nor been removed.
    pub fn bodies_in_sensor(&self, sensor: BodyId) -> Result<impl Iterator<Item = BodyId>, Error> {
        if !self.body(sensor)?.has_sensors() {
            return Err(Error::WrongKind { body: sensor, needed: "a sensor" });
        }
        Ok(self.bodies_in(move |id| id.body == sensor))
    }

    /// The same for one sensor of a body that has several.
    pub fn bodies_in_collider(&self, sensor: ColliderId) -> Result<impl Iterator<Item = BodyId>, Error> {
        match self.body(sensor.body)?.makeup().numbered(sensor.number) {
            Some(member) if member.sensor => Ok(self.bodies_in(move |id| id == sensor)),
            Some(_) => Err(Error::COLLIDER_NOT_A_SENSOR),
            None => Err(Error::NoSuchCollider(sensor)),
        }
    }

    fn bodies_in(&self, is_wanted: impl Fn(ColliderId) -> bool) -> impl Iterator<Item = BodyId> {
        let by_body = self.state.sensors.inside.chunk_by(|a, b| a[0].body == b[0].body);
        by_body
            .filter(move |own| own.iter().any(|pair| is_wanted(pair[1])))
            .map(|own| own[0][0].body)
            .filter(|&id| self.bodies.slot(id).is_some())
    }

    fn edit_fittings<R>(
        &mut self,
        body: BodyId,
        edit: impl FnOnce(&mut Fittings<D>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let mut fittings = self.body(body)?.makeup().fittings();
        let result = edit(&mut fittings)?;
        self.refit(body, fittings, Anchor::Origin, Landing::CHECKED).map(|()| result)
    }
}
