//! What happens when a character meets another character or a dynamic body.

use super::Walk;
use super::company::{Bump, Role, carried, find_underfoot, onward, top};
use super::footing::feet;
use crate::body::{Mobility, Twist};
use crate::glam::DMat3;
use crate::step::flight::{is_reported, squeezed};
use crate::step::meetings::{Meetings, Sides};
use crate::step::near::{gather, wall_velocity};
use crate::step::pair_sweep::for_part_pairs;
use crate::step::path::{Note, Path, stretch_at};
use crate::step::projection::{Row, project};
use crate::step::workers::Tools;
use crate::tolerance::BRIEF;
use crate::{Dim, Vector};
use muro_geometry::raw::{separation, touch_point};

/// After a pair has met this often in a step, its characters stop following, pushing and yielding. A plane that
/// neither crosses then parts them, so a crowd cannot go on meeting for ever.
const PATIENCE: usize = 2;
/// After this many, such a plane has not parted them either, and a character stands still.
const LAST_PATIENCE: usize = 4 * PATIENCE;

impl<'w, D: Dim> Meetings<'_, 'w, D> {
    /// Makes the paths of the characters that have movers underfoot again, now that those have paths to go by.
    pub fn seat_riders(&mut self, tools: &mut Tools<'w, D>) {
        let (env, mut riders) = (self.stage.env, std::mem::take(&mut self.agenda.riders));
        let body_of = |rank: u32| self.stage.body(self.plans.list[rank as usize].slot);
        let ground = |rank: u32| body_of(rank).character.as_ref().and_then(|own| own.stance.ground);
        let social = self.plans.list.iter().zip(0..).filter(|(plan, _)| plan.is_character && plan.social);
        riders.extend(social.map(|(_, rank)| rank).filter(|&rank| ground(rank).is_some() && self.has_underfoot(rank)));
        // A tower is settled from the bottom up.
        let height = |rank: u32| ground(rank).map_or(0.0, |ground| -ground.point.dot(env.gravity));
        riders.sort_unstable_by(|&a, &b| height(a).total_cmp(&height(b)).then(a.cmp(&b)));
        for rank in riders.drain(..).map(|rank| rank as usize) {
            let (body, mut path) = (self.stage.body(self.plans.list[rank].slot), self.paths.open());
            let Some(character) = &body.character else { continue };
            self.find_underfoot(rank);
            let (fate, stance) = Walk::from_start((&self.walls, env), body, character).go(tools, self.paths, &mut path);
            self.finish(rank, path, fate, Some(stance));
        }
        self.agenda.riders = riders;
    }

    fn has_underfoot(&self, rank: u32) -> bool {
        self.find_underfoot(rank as usize);
        !self.walls.underfoot.take().is_empty()
    }

    fn find_underfoot(&self, rank: usize) {
        let (env, body) = (self.stage.env, self.stage.body(self.plans.list[rank].slot));
        let up = body.character.as_ref().map_or(Vector::ZERO, |own| own.controller.up_under(env.gravity));
        find_underfoot((&self.walls, env), self.movers, body, self.agenda.bumps.of(rank), |slot| {
            let stretches = self.plans.rank(slot).map_or(&[][..], |rank| self.paths.stretches(rank));
            let motions = stretches.iter().map(|stretch| stretch.leg.motion());
            let whole = motions.fold(Twist::<D>::ZERO, |sum, own| sum + Twist { linear: own.shift, angular: own.turn });
            let mut mean = whole * (1.0 / env.seconds);
            if stretches.last().is_some_and(|last| last.walking) {
                // A snap down a stair is not a speed.
                mean.linear =
                    mean.linear.across(up) + up * stretches[0].velocity.linear.dot(up).max(mean.linear.dot(up));
            }
            mean
        });
    }

    /// Whether a character has tried every way round the body in slot `other`, and meets it again without any headway.
    /// It must stop before both are out of budget, or they would keep their velocities and do the same in every step.
    pub fn is_cornered(&self, rank: usize, other: u32, time: f64) -> bool {
        self.stage.body(self.plans.list[rank].slot).character.is_some()
            && self.agenda.bumps.count(rank, other) > LAST_PATIENCE
            && time - stretch_at(self.paths.stretches(rank), time).leg.span()[0] < BRIEF
    }

    /// Resolves a meeting with a character in it. Returns whose paths it has made again.
    pub fn meet_character(&mut self, sides: &mut Sides<'w, D>, tools: &mut Tools<'w, D>) -> [bool; 2] {
        match sides.parties.map(|party| party.body.character.is_some()) {
            [true, true] => self.part_characters(sides, tools),
            [first, _] => self.meet_body(sides, usize::from(!first), tools),
        }
    }

    /// A character pushes a light body, stands on or steps onto a low one, and is stopped by a heavy one.
    fn meet_body(&mut self, sides: &mut Sides<'w, D>, own: usize, tools: &mut Tools<'w, D>) -> [bool; 2] {
        let (env, other) = (self.stage.env, 1 - own);
        let (walker, thing) = (sides.parties[own], sides.parties[other]);
        let Some(character) = &walker.body.character else { return [false; 2] };
        self.gather_impact(sides, tools);
        let [first, second] = sides.stretches.map(|stretch| stretch.leg.rate(env.seconds).linear);
        let (point, normal) = tools.impact.pair_point(first - second).unwrap_or((walker.pose.position, Vector::ZERO));
        let towards = if own == 0 { normal } else { -normal };
        let (rules, mut before) = (character.controller.rules(env), sides.velocities());
        let heavy = !character.can_push(env, walker.body, thing.body);
        let low = top(thing.body, &thing.pose, rules.up)
            <= feet(walker.body, &walker.pose, rules.up) + rules.step_height + env.tolerances.touch();
        let standing = rules.is_walkable(-towards) || (heavy && low && sides.stretches[own].walking);
        let repeats = self.agenda.bumps.count(sides.ranks[own], sides.slots[other]);
        let (arm, idle) = (point - thing.body.collider.centre_at(&thing.pose), carried(walker.body, thing.body));
        let (speed, retreat) = (before.0[own].linear.dot(towards), before.0[other].at(arm).dot(towards));
        let (mobility, idle) = (&mut sides.parties[own].mobility, idle.dot(towards));
        // Once the two touch, the solver does the pushing: it knows what else the body leans on.
        let solved = self.contacts.of(sides.ranks[0]).iter().any(|contact| contact.other_slot == sides.slots[1]);
        let pushes = !(standing || heavy || solved || repeats > PATIENCE);
        if pushes {
            mobility.linear = mobility.linear * character.give(env, speed - idle).max(1.0);
        } else {
            before.0[own].linear -= towards * f64::max(speed - retreat.max(idle), 0.0);
        }
        if repeats > PATIENCE && !standing {
            *mobility = Mobility { linear: mobility.linear * 1e-6, angular: DMat3::ZERO };
        }
        let rebound = self.rebound(sides, before, tools);
        // A body that is only leant on keeps its path, and its sleep, unless that has the two meet again.
        let closing = retreat < speed.min(idle) - env.tolerances.least_bounce();
        let struck = pushes || closing || repeats > 0 || rebound.squeeze.is_some();
        let velocity =
            if struck { rebound.courses[other].mean } else { sides.stretches[other].lasting_rate(env.seconds) };
        let role = if standing && repeats <= 2 * PATIENCE {
            Role::Underfoot(onward(env, thing.body, thing.pose, velocity, sides.time))
        } else if repeats > PATIENCE {
            Role::Plane(towards * velocity.at(arm).dot(towards).min(idle))
        } else {
            Role::Plane(velocity.at(arm))
        };
        self.agenda.bumps.add(sides.ranks[own], Bump { slot: sides.slots[other], point, normal: -towards, role });
        let path = self.reopen_noting(sides, own, &rebound, tools);
        match rebound.squeeze.filter(|squeeze| squeeze.0 == own) {
            Some((_, block)) => self.finish(sides.ranks[own], path, squeezed(&self.walls, block), None),
            None => self.walk_on(sides, own, path, tools),
        }
        if struck {
            let path = self.paths.reopen(sides.ranks[other], sides.time);
            self.fly_on(sides, other, &rebound, path, tools);
        }
        [own == 0 || struck, own == 1 || struck]
    }

    /// Neither pushes the other, unless a wall leaves it no choice, and neither has priority.
    fn part_characters(&mut self, sides: &Sides<'w, D>, tools: &mut Tools<'w, D>) -> [bool; 2] {
        let (env, bodies) = (self.stage.env, sides.parties.map(|party| party.body));
        let rates = sides.stretches.map(|stretch| stretch.leg.rate(env.seconds).linear);
        let (note, velocities) = (self.touch_between(sides, rates[0] - rates[1]), sides.velocities().0);
        let repeats: usize = (0..2).map(|side| self.agenda.bumps.count(sides.ranks[side], sides.slots[1 - side])).sum();
        let outward = [-note.normal, note.normal];
        let stands =
            |&side: &usize| bodies[side].character.as_ref().is_some_and(|own| own.can_stand_on(env, outward[side]));
        let mut roles = [None; 2];
        if let Some(upper) = (0..2).find(stands).filter(|_| repeats < PATIENCE) {
            let (lower, stretch) = (sides.parties[1 - upper], &sides.stretches[1 - upper]);
            let mean = velocities[1 - upper] + Twist::straight(stretch.gain * (0.5 * (1.0 - sides.time)));
            roles[upper] = Some(Role::Underfoot(onward(env, lower.body, lower.pose, mean, sides.time)));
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
            roles = leaving.map(|leaves| (!leaves).then_some(Role::Plane(note.normal * speed)));
            let mut driven = (0..2).filter(|_| repeats > 0 && !self.walls.drives.is_empty());
            if let Some((side, (velocity, wall))) =
                driven.find_map(|side| Some((side, self.driven_along(sides, side, outward[1 - side], tools)?)))
            {
                (roles[side], roles[1 - side]) = (Some(Role::Plane(velocity)), Some(Role::Driven(velocity, wall)));
            }
        }
        for (side, role) in (0..2).filter_map(|side| Some((side, roles[side]?))) {
            let (rank, other) = (sides.ranks[side], sides.slots[1 - side]);
            self.agenda.bumps.add(rank, Bump { slot: other, point: note.point, normal: outward[side], role });
            let path = self.paths.reopen(rank, sides.time);
            let first = side == 0 || roles[0].is_none();
            let own = Note { other, normal: -outward[side], ..note };
            self.paths.notes.extend((first && is_reported(bodies[0], bodies[1])).then_some(own));
            self.walk_on(sides, side, path, tools);
        }
        roles.map(|role| role.is_some())
    }

    /// Where two characters touch: of all such places, the one that closes fastest.
    fn touch_between(&self, sides: &Sides<'w, D>, closing: D::Vector) -> Note<D> {
        let ([a, b], touch) = (&sides.parties, self.stage.env.tolerances.touch());
        let (time, other, point) = (sides.time, sides.slots[1], a.pose.position);
        let mut note = Note::<D> { time, other, part: 0, point, normal: Vector::ZERO, impulse: 0.0, stays: true };
        for_part_pairs([a.body, b.body], [&a.pose, &b.pose], touch, &mut |parts, own, theirs| {
            let apart = separation(own, theirs);
            let faster = note.normal == Vector::ZERO || apart.normal.dot(closing) > note.normal.dot(closing);
            if apart.distance <= touch && faster {
                (note.part, note.normal, note.point) = (parts[1], apart.normal, touch_point(own, theirs, &apart));
            }
        });
        let (masses, [first, second]) = ([a.body.inertia.mass, b.body.inertia.mass], sides.velocities().0);
        let approach = f64::max((first.linear - second.linear).dot(note.normal), 0.0);
        Note { impulse: approach * masses[0] * masses[1] / (masses[0] + masses[1]), ..note }
    }

    /// The velocity along `direction` that a moving wall forces on a character, if one does, and that wall.
    fn driven_along(
        &self,
        sides: &Sides<'w, D>,
        side: usize,
        direction: D::Vector,
        Tools { near, rows, .. }: &mut Tools<'w, D>,
    ) -> Option<(D::Vector, u32)> {
        let (env, party) = (self.stage.env, &sides.parties[side]);
        gather((&self.walls, env), party.body, &party.pose, sides.time, env.tolerances.touch(), near);
        let walls = near.iter().map(|one| {
            let own = party.body.collider.solid().parts()[one.part].at(&party.pose);
            let point = touch_point(&own, &one.wall.found.piece, &one.apart);
            (-one.apart.normal, wall_velocity(&self.walls, env, one.wall.slot, point, sides.time), one.wall.slot)
        });
        let bumps = self.agenda.bumps.of(sides.ranks[side]).iter().filter_map(|bump| match bump.role {
            Role::Driven(velocity, wall) if bump.slot != sides.slots[1 - side] => Some((bump.normal, velocity, wall)),
            _ => None,
        });
        let planes = walls.chain(bumps);
        rows.clear();
        rows.extend(planes.clone().map(|(normal, velocity, _)| Row::new(normal, normal, velocity.dot(normal))));
        let idle = carried(party.body, sides.parties[1 - side].body);
        let mut velocity = idle;
        project(rows, &mut velocity);
        let pushing = planes.zip(rows.iter()).filter(|(_, row)| row.least > 0.0 && row.impulse > 0.0);
        let ((_, _, wall), _) = pushing.max_by(|a, b| a.1.least.total_cmp(&b.1.least))?;
        ((velocity - idle).dot(direction) > 0.0).then(|| (direction * velocity.dot(direction), wall))
    }

    /// Makes the rest of a character's path again.
    fn walk_on(&mut self, sides: &Sides<'w, D>, side: usize, mut path: Path<D>, tools: &mut Tools<'w, D>) {
        let (body, rank, context) = (sides.parties[side].body, sides.ranks[side], (&self.walls, self.stage.env));
        let Some(character) = &body.character else { return };
        self.find_underfoot(rank);
        let bumps = self.agenda.bumps.of(rank);
        let walk = Walk::from_bump(context, body, character, (&sides.stretches[side], sides.time), bumps);
        let (fate, stance) = walk.go(tools, self.paths, &mut path);
        self.finish(rank, path, fate, Some(stance));
    }
}
