//! A dynamic body's way through the walls for the rest of a step: sweep, bounce or slide, and go on.

use super::Env;
use super::impact::Party;
use super::lookout::{Allowance, HITS_BEFORE_PATIENCE, Stop, sweep, wait_out};
use super::near::gather;
use super::path::{Block, Fate, Path, Paths, Stretch};
use super::projection::{Both, Row, project};
use super::workers::Tools;
use crate::body::{Coast, Twist};
use crate::guard::{Corridor, Leg, Proposal, Walls};
use crate::tolerance::DEEP;
use crate::{Body, Dim, Pose, Vector, WhenBlocked};
use muro_geometry::raw::Motion;

/// Hits in a row that gain no time, after which the body stops turning for the rest of the step.
const HITS_BEFORE_STRAIGHT: u32 = 12;

/// The last hits of a budget are kept for going on without turning.
const LAST_HITS: u32 = 6;
/// The fraction of the step that easing a body out of a wall takes.
const EASE_TIME: f64 = 1e-9;

/// A body under way.
pub(crate) struct Flight<'a, 'w, D: Dim> {
    pub walls: &'a Walls<'w, D>,
    pub env: &'a Env<D>,
    pub body: &'w Body<D>,
    pub time: f64,
    pub pose: Pose<D>,
    /// Its true velocity now.
    pub velocity: Twist<D>,
    /// What it would do for the rest of the step.
    pub course: Coast<D>,
    /// The solver has already applied this step's forces.
    pub solved: bool,
    pub allowance: Allowance<'a>,
}

/// How a body would go on from `velocity` at the step's fraction `time`.
#[inline(always)]
pub(crate) fn coast<D: Dim>(env: &Env<D>, body: &Body<D>, velocity: Twist<D>, time: f64, solved: bool) -> Coast<D> {
    if solved {
        return Coast { mean: velocity, end: velocity };
    }
    body.coast(velocity, body.acceleration(env.gravity), (1.0 - time) * env.seconds, env.gravity, env.tolerances)
}

/// The motion of a body that goes on from `pose` at a `mean` velocity, from the step's fraction `time` to its end.
#[inline(always)]
pub(super) fn proposal<D: Dim>(env: &Env<D>, body: &Body<D>, pose: Pose<D>, mean: Twist<D>, time: f64) -> Proposal<D> {
    let Twist { linear: shift, angular: turn } = mean * ((1.0 - time) * env.seconds);
    Proposal { pose, motion: Motion { pivot: body.collider.centre_at(&pose), shift, turn }, span: [time, 1.0] }
}

/// What becomes of a body that a wall squeezes.
pub(crate) fn squeezed<D: Dim>(walls: &Walls<D>, block: Block<D>) -> Fate<D> {
    match walls.body(block.wall).when_blocked {
        WhenBlocked::Stop => Fate::Blocked(block),
        WhenBlocked::Crush => Fate::Crushed(block),
    }
}

/// Whether a touch between these two is wanted for events.
#[inline]
pub(crate) fn is_reported<D: Dim>(a: &Body<D>, b: &Body<D>) -> bool {
    a.report_contacts || a.report_impulses || b.report_contacts || b.report_impulses
}

