//! What each awake body is about to do, and which other bodies it may meet.

use crate::base::lists::make_room;
use muro_geometry::raw::simd::prefetch;
use muro_geometry::{Aabb, BroadPhase, Dim, Vector};

use super::pairs::distance_at_least;
use crate::base::StepContext;
use crate::base::tolerance::{AHEAD, MOSTLY_ASLEEP, PAIRS_AHEAD};
use crate::body::{Body, Firmness, Hooks, PairKey, Stance, fetch_in_turn};
use crate::index::Indexes;

const NO_RANK: u32 = u32::MAX;

/// The few things about a body that pair tests read, packed close.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan<D: Dim> {
    pub slot: u32,
    pub key: PairKey,
    pub centre: D::Vector,
    pub extent: f64,
    pub swing: f64,
    /// How much `bounds` has to spare: its skin.
    pub spare: f64,
    /// How far it is expected to go, and how far its turn may move any of its cores.
    pub shift: D::Vector,
    pub arc: f64,
    /// The box around that.
    pub bounds: Aabb<D>,
    /// How far its last step's turn moved any part of it. Infinite if its contacts cannot be carried over.
    pub turned: f64,
    pub bouncy: bool,

    pub is_character: bool,
    pub jostles: bool,
    /// It has joints.
    pub is_tied: bool,
    /// It is moved in one convoy with jointed bodies.
    pub in_convoy: bool,
    /// Its layers let it meet other movers.
    pub near_movers: bool,
    /// It must look for walls to rest on. A character does so only where the solver may come to move it.
    pub near_walls: bool,
    /// It is being squeezed, so the solver has asked the impossible of it.
    pub squeezed: bool,
    /// It has a contact with another mover, which the solver sees to.
    pub crowded: bool,
    /// One of those bears a load.
    pub loaded: bool,
    /// The solver has found it crushed.
    pub crushed: bool,
    /// How its island was last solved, and once that has been chosen, how it is now.
    pub firmness: Firmness,
    pub inverse_mass: f64,
    /// The smallest of any part, and whether it has several.
    pub inradius: f64,
    pub is_compound: bool,
}

impl<D: Dim> Plan<D> {
    #[inline(always)]
    pub fn of(slot: u32, body: &Body<D>, any_mover: PairKey, context: &StepContext<D>) -> Self {
        let near_movers = !body.sensor && body.pair_key().may_meet(any_mover);
        let is_character = body.character.is_some();
        let near_walls = body.memory.near_walls && (!is_character || body.is_tied) && !body.sensor;
        let centre = Vector::ZERO;
        let shift = Vector::ZERO;
        let bounds = Aabb::empty();

        let plan = Self {
            slot,
            key: body.pair_key(),
            centre,
            extent: 0.0,
            swing: 0.0,
            spare: 0.0,
            shift,
            arc: 0.0,
            turned: f64::INFINITY,
            bouncy: false,
            bounds,
            is_character,
            jostles: body.jostles(),
            is_tied: body.is_tied,
            in_convoy: false,
            near_movers,
            near_walls,
            squeezed: false,
            crowded: false,
            loaded: false,
            crushed: false,
            firmness: body.memory.firmness,
            inverse_mass: 0.0,
            inradius: 0.0,
            is_compound: false,
        };
        // A body that is alone in free flight has no contacts, so the rest is never read.
        if near_movers || near_walls || body.is_tied { plan.with_course(body, context) } else { plan }
    }

    #[inline(always)]
    fn with_course(self, body: &Body<D>, context: &StepContext<D>) -> Self {
        let mut velocity = body.velocity + body.acceleration(context.gravity) * (0.5 * context.seconds);
        if let Some(character) = &body.character {
            let Stance { walk, lean, momentum, ground, .. } = character.stance;
            let fall = if ground.is_some() { Vector::ZERO } else { character.fall(context, body, Vector::ZERO) };
            velocity.linear = match body.memory.crowded && self.jostles {
                true => body.velocity.linear,
                false => momentum + walk + lean + fall * (0.5 * context.seconds),
            };
        }
        let angle = if body.form.swing == 0.0 { 0.0 } else { velocity.angular.length() * context.seconds };
        let shift = velocity.linear * context.seconds;
        let extent = body.form.extent;
        let arc = body.form.swing * angle.min(2.0);
        let bounds = body.form.swept_bounds(&body.pose, shift, angle).grown(body.form.skin);
        let is_compound = body.form.solid().parts().len() > 1;
        let lasting = !(body.memory.edited || body.hooks || self.is_character);
        Self {
            turned: if lasting { body.memory.moved.angular.length() * extent } else { f64::INFINITY },
            bouncy: body.bounciness() > 0.0,
            inverse_mass: 1.0 / body.inertia.mass,
            inradius: body.form.inradius,
            is_compound,
            centre: body.centre_of_mass(),
            extent,
            swing: body.form.swing,
            spare: body.form.skin,
            shift,
            arc,
            bounds,
            ..self
        }
    }

