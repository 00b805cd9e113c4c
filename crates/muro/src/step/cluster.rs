//! Hands a meeting to the rigid solver, together with the bodies around it, for the rest of the step.
//!
//! An impact knows only two bodies. It cannot stop a column, and in a heap each one causes the next. A cluster is solved
//! all at once, so its members have no more reason to meet. A character that finds no way through is *shoved*: it is a
//! body of its mass for the rest of the step.

use muro_geometry::raw::{Manifold, Motion, manifold, separation};
use muro_geometry::{Aabb, Dim, Pose, Vector};

use crate::base::tolerance::{
    ALWAYS_RIGID, BRIEF, CLUSTER_CHECKS, CLUSTER_DOUBLINGS, CLUSTERS_BEFORE_PARTING, EVEN_MASSES, FIRST_CLUSTER_LOOPS,
    IMMOVABLE_YIELD, LENIENT_DEPTH, MEETINGS_BEFORE_CLUSTER, MEETINGS_BEFORE_SHOVING, MOST_CLUSTER,
    MOST_CLUSTERS_JOINED, ROUGH_CLUSTERS, SMALL_CLUSTER, TRODDEN_DEPTH,
};
use crate::base::{StepContext, Twist};
use crate::body::{BodyKind, Character, Firmness, Surface, mixed_surface};
use crate::character::{is_litter, stance_after_shove, tread};
use crate::contact::{
    Contact, ContactDraft, Near, Plans, for_part_pairs, gather, is_with_character, narrow, pair_depth, pair_separation,
    pair_skin, widen,
};
use crate::guard::{Blockage, Leg, StepView, stretch_at};
use crate::motion::{Allowance, Flight, Meetings, Outcome, Sides, Tools, TouchNote};
use crate::solver::{Assembly, AssemblyBody, Bouncer, Jam, JamCheck, Link, RigidSolver, WALL, wall_course};

/// A body of a cluster, at the cluster's moment.
#[derive(Clone, Copy, Debug)]
struct ClusterMember<D: Dim> {
    rank: usize,
    pose: Pose<D>,
    /// How far the blow may take it within the step, and the box around that.
    reach: f64,
    bounds: Aabb<D>,
}

#[derive(Debug, Default)]
pub(super) struct Cluster<D: Dim> {
    /// In the order of the assembly's bodies.
    members: Vec<ClusterMember<D>>,
    assembly: Assembly<D>,
    solver: RigidSolver,
    bouncer: Bouncer<D>,
    check: JamCheck<D>,
    neighbours: Vec<u32>,
    time: f64,
    /// It differs from those of the other clusters of its step.
    number: u32,
}

/// Whether a meeting is better solved with a cluster than as an impact, or by a character's own rules.
pub(super) fn needs_cluster<D: Dim>(meetings: &Meetings<D>, sides: &Sides<D>) -> bool {
    if is_with_character(sides.movers.map(|mover| mover.body)) {
        return (0..2).any(|side| {
            let path = &meetings.paths.list[sides.ranks[side]];
            path.meetings >= MEETINGS_BEFORE_SHOVING
                || (path.clusters > 0 && sides.movers[side].body.character.is_some())
        });
    }
    let bounciness = sides.movers[0].body.bounciness().max(sides.movers[1].body.bounciness());
    let [fewest, most] = MEETINGS_BEFORE_CLUSTER;
    let context = meetings.view.context;
    (0..2).any(|side| {
        let path = &meetings.paths.list[sides.ranks[side]];
        let plan = &meetings.plans.list[sides.ranks[side]];
        let is_calm =
            sides.stretches[side].velocity_at(sides.time).linear.length() < context.tolerances.resting_speed();
        let in_structure =
            plan.firmness == Firmness::RIGID && (plan.loaded || sides.movers[side].body.memory.loaded) && is_calm;
        in_structure || f64::from(path.meetings) >= fewest + (most - fewest) * bounciness * bounciness
    })
}

