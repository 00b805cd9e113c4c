//! The other moving bodies that a character reckons with. Their paths are not final while its own is made, so it goes
//! by what they were last seen to do, and the pair sweeps call it back where that was wrong.

use super::footing::feet;
use crate::body::Twist;
use crate::guard::{Leg, Proposal, Walls};
use crate::step::Env;
use crate::{Aabb, Body, Dim, Pose, Vector};
use muro_geometry::BroadPhase;
use muro_geometry::raw::Motion;

/// A character leans on a still body with at most this many times its weight. More squeezes light ones into each other.
const HARDEST_PUSH: f64 = 30.0;

/// A moving body that a character has run into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bump<D: Dim> {
    pub slot: u32,
    pub point: D::Vector,
    /// Towards the character.
    pub normal: D::Vector,
    pub role: Role<D>,
}

/// What a bump counts as for the rest of the step.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Role<D: Dim> {
    /// A plane with this velocity, which gives way if the character has no room.
    Plane(D::Vector),
    /// A plane that does not give way, since the wall in this slot is driving it.
    Driven(D::Vector, u32),
    /// Ground on this course, to be walked on, stepped onto and snapped to as a wall would be.
    Underfoot(Leg<D>),
}

/// What each character has run into in this step, by rank.
#[derive(Debug, Default)]
pub(crate) struct Bumps<D: Dim> {
    by_rank: Vec<Vec<Bump<D>>>,
    in_use: Vec<usize>,
}

impl<D: Dim> Bumps<D> {
    pub fn clear(&mut self) {
        self.in_use.drain(..).for_each(|rank| self.by_rank[rank].clear());
    }

    pub(super) fn of(&self, rank: usize) -> &[Bump<D>] {
        self.by_rank.get(rank).map_or(&[], Vec::as_slice)
    }

    /// How often a character has run into the body in `slot`.
    pub(super) fn count(&self, rank: usize, slot: u32) -> usize {
        self.of(rank).iter().filter(|bump| bump.slot == slot).count()
    }

    /// Earlier bumps into the same body keep their planes, and take over its new motion.
    pub(super) fn add(&mut self, rank: usize, bump: Bump<D>) {
        if self.by_rank.len() <= rank {
            self.by_rank.resize_with(rank + 1, Vec::new);
        }
        let own = &mut self.by_rank[rank];
        self.in_use.extend(own.is_empty().then_some(rank));
        own.iter_mut().filter(|old| old.slot == bump.slot).for_each(|old| old.role = bump.role);
        own.push(bump);
    }
}

/// The course of a body that goes on from `pose` at `velocity`, from the step's fraction `time`.
pub(super) fn onward<D: Dim>(env: &Env<D>, body: &Body<D>, pose: Pose<D>, velocity: Twist<D>, time: f64) -> Leg<D> {
    let Twist { linear: shift, angular: turn } = velocity * ((1.0 - time) * env.seconds);
    let motion = Motion { pivot: body.collider.centre_at(&pose), shift, turn };
    Leg::unguarded(&Proposal { pose, motion, span: [time, 1.0] })
}