impl<'a, 'w, D: Dim> Flight<'a, 'w, D> {
    /// A whole step from `pose` and `velocity`, without the solver.
    #[inline(always)]
    pub fn free(
        (walls, env): (&'a Walls<'w, D>, &'a Env<D>),
        body: &'w Body<D>,
        pose: Pose<D>,
        velocity: Twist<D>,
    ) -> Self {
        let (course, allowance) = (coast(env, body, velocity, 0.0, false), Allowance::default());
        Self { walls, env, body, time: 0.0, pose, velocity, course, solved: false, allowance }
    }

    /// Adds the rest of the step to `path`.
    #[inline(never)]
    pub fn fly(mut self, tools: &mut Tools<'w, D>, paths: &mut Paths<D>, path: &mut Path<D>) -> Fate<D> {
        let fate = if self.body.sensor || self.env.discrete {
            self.jump(tools, paths, path)
        } else {
            self.sweep_along(tools, paths, path)
        };
        path.velocity = self.course.end;
        fate
    }

    /// The whole step as one stretch, if a corridor holds it.
    #[inline(always)]
    pub fn through_corridor(&self, corridor: &Corridor<D>) -> Option<Stretch<D>> {
        Some(self.stretch(corridor.admit(self.walls, self.body, &self.proposal(true))?))
    }

    /// A new corridor for a body that has left its own, unless that one ends at the wall that it is about to meet.
    #[inline(never)]
    pub fn survey(&self, old: &Corridor<D>) -> Option<Corridor<D>> {
        let proposal = self.proposal(true);
        if old.is_dead_end(self.body, &proposal.motion) {
            return None;
        }
        // A curving path soon leaves its corridor, so that is short and wide; a straight one's is long and narrow.
        let curve = (self.course.end.linear - self.velocity.linear).length() * self.env.seconds;
        let steps = if curve > 0.0 || self.solved { 8.0 } else { 24.0 };
        let slack = self.body.collider.skin + 0.1 * self.body.collider.extent + 0.5 * curve * steps * steps;
        Some(Corridor::survey(self.walls, self.body, &proposal, proposal.motion.shift * steps, slack))
    }

    #[inline(always)]
    fn proposal(&self, turning: bool) -> Proposal<D> {
        let mean = if turning { self.course.mean } else { Twist::straight(self.course.mean.linear) };
        proposal(self.env, self.body, self.pose, mean, self.time)
    }

    #[inline(always)]
    fn stretch(&self, leg: Leg<D>) -> Stretch<D> {
        let change = self.course.end.linear - self.velocity.linear;
        let gain = if self.time < 1.0 { change / (1.0 - self.time) } else { Vector::ZERO };
        let velocity = Twist { linear: self.velocity.linear, angular: self.course.end.angular };
        Stretch { leg, velocity, gain, walking: false }
    }

    fn sweep_along(&mut self, tools: &mut Tools<'w, D>, paths: &mut Paths<D>, path: &mut Path<D>) -> Fate<D> {
        let (mut hits, mut idle_hits, mut fate) = (0, 0, Fate::Arrived);
        loop {
            let turning = matches!(fate, Fate::Arrived);
            // A body in free flight is swept when it is about to hit. The pieces that it then touches are among these.
            self.walls.keeping.set(if hits == 0 && !self.solved { 2.0 * self.env.tolerances.touch() } else { 0.0 });
            let (leg, fraction, stop) =
                sweep((self.walls, self.env), self.body, &self.proposal(turning), &self.allowance);
            self.walls.keeping.set(0.0);
            let stretch = self.stretch(leg);
            paths.stretches.push(stretch);
            if let Stop::Arrived = stop {
                return fate;
            }
            (self.time, self.pose) = (leg.span()[1], leg.end());
            self.velocity = stretch.velocity_at(self.time);
            let Stop::Hit { slot, gave_up } = stop else { continue };
            if let Err(block) = self.hit(tools, paths, path) {
                return squeezed(self.walls, block);
            }
            hits += 1;
            if hits > self.env.budget {
                path.frozen_from = self.time;
                return wait_out((self.walls, self.env), self.body, self.pose, self.time, Some(slot), paths);
            }
            self.allowance.patient = hits >= HITS_BEFORE_PATIENCE;
            if hits > 1 {
                self.ease_out(tools, paths);
            }
            idle_hits = if fraction < 1e-4 && leg.motion().turns() { idle_hits + 1 } else { 0 };
            let locked = idle_hits >= HITS_BEFORE_STRAIGHT
                || (hits >= HITS_BEFORE_STRAIGHT && hits + LAST_HITS > self.env.budget);
            if turning && self.body.collider.swing > 0.0 && (gave_up || locked) {
                fate = Fate::Stalled(self.time, Some(slot));
                // A spin that the wall keeps blocking must wear off, or the body would never turn again.
                let kept = if locked { 0.5 } else { 1.0 };
                (self.velocity.angular, self.course.end.angular) =
                    (self.velocity.angular * kept, self.course.end.angular * kept);
            }
            if !matches!(fate, Fate::Arrived) {
                self.go_straight(tools);
            }
        }
    }

    /// Solves the impact with every wall that the body touches now, and sets its course from there.
    #[inline(never)]
    fn hit(&mut self, tools: &mut Tools<'w, D>, paths: &mut Paths<D>, path: &mut Path<D>) -> Result<(), Block<D>> {
        let (walls, env, body) = (self.walls, self.env, self.body);
        let (party, impact) = (Party::new(body, self.pose), &mut tools.impact);
        gather((walls, env), body, &self.pose, self.time, env.tolerances.touch(), &mut tools.near);
        impact.begin(self.time);
        impact.add_walls((walls, env), 0, &party, &tools.near);
        let mut velocity = Both([self.velocity, Twist::ZERO]);
        impact.resolve(env, &[party], &mut velocity).map_err(|(_, block)| block)?;
        self.velocity = velocity.0[0];
        self.course = coast(env, body, self.velocity, self.time, self.solved);
        impact.steer(env, std::slice::from_mut(&mut self.course));
        self.allowance = Allowance { sunk: impact.sunk(0), ..Allowance::default() };
        for note in impact.notes(env, 0, &velocity) {
            path.near_walls |= note.stays;
            paths.notes.extend(is_reported(body, walls.body(note.other)).then_some(note));
        }
        Ok(())
    }

    /// A spinning body sinks a little deeper with every hit, until it has no room left to turn. This lifts it most of
    /// the way out again, in next to no time and without changing its velocity.
    fn ease_out(&mut self, tools: &mut Tools<'w, D>, paths: &mut Paths<D>) {
        let (skin, until) = (self.body.collider.skin, self.time + EASE_TIME);
        if !(0.9 * DEEP * skin..2.0 * skin).contains(&self.allowance.sunk) || until >= 1.0 {
            return;
        }
        if let Some(shift) = self.way_out(tools, 0.25 * skin).filter(|shift| shift.length() < 4.0 * skin) {
            let motion = Motion { pivot: self.body.collider.centre_at(&self.pose), shift, turn: Vector::ZERO };
            let proposal = Proposal { pose: self.pose, motion, span: [self.time, until] };
            let (leg, ..) = sweep((self.walls, self.env), self.body, &proposal, &self.allowance);
            paths.stretches.push(self.stretch(leg));
            (self.time, self.pose) = (leg.span()[1], leg.end());
        }
    }

    /// The shortest shift that leaves the body no more than `depth` in the walls that it touches.
    fn way_out(&self, tools: &mut Tools<'w, D>, depth: f64) -> Option<D::Vector> {
        let (free, mut shift) = (self.body.inertia.free.linear, Vector::ZERO);
        tools.rows.clear();
        let outward = tools.near.iter().map(|one| one.apart.flipped());
        tools.rows.extend(outward.map(|out| Row::new(out.normal, out.normal * free, -out.distance - depth)));
        (project(&mut tools.rows, &mut shift) == 0.0).then_some(shift)
    }

    /// The course counted on turning out of the walls' way. Without the turn, the shift alone must keep off them.
    fn go_straight(&mut self, tools: &mut Tools<'w, D>) {
        tools.rows.clear();
        tools.rows.extend(tools.near.iter().map(|one| {
            let (outward, centre) = (-one.apart.normal, self.body.collider.centre_at(&self.pose));
            let wall = super::near::wall_velocity(self.walls, self.env, one.wall.slot, centre, self.time);
            Row::new(outward, outward * self.body.inertia.free.linear, wall.dot(outward))
        }));
        project(&mut tools.rows, &mut self.course.mean.linear);
    }

    /// Goes straight to the end of the step. Under discrete detection, the body is then pushed out of what it overlaps.
    fn jump(&mut self, tools: &mut Tools<'w, D>, paths: &mut Paths<D>, path: &mut Path<D>) -> Fate<D> {
        let leg = Leg::unguarded(&self.proposal(true));
        paths.stretches.push(self.stretch(leg));
        if self.body.sensor {
            return Fate::Arrived;
        }
        (self.time, self.pose, self.velocity) = (1.0, leg.end(), self.course.end);
        let too_deep = if self.solved { -self.body.collider.skin } else { 0.0 };
        gather((self.walls, self.env), self.body, &self.pose, 1.0, too_deep.max(0.0), &mut tools.near);
        if tools.near.iter().any(|one| one.apart.distance < too_deep) && self.hit(tools, paths, path).is_ok() {
            let shift = self.way_out(tools, 0.0).unwrap_or(Vector::ZERO);
            let motion = Motion { pivot: self.body.collider.centre_at(&self.pose), shift, turn: Vector::ZERO };
            paths.stretches.push(self.stretch(Leg::unguarded(&Proposal { pose: self.pose, motion, span: [1.0; 2] })));
        }
        Fate::Arrived
    }
}
