//! A dynamic body's way through the walls for the rest of a step: sweep, bounce or slide, and go on.

use super::impact::{Impact, ImpactBody};
use super::path::{OpenPath, Outcome};
use super::wall_sweep::{Allowance, Stop, sweep_walls, wait_out};
use crate::base::tolerance::{
    BLOCKED_SPIN_KEPT, CORRIDOR_SLACK, CURVED_CORRIDOR_STEPS, EASE_FROM, EASE_TIME, EASED_DEPTH, HITS_BEFORE_PATIENCE,
    HITS_BEFORE_STRAIGHT, IDLE_FRACTION, LAST_HITS, LONG_SWEEPS, LONGEST_EASE, STRAIGHT_CORRIDOR_STEPS,
};
use crate::base::{Constraint, StepContext, Twist, TwistPair, project};
use crate::body::{Body, Coast, WhenBlocked};
use crate::contact::{Near, gather, recycled, wall_velocity};
use crate::guard::{Blockage, ClearStep, Corridor, Heading, Proposal, Track, Walls};
use muro_geometry::raw::Motion;
use muro_geometry::{Dim, Pose, Vector};

/// Lists that one body's work needs for a moment.
#[derive(Debug, Default)]
pub(crate) struct Tools<'w, D: Dim> {
    pub near: Vec<Near<'w, D>>,
    pub impact: Impact<D>,
    pub constraints: Vec<Constraint<D::Vector>>,
}

impl<D: Dim> Tools<'_, D> {
    /// Lends the lists to work that borrows the world.
    pub fn lend<'w, R>(stored: &mut Tools<'static, D>, work: impl FnOnce(&mut Tools<'w, D>) -> R) -> R {
        let mut tools: Tools<'w, D> = std::mem::take(stored).emptied();
        let result = work(&mut tools);
        *stored = tools.emptied();
        result
    }

    fn emptied<'other>(self) -> Tools<'other, D> {
        Tools { near: recycled(self.near), impact: self.impact, constraints: self.constraints }
    }
}

/// A body under way.
pub(crate) struct Flight<'a, 'w, D: Dim> {
    pub walls: &'a Walls<'w, D>,
    pub context: &'w StepContext<D>,
    pub body: &'a Body<D>,
    /// When and where its track ends so far.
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
pub(crate) fn coast<D: Dim>(
    context: &StepContext<D>,
    body: &Body<D>,
    velocity: Twist<D>,
    time: f64,
    solved: bool,
) -> Coast<D> {
    if solved {
        return Coast { mean: velocity, end: velocity };
    }
    body.coast(
        velocity,
        body.acceleration(context.gravity),
        (1.0 - time) * context.seconds,
        context.gravity,
        context.tolerances,
    )
}

/// What becomes of a body that a wall has no room for.
pub(crate) fn squeezed<D: Dim>(walls: &Walls<D>, body: &Body<D>, blockage: Blockage<D>) -> Outcome<D> {
    match walls.body(blockage.wall).when_blocked {
        WhenBlocked::Stop if !body.crushable => Outcome::Blocked(blockage),
        WhenBlocked::Stop | WhenBlocked::Crush => Outcome::Crushed(blockage),
    }
}

impl<'a, 'w, D: Dim> Flight<'a, 'w, D> {
    /// A whole step from `pose` and `velocity`, without the solver.
    #[inline(always)]
    pub fn free(walls: &'a Walls<'w, D>, body: &'a Body<D>, pose: Pose<D>, velocity: Twist<D>) -> Self {
        let context = walls.context();
        let course = coast(context, body, velocity, 0.0, false);
        Self { walls, context, body, time: 0.0, pose, velocity, course, solved: false, allowance: Allowance::default() }
    }

    /// The rest of a track, on the course that a solver has found.
    #[inline(always)]
    pub fn solved(track: &Track<'a, 'w, D>, course: Coast<D>, allowance: Allowance<'a>) -> Self {
        let start = Self::free(track.walls(), track.body(), *track.pose(), course.end);
        Self { time: track.time(), course, solved: true, allowance, ..start }
    }

    /// Adds the rest of the step to `path`.
    #[inline(never)]
    pub fn fly(mut self, tools: &mut Tools<'w, D>, path: &mut OpenPath<'_, 'w, D>) -> Outcome<D> {
        let outcome = match path.track.unguarded() {
            Some(track) => {
                track.extend(&self.proposal(true), self.heading());
                self.push_out(tools, path);
                Outcome::Arrived
            }
            None => self.sweep_along(tools, path),
        };
        path.summary.velocity = self.course.end;
        path.summary.solved = self.solved;
        outcome
    }

