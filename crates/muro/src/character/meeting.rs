//! What happens when a character meets another character or a dynamic body.

use muro_geometry::raw::{separation, touch_point};
use muro_geometry::{Dim, Vector};

use super::company::{Bump, BumpRole, Bumps, find_underfoot, onward};
use super::footing::Plane;
use super::mass::Pressures;
use super::momentum::kick_of;
use super::treading::{Tread, tread};
use super::walk::Walk;
use crate::base::tolerance::{BRIEF, IMMOVABLE_YIELD, LANDING_SHARE, LAST_PATIENCE, PATIENCE};
use crate::base::{Constraint, Twist, project};
use crate::body::carried;
use crate::contact::{for_part_pairs, gather, wall_velocity};
use crate::guard::{Blockage, Underfoot};
use crate::motion::{Impact, Meetings, OpenPath, Sides, Tools, TouchNote, squeezed};

/// The working memory for characters among other movers.
#[derive(Debug, Default)]
pub(crate) struct Company<D: Dim> {
    pub bumps: Bumps<D>,
    riders: Vec<u32>,
    planes: Vec<Plane<D>>,
}

/// The meetings of a step, as characters take part in them.
pub(crate) struct Encounters<'e, 'a, 'w, D: Dim> {
    pub meetings: &'e mut Meetings<'a, 'w, D>,
    pub company: &'e mut Company<D>,
    pub pressures: &'e Pressures<D>,
}

impl<'w, D: Dim> Encounters<'_, '_, 'w, D> {
    /// Makes the paths of the characters that have movers underfoot again, now that those have paths to go by.
    pub fn seat_riders(&mut self, tools: &mut Tools<'w, D>) {
        let context = self.meetings.view.context;
        self.company.bumps.clear();
        for (rank, _) in
            self.meetings.plans.list.iter().enumerate().filter(|(_, plan)| plan.is_character && plan.crowded)
        {
            self.company.bumps.seed(rank, self.pressures.bumps(rank));
        }
        let mut riders = std::mem::take(&mut self.company.riders);
        let body_of = |rank: u32| self.meetings.view.body(self.meetings.plans.list[rank as usize].slot);
        let ground = |rank: u32| body_of(rank).character.as_ref().and_then(|own| own.stance.ground);
        let characters = self
            .meetings
            .plans
            .list
            .iter()
            .zip(0..)
            .filter(|(plan, _)| plan.is_character && plan.near_movers && !plan.crushed);
        riders.extend(characters.map(|(_, rank)| rank).filter(|&rank| !self.underfoot(rank as usize).is_empty()));
        // A tower is settled from the bottom up.
        let height = |rank: u32| ground(rank).map_or(0.0, |ground| -ground.point.dot(context.gravity));
        riders.sort_unstable_by(|&a, &b| height(a).total_cmp(&height(b)).then(a.cmp(&b)));
        for rank in riders.drain(..).map(|rank| rank as usize) {
            let body = self.meetings.view.body(self.meetings.plans.list[rank].slot);
            let Some(character) = &body.character else { continue };
            self.meetings.walls.set_underfoot(self.underfoot(rank));
            let Meetings { walls, paths, .. } = &mut *self.meetings;
            let mut path = paths.open(rank, walls, body);
            path.summary.revision = 1;
            path.summary.meetings = 1;
            Walk::from_start(walls, body, character, self.pressures, rank).go(tools, &mut self.company.planes, path);
        }
        self.company.riders = riders;
    }

    /// The movers that count as ground for the character of a rank.
    fn underfoot(&self, rank: usize) -> Underfoot<D> {
        let context = self.meetings.view.context;
        let body = self.meetings.view.body(self.meetings.plans.list[rank].slot);
        let up = body.character.as_ref().map_or(Vector::ZERO, |own| own.controller.up_under(context.gravity));
        find_underfoot(&self.meetings.walls, self.meetings.index, body, self.company.bumps.of(rank), |slot| {
            let stretches = self.meetings.plans.rank(slot).map_or(&[][..], |rank| self.meetings.paths.stretches(rank));

            let whole = stretches.iter().fold(Twist::<D>::ZERO, |sum, own| sum + own.leg.displacement());
            let mut mean = whole * (1.0 / context.seconds);
            if stretches.last().is_some_and(|last| last.heading.walking) {
                // A snap down a stair is not a speed.
                mean.linear =
                    mean.linear.across(up) + up * stretches[0].heading.velocity.linear.dot(up).max(mean.linear.dot(up));
            }
            mean
        })
    }