impl<D: Dim> Cluster<D> {
    /// Solves the cluster around a meeting, makes its paths again, and lists their ranks in `remade`. False if it has
    /// no solution, and nothing has changed.
    #[inline(never)]
    pub fn solve<'w>(
        &mut self,
        meetings: &mut Meetings<'_, 'w, D>,
        sides: &Sides<'w, D>,
        tools: &mut Tools<'w, D>,
        remade: &mut Vec<usize>,
    ) -> bool {
        let context = meetings.view.context;
        self.time = sides.time;
        // Convoys count down from the top.
        self.number = (self.number + 1) % (u32::MAX / 2);
        self.members.clear();
        let earlier = sides.ranks.map(|rank| meetings.paths.list[rank].clusters).into_iter().fold(0, u32::max);
        self.assembly.begin(
            (1.0 - sides.time).max(BRIEF) * context.seconds,
            if earlier >= CLUSTERS_BEFORE_PARTING { 2 } else { 0 },
        );
        self.grow(meetings, sides, FIRST_CLUSTER_LOOPS << earlier.min(CLUSTER_DOUBLINGS));
        self.add_walls(meetings, &mut tools.near);
        self.assembly.is_rough = earlier < ROUGH_CLUSTERS && self.is_loose_heap(meetings.plans);
        for round in 0..=CLUSTER_CHECKS {
            self.solver.solve(context, &mut self.assembly);
            if round == CLUSTER_CHECKS || !self.drop_misses(meetings.view, round + 1 == CLUSTER_CHECKS) {
                break;
            }
        }
        if self.brace_wedged(meetings.view) {
            self.solver.solve(context, &mut self.assembly);
        }
        if let Some(jam) = self.solver.ease_jam(context, &mut self.assembly, &mut self.check) {
            self.report_jam(meetings, &jam, remade);
            remade.extend(sides.ranks);
            return true;
        }
        self.bouncer.apply(context, &mut self.assembly);
        if !self.assembly.is_sound() {
            return false;
        }
        (0..self.members.len()).for_each(|member| self.fly_on(meetings, member, tools));
        remade.extend(self.members.iter().map(|member| member.rank));
        true
    }

    /// Whether its bodies are alike, and neither form a structure nor are driven by a wall. What a rough solution leaves over
    /// then only leads to another meeting.
    fn is_loose_heap(&self, plans: &Plans<D>) -> bool {
        let masses = || self.assembly.bodies.iter().map(|body| body.mass);
        let own = || self.members.iter().map(|member| &plans.list[member.rank]);
        let in_structure = own().filter(|plan| plan.firmness == Firmness::RIGID && plan.loaded).count();
        self.members.len() > ALWAYS_RIGID
            && 2 * in_structure < self.members.len()
            && masses().fold(0.0, f64::max) < EVEN_MASSES * masses().fold(f64::MAX, f64::min)
            && !own().any(|plan| plan.is_character)
            && !self.assembly.is_driven()
    }

    /// `way` is how much further the two that have met would close.
    fn add_member(&mut self, meetings: &mut Meetings<D>, slot: u32, way: f64) {
        let context = meetings.view.context;
        let body = meetings.view.body(slot);
        let rank = meetings.enlist(slot);
        let stretch = stretch_at(meetings.paths.stretches(rank), self.time);
        let pose = stretch.leg.until(self.time).end();
        let velocity = body.carry_spin(stretch.velocity_at(self.time), [stretch.leg.start(), &pose]);
        let own = match body.character() {
            Some(character) => {
                let own = AssemblyBody::coasting(context, slot, body, &pose, Twist::straight(velocity.linear));
                own.yielding(if character.controller.immovable { IMMOVABLE_YIELD } else { 1.0 })
            }
            None => AssemblyBody::coasting(context, slot, body, &pose, velocity),
        };
        let left = (1.0 - self.time) * context.seconds;
        self.assembly.bodies.push(if meetings.paths.list[rank].solved {
            own
        } else {
            own.under_forces(context, body, left)
        });
        let reach = 2.0 * body.form.skin + way.min(body.form.inradius);
        let bounds = body.form.solid().bounds_at(&pose).grown(reach);
        self.members.push(ClusterMember { rank, pose, reach, bounds });
    }

    /// Takes in the two that have met, then what they are near, and so on, with the contacts between them all.
    fn grow(&mut self, meetings: &mut Meetings<D>, sides: &Sides<D>, most_loops: usize) {
        let view = meetings.view;
        let [first, second] = sides.velocities().0;
        let way = (first.linear - second.linear).length() * self.assembly.seconds;
        let mut pairs = 0;
        for (slot, mover) in sides.slots.into_iter().zip(&sides.movers) {
            pairs += self.join_all(view, slot, &mover.pose);
            self.add_member(meetings, slot, way);
        }
        let mut neighbours = std::mem::take(&mut self.neighbours);
        let mut next = 0;
        while let Some(&ClusterMember { bounds, .. }) = self.members.get(next) {
            meetings.list_near(&bounds, &mut neighbours);
            neighbours.sort_unstable_by_key(|&slot| view.body(slot).id);
            for slot in neighbours.drain(..) {
                let has_room = self.members.len() < MOST_CLUSTER && pairs + 1 < self.members.len() + most_loops;
                let is_weary = |rank: usize| meetings.paths.list[rank].clusters >= MOST_CLUSTERS_JOINED;
                if has_room
                    && (self.members.len() < SMALL_CLUSTER || !meetings.plans.rank(slot).is_some_and(is_weary))
                    && self.assembly.bodies.iter().all(|member| member.slot != slot)
                    && let Some(pose) = free_pose(meetings, slot, self.time)
                    && let joined @ 1.. = self.join_all(view, slot, &pose)
                {
                    pairs += joined;
                    self.add_member(meetings, slot, way);
                }
            }
            next += 1;
        }
        self.neighbours = neighbours;
    }

    /// Adds the contacts of the members with the body that is to become the next one. Returns with how many it has any.
    fn join_all(&mut self, view: StepView<D>, slot: u32, pose: &Pose<D>) -> usize {
        let bounds = view.body(slot).form.solid().bounds_at(pose);
        let new = self.members.len();
        (0..new)
            .filter(|&member| {
                self.members[member].bounds.overlaps(&bounds) && self.join(view, [member, new], slot, pose)
            })
            .count()
    }

    /// Adds the contacts of two members, of which the second is in `slot` and at `pose`. True if any.
    fn join(&mut self, view: StepView<D>, members: [usize; 2], slot: u32, pose: &Pose<D>) -> bool {
        let reach = self.members[members[0]].reach;
        let owner = self.assembly.bodies[members[0]];
        let bodies = [view.body(owner.slot), view.body(slot)];
        let before = self.assembly.links.len();
        if !bodies[0].meets(bodies[1], view.hooks) {
            return false;
        }
        // Hooks are asked with the lower id first.
        let flip = bodies[0].id > bodies[1].id;
        let margin = 2.0 * bodies[0].form.skin.max(bodies[1].form.skin);
        for_part_pairs(bodies, [&self.members[members[0]].pose, pose], reach, &mut |parts, a, b| {
            let apart = pair_separation([a, b], pair_skin(bodies, parts), reach, None);
            let surface = || match flip {
                true => mixed_surface(view.hooks, [bodies[1], bodies[0]], [parts[1], parts[0]], -apart.normal)
                    .map(|surface| Surface { surface_velocity: -surface.surface_velocity, ..surface }),
                false => mixed_surface(view.hooks, bodies, parts, apart.normal),
            };
            if let Some(surface) = (apart.distance <= reach).then(surface).flatten() {
                let points = manifold(a, b, &apart, apart.distance.max(0.0) + margin);
                let draft = ContactDraft { bodies, other_slot: slot, parts, apart, surface };
                let contact =
                    bouncing(view.context, &draft, &points, owner.centre, [&self.members[members[0]].pose, pose]);
                let members = members.map(|member| member as u32);
                self.assembly.links.push(Link::new(contact, members));
            }
        });
        self.assembly.links[before..].sort_unstable_by_key(|link| link.contact.parts);
        self.assembly.links.len() > before
    }

    fn add_walls<'w>(&mut self, meetings: &Meetings<'_, 'w, D>, near: &mut Vec<Near<'w, D>>) {
        let view = meetings.view;
        let touch = view.context.tolerances.touch();
        for (member, index) in self.members.iter().zip(0..) {
            let AssemblyBody { slot, centre, .. } = self.assembly.bodies[index as usize];
            let body = view.body(slot);
            gather(&meetings.walls, body, &member.pose, self.time, touch, near);
            for one in near.iter() {
                let other_slot = one.wall.slot;
                let points = one.manifold(body, &member.pose, touch.max(2.0 * body.form.skin));
                let parts = [one.part as u64, one.wall.found.part];
                let bodies = [body, view.body(other_slot)];
                let draft = ContactDraft { bodies, other_slot, parts, apart: one.apart, surface: one.surface };
                let contact = bouncing(view.context, &draft, &points, centre, [&member.pose, &bodies[1].pose]);
                let wall = wall_course(view.drives.leg(other_slot), centre, [self.time, 1.0], view.context.seconds);
                let link = Link { wall, ..Link::new(contact, [index, WALL]) };
                self.assembly.links.extend((!points.is_empty()).then_some(link));
            }
        }
    }

    /// Drops the contacts that were made ahead and bear a load, although the two do not come to touch; or with `all`,
    /// every one that was made ahead. True if any that is dropped bore a load.
    fn drop_misses(&mut self, view: StepView<D>, all: bool) -> bool {
        let Assembly { seconds, bodies, links, .. } = &mut self.assembly;
        let is_ahead =
            |link: &Link<D>| link.members[1] != WALL && link.contact.least_gap() > view.context.tolerances.touch();
        let misses = |link: &Link<D>| {
            let [own, other] = link.members.map(|member| &bodies[member as usize]);
            let ends = [0, 1].map(|side| {
                let body = [own, other][side];
                let Twist { linear: shift, angular: turn } = body.course.mean * *seconds;
                let start = self.members[link.members[side] as usize].pose;
                Leg::new(start, Motion { pivot: body.centre, shift, turn }, [0.0, 1.0]).end()
            });
            let parts = [0, 1].map(|side| {
                &view.body([own, other][side].slot).form.solid().parts()[link.contact.parts[side] as usize]
            });
            separation(&parts[0].at(&ends[0]), &parts[1].at(&ends[1])).distance > 2.0 * view.context.tolerances.touch()
        };
        let before = links.len();
        links.retain(|link| !(is_ahead(link) && link.contact.total_normal_impulse > 0.0 && misses(link)));
        let any = links.len() < before;
        links.retain(|link| !(all && any && is_ahead(link)));
        any
    }

    /// Gives friction to the characters that would be shot out from between two surfaces, faster than any blow explains.
    /// True if there are any. A moving wall is halted for that instead.
    fn brace_wedged(&mut self, view: StepView<D>) -> bool {
        if self.assembly.is_driven() {
            return false;
        }
        let Assembly { bodies, links, .. } = &mut self.assembly;
        let fastest = bodies.iter().map(|body| body.surface_speed(body.free.end)).fold(0.0, f64::max);
        let is_wedged = |body: &AssemblyBody<D>| {
            view.body(body.slot).character.is_some()
                && (body.course.mean - body.parting - body.free.mean).linear.length() > 2.0 * fastest
        };
        let holds =
            |link: &&mut Link<D>| link.members.iter().filter_map(|&own| bodies.get(own as usize)).any(is_wedged);
        let mut any = false;
        for link in links.iter_mut().filter(holds) {
            link.contact.friction = 1.0;
            any = true;
        }
        any
    }

    /// Ends the paths of the bodies that a jam crushes, or else marks the one for which the wall has to halt.
    fn report_jam(&self, meetings: &mut Meetings<D>, jam: &Jam<D>, remade: &mut Vec<usize>) {
        let rank_of = |slot: u32| {
            self.assembly.bodies.iter().position(|body| body.slot == slot).map(|member| self.members[member].rank)
        };
        remade.extend(self.check.victims(jam, meetings.view.bodies).filter_map(rank_of));
        remade.sort_unstable();
        remade.dedup();
        let blockage = Blockage { time: self.time + (1.0 - self.time) * jam.blockage.time, ..jam.blockage };
        let outcome = if remade.is_empty() { Outcome::Blocked(blockage) } else { Outcome::Crushed(blockage) };
        if remade.is_empty() {
            remade.extend(rank_of(jam.body));
        }
        for &rank in remade.iter() {
            let body = meetings.view.body(meetings.plans.list[rank].slot);
            meetings.paths.reopen(rank, &meetings.walls, body, self.time).close(outcome, None);
        }
    }

    /// Makes the rest of a member's path again.
    fn fly_on<'w>(&self, meetings: &mut Meetings<'_, 'w, D>, member: usize, tools: &mut Tools<'w, D>) {
        let Meetings { view, walls, paths, .. } = meetings;
        let AssemblyBody { slot, centre, before, course, .. } = self.assembly.bodies[member];
        let body = view.body(slot);
        let rank = self.members[member].rank;
        let stance = paths.stance(rank).zip(body.character()).map(|(stance, character)| {
            let was_walking = match paths.list[rank].clusters {
                0 => stretch_at(paths.stretches(rank), self.time).heading.walking,
                _ => stance.ground.is_some(),
            };
            let others =
                self.assembly.bodies.iter().filter(|other| other.slot != slot).map(|other| other.before.linear);
            stance_after_shove(view.context, character, stance, was_walking, [before.linear, course.end.linear], others)
        });
        let mut path = paths.reopen(rank, walls, body, self.time);
        // Only the two that have met spend their budgets.
        path.summary.meetings -= u32::from(member > 1);
        path.summary.clusters += 1;
        path.summary.cluster = Some(self.number);
        path.summary.near_walls = true;
        let mut allowance = Allowance { patient: true, ..Allowance::default() };
        for Link { contact, .. } in self.assembly.links.iter().filter(|link| link.members[0] as usize == member) {
            if contact.with_wall {
                allowance.sunk = allowance.sunk.max(-contact.least_gap());
            }
            if contact.total_normal_impulse > 0.0 && body.is_reported_with(view.body(contact.other_slot)) {
                path.notes.push(TouchNote {
                    time: if contact.least_gap() > view.context.tolerances.touch() { 1.0 } else { self.time },
                    other: contact.other_slot,
                    since: self.time,
                    parts: contact.parts,
                    point: centre + contact.load_arm::<D>(),
                    normal: widen::<D>(contact.normal),
                    impulse: contact.total_normal_impulse.into(),
                    stays: true,
                });
            }
        }
        let outcome = Flight::solved(&path.track, course, allowance).fly(tools, &mut path);
        path.close(outcome, stance);
    }
}

