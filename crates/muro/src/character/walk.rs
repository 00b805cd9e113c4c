//! A character's way through one step. Walking, stepping up, snapping down and getting out of an overlap are all legs
//! that the guard certifies.

use muro_geometry::raw::{Motion, Probe};
use muro_geometry::{Dim, Pose, Vector};

use super::company::{Bump, BumpRole};
use super::footing::{Footing, Plane, along_floors, along_walls};
use super::mass::Pressures;
use crate::base::tolerance::{
    HITS_BEFORE_PATIENCE, PRESSED, SNAP_TIME, SPEED_ROUNDING, STEEPEST_LOOK, STRIDES, WALK_END, WEDGED,
};
use crate::base::{Constraint, StepContext, Twist, project, project_with_extra};
use crate::body::{Body, Character, CharacterHit, Coast, Controller, Response, Stance, WalkRules};
use crate::guard::{Blockage, Heading, Proposal, Stretch, Track, Underfoot, Walls};
use crate::motion::{Allowance, Flight, OpenPath, Outcome, Stop, Tools, blame, squeezed, sweep_walls, wait_out};

pub(crate) struct Walk<'a, 'w, D: Dim> {
    pub(super) walls: &'a Walls<'w, D>,
    pub(super) context: &'a StepContext<D>,
    pub(super) body: &'w Body<D>,
    pub(super) rules: WalkRules<D>,
    pub(super) controller: &'w Controller<D>,
    pub(super) bumps: &'a [Bump<D>],
    gravity: D::Vector,
    /// A velocity that it has for this step alone.
    pub(super) drift: D::Vector,
    /// The solver has applied this step's forces, and has done its braking.
    pub(super) is_solved: bool,
    pub(super) has_grip: bool,
    pub(super) rides: bool,
    /// A force outweighs it, or a joint raises it.
    pub(super) is_lifted: bool,
    /// The game is moving it by hand: every hit is noted.
    pub(super) by_hand: bool,
    may_step: bool,
    pub(super) hits: u32,
    /// The planes have been found anew since this was cleared.
    pub(super) sensed: bool,
    pub(super) now: WalkState<D>,
}

/// All that a step or a snap has to take back if it fails.
#[derive(Clone, Copy, Debug)]
pub(super) struct WalkState<D: Dim> {
    pub(super) time: f64,
    pub(super) pose: Pose<D>,
    pub(super) stance: Stance<D>,
    /// The walk for the rest of this step, and the share of a step for which it is still owed.
    pub(super) walk: D::Vector,
    pub(super) owed: f64,
    /// It keeps to the ground, though it may be off it for the moment.
    pub(super) walking: bool,
    /// Its true velocity.
    pub(super) velocity: D::Vector,
    pub(super) sunk: f64,
    /// How far above its feet it last touched the ground.
    pub(super) foothold: f64,
    /// How far it has turned.
    pub(super) turned: D::Angular,
}

/// Where the legs and notes go, and the lists that a walk works in.
pub(super) struct WalkOutput<'a, 'w, D: Dim> {
    pub(super) tools: &'a mut Tools<'w, D>,
    /// The planes that it touches now.
    pub(super) planes: &'a mut Vec<Plane<D>>,
    pub(super) path: OpenPath<'a, 'w, D>,
}

impl<'a, 'w, D: Dim> Walk<'a, 'w, D> {
    /// A walk with nothing but walls around it.
    fn alone(walls: &'a Walls<'w, D>, body: &'w Body<D>, character: &'w Character<D>) -> Self {
        let context = walls.context();
        let controller = &character.controller;
        let rules = controller.rules(context);
        let stance = Stance { on_ceiling: false, ..character.stance };
        let gravity = character.fall(context, body, rules.up);
        let is_lifted = gravity.dot(rules.up) > 0.0 && body.applied_acceleration.linear.dot(rules.up) > 0.0;
        let keeps_to_ground = rules.snap > 0.0 && rules.up != Vector::ZERO && !(is_lifted || controller.flying);
        let now = WalkState {
            time: 0.0,
            pose: *body.pose,
            stance,
            walk: stance.walk,
            owed: 1.0,
            walking: stance.ground.is_some() && keeps_to_ground,
            velocity: Vector::ZERO,
            sunk: 0.0,
            foothold: stance.ground.map_or(0.0, |ground| ground.point.dot(rules.up) - body.feet(&body.pose, rules.up)),
            turned: Vector::ZERO,
        };
        Self {
            walls,
            context,
            body,
            rules,
            controller,
            bumps: &[],
            gravity,
            drift: Vector::ZERO,
            is_solved: false,
            has_grip: false,
            rides: false,
            is_lifted,
            by_hand: false,
            may_step: true,
            hits: 0,
            sensed: false,
            now,
        }
    }