    /// Whether a character keeps meeting the other body, so that the two are better solved with all that is around them. An impact
    /// cannot tell what a dynamic body leans on. Another character is first tried every way round.
    pub fn is_cornered(&self, sides: &Sides<'w, D>, side: usize) -> bool {
        let repeats = self.company.bumps.count(sides.ranks[side], sides.slots[1 - side]);
        match sides.movers[1 - side].body.character {
            Some(_) => repeats > LAST_PATIENCE && sides.time - sides.stretches[side].leg.span()[0] < BRIEF,
            None => repeats >= PATIENCE,
        }
    }

    /// Whether a character that walks is only stepping onto the other body, which then need not answer.
    pub fn is_treading(&self, sides: &Sides<'w, D>, side: usize) -> bool {
        let [own, other] = [&sides.movers[side], &sides.movers[1 - side]];
        let normal = self.touch_between(sides, sides.velocities().0[0].linear - sides.velocities().0[1].linear).normal;
        let normal = if side == 0 { normal } else { -normal };
        let manner =
            || tread(self.meetings.view.context, [own.body, other.body], [&own.pose, &other.pose], normal, true).0;
        sides.stretches[side].heading.walking && other.body.character.is_none() && manner() != Tread::Against
    }

    /// Resolves a meeting with a character in it. Returns whose paths it has made again.
    pub fn meet_character(&mut self, sides: &mut Sides<'w, D>, tools: &mut Tools<'w, D>) -> [bool; 2] {
        match sides.movers.map(|mover| mover.body.character.is_some()) {
            [true, true] => self.part_characters(sides, tools),
            [first, _] => self.meet_body(sides, usize::from(!first), tools),
        }
    }

    /// The two exchange momentum by their masses. The character's walk takes it over a body that is low, and so is no part of that.
    fn meet_body(&mut self, sides: &mut Sides<'w, D>, own: usize, tools: &mut Tools<'w, D>) -> [bool; 2] {
        let context = self.meetings.view.context;
        let other = 1 - own;
        let walker = sides.movers[own];
        let thing = sides.movers[other];
        let Some(character) = &walker.body.character else { return [false; 2] };
        self.meetings.gather_impact(sides, tools);
        let [first, second] = sides.stretches.map(|stretch| stretch.leg.rate(context.seconds).linear);
        let (point, normal, parts) =
            tools.impact.pair_point(first - second).unwrap_or((walker.pose.position, Vector::ZERO, [0; 2]));
        let sign = if own == 0 { 1.0 } else { -1.0 };
        let rules = character.controller.rules(context);
        let is_walking = sides.stretches[own].heading.walking;
        let take = |normal: D::Vector| {
            tread(context, [walker.body, thing.body], [&walker.pose, &thing.pose], normal * sign, is_walking)
        };
        let (manner, towards) = take(normal);
        tools.impact.turn_pair_normals(|normal| take(normal).1 * sign);
        let is_below = manner == Tread::On;
        let treads = is_walking && manner != Tread::Against;
        let arm = point - thing.body.form.centre_at(&thing.pose);
        let mut before = sides.velocities();
        before.0[own].angular = Vector::ZERO;
        let unwalked = character.stance.momentum;
        if treads || character.controller.strength == 0.0 {
            before.0[own].linear -= towards * (before.0[own].linear - unwalked).dot(towards).max(0.0);
        }
        let approach = (before.0[own].linear - before.0[other].at(arm)).dot(towards);
        let stands_firm =
            character.controller.immovable && !is_below && (unwalked - before.0[other].at(arm)).dot(towards) > 0.0;
        if stands_firm {
            sides.movers[own].mobility.linear = walker.mobility.linear * IMMOVABLE_YIELD;
        }
        let rebound = self.meetings.rebound(sides, before, tools);
        let change = rebound.velocities.0[own].linear - before.0[own].linear;
        // A wedge between the body and a wall would shoot it out faster than an elastic blow.
        let most = 2.0 * (before.0[own].linear - before.0[other].at(arm)).length();
        let change = if change.length() > most { change * (most / change.length()) } else { change };
        // A body that is only stepped onto keeps its path.
        let struck = !treads
            || (!thing.body.is_tied && (approach > context.tolerances.least_bounce() || rebound.squeeze.is_some()));
        let velocity =
            if struck { rebound.courses[other].mean } else { sides.stretches[other].lasting_rate(context.seconds) };
        let role = match treads || (is_below && -change.dot(towards) >= LANDING_SHARE * approach) {
            true => BumpRole::Underfoot(onward(context, thing.body, thing.pose, velocity, sides.time)),
            false => BumpRole::Held(velocity.at(arm)),
        };
        // What is underfoot is no ramp: it lifts the character no faster than it rises itself.
        let most_lift = (before.0[other].at(arm) - before.0[own].linear).dot(rules.up).max(0.0);
        let level = kick_of(character, before.0[own].linear, change.across(rules.up));
        let kick =
            if stands_firm || !struck { Vector::ZERO } else { level + rules.up * change.dot(rules.up).min(most_lift) };
        let part = parts[other];
        self.company
            .bumps
            .add(sides.ranks[own], Bump { slot: sides.slots[other], part, point, normal: -towards, role, kick });
        let squeeze = rebound.squeeze.filter(|squeeze| struck && squeeze.0 == own).map(|squeeze| squeeze.1);
        self.walk_on(sides, own, squeeze, tools, |impact, path| rebound.note(sides, own, impact, path));
        if struck {
            self.meetings.fly_on(sides, other, &rebound, false, tools);
        }
        [own == 0 || struck, own == 1 || struck]
    }