    /// The whole step at once, if a corridor holds it. This is the only way into one.
    #[inline(always)]
    pub fn through_corridor(&self, corridor: &Corridor<D>) -> Option<ClearStep<D>> {
        corridor.admit(self.walls, self.body, self.proposal(true).motion)
    }

    /// A new corridor for a body that has left its own, unless that one ends at the wall that it is about to meet.
    #[inline(never)]
    pub fn survey(&self, old: &Corridor<D>) -> Option<Corridor<D>> {
        let motion = self.proposal(true).motion;
        if old.is_dead_end(self.body, &motion) {
            return None;
        }
        // A curving path soon leaves its corridor, so that is short and wide; a straight one's is long and narrow.
        let curve = (self.course.end.linear - self.velocity.linear).length() * self.context.seconds;
        let steps = if curve > 0.0 || self.solved { CURVED_CORRIDOR_STEPS } else { STRAIGHT_CORRIDOR_STEPS };
        let slack = self.body.form.skin + CORRIDOR_SLACK * self.body.form.extent + 0.5 * curve * steps * steps;
        Some(Corridor::survey(self.walls, self.body, motion.pivot, motion.shift * steps, slack))
    }

    /// Its course from here to the end of the step.
    #[inline(always)]
    fn proposal(&self, turning: bool) -> Proposal<D> {
        let mean = if turning { self.course.mean } else { Twist::straight(self.course.mean.linear) };
        #[cfg(test)]
        let mean = crate::base::sabotage::nonsense(crate::base::sabotage::Proposer::Flight).unwrap_or(mean);
        let Twist { linear: shift, angular: turn } = mean * ((1.0 - self.time) * self.context.seconds);
        Proposal { motion: Motion { pivot: self.body.form.centre_at(&self.pose), shift, turn }, until: 1.0 }
    }

    /// A shift from here without a turn.
    fn straight(&self, shift: D::Vector, until: f64) -> Proposal<D> {
        Proposal { motion: Motion { pivot: self.body.form.centre_at(&self.pose), shift, turn: Vector::ZERO }, until }
    }

    #[inline(always)]
    pub fn heading(&self) -> Heading<D> {
        let per_step = if self.time < 1.0 { 1.0 / (1.0 - self.time) } else { 0.0 };
        let gain = (self.course.end - self.velocity) * per_step;
        Heading { velocity: self.velocity, gain, walking: false }
    }

    #[inline(always)]
    fn catch_up(&mut self, track: &Track<D>) {
        self.time = track.time();
        self.pose = *track.pose();
    }

    fn sweep_along(&mut self, tools: &mut Tools<'w, D>, path: &mut OpenPath<'_, 'w, D>) -> Outcome<D> {
        let mut hits = 0;
        let mut idle_hits = 0;
        let mut long_sweeps = 0;
        let mut outcome = Outcome::Arrived;
        loop {
            let turning = matches!(outcome, Outcome::Arrived);
            // A body in free flight is swept when it is about to hit. The pieces that it then touches are among these.
            let margin = if hits == 0 && !self.solved { 2.0 * self.context.tolerances.touch() } else { 0.0 };
            let (fraction, stop) = self.walls.keeping_pieces(margin, || {
                sweep_walls(&mut path.track, &self.proposal(turning), self.heading(), &self.allowance)
            });
            if let Stop::Arrived = stop {
                return outcome;
            }
            let [.., stretch] = *path.track.stretches() else { return outcome };
            self.catch_up(&path.track);
            self.velocity = self.body.carry_spin(stretch.velocity_at(self.time), [stretch.leg.start(), &self.pose]);
            let Stop::Hit { slot, gave_up } = stop else { continue };
            if let Err(blockage) = self.hit(tools, path) {
                return squeezed(self.walls, self.body, blockage);
            }
            hits += 1;

            if hits > self.context.budget {
                path.summary.frozen_from = self.time;
                return wait_out(&mut path.track, Some(slot));
            }
            self.allowance.patient = hits >= HITS_BEFORE_PATIENCE;
            if hits > 1 {
                self.ease_out(tools, &mut path.track);
            }
            idle_hits = if fraction < IDLE_FRACTION && stretch.leg.motion().turns() { idle_hits + 1 } else { 0 };
            let locked = idle_hits >= HITS_BEFORE_STRAIGHT
                || (hits >= HITS_BEFORE_STRAIGHT && hits + LAST_HITS > self.context.budget);
            long_sweeps += u32::from(gave_up);
            if turning && self.body.form.swing > 0.0 && (long_sweeps >= LONG_SWEEPS || locked) {
                outcome = Outcome::Stalled(self.time, Some(slot));
                // A spin that the wall keeps blocking must wear off, or the body would never turn again.
                let kept = if locked { BLOCKED_SPIN_KEPT } else { 1.0 };
                self.velocity.angular = self.velocity.angular * kept;
                self.course.end.angular = self.course.end.angular * kept;
            }
            if !matches!(outcome, Outcome::Arrived) {
                self.go_straight(tools);
            }
        }
    }