    /// See [`Body::blocks`].
    #[inline(always)]
    pub fn blocks(&self, other: &Self) -> bool {
        self.is_character && other.is_character && !(self.jostles && other.jostles)
    }

    /// How much nearer the two may come.
    #[inline]
    pub fn closing(&self, other: &Self) -> f64 {
        (self.shift - other.shift).length() + self.arc + other.arc
    }
}

/// How a character sets out, for the solver.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Launch<D: Dim> {
    pub velocity: D::Vector,
    pub acceleration: D::Vector,
    /// The share by which it yields, of what its mass would.
    pub yielding: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Plans<D: Dim> {
    /// By rank, for the characters that the solver moves.
    pub launches: Vec<Launch<D>>,
    pub list: Vec<Plan<D>>,
    /// The slots of the awake bodies that have not coasted through the step, in order of id.
    pub busy: Vec<u32>,
    ranks: Vec<u32>,
    /// The ranks of awake bodies that may meet, each pair and the list in order.
    pub candidates: Vec<[u32; 2]>,
    /// The slots of an awake body and a sleeping one that may meet.
    pub sleepers: Vec<[u32; 2]>,

    around: Vec<[u32; 2]>,
    /// Some awake body can meet other movers.
    pub any_near_movers: bool,
    /// Some awake body has joints.
    pub any_tied: bool,
}

impl<D: Dim> Plans<D> {
    #[inline(always)]
    pub fn rank(&self, slot: u32) -> Option<usize> {
        self.ranks.get(slot as usize).filter(|&&rank| rank != NO_RANK).map(|&rank| rank as usize)
    }

    /// The ranks of the awake bodies that one is joined to.
    pub fn tied_ranks(&self, body: &Body<D>) -> impl Iterator<Item = usize> {
        body.ties().iter().filter(|tie| tie.other != body.id).filter_map(|tie| self.rank(tie.other_slot))
    }

    #[inline]
    pub fn push(&mut self, plan: Plan<D>) -> usize {
        self.ranks[plan.slot as usize] = self.list.len() as u32;
        self.list.push(plan);
        self.list.len() - 1
    }

    /// Has the first `bytes` of the body a few ranks on fetched, and then its character, for a loop over ranks.
    #[inline(always)]
    pub fn prefetch_body(&self, bodies: &[Body<D>], rank: usize, bytes: usize) {
        prefetch(self.list.get(rank + AHEAD).map(|plan| &bodies[plan.slot as usize]), bytes);
        let walker = self.list.get(rank + AHEAD / 2).filter(|plan| plan.is_character);
        prefetch(walker.and_then(|plan| bodies[plan.slot as usize].character()), usize::MAX);
    }

    /// Has the second body of a candidate pair a few places after `index` fetched, for a loop over those pairs.
    #[inline(always)]
    pub fn prefetch_candidate(&self, bodies: &[Body<D>], index: usize) {
        let ahead = self.candidates.get(index + PAIRS_AHEAD).map(|pair| pair[1] as usize);
        prefetch(ahead.map(|rank| &self.list[rank]), usize::MAX);
        prefetch(ahead.map(|rank| &bodies[self.busy[rank] as usize]), Body::<D>::SHAPE_END);
    }

    pub fn truncate(&mut self, count: usize) {
        self.list.drain(count..).for_each(|plan| self.ranks[plan.slot as usize] = NO_RANK);
    }

