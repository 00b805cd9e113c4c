//! Every change that could put a body in a wall. Each either keeps the promise or is refused, and has a forced twin.

use super::World;
use super::dim::Dim;
use crate::base::{BodyId, Error, StepContext};
use crate::body::{Body, BodyDef, BodyKind, Collider, Inertia, Layers};
use crate::guard::{Entrant, Entry, Room, admit_tile};
use muro_geometry::raw::check;
use muro_geometry::{IntoVector, Pose, Shape, TileKind, Vector};

impl<D: Dim> World<D> {
    /// Adds a body. It is refused if it would be more than a skin deep in a wall, or be a wall with a body that deep
    /// in it. Exactly touching is fine. A point on a solid's surface is moved out by its radius of 0.2 mm.
    pub fn add(&mut self, def: BodyDef<D>) -> Result<BodyId, Error> {
        self.enter(def, Entry::Checked)
    }

    /// Adds a body even where there is no room. A body that is then too deep in a wall goes no deeper, works its way
    /// out, and reports [`Overlap`](crate::EventKind::Overlap) until it is clear. So it is with every forced change.
    pub fn add_forced(&mut self, def: BodyDef<D>) -> Result<BodyId, Error> {
        self.enter(def, Entry::Forced)
    }

    /// Adds walls all around the box between two corners, which keep everything inside it.
    pub fn add_bounds(
        &mut self,
        min: impl IntoVector<D::Vector>,
        max: impl IntoVector<D::Vector>,
    ) -> Result<BodyId, Error> {
        self.add(BodyDef::fixed(Shape::room(min, max)?).layers(u64::MAX))
    }