    /// Neither pushes the other, unless a wall leaves it no choice, and neither has priority. Two that jostle do their pushing in
    /// the solver, from the next step on.
    fn part_characters(&mut self, sides: &Sides<'w, D>, tools: &mut Tools<'w, D>) -> [bool; 2] {
        let context = self.meetings.view.context;
        let bodies = sides.movers.map(|mover| mover.body);
        let rates = sides.stretches.map(|stretch| stretch.leg.rate(context.seconds).linear);
        let note = self.touch_between(sides, rates[0] - rates[1]);
        let velocities = sides.velocities().0;
        let repeats: usize =
            (0..2).map(|side| self.company.bumps.count(sides.ranks[side], sides.slots[1 - side])).sum();
        let outward = [-note.normal, note.normal];
        let stands =
            |&side: &usize| bodies[side].character.as_ref().is_some_and(|own| own.can_stand_on(context, outward[side]));
        let blocks = bodies[0].blocks(bodies[1]);
        let plane = if blocks { BumpRole::Plane } else { BumpRole::Held };
        let mut roles = [None; 2];
        if let Some(upper) = (0..2).find(stands).filter(|_| repeats < PATIENCE && blocks) {
            let lower = sides.movers[1 - upper];
            let stretch = &sides.stretches[1 - upper];
            let mean = velocities[1 - upper] + stretch.heading.gain * (0.5 * (1.0 - sides.time));
            roles[upper] = Some(BumpRole::Underfoot(onward(context, lower.body, lower.pose, mean, sides.time)));
        } else {
            let idle = 0.5 * (carried(bodies[0], bodies[1]) + carried(bodies[1], bodies[0])).dot(note.normal);
            let [first, second] = velocities.map(|velocity| velocity.linear.dot(note.normal));
            // One that is leaving anyway need not know, and the other may follow it.
            let leaving = [first < idle, second > idle].map(|leaves| leaves && first > second && repeats < PATIENCE);
            let speed = if leaving[0] {
                first
            } else if leaving[1] {
                second
            } else if repeats > LAST_PATIENCE {
                // One of them cannot go along with the ground.
                0.0
            } else {
                idle
            };
            roles = leaving.map(|leaves| (!leaves).then_some(plane(note.normal * speed)));
            let mut driven = (0..2).filter(|_| repeats > 0 && !self.meetings.view.drives.legs().is_empty());
            if let Some((side, (velocity, wall))) =
                driven.find_map(|side| Some((side, self.driven_along(sides, side, outward[1 - side], tools)?)))
            {
                roles[side] = Some(plane(velocity));
                roles[1 - side] = Some(BumpRole::Driven(velocity, wall));
            }
        }
        for (side, role) in (0..2).filter_map(|side| Some((side, roles[side]?))) {
            let rank = sides.ranks[side];
            let other = sides.slots[1 - side];
            self.company.bumps.add(
                rank,
                Bump {
                    slot: other,
                    part: note.parts[1 - side],
                    point: note.point,
                    normal: outward[side],
                    role,
                    kick: Vector::ZERO,
                },
            );

            let first = side == 0 || roles[0].is_none();
            let own = TouchNote { normal: -outward[side], ..if side == 0 { note } else { note.flipped(other) } };
            let own = (first && bodies[0].is_reported_with(bodies[1])).then_some(own);
            self.walk_on(sides, side, None, tools, |_, path| path.notes.extend(own));
        }
        roles.map(|role| role.is_some())
    }

