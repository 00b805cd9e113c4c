//! A character's way through one step. Walking, stepping up, snapping down and getting out of an overlap are all legs
//! that the guard certifies.

use super::controller::Rules;
use super::footing::{Bump, Footing, Kind, Plane, along_floors, along_walls};
use super::{Character, CharacterHit, Ground, Response, Stance};
use crate::body::Twist;
use crate::guard::{Leg, Proposal, Walls};
use crate::step::Env;
use crate::step::flight::{is_reported, squeezed};
use crate::step::impact::{JAMMED, blame};
use crate::step::lookout::{Allowance, HITS_BEFORE_PATIENCE, Stop, sweep, wait_out};
use crate::step::near::gather;
use crate::step::path::{Block, Fate, Note, Path, Paths, Stretch};
use crate::step::projection::{Row, project, project_with_extra};
use crate::step::workers::Tools;
use crate::{Body, Dim, Pose, Vector};
use muro_geometry::raw::{GO_ON, Motion, Probe, separation};

/// The fraction of the step that going straight up or down takes.
const HOP: f64 = 1.0 / 8192.0;
/// On the ground, the whole walk is done by this fraction of the step, which leaves time to snap down.
const WALK_END: f64 = 1.0 - 4.0 * HOP;

pub(crate) struct Walk<'a, 'w, D: Dim> {
    walls: &'a Walls<'w, D>,
    env: &'a Env<D>,
    body: &'w Body<D>,
    rules: Rules<D>,
    response: Response<D>,
    bumps: (u32, &'a [(u32, Bump<D>)]),
    gravity: D::Vector,
    /// The game is moving it by hand: every hit is noted.
    by_hand: bool,
    may_step: bool,
    hits: u32,
    now: Moment<D>,
}

/// All that a step or a snap has to take back if it fails.
#[derive(Clone, Copy, Debug)]
struct Moment<D: Dim> {
    time: f64,
    pose: Pose<D>,
    stance: Stance<D>,
    /// The walk for the rest of this step, and the share of a step for which it is still owed.
    walk: D::Vector,
    owed: f64,
    /// It keeps to the ground, though it may be off it for the moment.
    walking: bool,
    /// Its true velocity.
    velocity: D::Vector,
    sunk: f64,
}

/// Where the legs and notes go.
struct Out<'a, 'w, D: Dim> {
    tools: &'a mut Tools<'w, D>,
    paths: &'a mut Paths<D>,
}

impl<'a, 'w, D: Dim> Walk<'a, 'w, D> {
    pub fn from_start(
        (walls, env): (&'a Walls<'w, D>, &'a Env<D>),
        body: &'w Body<D>,
        character: &Character<D>,
    ) -> Self {
        let (rules, stance) = (character.controller.rules(env), Stance { on_ceiling: false, ..character.stance });
        let walking = stance.ground.is_some() && rules.snap > 0.0 && rules.up != Vector::ZERO;
        let now = Moment {
            time: 0.0,
            pose: body.pose,
            stance,
            walk: stance.walk,
            owed: 1.0,
            walking,
            velocity: Vector::ZERO,
            sunk: 0.0,
        };
        let (response, gravity) = (character.controller.response, body.acceleration(env.gravity).linear);
        Self {
            walls,
            env,
            body,
            rules,
            response,
            bumps: (0, &[]),
            gravity,
            by_hand: false,
            may_step: true,
            hits: 0,
            now,
        }
    }

    /// Takes up a walk again at `time`, on `stretch`.
    pub fn from_bump(
        context: (&'a Walls<'w, D>, &'a Env<D>),
        body: &'w Body<D>,
        character: &Character<D>,
        stretch: &Stretch<D>,
        time: f64,
    ) -> Self {
        let mut walk = Self::from_start(context, body, character);
        let (now, up) = (&mut walk.now, walk.rules.up);
        (now.time, now.pose, now.walking) = (time, stretch.leg.until(time).end(), stretch.walking);
        now.owed = f64::max(1.0 - if stretch.walking { time / WALK_END } else { time }, 0.0);
        if !stretch.walking {
            let rise = (stretch.velocity_at(time).linear - now.walk).dot(up);
            now.stance.momentum = now.stance.momentum.across(up) + up * rise;
        }
        walk
    }

    /// A move `by` some distance, in which the game supplies all gravity.
    pub fn at_once(
        context: (&'a Walls<'w, D>, &'a Env<D>),
        body: &'w Body<D>,
        character: &Character<D>,
        by: D::Vector,
    ) -> Self {
        let mut walk = Self { gravity: Vector::ZERO, by_hand: true, ..Self::from_start(context, body, character) };
        let (velocity, up) = (by / context.1.seconds, walk.rules.up);
        (walk.now.walk, walk.now.stance.momentum) = (velocity.across(up), up * velocity.dot(up));
        walk.now.walking &= velocity.dot(up) <= 0.0;
        walk
    }

    /// Counts those of `bumps` that belong to `slot`.
    pub fn with_bumps(self, slot: u32, bumps: &'a [(u32, Bump<D>)]) -> Self {
        Self { bumps: (slot, bumps), ..self }
    }

    /// Adds the rest of the step to `path`.
    pub fn go(mut self, tools: &mut Tools<'w, D>, paths: &mut Paths<D>, path: &mut Path<D>) -> (Fate<D>, Stance<D>) {
        self.walls.dropping.set(self.now.stance.dropping);
        let fate = self.walk_on(&mut Out { tools, paths });
        self.walls.dropping.set(false);
        self.now.stance.dropping = self.now.stance.dropping && self.is_in_one_way_skin();
        if paths.stretches.len() as u32 == path.stretches.start {
            paths.stretches.push(Stretch::passive(Leg::resting(self.body).until(0.0)));
        }
        path.frozen |= matches!(fate, Fate::Stalled(..));
        path.velocity = Twist::straight(self.now.velocity);
        (fate, self.now.stance)
    }

    fn walk_on(&mut self, out: &mut Out<'_, 'w, D>) -> Fate<D> {
        self.sense(out);
        while self.now.time < 1.0 {
            if self.now.walking && self.now.time >= WALK_END && self.now.stance.ground.is_none() {
                self.snap(out);
                continue;
            }
            let until = if self.now.walking && self.now.time < WALK_END { WALK_END } else { 1.0 };
            let pace = self.now.owed / (until - self.now.time);
            if self.deal_with_walls(out, pace) {
                continue;
            }
            let velocity = match self.velocity(out, pace) {
                Ok(velocity) => velocity,
                Err(block) => return squeezed(self.walls, block),
            };
            let (stop, moved) = self.stride(out, velocity, until, pace);
            if let Stop::Hit { slot, .. } = stop {
                self.hits += 1;
                if self.hits > self.env.budget {
                    self.sense(out);
                    return wait_out(
                        (self.walls, self.env),
                        self.body,
                        self.now.pose,
                        self.now.time,
                        Some(slot),
                        out.paths,
                    );
                }
            }
            if moved || !matches!(stop, Stop::Arrived) || self.walls.met_drive.get() {
                self.sense(out);
            }
        }
        Fate::Arrived
    }

    fn footing(&self) -> Footing<'_, 'w, D> {
        Footing {
            walls: self.walls,
            env: self.env,
            rules: &self.rules,
            body: self.body,
            pose: &self.now.pose,
            time: self.now.time,
        }
    }

    /// Finds the planes that it touches now, and from them its ground and what is left of its momentum.
    fn sense(&mut self, out: &mut Out<'_, 'w, D>) {
        let Tools { near, planes, rows, .. } = &mut *out.tools;
        near.clear();
        if !self.body.sensor {
            gather((self.walls, self.env), self.body, &self.now.pose, self.now.time, self.env.tolerances.touch(), near);
        }
        planes.clear();
        planes.extend(
            near.iter().enumerate().filter(|(_, one)| !one.ghost).map(|(index, one)| self.footing().plane(index, one)),
        );
        let bumps = self.bumps.1.iter().filter(|bump| bump.0 == self.bumps.0);
        planes.extend(bumps.map(|bump| Plane::of_bump(&bump.1, &self.rules)));
        self.now.sunk = planes.iter().fold(0.0, |most, plane| most.max(-plane.gap));
        let arriving = self.now.walk + self.now.stance.momentum;
        for plane in planes.iter().filter(|plane| plane.near.is_some()) {
            if self.by_hand || is_reported(self.body, self.walls.body(plane.slot)) {
                let impulse = self.body.inertia.mass * f64::max((plane.velocity - arriving).dot(plane.normal), 0.0);
                let Plane { slot: other, part, point, .. } = *plane;
                out.paths.notes.push(Note {
                    time: self.now.time,
                    other,
                    part,
                    point,
                    normal: -plane.normal,
                    impulse,
                    stays: true,
                });
            }
        }
        self.find_ground(planes, rows);
        let stance = &mut self.now.stance;
        let wall = |plane: &&Plane<D>| plane.kind == Kind::Wall;
        let head_on = |a: &&Plane<D>, b: &&Plane<D>| a.normal.dot(arriving).total_cmp(&b.normal.dot(arriving));
        stance.wall = planes.iter().filter(wall).min_by(head_on).map(|plane| plane.normal);
        stance.on_ceiling |= planes.iter().any(|plane| plane.kind == Kind::Ceiling);
        if !self.now.walking {
            // A wall stops momentum, but one that pushes gives none.
            rows.clear();
            rows.extend(
                planes
                    .iter()
                    .map(|plane| Row::new(plane.normal, plane.normal, plane.velocity.dot(plane.normal).min(0.0))),
            );
            project(rows, &mut stance.momentum);
        }
    }

    fn find_ground(&mut self, planes: &[Plane<D>], rows: &mut Vec<Row<D::Vector>>) {
        let (up, now) = (self.rules.up, &self.now);
        let gentle = self.env.tolerances.least_bounce();
        let landing = |plane: &&Plane<D>| {
            let (leaving, normal) =
                (now.stance.momentum - plane.velocity, if plane.kind == Kind::Floor { plane.normal } else { up });
            now.walking
                || leaving.dot(normal) <= gentle
                || (leaving.dot(up) <= gentle && now.stance.ground.is_none() && now.time > 0.0)
        };
        let flatter = |best: &&Plane<D>, other: &&Plane<D>| other.normal.dot(up).total_cmp(&best.normal.dot(up));
        let mut ground = planes.iter().filter(|plane| plane.is_ground()).filter(landing).min_by(flatter);
        if ground.is_none() && planes.len() > 1 && up != Vector::ZERO && now.stance.momentum.dot(up) <= gentle {
            // Wedged between slopes that are each too steep, it must still be able to jump out.
            let mut fall = -up;
            rows.clear();
            rows.extend(planes.iter().map(|plane| Row::new(plane.normal, plane.normal, 0.0)));
            project(rows, &mut fall);
            ground = planes.iter().min_by(flatter).filter(|_| fall.length() <= self.rules.sin.min(0.99));
        }
        self.now.stance.ground = ground.map(|plane| Ground {
            body: self.walls.body(plane.slot).id,
            point: plane.point,
            normal: if plane.kind == Kind::Floor { plane.normal } else { up },
            velocity: self.carry(plane),
        });
        if let Some(ground) = self.now.stance.ground {
            (self.now.walking, self.now.stance.momentum) = (true, ground.velocity);
        }
    }

    /// The velocity that keeps it over the same spot of the ground until the end of the step.
    fn carry(&self, ground: &Plane<D>) -> D::Vector {
        let (time, motion) = (self.now.time, self.walls.course(ground.slot, [self.now.time, 1.0]).1);
        if ground.near.is_none() || !motion.turns() || time >= 1.0 || ground.velocity == Vector::ZERO {
            return ground.velocity;
        }
        let centre = self.body.collider.centre_at(&self.now.pose);
        let under = centre + self.rules.up * (ground.point - centre).dot(self.rules.up);
        (motion.displacement(1.0).apply(under) - under) / ((1.0 - time) * self.env.seconds)
    }

    /// The velocity that it would have if nothing were in the way.
    fn wish(&self, pace: f64) -> D::Vector {
        let walk = if self.now.walking { self.now.walk.across(self.rules.up) } else { self.now.walk };
        walk * pace + self.now.stance.momentum
    }

    /// Steps over the wall that it walks into most directly, or else responds to it. True if it stepped.
    fn deal_with_walls(&mut self, out: &mut Out<'_, 'w, D>, pace: f64) -> bool {
        let (up, wish) = (self.rules.up, self.wish(pace));
        let pressing = |plane: &Plane<D>| {
            plane
                .upright(up)
                .map_or(0.0, |normal| f64::min((plane.velocity - wish).dot(normal), -self.now.walk.dot(normal)))
        };
        let hardest = |planes: &[Plane<D>]| {
            let blocking =
                planes.iter().map(|plane| (pressing(plane), *plane)).filter(|(speed, _)| *speed > 1e-9 * wish.length());
            blocking.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plane)| plane)
        };
        let Some(wall) = hardest(&out.tools.planes).filter(|_| pace > 0.0) else { return false };
        if self.now.walking && self.may_step && self.rules.step_height > 0.0 && self.hits < self.env.budget {
            self.may_step = self.step_up(out, pace);
            if self.may_step {
                self.hits += 1;
                return true;
            }
        }
        let (other, mut response) = (self.walls.body(wall.slot), self.response);
        if self.body.hooks || other.hooks {
            let hit = CharacterHit { body: other.id, part: wall.part, point: wall.point, normal: wall.normal };
            response = self.walls.hooks.respond(self.body, &hit, response).checked().unwrap_or(response);
        }
        match (response, wall.upright(up)) {
            (Response::Stop, _) => self.now.walk = Vector::ZERO,
            (Response::Redirect(velocity), _) => self.now.walk = velocity,
            (Response::Bounce(share), Some(normal)) => {
                self.now.walk -= normal * ((1.0 + share) * self.now.walk.dot(normal));
                self.now.stance.walk = self.now.walk;
            }
            _ => {}
        }
        false
    }

    /// The velocity that the planes leave it, or the moving wall that leaves it none.
    fn velocity(&mut self, out: &mut Out<'_, 'w, D>, pace: f64) -> Result<D::Vector, Block<D>> {
        let (Tools { planes, rows, .. }, up, env) = (&mut *out.tools, self.rules.up, self.env);
        let rest = (1.0 - self.now.time) * env.seconds;
        // Steep slopes count as upright for the walk, so that walking into one gains no height.
        let wanted = match self.now.walking {
            true => along_floors(planes, up, along_walls(planes, up, |_| true, rows, self.wish(pace))),
            false => {
                let steep = |plane: &Plane<D>| plane.normal.dot(up) > 0.0 && plane.velocity == Vector::ZERO;
                along_walls(planes, up, steep, rows, self.now.walk * pace)
                    + self.now.stance.momentum
                    + self.gravity * (0.5 * rest)
            }
        };
        rows.clear();
        rows.extend(planes.iter().map(|plane| plane.row(plane.normal)));
        if self.now.walking {
            let steep = planes.iter().filter(|plane| plane.normal.dot(up) > 0.0 && plane.velocity == Vector::ZERO);
            rows.extend(steep.filter_map(|plane| Some(plane.row(plane.upright(up)?))));
        }
        let graze = env.tolerances.graze(self.body.collider.skin);
        let outward = |index: usize| match planes.get(index) {
            Some(plane) if plane.gap < -1.5 * graze => f64::min(-plane.gap / rest, env.tolerances.push_out()),
            _ => 0.0,
        };
        let mut velocity = wanted;
        let unmet = project_with_extra(rows, &mut velocity, outward);
        let fastest_wall = planes
            .iter()
            .filter(|plane| plane.near.is_some())
            .map(|plane| plane.velocity.dot(plane.normal))
            .fold(0.0, f64::max);
        let jammed =
            (velocity - wanted).length() > JAMMED * (wanted.length() + fastest_wall + env.tolerances.push_out());
        if unmet > 0.0 || jammed {
            // Only walls can squeeze it: other bodies give way.
            let walls = planes.iter().take_while(|plane| plane.near.is_some()).count();
            rows.truncate(walls);
            let mut forced = self.now.stance.momentum;
            let unmet = project(rows, &mut forced);
            let jammed = forced.length() > JAMMED * (self.now.stance.momentum.length() + fastest_wall);
            let describe =
                |index: usize| (planes[index].slot, planes[index].point, -planes[index].normal, planes[index].gap);
            if let Some((_, block)) =
                blame(env, rows, if jammed { fastest_wall } else { unmet }, self.now.time, describe)
            {
                return Err(block);
            }
            velocity = forced;
        }
        // What is left in a corner is rounding, and would make it tremble.
        Ok(if velocity.length() <= 1e-9 * wanted.length() { Vector::ZERO } else { velocity })
    }

    /// Goes at `velocity` until the step's fraction `until`, or the first hit. Also tells whether it moved.
    fn stride(&mut self, out: &mut Out<'_, 'w, D>, velocity: D::Vector, until: f64, pace: f64) -> (Stop, bool) {
        let (from, walking) = (self.now.time, self.now.walking);
        let gain = if walking { Vector::ZERO } else { self.gravity * self.env.seconds };
        let momentum = self.now.stance.momentum;
        let start = match walking {
            true if pace > 0.0 => momentum + (velocity - momentum) / pace,
            true => self.now.velocity,
            false => velocity - gain * (0.5 * (1.0 - from)),
        };
        let shift = velocity * ((until - from) * self.env.seconds);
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

    fn leg(
        &mut self,
        out: &mut Out<'_, 'w, D>,
        shift: D::Vector,
        until: f64,
        velocity: D::Vector,
        gain: D::Vector,
    ) -> Stop {
        let motion = Motion { pivot: self.body.collider.centre_at(&self.now.pose), shift, turn: Vector::ZERO };
        let proposal = Proposal { pose: self.now.pose, motion, span: [self.now.time, until] };
        let allowance = Allowance { sunk: self.now.sunk, solved: &[], patient: self.hits >= HITS_BEFORE_PATIENCE };
        let (leg, _, stop) = match self.body.sensor {
            true => (Leg::unguarded(&proposal), 1.0, Stop::Arrived),
            false => sweep((self.walls, self.env), self.body, &proposal, &allowance),
        };
        out.paths.stretches.push(Stretch { leg, velocity: Twist::straight(velocity), gain, walking: self.now.walking });
        (self.now.pose, self.now.time) = (leg.end(), leg.span()[1]);
        stop
    }

    /// Goes straight up by `height` in next to no time, along with its ground.
    fn hop(&mut self, out: &mut Out<'_, 'w, D>, height: f64) -> Stop {
        let (from, momentum) = (self.now.time, self.now.stance.momentum);
        let until = f64::min(from + HOP, 1.0);
        let shift = self.rules.up * height + momentum * ((until - from) * self.env.seconds);
        self.leg(out, shift, until, self.now.velocity, Vector::ZERO)
    }

    /// Does `attempt`, and takes it all back if that fails.
    fn attempt(
        &mut self,
        out: &mut Out<'_, 'w, D>,
        attempt: impl FnOnce(&mut Self, &mut Out<'_, 'w, D>) -> bool,
    ) -> bool {
        let (before, stretches, notes) = (self.now, out.paths.stretches.len(), out.paths.notes.len());
        let done = attempt(self, out);
        if !done {
            self.now = before;
            out.paths.stretches.truncate(stretches);
            self.sense(out);
            out.paths.notes.truncate(notes);
        }
        done
    }

    /// Reaches down for the ground, and stops walking if there is none.
    fn snap(&mut self, out: &mut Out<'_, 'w, D>) {
        let held_up =
            out.tools.planes.iter().any(|plane| plane.near.is_none() && plane.normal.dot(self.rules.up) > 0.01);
        let landed = !held_up
            && self.rules.snap > 0.0
            && self.attempt(out, |walk, out| {
                let hit = matches!(walk.hop(out, -walk.rules.snap), Stop::Hit { .. });
                hit && {
                    walk.sense(out);
                    walk.now.stance.ground.is_some()
                }
            });
        self.now.walking = landed;
        self.hits += u32::from(landed);
    }

    /// Goes up, forward and down again, if that gets it further and ends on ground no more than a step higher.
    fn step_up(&mut self, out: &mut Out<'_, 'w, D>, pace: f64) -> bool {
        let (up, feet, touch) = (self.rules.up, self.footing().feet(), self.env.tolerances.touch());
        let limit =
            self.now.stance.ground.map_or(feet, |ground| ground.point.dot(up).max(feet)) + self.rules.step_height;
        let Tools { near, planes, rows, .. } = &mut *out.tools;
        for plane in planes.iter_mut().filter(|plane| plane.upright(up).is_some()) {
            plane.low = plane.near.is_some_and(|index| self.footing().could_clear(plane, &near[index], limit));
        }
        let wish = self.wish(pace);
        let (blocked, free) =
            (along_walls(planes, up, |_| true, rows, wish), along_walls(planes, up, |plane| !plane.low, rows, wish));
        let overhead = planes.iter().any(|plane| plane.near.is_none() && plane.normal.dot(up) < -0.01);
        if (free - blocked).length() <= 1e-6 * wish.length() || overhead || self.now.time + 3.0 * HOP > WALK_END {
            return false;
        }
        self.attempt(out, |walk, out| {
            let (start, momentum) = (walk.now.pose.position, walk.now.stance.momentum);
            let from = walk.now.time;
            walk.hop(out, limit - feet + touch);
            let carried = |walk: &Self| momentum * ((walk.now.time - from) * walk.env.seconds);
            let lift = (walk.now.pose.position - start - carried(walk)).dot(up);
            // A stride of its own width is enough to get on top, and more would fly over what follows.
            let speed = (free - momentum).length() * walk.env.seconds;
            let until = f64::min(walk.now.time + walk.body.collider.inradius / speed, WALK_END);
            walk.stride(out, free, until, pace);
            let gained = (walk.now.pose.position - start - carried(walk)).dot((free - blocked).unit().unwrap_or(up));
            let usual = (blocked - momentum).dot((free - blocked).unit().unwrap_or(up))
                * (walk.now.time - from)
                * walk.env.seconds;
            if lift <= touch || gained - usual <= f64::min(touch, 0.1 * speed) {
                return false;
            }
            let landed = matches!(walk.hop(out, -lift), Stop::Hit { .. });
            walk.sense(out);
            let highest = limit + carried(walk).dot(up) + touch;
            let too_high = out.tools.planes.iter().any(|plane| plane.is_ground() && plane.point.dot(up) > highest);
            !too_high && (!landed || walk.now.stance.ground.is_some())
        })
    }

    /// Whether it is still so shallow in a one-way surface that this would hold it up again.
    fn is_in_one_way_skin(&self) -> bool {
        let (collider, touch, mut within) = (&self.body.collider, self.env.tolerances.touch(), false);
        for own in collider.solid().parts().iter().map(|part| part.at(&self.now.pose)) {
            let probe = Probe::of(&own, Vector::ZERO).grown(touch);
            self.walls.search(self.body, &probe, [self.now.time; 2], true, GO_ON, &mut |wall| {
                if let Some(side) = wall.found.one_way {
                    let apart = separation(&own, &wall.found.piece);
                    within |= apart.distance <= touch
                        && apart.distance > -2.0 * collider.skin
                        && apart.normal.dot(side) < -0.3;
                }
                GO_ON
            });
        }
        within
    }
}
