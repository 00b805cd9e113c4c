//! What a game tells its characters.

use muro_geometry::raw::check;
use muro_geometry::{IntoVector, Vector};

use super::World;
use super::dim::Dim;
use crate::base::{BodyId, Error};
use crate::body::{Character, CharacterHit, Controller, Ground, Hooks};

impl<D: Dim> World<D> {
    /// Sets the velocity that a character tries to walk at, until the next call. On walkable slopes its horizontal
    /// speed is kept; in the air, gravity adds to it.
    pub fn walk(&mut self, id: BodyId, velocity: impl IntoVector<D::Vector>) -> Result<(), Error> {
        self.character_mut(id)?.stance.walk = check::finite("walk", velocity.into_vector())?;
        Ok(())
    }

    /// Sends a character upward at `speed`, on top of the velocity of the ground that it leaves. It works in the air
    /// too, so that the game decides about double jumps and late ones: see [`Character::is_grounded`].
    pub fn jump(&mut self, id: BodyId, speed: f64) -> Result<(), Error> {
        let speed = check::not_negative("jump", speed)?;
        let gravity = self.gravity();
        let Character { controller, stance } = self.character_mut(id)?;
        let up = controller.up_under(gravity);
        if up == Vector::ZERO {
            return Err(Error::JUMP_WITHOUT_UP);
        }
        let skid = stance.skid(up);
        // Loose ground may be rising faster than it has lifted the character.
        let own = stance.momentum.dot(up).max(0.0);
        let leaving = |ground: Ground<D>| ground.velocity + skid - up * f64::max(ground.velocity.dot(up) - own, 0.0);
        stance.momentum = stance.ground.take().map_or(stance.momentum.across(up), leaving) + up * speed;
        Ok(())
    }

    /// Lets a character fall through the one-way surface that it stands on. On other ground it does nothing.
    pub fn drop_through(&mut self, id: BodyId) -> Result<(), Error> {
        let stance = &mut self.character_mut(id)?.stance;
        stance.dropping |= stance.ground.take().is_some();
        Ok(())
    }

    /// What a character ran into in the last tick, in order, such as the tile that it bumped its head on. It must have
    /// [`report_contacts`](crate::BodyDef::report_contacts).
    pub fn character_hits(&self, id: BodyId) -> Result<impl Iterator<Item = CharacterHit<D>>, Error> {
        let body = self.body(id)?;
        if body.character.is_none() || !body.report_contacts {
            return Err(Error::WrongKind { body: id, needed: "a character with report_contacts" });
        }
        Ok(self.state.output.tick_hits.iter().filter(move |hit| hit.0 == id).map(|hit| hit.1))
    }

    /// Changes how a character walks.
    pub fn set_controller(&mut self, id: BodyId, controller: Controller<D>) -> Result<(), Error> {
        self.character_mut(id)?.controller = controller.checked()?;
        self.wake_around(id)?;
        Ok(())
    }

    /// Moves a character `by` some distance now, and returns what it hit, in order. It slides, steps and snaps as it
    /// does in a step, and every other body stands still and blocks it. The moves between two ticks count
    /// towards its [`velocity`](crate::Body::velocity) and its [`interpolated_pose`](crate::Body::interpolated_pose).
    ///
    /// This is for games that do their own physics. Include gravity in `by`, and if the world is also stepped, give the
    /// character a [`gravity_scale`](crate::BodyDef::gravity_scale) of zero.
    ///
    /// ```
    /// use muro::d2::{BodyDef, Shape, World};
    ///
    /// let mut world = World::new();
    /// let wall = world.add(BodyDef::fixed(Shape::aabb([2.0, -5.0], [3.0, 5.0])?))?;
    /// let hero = world.add(BodyDef::character(Shape::ball(0.5)?))?;
    /// assert_eq!(world.move_character(hero, [100.0, 0.0])?[0].body, wall);
    /// assert!((world.body(hero)?.position().x - 1.5).abs() < 1e-9);
    /// # Ok::<(), muro::Error>(())
    /// ```
    pub fn move_character(&mut self, id: BodyId, by: impl IntoVector<D::Vector>) -> Result<&[CharacterHit<D>], Error> {
        self.move_character_with(id, by, &())
    }

    /// [`Self::move_character`], with hooks.
    pub fn move_character_with(
        &mut self,
        id: BodyId,
        by: impl IntoVector<D::Vector>,
        hooks: &dyn Hooks<D>,
    ) -> Result<&[CharacterHit<D>], Error> {
        let by = check::finite("move", by.into_vector())?;
        self.character_mut(id)?;
        if !self.body(id)?.enabled {
            return Err(Error::WrongKind { body: id, needed: "enabled" });
        }
        D::move_character(self, self.slot(id)?, by, hooks);
        Ok(&self.state.output.hits)
    }

    fn character_mut(&mut self, id: BodyId) -> Result<&mut Character<D>, Error> {
        let slot = self.slot(id)?;
        self.bodies[slot as usize].character.as_deref_mut().ok_or(Error::WrongKind { body: id, needed: "a character" })
    }
}