    /// Solves the impact with every wall that the body touches now, and sets its course from there.
    #[inline(never)]
    fn hit(&mut self, tools: &mut Tools<'w, D>, path: &mut OpenPath<'_, 'w, D>) -> Result<(), Blockage<D>> {
        let walls = self.walls;
        let context = self.context;
        let body = self.body;
        let mover = ImpactBody::new(body, self.pose);
        let impact = &mut tools.impact;
        gather(walls, body, &self.pose, self.time, context.tolerances.touch(), &mut tools.near);
        impact.begin(self.time, self.solved);
        impact.add_walls(walls, 0, &mover, &tools.near);
        let mut velocity = TwistPair([self.velocity, Twist::ZERO]);
        impact.resolve(context, &[mover], &mut velocity).map_err(|(_, blockage)| blockage)?;
        self.velocity = velocity.0[0];
        self.course = coast(context, body, self.velocity, self.time, self.solved);
        impact.steer(context, std::slice::from_mut(&mut self.course));
        self.allowance = Allowance { sunk: impact.sunk(0), ..Allowance::default() };
        for note in impact.notes(context, 0, &velocity) {
            path.summary.near_walls |= note.stays;
            path.notes.extend(body.is_reported_with(walls.body(note.other)).then_some(note));
        }
        Ok(())
    }

    /// A spinning body sinks a little deeper with every hit, until it has no room left to turn. This lifts it most of
    /// the way out again, in next to no time and without changing its velocity.
    fn ease_out(&mut self, tools: &mut Tools<'w, D>, track: &mut Track<D>) {
        let skin = tools.near.iter().map(|one| self.body.form.skin_of(one.part)).fold(self.body.form.skin, f64::min);
        let until = self.time + EASE_TIME;
        // The tip of a needle can be many skins deep, and is lifted by degrees. A body that was forced in finds its own way out.
        let sunk = self.allowance.sunk;
        if sunk < EASE_FROM * skin || (sunk >= 2.0 * skin && self.body.memory.overlaps_wall) || until >= 1.0 {
            return;
        }
        let depth = f64::max(EASED_DEPTH * skin, sunk - 2.0 * skin);
        if let Some(shift) = self.way_out(tools, depth).filter(|shift| shift.length() < LONGEST_EASE * skin) {
            sweep_walls(track, &self.straight(shift, until), self.heading(), &self.allowance);
            self.catch_up(track);
        }
    }

    /// The shortest shift that leaves the body no more than `depth` in the walls that it touches.
    fn way_out(&self, tools: &mut Tools<'w, D>, depth: f64) -> Option<D::Vector> {
        let free = self.body.inertia.free.linear;
        let mut shift = Vector::ZERO;
        tools.constraints.clear();
        let outward = tools.near.iter().map(|one| one.apart.flipped());
        tools
            .constraints
            .extend(outward.map(|out| Constraint::new(out.normal, out.normal * free, -out.distance - depth)));
        (project(&mut tools.constraints, &mut shift) == 0.0).then_some(shift)
    }

    /// The course counted on turning out of the walls' way. Without the turn, the shift alone must keep off them.
    fn go_straight(&mut self, tools: &mut Tools<'w, D>) {
        tools.constraints.clear();
        tools.constraints.extend(tools.near.iter().map(|one| {
            let outward = -one.apart.normal;
            let centre = self.body.form.centre_at(&self.pose);
            let wall = wall_velocity(self.walls, one.wall.slot, centre, self.time);
            Constraint::new(outward, outward * self.body.inertia.free.linear, wall.dot(outward))
        }));
        project(&mut tools.constraints, &mut self.course.mean.linear);
    }

    /// Under discrete detection, pushes the body out of what it overlaps at the end of the step.
    fn push_out(&mut self, tools: &mut Tools<'w, D>, path: &mut OpenPath<'_, 'w, D>) {
        if self.body.sensor {
            return;
        }
        self.catch_up(&path.track);
        self.velocity = self.course.end;
        let too_deep = if self.solved { -self.body.form.skin } else { 0.0 };
        gather(self.walls, self.body, &self.pose, 1.0, 0.0, &mut tools.near);
        if tools.near.iter().any(|one| one.apart.distance < too_deep)
            && self.hit(tools, path).is_ok()
            && let Some(track) = path.track.unguarded()
        {
            let shift = self.way_out(tools, 0.0).unwrap_or(Vector::ZERO);
            track.extend(&self.straight(shift, 1.0), self.heading());
        }
    }
}