    /// Where two characters touch: of all such places, the one that closes fastest.
    fn touch_between(&self, sides: &Sides<'w, D>, closing: D::Vector) -> TouchNote<D> {
        let [a, b] = &sides.movers;
        let touch = self.meetings.view.context.tolerances.touch();
        let time = sides.time;
        let other = sides.slots[1];
        let point = a.pose.position;
        let mut note = TouchNote::<D> {
            time,
            since: time,
            other,
            parts: [0; 2],
            point,
            normal: Vector::ZERO,
            impulse: 0.0,
            stays: true,
        };
        for_part_pairs([a.body, b.body], [&a.pose, &b.pose], touch, &mut |parts, own, theirs| {
            let apart = separation(own, theirs);
            let faster = note.normal == Vector::ZERO || apart.normal.dot(closing) > note.normal.dot(closing);
            if apart.distance <= touch && faster {
                note.parts = parts;
                note.normal = apart.normal;
                note.point = touch_point(own, theirs, &apart);
            }
        });
        let masses = [a.body.inertia.mass, b.body.inertia.mass];
        let [first, second] = sides.velocities().0;
        let approach = f64::max((first.linear - second.linear).dot(note.normal), 0.0);
        TouchNote { impulse: approach * masses[0] * masses[1] / (masses[0] + masses[1]), ..note }
    }

    /// The velocity along `direction` that a moving wall forces on a character, if one does, and that wall.
    fn driven_along(
        &self,
        sides: &Sides<'w, D>,
        side: usize,
        direction: D::Vector,
        tools: &mut Tools<'w, D>,
    ) -> Option<(D::Vector, u32)> {
        let Tools { near, constraints, .. } = tools;
        let context = self.meetings.view.context;
        let mover = &sides.movers[side];
        gather(&self.meetings.walls, mover.body, &mover.pose, sides.time, context.tolerances.touch(), near);
        let walls = near.iter().map(|one| {
            let own = mover.body.form.solid().parts()[one.part].at(&mover.pose);
            let point = touch_point(&own, &one.wall.found.piece, &one.apart);
            (-one.apart.normal, wall_velocity(&self.meetings.walls, one.wall.slot, point, sides.time), one.wall.slot)
        });
        let bumps = self.company.bumps.of(sides.ranks[side]).iter().filter_map(|bump| match bump.role {
            BumpRole::Driven(velocity, wall) if bump.slot != sides.slots[1 - side] => {
                Some((bump.normal, velocity, wall))
            }
            _ => None,
        });
        let planes = walls.chain(bumps);
        constraints.clear();
        constraints
            .extend(planes.clone().map(|(normal, velocity, _)| Constraint::new(normal, normal, velocity.dot(normal))));
        let idle = carried(mover.body, sides.movers[1 - side].body);
        let mut velocity = idle;
        project(constraints, &mut velocity);
        let pushing =
            planes.zip(constraints.iter()).filter(|(_, constraint)| constraint.least > 0.0 && constraint.impulse > 0.0);
        let ((_, _, wall), _) = pushing.max_by(|a, b| a.1.least.total_cmp(&b.1.least))?;
        ((velocity - idle).dot(direction) > 0.0).then(|| (direction * velocity.dot(direction), wall))
    }

    /// Makes the rest of a character's path again, unless it is squeezed. `note` first adds the notes of the meeting.
    fn walk_on(
        &mut self,
        sides: &Sides<'w, D>,
        side: usize,
        squeeze: Option<Blockage<D>>,
        tools: &mut Tools<'w, D>,
        note: impl FnOnce(&Impact<D>, &mut OpenPath<D>),
    ) {
        let body = sides.movers[side].body;
        let rank = sides.ranks[side];
        let Some(character) = &body.character else { return };
        let underfoot = self.underfoot(rank);
        let Meetings { walls, paths, .. } = &mut *self.meetings;
        let mut path = paths.reopen(rank, walls, body, sides.time);
        note(&tools.impact, &mut path);
        if let Some(blockage) = squeeze {
            return path.close(squeezed(walls, body, blockage), None);
        }
        walls.set_underfoot(underfoot);
        let walk = Walk::from_start(walls, body, character, self.pressures, rank);
        let walk = walk.after_bump(&path.track, &sides.stretches[side], self.company.bumps.of(rank));
        walk.go(tools, &mut self.company.planes, path);
    }
}
