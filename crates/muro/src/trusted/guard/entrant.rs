//! How a change by the game gets into the world: it is made on a body that stands outside, and that body is let in only
//! where it has room.

use super::leeway::Leeway;
use super::room::{Room, intrudes, is_buried, is_solid_to, is_two_way};
use crate::base::tolerance::Tolerances;
use crate::base::{BodyId, Error, StepContext};
use crate::body::{Bodies, Body, BodyDef, Character, Controller, Fittings, Placement};
use crate::index::Indexes;
use muro_geometry::raw::Found;
use muro_geometry::{Aabb, Dim, Pose, TileKind, Vector};
use std::ops::{Deref, DerefMut};

/// How a change is let in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Entry {
    Checked,
    /// Also where there is no room. The bodies that are then in a wall are marked as such.
    Forced,
}

/// A body that waits to be let in. It may be put anywhere, since only [`Self::admit`] gives it up.
pub(crate) struct Entrant<D: Dim>(Body<D>);

impl<D: Dim> Deref for Entrant<D> {
    type Target = Body<D>;

    fn deref(&self) -> &Body<D> {
        &self.0
    }
}

impl<D: Dim> DerefMut for Entrant<D> {
    fn deref_mut(&mut self) -> &mut Body<D> {
        &mut self.0
    }
}

impl<D: Dim> Entrant<D> {
    pub fn new(def: BodyDef<D>, id: BodyId, tolerances: Tolerances) -> Result<Self, Error> {
        def.build(id, tolerances).map(Self)
    }

    pub fn copy_of(body: &Body<D>) -> Self {
        Self(body.clone())
    }

    pub fn place(&mut self, pose: Pose<D>) {
        self.0.pose = Placement(pose);
    }

    /// Gives it other shapes. [`Self::settle_new_shape`] must follow for a mover.
    pub fn refit(&mut self, fittings: Fittings<D>, tolerances: Tolerances) -> Result<(), Error> {
        self.0.refit(fittings, tolerances)
    }

    /// Moves a character that has a new shape so that its feet are where they were, or with `from_top` its head.
    pub fn keep_level(&mut self, old: &Body<D>, gravity: D::Vector, from_top: bool) {
        let body = &mut self.0;
        if let Some(character) = &body.character {
            let up = character.controller.up_under(gravity) * if from_top { -1.0 } else { 1.0 };
            body.pose.0.position += up * (old.feet(&old.pose, up) - body.feet(&body.pose, up));
        }
    }

    /// Finds the place for a mover that has a new shape, and was `old` before. With `leeway` it is moved to the nearest room
    /// within that distance. Otherwise only a dynamic body is moved out of the walls that it has grown into. None goes through
    /// a wall.
    pub fn settle_new_shape(&mut self, room: Room<D>, old: &Body<D>, leeway: Option<f64>) -> Result<(), Error> {
        let body = &mut self.0;
        let is_dynamic = body.character.is_none();
        let counts = |found: &Found<D>| if is_dynamic { is_solid_to(old, found) } else { is_two_way(found) };
        match leeway {
            Some(within) => Leeway { room, from: old.centre_of_mass(), within, counts: &counts }.seek(body),
            None if is_dynamic => room.make_room(body, &counts),
            None => {}
        }
        let in_the_way = (is_dynamic || leeway.is_some()).then(|| room.first_in_the_way(body, &(), &counts)).flatten();
        match in_the_way.or_else(|| room.wall_between(old, body)) {
            Some(obstacle) => Err(Error::NoRoom { body: body.id, obstacle }),
            None => room.check_other_characters(body, Entry::Checked),
        }
    }

    /// Moves a mover to the nearest place where it has room, if there is one `within` a distance.
    pub fn seek_room(&mut self, room: Room<D>, within: f64) {
        // A spot on a floor without thickness counts as above it.
        let gravity = room.context.gravity;
        let up = self.character().map_or(Controller::new(), Character::controller).up_under(gravity);
        let from = self.centre_of_mass() + up * room.context.tolerances.touch();
        Leeway { room, from, within, counts: &is_two_way }.seek(&mut self.0);
    }

