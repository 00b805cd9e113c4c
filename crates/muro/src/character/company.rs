//! The other moving bodies that a character reckons with. Their paths are not final while its own is made, so it goes
//! by what they were last seen to do, and the pair sweeps call it back where that was wrong.

use crate::base::{StepContext, Twist};
use crate::body::Body;
use crate::guard::{Leg, Underfoot, Walls};
use muro_geometry::raw::Motion;
use muro_geometry::{Aabb, BroadPhase, Dim, Pose, Vector};

/// A moving body that a character has run into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bump<D: Dim> {
    pub slot: u32,
    pub part: u64,
    pub point: D::Vector,
    /// Towards the character.
    pub normal: D::Vector,
    pub role: BumpRole<D>,
    /// What it has added to the character's momentum.
    pub kick: D::Vector,
}

/// What a bump counts as for the rest of the step.
#[derive(Clone, Copy, Debug)]
pub(crate) enum BumpRole<D: Dim> {
    /// A plane with this velocity. It can stop the character, but never pushes it.
    Plane(D::Vector),
    /// The same, and never ground.
    Held(D::Vector),
    /// As `Underfoot`, on the course that the body turns out to take.
    Footing,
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

    /// Starts a character off with what the solver has found.
    pub(super) fn seed(&mut self, rank: usize, bumps: &[Bump<D>]) {
        bumps.iter().for_each(|&bump| self.own(rank).push(bump));
    }

    /// How often a character has run into the body in `slot`.
    pub(super) fn count(&self, rank: usize, slot: u32) -> usize {
        self.of(rank).iter().filter(|bump| bump.slot == slot).count()
    }

    /// Earlier bumps into the same body keep their planes, and take over its new motion.
    pub(super) fn add(&mut self, rank: usize, bump: Bump<D>) {
        let own = self.own(rank);
        own.iter_mut().filter(|old| old.slot == bump.slot).for_each(|old| old.role = bump.role);
        own.push(bump);
    }

    /// A list that is about to be added to.
    fn own(&mut self, rank: usize) -> &mut Vec<Bump<D>> {
        if self.by_rank.len() <= rank {
            self.by_rank.resize_with(rank + 1, Vec::new);
        }
        self.in_use.extend(self.by_rank[rank].is_empty().then_some(rank));
        &mut self.by_rank[rank]
    }
}

/// The course of a body that goes on from `pose` at `velocity`, from the step's fraction `time`.
pub(super) fn onward<D: Dim>(
    context: &StepContext<D>,
    body: &Body<D>,
    pose: Pose<D>,
    velocity: Twist<D>,
    time: f64,
) -> Leg<D> {
    let Twist { linear: shift, angular: turn } = velocity * ((1.0 - time) * context.seconds);
    let motion = Motion { pivot: body.form.centre_at(&pose), shift, turn };
    Leg::new(pose, motion, [time, 1.0])
}

/// The movers that count as ground: those that a character has met from above, the one that it began the step on, and
/// those that it may walk onto from there. `velocity_of` gives the velocity of the body in a slot.
pub(super) fn find_underfoot<D: Dim>(
    walls: &Walls<D>,
    movers: &BroadPhase<D>,
    body: &Body<D>,
    bumps: &[Bump<D>],
    velocity_of: impl Fn(u32) -> Twist<D>,
) -> Underfoot<D> {
    let context = walls.context();
    let mut underfoot = Underfoot::new();
    for bump in bumps {
        let other = walls.body(bump.slot);
        let leg = match bump.role {
            BumpRole::Underfoot(leg) => leg,
            BumpRole::Footing => onward(context, other, *other.pose, velocity_of(bump.slot), 0.0),
            _ => continue,
        };
        if underfoot.iter().all(|known| known.0 != bump.slot) {
            _ = underfoot.try_push((bump.slot, leg));
        }
    }
    let Some((character, ground)) = body.character.as_ref().and_then(|own| Some((own, own.stance.ground?))) else {
        return underfoot;
    };
    let rules = character.controller.rules(context);
    let skin = body.form.skin;
    let met = underfoot.len();
    let way = (character.stance.walk + ground.velocity) * context.seconds;
    let zone: Aabb<D> = body.bounds().swept(way).swept(rules.up * -rules.snap).grown(skin);
    let level = body.feet(&body.pose, rules.up) + skin;
    let order = |other: &Body<D>| (other.id != ground.body, other.id);
    movers.overlapping(&zone, |slot| {
        let other = walls.body(slot);
        let wanted = other.id != body.id
            && body.may_meet(other)
            && !(body.jostles() && other.jostles())
            && (other.id == ground.body || other.top(&other.pose, rules.up) <= level);
        if wanted && other.is_solid() && other.bounds().overlaps(&zone) && bumps.iter().all(|bump| bump.slot != slot) {
            // If it starts to rise, the two meet, and their masses decide who gives way.
            let mut velocity = velocity_of(slot);
            velocity.linear -= rules.up * f64::max((velocity.linear - ground.velocity).dot(rules.up), 0.0);
            // Any that do not fit are still met by the pair sweeps.
            let place = met + underfoot[met..].partition_point(|known| order(walls.body(known.0)) < order(other));
            if place < underfoot.capacity() {
                let room = underfoot.capacity() - 1;
                underfoot.truncate(room);
                underfoot.insert(place, (slot, onward(context, other, *other.pose, velocity, 0.0)));
            }
        }
    });
    underfoot
}