    /// The walk of a rank through a whole step, after what the solver has done to it.
    pub fn from_start(
        walls: &'a Walls<'w, D>,
        body: &'w Body<D>,
        character: &'w Character<D>,
        pressures: &'a Pressures<D>,
        rank: usize,
    ) -> Self {
        let mut walk = Self::alone(walls, body, character);
        let Some((pressure, bumps)) = pressures.of(rank) else { return walk };
        walk.bumps = bumps;
        let stance = &mut walk.now.stance;
        if pressure.loses_ground {
            stance.ground = None;
            walk.now.walking = false;
        }
        if pressure.is_pressed {
            let change = pressure.momentum - stance.momentum;
            stance.shove(change.across(walk.rules.up));
            stance.momentum = pressure.momentum;
            walk = Self {
                gravity: Vector::ZERO,
                drift: pressure.drift,
                is_solved: true,
                has_grip: pressure.has_grip,
                rides: pressure.rides,
                is_lifted: walk.is_lifted || pressure.is_hoisted,
                ..walk
            };
        }
        walk
    }

    /// Takes it up again where its track ends, which is on `stretch`, at the last of its `bumps`.
    pub fn after_bump(self, track: &Track<'a, 'w, D>, stretch: &Stretch<D>, bumps: &'a [Bump<D>]) -> Self {
        let mut walk = Self { bumps, ..self };
        let time = track.time();
        let now = &mut walk.now;
        let up = walk.rules.up;
        now.time = time;
        now.pose = *track.pose();
        now.walking = stretch.heading.walking;
        now.owed = f64::max(1.0 - if stretch.heading.walking { time / WALK_END } else { time }, 0.0);
        now.turned = track.stretches().iter().fold(Vector::ZERO, |sum: D::Angular, own| sum + own.leg.motion().turn);
        bumps.iter().for_each(|bump| now.stance.shove(bump.kick.across(up)));
        let lift = bumps.last().map_or(0.0, |bump| bump.kick.dot(up));
        if !stretch.heading.walking {
            let rise = (stretch.velocity_at(time).linear - now.walk - walk.drift).dot(up);
            // What a slope has added to that is no momentum.
            let lifts: f64 = bumps.iter().map(|bump| bump.kick.dot(up).max(0.0)).sum();
            let most = (now.stance.momentum + walk.gravity * (time * walk.context.seconds)).dot(up) + lifts;
            now.stance.momentum = now.stance.momentum.across(up) + up * f64::min(rise + lift, most.max(0.0));
        } else if lift > walk.context.tolerances.resting_speed() {
            now.stance.momentum += up * lift;
            now.stance.ground = None;
            now.walking = false;
        }
        walk
    }

    /// A move `by` some distance, in which the game supplies all gravity.
    pub fn at_once(walls: &'a Walls<'w, D>, body: &'w Body<D>, character: &'w Character<D>, by: D::Vector) -> Self {
        let mut walk =
            Self { gravity: Vector::ZERO, by_hand: true, is_lifted: false, ..Self::alone(walls, body, character) };
        let velocity = by / walls.context().seconds;
        let up = walk.rules.up;
        walk.now.walk = velocity.across(up);
        walk.now.stance.momentum = up * velocity.dot(up);
        walk.now.walking &= velocity.dot(up) <= 0.0;
        walk.now.stance.knocked = false;
        walk
    }

