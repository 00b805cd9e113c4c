//! Characters: bodies that go where the game says, as far as the walls let them.

mod company;
mod controller;
mod footing;
mod meeting;
mod sensing;
mod stepping;
mod walk;

pub(crate) use company::{Bumps, as_solid};
pub use controller::{Controller, Response};
pub(crate) use footing::Plane;
pub(crate) use walk::Walk;

use crate::step::path::{Note, Paths};
use crate::step::workers::Tools;
use crate::step::{Env, still_walls};
use crate::{Body, BodyId, Dim, Hooks, Vector, World};

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground<D: Dim> {
    /// The body underfoot.
    pub body: BodyId,
    /// Its part, triangle, segment or tile.
    pub part: u64,
    /// Where the two touch.
    pub point: D::Vector,
    /// The ground's unit normal. On the edge of a step it is the up direction.
    pub normal: D::Vector,
    /// The ground's velocity under the character.
    pub velocity: D::Vector,
}

/// Something that a character ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterHit<D: Dim> {
    /// The body that it hit.
    pub body: BodyId,
    /// That body's part, triangle, segment or tile.
    pub part: u64,
    /// Where they touch.
    pub point: D::Vector,
    /// The unit normal of the surface, towards the character.
    pub normal: D::Vector,
}

/// What a character carries from one step to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stance<D: Dim> {
    /// The velocity that the game wants.
    pub walk: D::Vector,
    /// The velocity that it has besides: from falling, jumping, or the ground that it is on or has left.
    pub momentum: D::Vector,
    pub ground: Option<Ground<D>>,
    pub wall: Option<D::Vector>,
    pub on_ceiling: bool,
    /// It is falling through one-way surfaces, until it is in none's skin.
    pub dropping: bool,
    /// The game has given it momentum, which the ground takes away by braking and not at once.
    pub knocked: bool,
}

impl<D: Dim> Stance<D> {
    /// How fast a knock is taking it over its ground.
    pub fn skid(&self, up: D::Vector) -> D::Vector {
        let ground = self.ground.filter(|_| self.knocked);
        ground.map_or(Vector::ZERO, |ground| (self.momentum - ground.velocity).across(up))
    }

    /// Takes up to `speed` off its skid.
    fn brake(&mut self, up: D::Vector, speed: f64) {
        if let Some(ground) = self.ground.filter(|_| self.knocked) {
            let skid = self.skid(up);
            self.knocked = skid.length() > speed;
            self.momentum = ground.velocity + skid * if self.knocked { 1.0 - speed / skid.length() } else { 0.0 };
        }
    }
}

/// The state of a character, from [`Body::character`](crate::Body::character).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character<D: Dim> {
    pub(crate) controller: Controller<D>,
    pub(crate) stance: Stance<D>,
}

impl<D: Dim> Character<D> {
    pub(crate) fn new(controller: Controller<D>, momentum: D::Vector) -> Self {
        Self { controller, stance: Stance { momentum, knocked: momentum != Vector::ZERO, ..Stance::default() } }
    }

    pub(crate) fn knock(&mut self, momentum: D::Vector) {
        if momentum != self.stance.momentum {
            self.stance = Stance { momentum, ground: None, knocked: true, ..self.stance };
        }
    }

    /// How it walks.
    pub fn controller(&self) -> Controller<D> {
        self.controller
    }

    /// The velocity that it is trying to walk at.
    pub fn walk(&self) -> D::Vector {
        self.stance.walk
    }

    /// The velocity that it has besides its walk: from falling, jumping, a knock, or the ground that it is on or has
    /// left. [`World::set_velocity`] sets it.
    pub fn free_velocity(&self) -> D::Vector {
        self.stance.momentum
    }

    /// Whether it stands on something.
    pub fn is_grounded(&self) -> bool {
        self.stance.ground.is_some()
    }

    /// What it stands on.
    pub fn ground(&self) -> Option<Ground<D>> {
        self.stance.ground
    }

    /// The normal of a wall that it touches: a surface that is neither ground nor ceiling.
    pub fn wall_normal(&self) -> Option<D::Vector> {
        self.stance.wall
    }

    /// Whether it touched a ceiling in its last move.
    pub fn is_on_ceiling(&self) -> bool {
        self.stance.on_ceiling
    }

    fn can_stand_on(&self, env: &Env<D>, normal: D::Vector) -> bool {
        self.controller.rules(env).is_walkable(normal)
    }

    /// Whether it is stronger than the friction that holds a body in place.
    fn can_push(&self, env: &Env<D>, own: &Body<D>, other: &Body<D>) -> bool {
        let earth = env.tolerances.gravity();
        let grip = other.material.friction * (env.gravity * other.gravity_scale).length() + other.drag.ground * earth;
        other.inertia.mass * grip < self.controller.strength * own.inertia.mass * earth
    }

    /// How many times more easily it yields than its mass would, when it walks at `speed` into a body. It can keep up
    /// no more than its own strength.
    fn give(&self, env: &Env<D>, speed: f64) -> f64 {
        let gain = self.controller.strength * env.tolerances.gravity() * env.seconds;
        (speed / gain.max(1e-100)).clamp(1e-3, 1e9)
    }
}

/// The surfaces that a character's notes say it ran into, each once.
pub(crate) fn list_hits<D: Dim>(bodies: &[Body<D>], notes: &[Note<D>], hits: &mut Vec<CharacterHit<D>>) {
    hits.clear();
    for &Note { other, part, point, normal, .. } in notes.iter().filter(|note| note.impulse > 0.0) {
        let hit = CharacterHit { body: bodies[other as usize].id, part, point, normal: -normal };
        if !hits.iter().any(|known| known.body == hit.body && known.normal.dot(hit.normal) > 0.9999) {
            hits.push(hit);
        }
    }
}

/// Moves a character at once, with every other body standing still. The hits are left in `world.hits`.
pub(crate) fn move_now<D: Dim>(world: &mut World<D>, id: BodyId, by: D::Vector, hooks: &dyn Hooks<D>) {
    let (slot, env) = (world.slots[&id], Env::of(world, 0));
    world.indexes.sync(&world.bodies);
    let body = &world.bodies[slot as usize];
    let Some(character) = &body.character else { return };
    let others = world.indexes.others(&world.bodies);
    let mut walls = still_walls(&world.bodies, &world.indexes, hooks);
    walls.standing_in = Some(&others.index);
    let worker = world.scratch.workers.lead();
    let paths: &mut Paths<D> = &mut worker.paths;
    paths.clear();
    let mut path = paths.open();
    let walk = Walk::at_once((&walls, &env), body, character, by);
    let (_, stance) = Tools::lend(&mut worker.tools, |tools| walk.go(tools, paths, &mut path));
    let (pose, loose) = (paths.stretches.last().map_or(body.pose, |last| last.leg.end()), walls.met_hooks.get());
    list_hits(&world.bodies, &paths.notes, &mut world.hits);
    drop(walls);
    drop(others);
    world.history.note_walk(id, body.pose);
    crate::step::sensors::sweep_move(world, slot);
    let body = &mut world.bodies[slot as usize];
    (body.pose, body.memory.loose) = (pose, body.memory.loose || loose);
    if let Some(character) = &mut body.character {
        let Stance { walk, momentum, knocked, .. } = character.stance;
        character.stance = Stance { walk, momentum, knocked, ..stance };
    }
    world.indexes.moved(slot);
}