    /// Removes a body with its joints, and wakes what rested on it.
    pub fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        let slot = self.slot(id)?;
        self.access().disable(slot);
        while let Some(&tie) = self.bodies[slot as usize].ties().last() {
            self.access().untie(tie.joint);
        }
        self.bodies.vacate(slot);
        self.state.hitboxes.forget(id);
        Ok(())
    }

    /// Takes a body out of play where it stands, or brings it back if there is room.
    pub fn set_enabled(&mut self, id: BodyId, enabled: bool) -> Result<(), Error> {
        let slot = self.slot(id)?;
        match (self.bodies[slot as usize].enabled, enabled) {
            (true, false) => self.access().disable(slot),
            (false, true) => self.change(id, Entry::Checked, |_, body| {
                body.enabled = true;
                Ok(())
            })?,
            _ => {}
        }
        Ok(())
    }

    /// Puts a body at a position, if there is room. It keeps its rotation and velocity.
    pub fn teleport(&mut self, id: BodyId, position: impl IntoVector<D::Vector>) -> Result<(), Error> {
        self.set_pose(id, Pose { position: position.into_vector(), ..self.body(id)?.pose() })
    }

    /// Puts a body at a position even where there is no room.
    pub fn teleport_forced(&mut self, id: BodyId, position: impl IntoVector<D::Vector>) -> Result<(), Error> {
        self.set_pose_forced(id, Pose { position: position.into_vector(), ..self.body(id)?.pose() })
    }

    /// Puts a body at a position and rotation, if there is room.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose<D>) -> Result<(), Error> {
        self.place(id, pose, Entry::Checked)
    }

    /// Puts a body at a position and rotation even where there is no room.
    pub fn set_pose_forced(&mut self, id: BodyId, pose: Pose<D>) -> Result<(), Error> {
        self.place(id, pose, Entry::Forced)
    }

    /// Changes a body's shape, if there is room. A character's feet stay where they are. A dynamic body is moved out
    /// of the walls that it grows into, but never through one.
    pub fn set_shape(&mut self, id: BodyId, shape: Shape<D>) -> Result<(), Error> {
        self.reshape(id, shape, false, Entry::Checked)
    }

    /// Changes a character's shape, if there is room, so that its head stays where it is. Crouching in the air then lifts the
    /// feet.
    pub fn set_shape_from_top(&mut self, id: BodyId, shape: Shape<D>) -> Result<(), Error> {
        self.body(id)?.character().ok_or(Error::WrongKind { body: id, needed: "a character" })?;
        self.reshape(id, shape, true, Entry::Checked)
    }

    /// Changes a body's shape even where there is no room.
    pub fn set_shape_forced(&mut self, id: BodyId, shape: Shape<D>) -> Result<(), Error> {
        self.reshape(id, shape, false, Entry::Forced)
    }

    /// Changes what moves a body, as when a crate is picked up, unless that would leave a body in a wall. It keeps its
    /// velocity, a character's walk included, unless it becomes static. A new character has the default
    /// [`Controller`](crate::Controller), and does not spin.
    #[doc(alias = "set_body_type")]
    pub fn set_kind(&mut self, id: BodyId, kind: BodyKind) -> Result<(), Error> {
        match self.body(id)? {
            body if body.kind == kind => Ok(()),
            body => {
                let velocity =
                    body.character().map_or(body.velocity.linear, |own| own.whole_velocity(self.tick_rate()));
                self.redefine(id, body.definition().velocity(velocity).of_kind(kind))
            }
        }
    }

    /// Changes anything about a body at once, if there is room. It keeps its id, joints and hitboxes, stays disabled if it is,
    /// and a character keeps its walk. Like a teleport, this is not swept.
    ///
    /// ```
    /// use muro::d2::{BodyDef, Shape, World};
    ///
    /// let mut world = World::new();
    /// let door = world.add(BodyDef::fixed(Shape::cuboid([0.1, 2.0])?))?;
    /// world.redefine(door, world.body(door)?.definition().sensor(true))?;
    /// assert!(world.body(door)?.is_sensor());
    /// # Ok::<(), muro::Error>(())
    /// ```
    pub fn redefine(&mut self, id: BodyId, def: BodyDef<D>) -> Result<(), Error> {
        let slot = self.slot(id)?;
        let old = self.body(id)?;
        if def.id.is_some_and(|other| other != id) {
            return Err(Error::ID_CHANGED);
        }
        let old_kind = old.kind;
        let was_sensor = old.sensor;
        let mut body = Entrant::new(def, id, self.state.settings.tolerances)?;
        body.enabled = old.enabled;
        body.is_tied = old.is_tied;
        body.ties = old.ties.clone();
        if let (Some(new), Some(old)) = (&mut body.character, &old.character) {
            let is_as_fast = new.stance.momentum == old.stance.momentum;
            new.stance.walk = old.stance.walk;
            new.stance.knocked = !is_as_fast || old.stance.knocked;
        }
        self.room(&self.context()).check_other_characters(&body, Entry::Checked)?;
        let body = self.admit(body, Entry::Checked)?;
        let mut access = self.access();
        access.announce_change(id, old_kind, was_sensor);
        access.disable(slot);
        access.announce_change(id, body.kind, body.sensor);
        access.install(body);
        Ok(())
    }

    /// Changes the layers that a body is on and that it meets, unless that would leave a body in a wall.
    pub fn set_layers(&mut self, id: BodyId, layers: u64, collides_with: u64) -> Result<(), Error> {
        self.refilter(id, Layers { own: layers, collides_with }, Entry::Checked)
    }

    /// Changes a body's layers even if that leaves a body in a wall.
    pub fn set_layers_forced(&mut self, id: BodyId, layers: u64, collides_with: u64) -> Result<(), Error> {
        self.refilter(id, Layers { own: layers, collides_with }, Entry::Forced)
    }

    /// Changes one cell of a body whose shape is a grid, unless a body would then be in the tile. The time that it
    /// takes does not depend on the size of the grid.
    pub fn set_tile(&mut self, id: BodyId, cell: D::Cell, kind: TileKind) -> Result<(), Error> {
        self.retile(id, cell, kind, Entry::Checked)
    }

    /// Changes one cell of a grid even if a body is then in the tile.
    pub fn set_tile_forced(&mut self, id: BodyId, cell: D::Cell, kind: TileKind) -> Result<(), Error> {
        self.retile(id, cell, kind, Entry::Forced)
    }

    /// Whether a dynamic body or a character could be added under this id. Nothing is changed.
    pub(crate) fn try_out(&mut self, def: BodyDef<D>, id: BodyId, forced: bool) -> Result<(), Error> {
        if self.bodies.slot(id).is_some() {
            return Err(Error::IdInUse(id));
        }
        let entrant = Entrant::new(def, id, self.state.settings.tolerances)?;
        if !entrant.is_mover() {
            return Err(Error::WrongKind { body: id, needed: "a dynamic body or a character" });
        }
        self.admit(entrant, if forced { Entry::Forced } else { Entry::Checked }).map(drop)
    }

    fn enter(&mut self, def: BodyDef<D>, entry: Entry) -> Result<BodyId, Error> {
        let id = def.id.or(self.state.roster.next_id.map(BodyId)).ok_or(Error::IDS_USED_UP)?;
        if self.bodies.slot(id).is_some() {
            return Err(Error::IdInUse(id));
        }
        let body = self.admit(Entrant::new(def, id, self.state.settings.tolerances)?, entry)?;
        let mut access = self.access();
        access.announce_change(id, body.kind, body.sensor);
        access.install(body);
        Ok(id)
    }

    pub(super) fn place(&mut self, id: BodyId, pose: Pose<D>, entry: Entry) -> Result<(), Error> {
        let pose = check::pose(pose)?;
        self.change(id, entry, |room, body| {
            body.place(pose);
            if let Some(character) = &mut body.character {
                character.stance.ground = None;
                character.stance.moved = None;
            }
            room.check_other_characters(body, entry)
        })?;
        self.state.targets.remove(id);
        Ok(())
    }

    fn refilter(&mut self, id: BodyId, layers: Layers, entry: Entry) -> Result<(), Error> {
        self.change(id, entry, |_, body| {
            body.layers = layers;
            Ok(())
        })
    }

    fn reshape(&mut self, id: BodyId, shape: Shape<D>, from_top: bool, entry: Entry) -> Result<(), Error> {
        let slot = self.slot(id)?;
        self.change(id, entry, |room, entrant| {
            let body: &mut Body<D> = entrant;
            body.sensor &= !std::mem::take(&mut body.shapeless);
            body.collider = Collider::new(shape, body.kind, body.mass_def.centre, room.context.tolerances)?;
            body.inertia = Inertia::new(&body.mass_def, &body.collider, body.kind)?;
            if !body.is_mover() {
                return Ok(());
            }
            body.velocity = body.inertia.allowed(body.velocity);
            if let Some(character) = body.character.as_mut().filter(|_| from_top) {
                character.stance.ground = None;
            }
            entrant.settle_new_shape(room, &room.bodies[slot as usize], from_top, entry)
        })
    }

    fn retile(&mut self, id: BodyId, cell: D::Cell, kind: TileKind, entry: Entry) -> Result<(), Error> {
        let slot = self.slot(id)?;
        let context = self.context();
        let bounds = admit_tile(slot, cell, kind, entry, &context, &mut self.bodies, &mut self.indexes)?;
        let Body { kind: wall_kind, sensor, .. } = self.bodies[slot as usize];
        self.access().announce_change(id, wall_kind, sensor);
        let wall = &mut self.bodies[slot as usize];
        wall.collider.shape.tiles_mut().map(|tiles| tiles.set(cell, kind)).transpose()?;
        wall.collider = Collider::new(wall.collider.shape.clone(), wall.kind, None, context.tolerances)?;
        self.indexes.refile(slot, wall);
        self.ledger.changed(slot);
        if bounds.min.is_finite() {
            self.access().sleep().wake_near(slot, &bounds);
        }
        Ok(())
    }

    /// Tries `edit` on a copy of a body, and puts that in its place if it may be there.
    fn change(
        &mut self,
        id: BodyId,
        entry: Entry,
        edit: impl FnOnce(Room<D>, &mut Entrant<D>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let slot = self.slot(id)?;
        let mut entrant = Entrant::copy_of(&self.bodies[slot as usize]);
        edit(self.room(&self.context()), &mut entrant)?;
        let mut body = self.admit(entrant, entry)?;
        let mut access = self.access();
        access.announce_change(id, body.kind, body.sensor);
        access.sleep().disturb(slot);
        body.memory.island = None;
        body.memory.resting = 0.0;
        body.memory.contacts = access.bodies[slot as usize].memory.contacts.clone();
        access.install(body);
        Ok(())
    }

    pub(super) fn admit(&mut self, entrant: Entrant<D>, entry: Entry) -> Result<Body<D>, Error> {
        entrant.admit(entry, &self.context(), &mut self.bodies, &mut self.indexes)
    }

    pub(super) fn room<'w>(&'w self, context: &'w StepContext<D>) -> Room<'w, D> {
        Room { context, bodies: &self.bodies, indexes: &self.indexes }
    }
}
