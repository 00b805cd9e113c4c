//! Every change that could put a body in a wall. Each either keeps the promise or is refused, and has a forced twin.

use super::World;
use super::dim::Dim;
use crate::base::{BodyId, Error, StepContext};
use crate::body::{Body, BodyDef, BodyKind, Fittings, Form, Layers};
use crate::guard::{Entrant, Entry, Room, admit_tile};
use crate::state::Change;
use muro_geometry::raw::check;
use muro_geometry::{IntoVector, Pose, Shape, TileKind, Vector};

/// Where a body may end up.
#[derive(Clone, Copy)]
pub(super) enum Landing {
    /// Where it was put.
    There(Entry),
    /// At the nearest place with room, within this distance.
    Near(f64),
}

impl Landing {
    pub const CHECKED: Self = Self::There(Entry::Checked);
    pub const FORCED: Self = Self::There(Entry::Forced);

    fn entry(self) -> Entry {
        if let Self::There(entry) = self { entry } else { Entry::Checked }
    }

    /// How far a body may be moved to find room, if it may seek any.
    fn leeway<D: Dim>(self, body: &Body<D>) -> Result<Option<f64>, Error> {
        match self {
            Self::There(_) => Ok(None),
            Self::Near(within) if body.is_mover() => Ok(Some(check::not_negative("within", within)?)),
            Self::Near(_) => Err(Error::WrongKind { body: body.id, needed: "a dynamic body or a character" }),
        }
    }
}

/// What of a character stays where it is, when its shapes change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    Feet,
    Head,
    Origin,
}

impl<D: Dim> World<D> {
    /// Adds a body. It is refused if it would be more than a skin deep in a wall, or be a wall with a body that deep
    /// in it. Exactly touching is fine. A point on a solid's surface is moved out by its radius of 0.2 mm.
    pub fn add(&mut self, def: BodyDef<D>) -> Result<BodyId, Error> {
        self.enter(def, Landing::CHECKED)
    }

    /// Adds a dynamic body or a character at the nearest place where it has room, `within` a distance of where `def` puts it. A
    /// character is kept clear of other characters too.
    ///
    /// It is never moved across a wall: the straight way from its centre as given to its new centre enters none. A centre on a floor
    /// without thickness counts as above it. For any other such surface, give a position a little to one side.
    ///
    /// ```
    /// use muro::d2::{BodyDef, Filter, Shape, World};
    ///
    /// let mut world = World::new();
    /// world.add_bounds([0.0, 0.0], [9.0, 9.0])?;
    /// let floor = world.cast_ray([0.1, 5.0], [0.0, -1.0], 9.0, Filter::new())?.unwrap();
    /// let enemy = world.add_near(BodyDef::character(Shape::capsule(0.4, 1.8)?).at(floor.point), 2.0)?;
    /// assert!(world.body(enemy)?.position().distance([0.4, 0.9].into()) < 0.01);
    /// # Ok::<(), muro::Error>(())
    /// ```
    pub fn add_near(&mut self, def: BodyDef<D>, within: f64) -> Result<BodyId, Error> {
        self.enter(def, Landing::Near(within))
    }

    /// Adds a body even where there is no room. A body that is then too deep in a wall goes no deeper, works its way
    /// out, and reports [`Overlap`](crate::EventKind::Overlap) until it is clear. So it is with every forced change.
    pub fn add_forced(&mut self, def: BodyDef<D>) -> Result<BodyId, Error> {
        self.enter(def, Landing::FORCED)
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
        self.access().note_departure(slot);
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
            (true, false) => {
                self.access().sleep().disturb(slot);
                self.access().disable(slot);
            }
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

    /// Puts a dynamic body or a character at the nearest place with room, `within` a distance of a position. That place is
    /// found as for [`Self::add_near`].
    pub fn teleport_near(
        &mut self,
        id: BodyId,
        position: impl IntoVector<D::Vector>,
        within: f64,
    ) -> Result<(), Error> {
        self.set_pose_near(id, Pose { position: position.into_vector(), ..self.body(id)?.pose() }, within)
    }

    /// Puts a body at a position even where there is no room.
    pub fn teleport_forced(&mut self, id: BodyId, position: impl IntoVector<D::Vector>) -> Result<(), Error> {
        self.set_pose_forced(id, Pose { position: position.into_vector(), ..self.body(id)?.pose() })
    }

    /// Puts a body at a position and rotation, if there is room.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose<D>) -> Result<(), Error> {
        self.place(id, pose, Landing::CHECKED)
    }