    /// Ranks the busy bodies, and keeps each one's box in the broad phase around what it is about to do.
    pub fn make(&mut self, context: &StepContext<D>, bodies: &[Body<D>], indexes: &mut Indexes<D>) {
        self.truncate(0);
        self.any_near_movers = false;
        self.any_tied = false;
        make_room(&mut self.list, self.busy.len());
        self.ranks.resize(self.ranks.len().max(bodies.len()), NO_RANK);
        for (slot, body) in fetch_in_turn(bodies, &self.busy, Body::<D>::MOTION_END) {
            let plan = Plan::of(slot, body, indexes.any_mover, context);
            if plan.near_movers {
                indexes.fit_mover(slot, &plan.bounds, body);
            } else if !indexes.movers.is_empty() {
                indexes.movers.remove(slot);
            }
            self.any_near_movers |= plan.near_movers;
            self.any_tied |= plan.is_tied;
            self.ranks[slot as usize] = self.list.len() as u32;
            self.list.push(plan);
        }
    }

    /// Lists the pairs that may meet.
    #[inline(never)]
    pub fn find_candidates(&mut self, bodies: &[Body<D>], movers: &mut BroadPhase<D>, hooks: &dyn Hooks<D>) {
        self.candidates.clear();
        self.sleepers.clear();
        if !self.any_near_movers {
            return;
        }
        let mut around = std::mem::take(&mut self.around);
        let pairs = match self.list.len() * MOSTLY_ASLEEP < movers.len() {
            true => pairs_around(self, movers, &mut around),
            false => movers.pairs(),
        };
        for &[a, b] in pairs {
            let pair = || [&bodies[a as usize], &bodies[b as usize]];
            let meets = || bodies[a as usize].meets(&bodies[b as usize], hooks);
            match (self.rank(a), self.rank(b)) {
                (Some(i), Some(j)) if self.list[i].key.meets(self.list[j].key, hooks, pair) => {
                    self.candidates.push([i.min(j) as u32, i.max(j) as u32]);
                    if self.list[i].is_character || self.list[j].is_character {
                        self.brace_characters([i, j], bodies);
                    }
                }
                (Some(_), None) if meets() => self.sleepers.push([a, b]),
                (None, Some(_)) if meets() => self.sleepers.push([b, a]),
                _ => {}
            }
        }
        self.around = around;
        self.candidates.sort_unstable_by_key(|&[first, second]| u64::from(first) << 32 | u64::from(second));
    }

    /// A character that may be pushed needs its contacts with walls.
    fn brace_characters(&mut self, ranks: [usize; 2], bodies: &[Body<D>]) {
        let [a, b] = ranks.map(|rank| &self.list[rank]);
        if !a.blocks(b) && a.bounds.overlaps(&b.bounds) {
            for rank in ranks {
                self.list[rank].near_walls = bodies[self.list[rank].slot as usize].memory.near_walls;
            }
        }
    }

    /// The slots of the sleeping bodies that an awake one may touch in this step.
    pub fn touched_sleepers(&self, context: &StepContext<D>, bodies: &[Body<D>]) -> impl Iterator<Item = u32> {
        self.sleepers.iter().filter_map(move |&[awake, asleep]| {
            let plan = &self.list[self.rank(awake)?];
            let sleeper = &bodies[asleep as usize];
            let reach = context.tolerances.touch() + plan.shift.length() + plan.arc;
            let touches = !bodies[awake as usize].is_idle(context)
                && plan.bounds.overlaps(&sleeper.bounds())
                && distance_at_least(&bodies[awake as usize], sleeper, reach) < reach;
            touches.then_some(asleep)
        })
    }
}

/// The broad phase's pairs that have an awake body in them, at a cost that does not grow with the sleeping ones.
fn pairs_around<'a, D: Dim>(
    plans: &Plans<D>,
    movers: &mut BroadPhase<D>,
    found: &'a mut Vec<[u32; 2]>,
) -> &'a [[u32; 2]] {
    found.clear();
    movers.refresh();
    for (slot, bounds) in plans.list.iter().filter_map(|plan| Some((plan.slot, movers.get(plan.slot)?))) {
        movers.overlapping(&bounds, |other| {
            found.extend((other > slot || plans.rank(other).is_none()).then_some([slot, other]))
        });
    }
    found
}