    /// Checks that the body may be where it is. Nothing is changed unless it may.
    pub fn admit(
        self,
        entry: Entry,
        context: &StepContext<D>,
        bodies: &mut Bodies<D>,
        indexes: &mut Indexes<D>,
    ) -> Result<Body<D>, Error> {
        let mut body = self.0;
        if !body.is_solid() {
            return Ok(body);
        }
        if !body.is_mover() {
            indexes.sync(bodies);
            let room = Room { context, bodies, indexes };
            let buried = room.movers_in(&body, &body.bounds(), |mover| is_buried(mover, &body));
            return bury(bodies, body.id, &buried, entry).map(|()| body);
        }
        indexes.fixed.refresh();
        indexes.driven.refresh();
        let room = Room { context, bodies, indexes };
        if body.form.has_points() && room.wall_in_the_way(&body, &()).is_some() {
            lift_off_surface(room, &mut body);
        }
        match (room.wall_in_the_way(&body, &()), entry) {
            (Some(obstacle), Entry::Checked) => return Err(Error::NoRoom { body: body.id, obstacle }),
            (obstacle, _) => body.memory.overlaps_wall = obstacle.is_some(),
        }
        Ok(body)
    }
}

/// Moves a point that lies on a solid's surface out by its radius.
fn lift_off_surface<D: Dim>(room: Room<D>, body: &mut Body<D>) {
    let before = body.clone();
    room.make_room(body, &is_two_way);
    let lift = (body.pose.position - before.pose.position).length();
    let on_surface = lift <= 2.0 * room.context.tolerances.point_radius();
    if !on_surface || room.touches_a_sheet(&before) {
        body.pose = before.pose;
    }
}

/// Checks that a cell of the grid in `slot` may become a tile of this `kind`. Returns the box around the old tile and
/// the new one.
pub(crate) fn admit_tile<D: Dim>(
    slot: u32,
    cell: D::Cell,
    kind: TileKind,
    entry: Entry,
    context: &StepContext<D>,
    bodies: &mut Bodies<D>,
    indexes: &mut Indexes<D>,
) -> Result<Aabb<D>, Error> {
    indexes.sync(bodies);
    let wall = &bodies[slot as usize];
    let id = wall.id;
    let tiles = wall.form.shape.tiles().ok_or(Error::WrongKind { body: id, needed: "a grid of tiles" })?;
    let both = tiles.kind_pieces(cell, kind)?.chain(tiles.kind_pieces(cell, tiles.get(cell))?);
    let bounds = both.fold(Aabb::empty(), |all, found| all.union(&found.piece.placed(&wall.pose).bounds()));
    let solid: Vec<_> = tiles.kind_pieces(cell, kind)?.filter(|found| found.one_way.is_none()).collect();
    let buried = Room { context, bodies, indexes }.movers_in(wall, &bounds, |mover| {
        let guard = mover.form.guard(&mover.pose).enumerate();
        let mut blocked = guard.filter(|&(part, _)| mover.locate(part as u64).0.blocks(&wall.makeup().of_kind(kind)));
        blocked
            .any(|(part, own)| solid.iter().any(|found| intrudes(mover, part, &own, &found.piece.placed(&wall.pose))))
    });
    bury(bodies, id, &buried, entry).map(|()| bounds)
}

/// Refuses a wall that would have the movers in `slots` in it, or marks them as overlapping it.
fn bury<D: Dim>(bodies: &mut [Body<D>], wall: BodyId, slots: &[u32], entry: Entry) -> Result<(), Error> {
    let first = slots.iter().map(|&slot| bodies[slot as usize].id).min();
    if let (Some(obstacle), Entry::Checked) = (first, entry) {
        return Err(Error::NoRoom { body: wall, obstacle });
    }
    slots.iter().for_each(|&slot| bodies[slot as usize].memory.overlaps_wall = true);
    Ok(())
}