    /// [`Self::teleport_near`], with a rotation.
    pub fn set_pose_near(&mut self, id: BodyId, pose: Pose<D>, within: f64) -> Result<(), Error> {
        self.place(id, pose, Landing::Near(within))
    }

    /// Puts a body at a position and rotation even where there is no room.
    pub fn set_pose_forced(&mut self, id: BodyId, pose: Pose<D>) -> Result<(), Error> {
        self.place(id, pose, Landing::FORCED)
    }

    /// Changes a body's own shape, if there is room. A character's feet stay where they are. A dynamic body is moved out
    /// of the walls that it grows into, but never through one.
    pub fn set_shape(&mut self, id: BodyId, shape: Shape<D>) -> Result<(), Error> {
        self.reshape(id, shape, Anchor::Feet, Landing::CHECKED)
    }

    /// Changes the shape of a dynamic body or a character, and moves it to the nearest place where that has room, `within` a
    /// distance and never through a wall.
    pub fn set_shape_near(&mut self, id: BodyId, shape: Shape<D>, within: f64) -> Result<(), Error> {
        self.reshape(id, shape, Anchor::Feet, Landing::Near(within))
    }

    /// Changes a character's shape, if there is room, so that its head stays where it is. Crouching in the air then lifts the
    /// feet.
    pub fn set_shape_from_top(&mut self, id: BodyId, shape: Shape<D>) -> Result<(), Error> {
        self.body(id)?.character().ok_or(Error::WrongKind { body: id, needed: "a character" })?;
        self.reshape(id, shape, Anchor::Head, Landing::CHECKED)
    }

    /// Changes a body's shape even where there is no room.
    pub fn set_shape_forced(&mut self, id: BodyId, shape: Shape<D>) -> Result<(), Error> {
        self.reshape(id, shape, Anchor::Feet, Landing::FORCED)
    }