/// Where a mover is at `time`, if its path can still be changed, and is not that of a character that walks or of a
/// jointed body.
fn free_pose<D: Dim>(meetings: &Meetings<D>, slot: u32, time: f64) -> Option<Pose<D>> {
    let body = meetings.view.body(slot);
    if body.is_tied {
        return None;
    }
    let Some(rank) = meetings.plans.rank(slot) else { return body.is_sleeping().then_some(*body.pose) };
    let is_out = meetings.is_spent(rank, time) || matches!(meetings.paths.outcome(rank), Outcome::Crushed(_));
    let walks = body.character.is_some() && meetings.paths.list[rank].clusters == 0;
    (!walks && !is_out).then(|| stretch_at(meetings.paths.stretches(rank), time).leg.until(time).end())
}

/// A contact of bodies at `poses` that bounces if it is struck hard enough. A character neither bounces nor has friction, and
/// treads on a dynamic body as it does in its walk.
pub(super) fn bouncing<D: Dim>(
    context: &StepContext<D>,
    draft: &ContactDraft<D>,
    points: &Manifold<D>,
    centre: D::Vector,
    poses: [&Pose<D>; 2],
) -> Contact {
    let contact = Contact::new(draft, points, centre, context.tolerances.touch());
    let Some(side) = draft.bodies.iter().position(|body| body.character.is_some()) else {
        return Contact { restitution: draft.surface.material.restitution as f32, ..contact };
    };
    let pair = [draft.bodies[side], draft.bodies[1 - side]];
    let sign = if side == 0 { 1.0 } else { -1.0 };
    let is_walking = pair[0].character().is_some_and(Character::is_grounded);
    // Along any other than the true normal, the two may go on sinking into each other.
    let most = if is_litter(pair[0], pair[1]) { TRODDEN_DEPTH } else { LENIENT_DEPTH };
    let has_room = draft.apart.distance > -most * pair_depth(draft.bodies, draft.parts);
    let normal = match pair[1].kind {
        BodyKind::Dynamic if has_room => {
            tread(context, pair, [poses[side], poses[1 - side]], draft.apart.normal * sign, is_walking).1 * sign
        }
        _ => draft.apart.normal,
    };
    Contact { friction: 0.0, normal: narrow::<D>(normal), ..contact }
}