/// Has `walls` count as ground the movers that a character has met from above, the one that it began the step on, and
/// those that it may walk onto from there. `course` gives the velocity of the body in a slot.
pub(super) fn find_underfoot<D: Dim>(
    (walls, env): (&Walls<D>, &Env<D>),
    movers: &BroadPhase<D>,
    body: &Body<D>,
    bumps: &[Bump<D>],
    course: impl Fn(u32) -> Twist<D>,
) {
    let mut underfoot = walls.underfoot.borrow_mut();
    for bump in bumps {
        if let Role::Underfoot(leg) = bump.role
            && underfoot.iter().all(|known| known.0 != bump.slot)
        {
            _ = underfoot.try_push((bump.slot, leg));
        }
    }
    let Some((character, ground)) = body.character.as_ref().and_then(|own| Some((own, own.stance.ground?))) else {
        return;
    };
    let (rules, skin, met) = (character.controller.rules(env), body.collider.skin, underfoot.len());
    let way = (character.stance.walk + ground.velocity) * env.seconds;
    let zone: Aabb<D> = body.bounds().swept(way).swept(rules.up * -rules.snap).grown(skin);
    let level = feet(body, &body.pose, rules.up) + skin;
    let order = |other: &Body<D>| (other.id != ground.body, other.id);
    movers.overlapping(&zone, |slot| {
        let other = walls.body(slot);
        let wanted = other.id != body.id
            && other.layers.accepts(body.layers)
            && (other.id == ground.body || top(other, &other.pose, rules.up) <= level);
        if wanted && other.is_solid() && other.bounds().overlaps(&zone) && bumps.iter().all(|bump| bump.slot != slot) {
            // If it starts to rise, the two meet, and their masses decide who gives way.
            let mut velocity = course(slot);
            velocity.linear -= rules.up * f64::max((velocity.linear - ground.velocity).dot(rules.up), 0.0);
            // Any that do not fit are still met by the pair sweeps.
            let place = met + underfoot[met..].partition_point(|known| order(walls.body(known.0)) < order(other));
            if place < underfoot.capacity() {
                let room = underfoot.capacity() - 1;
                underfoot.truncate(room);
                underfoot.insert(place, (slot, onward(env, other, other.pose, velocity, 0.0)));
            }
        }
    });
}

/// The height of a mover's highest point.
pub(super) fn top<D: Dim>(body: &Body<D>, pose: &Pose<D>, up: D::Vector) -> f64 {
    -feet(body, pose, -up)
}

/// The velocity that a body's ground gives it, if it is a character that stands on anything but `other`.
pub(super) fn carried<D: Dim>(body: &Body<D>, other: &Body<D>) -> D::Vector {
    let ground = body.character.as_ref().and_then(|own| own.stance.ground);
    ground.filter(|ground| ground.body != other.id).map_or(Vector::ZERO, |ground| ground.velocity)
}

/// What a character is to the solver at one contact.
pub(crate) struct Solid<D: Dim> {
    pub velocity: D::Vector,
    pub acceleration: D::Vector,
    pub inverse_mass: f64,
}

/// A character at a contact with `other`, which lies in the direction `towards`. It is a wall that goes along with its
/// ground, or else it pushes with a force that fades as the body reaches its pace.
///
/// `None` if the solver is to leave the pair alone. As a wall, a character would pin down what it stands on.
pub(crate) fn as_solid<D: Dim>(env: &Env<D>, body: &Body<D>, other: &Body<D>, towards: D::Vector) -> Option<Solid<D>> {
    let character = body.character.as_ref().filter(|_| other.character.is_none())?;
    let (rules, stance) = (character.controller.rules(env), &character.stance);
    let level = feet(body, &body.pose, rules.up) + body.collider.skin;
    let below = rules.up != Vector::ZERO && top(other, &other.pose, rules.up) <= level;
    if below || rules.is_walkable(-towards) || stance.ground.is_some_and(|ground| ground.body == other.id) {
        return None;
    }
    let (idle, speed) = (carried(body, other), stance.walk.dot(towards));
    if speed <= env.tolerances.least_bounce() || !character.can_push(env, body, other) {
        return Some(Solid { velocity: idle, acceleration: Vector::ZERO, inverse_mass: 0.0 });
    }
    let pace = (other.velocity.linear - idle).dot(towards).clamp(0.0, speed);
    // A body that gives way is not being squeezed against a wall, and may have a heavy row to push in its turn.
    let most = HARDEST_PUSH * (1.0 + 8.0 * pace / speed) * other.inertia.mass * env.tolerances.gravity();
    Some(Solid {
        velocity: idle + towards * pace,
        acceleration: towards * ((speed - pace) / env.seconds),
        inverse_mass: f64::max(character.give(env, speed) / body.inertia.mass, (speed - pace) / (most * env.seconds)),
    })
}