    /// Changes what moves a body, as when a crate is picked up, unless that would leave a body in a wall. It keeps its
    /// velocity, a character's walk included, unless it becomes static. A new character has the default
    /// [`Controller`](crate::Controller), and does not spin.
    ///
    /// The bodies of a heap overlap a little. One of them can become a wall all the same, and its neighbours work their way out.
    #[doc(alias = "set_body_type")]
    pub fn set_kind(&mut self, id: BodyId, kind: BodyKind) -> Result<(), Error> {
        match self.body(id)? {
            body if body.kind == kind => Ok(()),
            body => {
                let velocity =
                    body.character().map_or(body.velocity.linear, |own| own.whole_velocity(self.state.tempo.rate));
                let def = body.definition().velocity(velocity).of_kind(kind);
                let freezes = body.is_mover() && matches!(kind, BodyKind::Static | BodyKind::Kinematic);
                let is_resting = freezes && self.room(&self.context()).only_bears_others(body);
                self.replace(id, def, if is_resting { Entry::Forced } else { Entry::Checked })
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
        self.replace(id, def, Entry::Checked)
    }

    fn replace(&mut self, id: BodyId, def: BodyDef<D>, entry: Entry) -> Result<(), Error> {
        let slot = self.slot(id)?;
        let old = self.body(id)?;
        if def.id.is_some_and(|other| other != id) {
            return Err(Error::ID_CHANGED);
        }
        if def.streamed && (old.is_tied || self.state.hitboxes.next_numbers.get(id).is_some()) {
            return Err(Error::STREAMED_WITH_ATTACHMENTS);
        }
        let before = Change::of(old);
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
        let body = self.admit(body, entry)?;
        let mut access = self.access();
        access.note_departure(slot);
        access.announce_change(before);
        access.sleep().disturb(slot);
        access.disable(slot);
        access.install(body);
        access.sleep().disturb(slot);
        Ok(())
    }

    /// Changes the bodies that one [ignores](BodyDef::ignore), unless that would leave a body in a wall.
    pub fn set_ignored(&mut self, id: BodyId, others: &[BodyId]) -> Result<(), Error> {
        self.change(id, Entry::Checked, |_, body| {
            body.set_ignored(others.to_vec());
            Ok(())
        })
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

    /// The next id that the world would hand out.
    pub(crate) fn free_id(&self) -> Result<BodyId, Error> {
        let from_next = self.state.roster.next_id.into_iter().flat_map(|next| next..=u64::MAX);
        // Only a streamed body can have one of these.
        from_next.map(BodyId).find(|&id| self.bodies.slot(id).is_none()).ok_or(Error::IDS_USED_UP)
    }

    fn enter(&mut self, def: BodyDef<D>, landing: Landing) -> Result<BodyId, Error> {
        let id = match def.id {
            Some(id) if self.bodies.slot(id).is_some() => return Err(Error::IdInUse(id)),
            Some(id) => id,
            None if def.streamed => return Err(Error::STREAMED_WITHOUT_ID),
            None => self.free_id()?,
        };
        let mut entrant = Entrant::new(def, id, self.state.settings.tolerances)?;
        if let Some(within) = landing.leeway(&entrant)? {
            self.indexes.sync(&self.bodies);
            let context = self.context();
            entrant.seek_room(self.room(&context), within);
            self.room(&context).check_other_characters(&entrant, Entry::Checked)?;
        }
        let body = self.admit(entrant, landing.entry())?;
        self.access().install(body);
        Ok(id)
    }

    pub(super) fn place(&mut self, id: BodyId, pose: Pose<D>, landing: Landing) -> Result<(), Error> {
        let pose = check::pose(pose)?;
        self.change(id, landing.entry(), |room, body| {
            body.place(pose);
            if let Some(within) = landing.leeway(body)? {
                body.seek_room(room, within);
            }
            if let Some(character) = &mut body.character {
                character.stance.ground = None;
                character.stance.moved = None;
            }
            room.check_other_characters(body, landing.entry())
        })?;
        self.state.targets.remove(id);
        Ok(())
    }

    fn refilter(&mut self, id: BodyId, layers: Layers, entry: Entry) -> Result<(), Error> {
        self.change(id, entry, |room, body| match body.colliders {
            Some(_) => body.refit(Fittings { layers, ..body.makeup().fittings() }, room.context.tolerances),
            None => {
                body.layers = layers;
                Ok(())
            }
        })
    }

    fn reshape(&mut self, id: BodyId, shape: Shape<D>, anchor: Anchor, landing: Landing) -> Result<(), Error> {
        self.refit(id, Fittings { shape: Some(shape), ..self.body(id)?.makeup().fittings() }, anchor, landing)
    }

    /// Gives a body other shapes.
    pub(super) fn refit(
        &mut self,
        id: BodyId,
        fittings: Fittings<D>,
        anchor: Anchor,
        landing: Landing,
    ) -> Result<(), Error> {
        let slot = self.slot(id)?;
        self.change(id, landing.entry(), |room, body| {
            let old = &room.bodies[slot as usize];
            let leeway = landing.leeway(old)?;
            body.refit(fittings, room.context.tolerances)?;
            match (anchor, &mut body.character) {
                (Anchor::Head, Some(character)) => character.stance.ground = None,
                // What stays of a body goes on as it was, although its centre of mass has moved.
                (Anchor::Origin, None) => {
                    body.velocity.linear = old.velocity.at(body.centre_of_mass() - old.centre_of_mass())
                }
                _ => {}
            }
            if anchor != Anchor::Origin {
                body.keep_level(old, room.context.gravity, anchor == Anchor::Head);
            }
            if body.is_mover() && landing.entry() == Entry::Checked {
                body.settle_new_shape(room, old, leeway)
            } else {
                Ok(())
            }
        })
    }

    fn retile(&mut self, id: BodyId, cell: D::Cell, kind: TileKind, entry: Entry) -> Result<(), Error> {
        let slot = self.slot(id)?;
        let context = self.context();
        let bounds = admit_tile(slot, cell, kind, entry, &context, &mut self.bodies, &mut self.indexes)?;
        let change = Change::of(&self.bodies[slot as usize]);
        self.access().announce_change(change);
        let wall = &mut self.bodies[slot as usize];
        wall.form.shape.tiles_mut().map(|tiles| tiles.set(cell, kind)).transpose()?;
        wall.form = Form::of_wall(wall.form.shape.clone());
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
        access.sleep().disturb(slot);
        body.memory.island = None;
        body.memory.resting = 0.0;
        body.memory.contacts = access.bodies[slot as usize].memory.contacts.clone();
        access.install(body);
        // A streamed body wakes nothing by coming, but it does by changing.
        access.sleep().disturb(slot);
        Ok(())
    }

    pub(super) fn admit(&mut self, entrant: Entrant<D>, entry: Entry) -> Result<Body<D>, Error> {
        entrant.admit(entry, &self.context(), &mut self.bodies, &mut self.indexes)
    }

    pub(super) fn room<'w>(&'w self, context: &'w StepContext<D>) -> Room<'w, D> {
        Room { context, bodies: &self.bodies, indexes: &self.indexes }
    }
}