    /// Adds the rest of the step to `path`, and closes it.
    pub fn go(mut self, tools: &mut Tools<'w, D>, planes: &mut Vec<Plane<D>>, path: OpenPath<'_, 'w, D>) {
        let mut out = WalkOutput { tools, planes, path };
        let outcome = self.walls.during_walk(self.body, || self.walk_on(&mut out));
        let mut stance = self.now.stance;
        stance.dropping = stance.dropping && stance.ground.is_none() && self.is_in_one_way_skin();
        let mut path = out.path;
        if let Outcome::Stalled(time, _) = outcome {
            path.summary.frozen_from = time;
        }
        path.summary.velocity = Twist { linear: self.now.velocity, angular: self.now.turned / self.context.seconds };
        path.close(outcome, Some(stance));
    }

    fn walk_on(&mut self, out: &mut WalkOutput<'_, 'w, D>) -> Outcome<D> {
        self.look_ahead();
        self.sense(out);
        self.wear();
        self.turn(out);
        let mut strode = false;
        while self.now.time < 1.0 {
            let may_snap = self.now.time >= WALK_END || (strode && self.now.time < WALK_END - SNAP_TIME);
            if self.now.walking && may_snap && self.now.stance.ground.is_none() {
                self.snap(out);
                continue;
            }
            let end = if self.now.walking && self.now.time < WALK_END { WALK_END } else { 1.0 };
            let pace = self.now.owed / (end - self.now.time);
            if self.deal_with_walls(out, pace) {
                continue;
            }
            let velocity = match if self.is_settled(out.planes) { Ok(Vector::ZERO) } else { self.velocity(out, pace) } {
                Ok(velocity) => velocity,
                Err(blockage) if self.lets_pass(out, blockage.wall) => continue,
                Err(blockage) => return squeezed(self.walls, self.body, blockage),
            };
            let (stop, moved) = self.stride(out, velocity, self.next_pause(end), pace);
            strode = true;
            if let Stop::Hit { slot, .. } = stop {
                self.hits += 1;
                if self.slip_past_corner(out) {
                    continue;
                }
                if self.context.budget > 0 && self.hits > self.context.budget / 2 {
                    return self.be_shoved(out, velocity);
                }
                if self.hits > self.context.budget {
                    self.sense(out);
                    self.walls.set_underfoot(Underfoot::new());
                    return wait_out(&mut out.path.track, Some(slot));
                }
            }
            if moved || !matches!(stop, Stop::Arrived) || self.walls.has_met_drive() || !self.bumps.is_empty() {
                self.sense(out);
            }
        }
        self.wear();
        Outcome::Arrived
    }

    /// Has a one-way wall that squeezes it pass through it instead. False if the wall is not one-way.
    fn lets_pass(&mut self, out: &mut WalkOutput<'_, 'w, D>, wall: u32) -> bool {
        let is_one_way_tile =
            out.tools.near.iter().any(|one| one.wall.slot == wall && one.wall.found.one_way.is_some());
        let passes = self.walls.drop_through(wall, is_one_way_tile);
        if passes {
            let up = self.rules.up;
            let momentum = self.now.stance.momentum.across(up);
            self.now.stance = Stance { dropping: true, ground: None, momentum, ..self.now.stance };
            self.now.walking = false;
            self.sense(out);
        }
        passes
    }

    /// Spends the rest of the step as a dynamic body would. That copes better with ground that keeps turning into it.
    #[cold]
    fn be_shoved(&mut self, out: &mut WalkOutput<'_, 'w, D>, velocity: D::Vector) -> Outcome<D> {
        self.walls.set_underfoot(Underfoot::new());
        let course = Coast { mean: Twist::straight(velocity), end: Twist::straight(velocity) };
        let allowance = Allowance { patient: true, ..Allowance::default() };
        let outcome = Flight::solved(&out.path.track, course, allowance).fly(out.tools, &mut out.path);
        self.now.time = out.path.track.time();
        self.now.pose = *out.path.track.pose();
        self.sense(out);
        outcome
    }

