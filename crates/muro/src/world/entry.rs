//! Every change that could put a body in a wall. Each either keeps the promise or is refused, and has a forced twin.

use super::room::{intrudes, is_buried, is_solid_to, is_two_way, pieces};
use crate::body::{Collider, Inertia, Layers, Twist};
use crate::{Aabb, Body, BodyDef, BodyId, BodyKind, Dim, Error, IntoVector, Pose, Shape, TileKind, Vector, World};
use muro_geometry::raw::{Found, check};

/// How a change is let in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entry {
    Checked,
    Forced,
}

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

    /// Removes a body, and wakes what rested on it.
    pub fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        let slot = self.slot(id)?;
        self.disable_slot(slot);
        self.bodies[slot as usize].collider.shape = Shape::point();
        self.slots.remove(&id);
        self.hitboxes.forget(id);
        self.free_slots.push(slot);
        Ok(())
    }

    /// Takes a body out of play where it stands, or brings it back if there is room.
    pub fn set_enabled(&mut self, id: BodyId, enabled: bool) -> Result<(), Error> {
        match (self.body(id)?.enabled, enabled) {
            (true, false) => self.disable_slot(self.slot(id)?),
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
        self.set_pose(id, Pose { position: position.into_vector(), ..self.body(id)?.pose })
    }

    /// Puts a body at a position even where there is no room.
    pub fn teleport_forced(&mut self, id: BodyId, position: impl IntoVector<D::Vector>) -> Result<(), Error> {
        self.set_pose_forced(id, Pose { position: position.into_vector(), ..self.body(id)?.pose })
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
        self.reshape(id, shape, Entry::Checked)
    }

    /// Changes a body's shape even where there is no room.
    pub fn set_shape_forced(&mut self, id: BodyId, shape: Shape<D>) -> Result<(), Error> {
        self.reshape(id, shape, Entry::Forced)
    }

    /// Changes what moves a body, as when a crate is picked up, unless that would leave a body in a wall. It keeps its
    /// velocity unless it becomes static, and a new character has the default [`Controller`](crate::Controller).
    #[doc(alias = "set_body_type")]
    pub fn set_kind(&mut self, id: BodyId, kind: BodyKind) -> Result<(), Error> {
        match self.body(id)? {
            body if body.kind == kind => Ok(()),
            body => self.redefine(id, body.definition().of_kind(kind)),
        }
    }

    /// Changes anything about a body at once, if there is room. It keeps its id and hitboxes, stays disabled if it is,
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
        let (slot, old) = (self.slot(id)?, self.body(id)?);
        if def.id.is_some_and(|other| other != id) {
            return Err(Error::ID_CHANGED);
        }
        let (old_kind, was_sensor) = (old.kind, old.sensor);
        let mut body = Body { enabled: old.enabled, ..def.build(id, self.settings.tolerances)? };
        if let (Some(new), Some(old)) = (&mut body.character, &old.character) {
            let is_as_fast = new.stance.momentum == old.stance.momentum;
            (new.stance.walk, new.stance.knocked) = (old.stance.walk, !is_as_fast || old.stance.knocked);
        }
        self.check_other_characters(&body, Entry::Checked)?;
        self.admit(&mut body, Entry::Checked)?;
        self.announce_change(id, old_kind, was_sensor);
        self.disable_slot(slot);
        self.announce_change(id, body.kind, body.sensor);
        self.any_reports |= body.report_contacts || body.report_impulses;
        self.install(slot, body);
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

    fn enter(&mut self, def: BodyDef<D>, entry: Entry) -> Result<BodyId, Error> {
        let id = def.id.or(self.next_id.map(BodyId)).ok_or(Error::IDS_USED_UP)?;
        if self.slots.contains_key(&id) {
            return Err(Error::IdInUse(id));
        }
        let mut body = def.build(id, self.settings.tolerances)?;
        self.admit(&mut body, entry)?;
        self.announce_change(id, body.kind, body.sensor);
        let slot = self.free_slots.pop().unwrap_or(self.bodies.len() as u32);
        self.slots.insert(id, slot);
        self.next_id = self.next_id.and_then(|next| Some(next.max(id.0.checked_add(1)?)));
        self.any_reports |= body.report_contacts || body.report_impulses;
        self.install(slot, body);
        Ok(id)
    }

    fn place(&mut self, id: BodyId, pose: Pose<D>, entry: Entry) -> Result<(), Error> {
        let pose = check::pose(pose)?;
        self.change(id, entry, |world, body| {
            body.pose = pose;
            if let Some(character) = &mut body.character {
                character.stance.ground = None;
            }
            world.check_other_characters(body, entry)
        })?;
        self.targets.retain(|target| target.0 != id);
        Ok(())
    }

    fn refilter(&mut self, id: BodyId, layers: Layers, entry: Entry) -> Result<(), Error> {
        self.change(id, entry, |_, body| {
            body.layers = layers;
            Ok(())
        })
    }

    fn reshape(&mut self, id: BodyId, shape: Shape<D>, entry: Entry) -> Result<(), Error> {
        self.change(id, entry, |world, body| {
            let old = world.body(id)?;
            body.sensor &= !std::mem::take(&mut body.shapeless);
            body.collider = Collider::new(shape, body.kind, body.mass_def.centre, world.settings.tolerances)?;
            body.inertia = Inertia::new(&body.mass_def, &body.collider, body.kind)?;
            if !body.is_mover() {
                return Ok(());
            }
            body.velocity = body.inertia.allowed(body.velocity);
            if let Some(character) = &body.character {
                let up = character.controller.up_under(world.gravity());
                let depth = |body: &Body<D>| {
                    pieces(body.collider.solid(), &body.pose).map(|piece| piece.reach(-up)).fold(f64::MIN, f64::max)
                };
                body.pose.position += up * (depth(body) - depth(old));
            } else if entry == Entry::Checked {
                let shelves = |found: &Found<D>| is_solid_to(old, found);
                world.make_room(body, &shelves);
                if let Some(obstacle) = world.first_in_the_way(body, &(), &shelves) {
                    return Err(Error::NoRoom { body: id, obstacle });
                }
            }
            match world.wall_between(old, body).filter(|_| entry == Entry::Checked) {
                Some(obstacle) => Err(Error::NoRoom { body: id, obstacle }),
                None => world.check_other_characters(body, entry),
            }
        })
    }

    fn retile(&mut self, id: BodyId, cell: D::Cell, kind: TileKind, entry: Entry) -> Result<(), Error> {
        let slot = self.slot(id)?;
        self.indexes.sync(&self.bodies);
        let wall = &self.bodies[slot as usize];
        let tiles = wall.collider.shape.tiles().ok_or(Error::WrongKind { body: id, needed: "a grid of tiles" })?;
        let both = tiles.kind_pieces(cell, kind)?.chain(tiles.kind_pieces(cell, tiles.get(cell))?);
        let bounds = both.fold(Aabb::empty(), |all, found| all.union(&found.piece.placed(&wall.pose).bounds()));
        let solid: Vec<_> = tiles.kind_pieces(cell, kind)?.filter(|found| found.one_way.is_none()).collect();
        let buried = self.movers_in(wall, &bounds, |mover| {
            let mut guard = pieces(mover.collider.guard(), &mover.pose);
            guard.any(|own| solid.iter().any(|found| intrudes(mover, &own, &found.piece.placed(&wall.pose))))
        });
        self.bury(id, &buried, entry)?;
        self.announce_change(id, self.bodies[slot as usize].kind, self.bodies[slot as usize].sensor);
        let wall = &mut self.bodies[slot as usize];
        wall.collider.shape.tiles_mut().map(|tiles| tiles.set(cell, kind)).transpose()?;
        wall.collider = Collider::new(wall.collider.shape.clone(), wall.kind, None, self.settings.tolerances)?;
        self.indexes.refile(slot, wall);
        self.ledger.changed(slot);
        if bounds.min.is_finite() {
            self.wake_near(slot, &bounds);
        }
        Ok(())
    }

    /// Tries `edit` on a copy of a body, and puts that in its place if it may be there.
    fn change(
        &mut self,
        id: BodyId,
        entry: Entry,
        edit: impl FnOnce(&Self, &mut Body<D>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let slot = self.slot(id)?;
        let mut body = self.bodies[slot as usize].clone();
        edit(self, &mut body)?;
        self.admit(&mut body, entry)?;
        self.announce_change(id, body.kind, body.sensor);
        self.disturb(slot);
        let memory = &self.bodies[slot as usize].memory;
        (body.memory.island, body.memory.resting, body.memory.contacts) = (None, 0.0, memory.contacts.clone());
        self.install(slot, body);
        Ok(())
    }

    /// Checks that a body may be where it is. Nothing is changed unless it may.
    fn admit(&mut self, body: &mut Body<D>, entry: Entry) -> Result<(), Error> {
        if !body.is_solid() {
            return Ok(());
        }
        if !body.is_mover() {
            self.indexes.sync(&self.bodies);
            let buried = self.movers_in(body, &body.bounds(), |mover| is_buried(mover, body));
            return self.bury(body.id, &buried, entry);
        }
        self.indexes.fixed.refresh();
        self.indexes.driven.refresh();
        if body.collider.has_points() && self.wall_in_the_way(body, &()).is_some() {
            let (before, radius) = (body.clone(), self.settings.tolerances.point_radius());
            self.make_room(body, &is_two_way);
            let on_surface = (body.pose.position - before.pose.position).length() <= 2.0 * radius;
            if !on_surface || self.touches_a_sheet(&before) {
                body.pose = before.pose;
            }
        }
        match (self.wall_in_the_way(body, &()), entry) {
            (Some(obstacle), Entry::Checked) => return Err(Error::NoRoom { body: body.id, obstacle }),
            (obstacle, _) => body.memory.loose = obstacle.is_some(),
        }
        Ok(())
    }

    /// Refuses a wall that would have these movers in it, or lets them loose.
    fn bury(&mut self, wall: BodyId, slots: &[u32], entry: Entry) -> Result<(), Error> {
        let first = slots.iter().map(|&slot| self.bodies[slot as usize].id).min();
        if let (Some(obstacle), Entry::Checked) = (first, entry) {
            return Err(Error::NoRoom { body: wall, obstacle });
        }
        slots.iter().for_each(|&slot| self.bodies[slot as usize].memory.loose = true);
        Ok(())
    }

    fn install(&mut self, slot: u32, mut body: Body<D>) {
        (body.previous, body.memory.fresh, body.memory.near_walls) = (body.pose, true, true);
        self.indexes.refile(slot, &body);
        self.ledger.changed(slot);
        if body.enabled && body.is_mover() {
            self.awake.push(slot);
            self.awake_is_tidy = false;
        }
        if let (true, Err(place)) =
            (body.enabled && body.kind == BodyKind::Kinematic, self.kinematic.binary_search(&slot))
        {
            self.kinematic.insert(place, slot);
        }
        match self.bodies.get_mut(slot as usize) {
            Some(old) => *old = body,
            None => self.bodies.push(body),
        }
        self.disturb(slot);
    }

    /// Wakes a body and whatever touches it.
    fn disturb(&mut self, slot: u32) {
        self.wake_slot(slot);
        let body = &self.bodies[slot as usize];
        if body.is_solid() {
            self.wake_near(slot, &body.bounds());
        }
    }

    pub(crate) fn disable_slot(&mut self, slot: u32) {
        self.announce_change(self.bodies[slot as usize].id, self.bodies[slot as usize].kind, false);
        self.disturb(slot);
        let body = &mut self.bodies[slot as usize];
        (body.enabled, body.memory.contacts, body.pushed) = (false, 0..0, Twist::ZERO);
        self.indexes.refile(slot, body);
        self.ledger.changed(slot);
        self.awake_is_tidy &= !body.is_mover();
        self.stopped.push(slot);
        if body.kind == BodyKind::Kinematic {
            self.kinematic.retain(|&other| other != slot);
            self.targets.retain(|target| target.0 != body.id);
        }
    }
}