    /// Searches the static walls once, along the way that it will most likely take.
    fn look_ahead(&self) {
        let ([part], up) = (self.body.form.solid().parts(), self.rules.up) else { return };
        let mut way = self.wish(self.now.owed) * self.context.seconds;
        match self.now.stance.ground {
            Some(ground) => way -= up * (way.dot(ground.normal) / up.dot(ground.normal).max(STEEPEST_LOOK)),
            None => way += self.gravity * (0.5 * self.context.seconds * self.context.seconds),
        }
        if way.length_squared() < self.body.form.extent * self.body.form.extent {
            let margin = 0.5 * self.body.form.skin + self.context.tolerances.touch();
            self.walls.keep_nearby(self.body, &Probe::of(&part.at(&self.now.pose), way).grown(margin));
        }
    }

    /// Whether its walk is done, and nothing that it touches is moving it.
    fn is_settled(&self, planes: &[Plane<D>]) -> bool {
        let calm = self.now.sunk <= self.context.tolerances.graze(self.body.form.skin)
            && self.now.stance.momentum + self.drift == Vector::ZERO;
        self.now.walking && self.now.owed == 0.0 && calm && planes.iter().all(|plane| plane.velocity == Vector::ZERO)
    }

    /// When it next has to look around, if nothing is hit before `end`.
    fn next_pause(&self, mut end: f64) -> f64 {
        let time = self.now.time;
        let length = self.now.walk.length() * self.context.seconds;
        if self.now.walking && self.rules.snap > 0.0 && length > 0.5 * self.rules.snap {
            let stride = f64::max(0.5 * self.rules.snap / length, 1.0 / STRIDES);
            end = if time + stride < end - 2.0 * SNAP_TIME { time + stride } else { end };
        }
        let halts = self.bumps.iter().filter_map(|bump| match bump.role {
            BumpRole::Driven(_, wall) => self.walls.drive(wall).map(|leg| leg.span()[1]),
            _ => None,
        });
        halts.filter(|&halt| halt > time).fold(end, f64::min)
    }

    pub(super) fn footing(&self) -> Footing<'_, 'w, D> {
        Footing {
            walls: self.walls,
            context: self.context,
            rules: &self.rules,
            body: self.body,
            pose: &self.now.pose,
            time: self.now.time,
        }
    }

    /// The velocity that it would have if nothing were in the way.
    pub(super) fn wish(&self, pace: f64) -> D::Vector {
        let walk = if self.now.walking { self.now.walk.across(self.rules.up) } else { self.now.walk };
        walk * pace + self.now.stance.momentum + self.drift
    }

    /// The wall that it walks into most directly.
    fn wall_ahead(&self, planes: &[Plane<D>], pace: f64) -> Option<Plane<D>> {
        let wish = self.wish(pace);
        let pressing = planes.iter().filter_map(|plane| {
            let normal = plane.upright(self.rules.up)?;
            let speed = f64::min((plane.velocity - wish).dot(normal), -self.now.walk.dot(normal));
            (speed > SPEED_ROUNDING * wish.length()).then_some((speed, plane))
        });
        pressing.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plane)| *plane)
    }

    /// Steps over what it walks into, or else responds to it. True if it stepped.
    fn deal_with_walls(&mut self, out: &mut WalkOutput<'_, 'w, D>, pace: f64) -> bool {
        if pace == 0.0 || self.wall_ahead(out.planes, pace).is_none() {
            return false;
        }
        if self.now.walking && self.may_step && self.rules.step_height > 0.0 && self.hits < self.context.budget {
            match self.step_up(out, pace) {
                Some(true) => {
                    self.hits += 1;
                    return true;
                }
                Some(false) => self.may_step = false,
                None => {}
            }
        }
        // A bounce in a corner leads straight into the next wall.
        for _ in 0..=D::N {
            if !self.wall_ahead(out.planes, pace).is_some_and(|wall| self.respond(&wall)) {
                break;
            }
        }
        false
    }

    /// Changes the walk as the game wants at this wall. True if it bounced.
    fn respond(&mut self, wall: &Plane<D>) -> bool {
        let other = self.walls.body(wall.slot);
        let mut response = self.controller.response;
        if self.body.hooks || other.hooks {
            let hit = CharacterHit::on(other, wall.part, wall.point, wall.normal);
            response = self.walls.hooks().respond(self.body, &hit, response).checked().unwrap_or(response);
        }
        match (response, wall.upright(self.rules.up)) {
            (Response::Stop, _) => self.now.walk = Vector::ZERO,
            (Response::Redirect(velocity), _) => self.now.walk = velocity,
            (Response::Bounce(share), Some(normal)) => {
                self.now.walk -= normal * ((1.0 + share) * self.now.walk.dot(normal));
                self.now.stance.walk = self.now.walk;
                return true;
            }
            _ => {}
        }
        false
    }

    /// The velocity that the planes leave it, or the moving wall that leaves it none.
    fn velocity(&mut self, out: &mut WalkOutput<'_, 'w, D>, pace: f64) -> Result<D::Vector, Blockage<D>> {
        let planes = &*out.planes;
        let constraints = &mut out.tools.constraints;
        let up = self.rules.up;
        let context = self.context;
        let rest = (1.0 - self.now.time) * context.seconds;
        // Only a moving wall may shoot it out of a wedge.
        let pushing =
            |plane: &Plane<D>| plane.velocity.dot(plane.normal) * if plane.wall.is_some() { WEDGED } else { 1.0 };
        let pushed = planes.iter().map(pushing).fold(0.0, f64::max);
        // Steep slopes count as upright for the walk, so that walking into one gains no height.
        let wanted = match self.now.walking {
            true => {
                let wish = self.wish(pace);
                let level = along_walls(planes, up, |_| true, constraints, wish);
                let is_wedged = level.length() > wish.length() + pushed + context.tolerances.push_out();
                along_floors(planes, up, if is_wedged { wish } else { level })
            }
            false => {
                let steep = |plane: &Plane<D>| plane.normal.dot(up) > 0.0 && plane.velocity == Vector::ZERO;
                let walk = self.now.walk * pace;
                let walk =
                    if self.controller.flying { walk } else { along_walls(planes, up, steep, constraints, walk) };
                let wanted = walk + self.now.stance.momentum + self.drift + self.gravity * (0.5 * rest);
                // A slope that rises faster than a jump takes it up, and costs no speed.
                let climbing = along_floors(planes, up, wanted);
                if climbing.dot(up) > wanted.dot(up) { climbing } else { wanted }
            }
        };
        constraints.clear();
        constraints.extend(planes.iter().map(|plane| plane.constraint(plane.normal)));
        if self.now.walking {
            let steep = planes.iter().filter(|plane| plane.normal.dot(up) > 0.0 && plane.velocity == Vector::ZERO);
            constraints.extend(steep.filter_map(|plane| Some(plane.constraint(plane.upright(up)?))));
        }
        let graze = context.tolerances.graze(self.body.form.skin);
        let outward = |index: usize| match planes.get(index) {
            Some(plane) if plane.gap < -PRESSED * graze => f64::min(-plane.gap / rest, context.tolerances.push_out()),
            _ => 0.0,
        };
        let mut velocity = wanted;
        let unmet = project_with_extra(constraints, &mut velocity, outward);
        let explained = (1.0 + SPEED_ROUNDING) * (wanted.length() + pushed);
        if unmet == 0.0 && velocity.length() > explained + context.tolerances.push_out() {
            velocity = wanted;
            project(constraints, &mut velocity);
        }
        if unmet > 0.0 || velocity.length() > explained + context.tolerances.push_out() {
            velocity = self.velocity_when_squeezed(out)?;
        }
        // What is left in a corner is rounding, and would make it tremble.
        Ok(if velocity.length() <= SPEED_ROUNDING * wanted.length() { Vector::ZERO } else { velocity })
    }

    /// The velocity that the walls alone force on it. Other bodies cannot push it.
    fn velocity_when_squeezed(&self, out: &mut WalkOutput<'_, 'w, D>) -> Result<D::Vector, Blockage<D>> {
        let falling = if self.now.walking { 0.0 } else { (1.0 - self.now.time) * self.context.seconds };
        let planes = &*out.planes;
        let constraints = &mut out.tools.constraints;
        let momentum = self.now.stance.momentum + self.gravity * (0.5 * falling);
        let walls = || planes.iter().filter_map(|plane| Some((plane.wall?, plane)));
        constraints.clear();
        constraints.extend(walls().map(|(_, plane)| plane.constraint(plane.normal)));
        let fastest = constraints.iter().map(|constraint| constraint.least).fold(0.0, f64::max);
        let mut velocity = momentum;
        let unmet = project(constraints, &mut velocity);
        let missing = if velocity.length() > WEDGED * (momentum.length() + fastest) { fastest } else { unmet };
        let describe = |index: usize| {
            walls().nth(index).map(|(wall, plane)| (wall, plane.point, -plane.normal, plane.gap)).unwrap_or_default()
        };
        if let Some((_, blockage)) = blame(self.context, constraints, missing, self.now.time, describe)
            && self.walls.drive(blockage.wall).is_some()
        {
            return Err(blockage);
        }
        // Unless a wall leaves it no choice, it does not run into the others either.
        let others = planes.iter().filter(|plane| plane.wall.is_none()).map(|plane| plane.constraint(plane.normal));
        constraints.extend(
            others
                .map(|constraint| Constraint::new(constraint.measure, constraint.response, constraint.least.min(0.0))),
        );
        let mut held = momentum;
        if project(constraints, &mut held) == 0.0 && held.length() <= velocity.length() + momentum.length() + fastest {
            velocity = held;
        }
        let overrun = |plane: &Plane<D>| (plane.velocity - velocity).dot(plane.normal) > 0.0;
        self.walls.retain_underfoot(|slot| !planes.iter().any(|plane| plane.slot == slot && overrun(plane)));
        Ok(velocity)
    }

    /// Goes at `velocity` until the step's fraction `until`, or the first hit. Also tells whether it moved.
    pub(super) fn stride(
        &mut self,
        out: &mut WalkOutput<'_, 'w, D>,
        velocity: D::Vector,
        until: f64,
        pace: f64,
    ) -> (Stop, bool) {
        let from = self.now.time;
        let walking = self.now.walking;
        let gain = if walking { Vector::ZERO } else { self.gravity * self.context.seconds };
        let momentum = self.now.stance.momentum;
        let start = match walking {
            true if pace > 0.0 => momentum + (velocity - momentum) / pace,
            true => self.now.velocity,
            false => velocity - gain * (0.5 * (1.0 - from)),
        };
        let shift = velocity * ((until - from) * self.context.seconds);
        let stop = self.leg(out, shift, until, start, gain);
        let elapsed = self.now.time - from;
        self.now.owed = if self.now.time >= until && until >= WALK_END {
            0.0
        } else {
            f64::max(self.now.owed - pace * elapsed, 0.0)
        };
        self.now.stance.momentum += gain * elapsed;
        self.now.velocity = start + gain * elapsed;
        (stop, shift != Vector::ZERO || !walking)
    }

    pub(super) fn leg(
        &mut self,
        out: &mut WalkOutput<'_, 'w, D>,
        shift: D::Vector,
        until: f64,
        velocity: D::Vector,
        gain: D::Vector,
    ) -> Stop {
        #[cfg(test)]
        let shift = crate::base::sabotage::nonsense::<D>(crate::base::sabotage::Proposer::Walk)
            .map_or(shift, |nonsense| nonsense.linear * self.context.seconds);
        self.sweep(out, Twist::straight(shift), until, velocity, gain)
    }

    /// Adds as much of a shift and a turn as there is room for. `velocity` and `gain` are those of its [`Heading`].
    pub(super) fn sweep(
        &mut self,
        out: &mut WalkOutput<'_, 'w, D>,
        Twist { linear: shift, angular: turn }: Twist<D>,
        until: f64,
        velocity: D::Vector,
        gain: D::Vector,
    ) -> Stop {
        let motion = Motion { pivot: self.body.form.centre_at(&self.now.pose), shift, turn };
        let proposal = Proposal { motion, until };
        let heading =
            Heading { velocity: Twist::straight(velocity), gain: Twist::straight(gain), walking: self.now.walking };
        let allowance = Allowance { sunk: self.now.sunk, solved: &[], patient: self.hits >= HITS_BEFORE_PATIENCE };
        let track = &mut out.path.track;
        let stop = match track.unguarded() {
            Some(track) => {
                track.extend(&proposal, heading);
                Stop::Arrived
            }
            None => sweep_walls(track, &proposal, heading, &allowance).1,
        };
        self.now.pose = *track.pose();
        self.now.time = track.time();
        stop
    }
}
