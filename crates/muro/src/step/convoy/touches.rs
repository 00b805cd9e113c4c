//! A convoy's contacts, which are found anew for each round and start from the last one's impulses.

use muro_geometry::raw::{Manifold, Motion, Moving, manifold};
use muro_geometry::{Aabb, Dim, Pose, Vector};

use super::Setting;
use super::rounds::{Member, Role};
use crate::base::tolerance::WARM_ALIGNMENT;
use crate::base::{BodyId, StepContext, Twist};
use crate::body::{Body, Firmness, mixed_surface};
use crate::contact::{
    Approach, Contact, ContactDraft, Near, for_part_pairs, foresee, gather, pair_separation, pair_skin, recycled, widen,
};
use crate::guard::{StepView, Walls};
use crate::motion::TouchNote;
use crate::solver::{Assembly, AssemblyBody, Link, WALL, wall_course};
use crate::step::cluster::bouncing;

/// In place of a link's number, if it is none of the step's contacts.
const UNLISTED: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct Touches<D: Dim> {
    /// Those of the last round, in order of [`key`]. Their impulses are those of a whole step, and a number is a place among the
    /// results.
    old: Vec<Link<D>>,
    /// The bodies have not moved since those were made.
    is_fresh: bool,
    near: Vec<Near<'static, D>>,
    /// Members, with the boxes around what they are about to do.
    boxes: Vec<(u32, Aabb<D>)>,
}

fn key<D: Dim>(link: &Link<D>) -> (u32, BodyId, [u64; 2]) {
    (link.members[0], link.contact.other, link.contact.parts)
}

fn scale_impulses(contact: &mut Contact, factor: f64) {
    let factor = factor as f32;
    contact.points.iter_mut().for_each(|point| point.impulse *= factor);
    contact.friction_impulse *= factor;
    contact.twist_impulse *= factor;
}

/// The links that a member owns.
fn owned<D: Dim>(links: &[Link<D>], member: usize) -> &[Link<D>] {
    let rest = &links[links.partition_point(|link| (link.members[0] as usize) < member)..];
    &rest[..rest.partition_point(|link| link.members[0] as usize == member)]
}

impl<D: Dim> Touches<D> {
    pub fn begin(&mut self) {
        self.old.clear();
        self.is_fresh = false;
    }

    /// The members that touch anything, some of them more than once.
    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.old.iter().flat_map(|link| link.members).filter(|&member| member != WALL).map(|member| member as usize)
    }

    /// Starts from the step's own contacts among the members and with walls.
    pub fn take_collected(&mut self, setting: Setting<D>, members: &[Member<D>], results: &mut Vec<(u32, Contact)>) {
        let Setting { plans, contacts, .. } = setting;
        for (member, own) in members.iter().zip(0..) {
            let plan = &plans.list[member.rank];
            for number in contacts.range(member.rank) {
                let mut contact = contacts.list[number as usize];
                let other = match plans
                    .rank(contact.other_slot)
                    .map(|rank| (rank, members.binary_search_by_key(&rank, |other| other.rank)))
                {
                    None => WALL,
                    Some((rank, Ok(other))) if !plan.blocks(&plans.list[rank]) => other as u32,
                    Some(_) => continue,
                };
                let mut link = Link { number: UNLISTED, ..Link::new(contact, [own, other]) };
                if plan.firmness == Firmness::RIGID {
                    link.number = results.len() as u32;
                    contact.total_normal_impulse = 0.0;
                    results.push((number, contact));
                } else {
                    // The soft solver has applied those impulses, and keeps them.
                    scale_impulses(&mut link.contact, 0.0);
                    link.contact.friction = 0.0;
                }
                self.old.push(link);
            }
        }
        self.old.sort_unstable_by_key(key);
        self.is_fresh = true;
    }

    /// Gives an assembly the links of its bodies, for a span of the step.
    pub fn fill<'w>(
        &mut self,
        setting: Setting<'_, 'w, D>,
        walls: &Walls<'w, D>,
        members: &[Member<D>],
        poses: &[Pose<D>],
        span: [f64; 2],
        assembly: &mut Assembly<D>,
    ) {
        let view = setting.view;
        let role = |member: &u32| members.get(*member as usize).map(|member| member.role);
        let has = |link: &Link<D>, wanted: Role| link.members.iter().any(|member| role(member) == Some(wanted));
        // A walker's contacts have been readied for it, and last the step.
        let kept =
            self.old.iter().filter(|link| !has(link, Role::Crushed) && (self.is_fresh || has(link, Role::Walker)));
        assembly.links.extend(kept);
        if !self.is_fresh {
            let mut near = recycled(std::mem::take(&mut self.near));
            let mut finder = Finder { view, walls, time: span[0], old: &self.old, members, poses, assembly };
            (0..members.len()).for_each(|member| finder.add_walls(member, &mut near));
            finder.add_pairs(&mut self.boxes);
            self.near = recycled(near);
            assembly.links.sort_unstable_by_key(key);
        }
        for link in &mut assembly.links {
            scale_impulses(&mut link.contact, span[1] - span[0]);
            if link.members[1] == WALL {
                let centre = assembly.bodies[link.members[0] as usize].centre;
                link.wall = wall_course(view.drives.leg(link.contact.other_slot), centre, span, view.context.seconds);
            }
        }
    }

    pub fn has_walls(&self, assembly: &Assembly<D>, member: usize) -> bool {
        owned(&assembly.links, member).iter().any(|link| link.members[1] == WALL)
    }

    /// Notes the touches of a member that the step's contacts do not tell of. Returns how deep it is in the walls.
    pub fn note(
        &self,
        view: StepView<D>,
        assembly: &Assembly<D>,
        member: usize,
        time: f64,
        notes: &mut Vec<TouchNote<D>>,
    ) -> f64 {
        let AssemblyBody { slot, centre, .. } = assembly.bodies[member];
        let mut sunk: f64 = 0.0;
        for Link { contact, number, .. } in owned(&assembly.links, member) {
            sunk = sunk.max(if contact.with_wall { -contact.least_gap() } else { 0.0 });
            if *number == UNLISTED
                && contact.total_normal_impulse > 0.0
                && view.body(slot).is_reported_with(view.body(contact.other_slot))
            {
                notes.push(TouchNote {
                    time,
                    other: contact.other_slot,
                    since: time,
                    parts: contact.parts,
                    point: centre + contact.load_arm::<D>(),
                    normal: widen::<D>(contact.normal),
                    impulse: contact.total_normal_impulse.into(),
                    stays: true,
                });
            }
        }
        sunk
    }

    /// Keeps the links of a round that has been taken over `span`, in which forces acted for `driven` seconds.
    pub fn conclude(
        &mut self,
        context: &StepContext<D>,
        assembly: &Assembly<D>,
        span: [f64; 2],
        driven: f64,
        results: &mut [(u32, Contact)],
    ) {
        self.is_fresh = false;
        self.old.clone_from(&assembly.links);
        for link in &mut self.old {
            let is_steady = driven > 0.5 * assembly.seconds;
            scale_impulses(&mut link.contact, context.seconds / assembly.seconds);
            if let Some((_, contact)) = results.get_mut(link.number as usize) {
                contact.total_normal_impulse += link.contact.total_normal_impulse;
                contact.touching |= link.contact.touching;
                if is_steady {
                    scale_impulses(contact, 0.0);
                    contact.inherit(&link.contact);
                }
            }
            for index in (0..usize::from(link.contact.count)).filter(|_| span[1] < 1.0) {
                let measures = assembly.measures(
                    link,
                    widen::<D>(link.contact.points[index].arm),
                    widen::<D>(link.contact.normal),
                );
                let mean = |side: usize| {
                    assembly.bodies.get(link.members[side] as usize).map_or(link.wall.mean, |body| body.course.mean)
                };
                let speed = measures[0].dot(&mean(0)) + measures[1].dot(&mean(1));
                link.contact.points[index].gap += (speed * (span[1] - span[0]) * context.seconds) as f32;
            }
        }
    }
}

/// Finds the links of a round that starts within the step.
struct Finder<'a, 'w, D: Dim> {
    view: StepView<'w, D>,
    walls: &'a Walls<'w, D>,
    /// The fraction of the step at which the round starts.
    time: f64,
    old: &'a [Link<D>],
    members: &'a [Member<D>],
    poses: &'a [Pose<D>],
    assembly: &'a mut Assembly<D>,
}

impl<'w, D: Dim> Finder<'_, 'w, D> {
    fn body(&self, member: usize) -> &'w Body<D> {
        self.view.body(self.members[member].slot)
    }

    fn is_solid(&self, member: usize) -> bool {
        self.members[member].role == Role::Tracked && !self.body(member).sensor
    }

    fn find_old(&self, member: usize, other: BodyId, parts: [u64; 2]) -> Option<&Link<D>> {
        self.old.binary_search_by_key(&(member as u32, other, parts), key).ok().map(|index| &self.old[index])
    }

    fn add(&mut self, draft: &ContactDraft<D>, points: &Manifold<D>, members: [u32; 2], poses: [&Pose<D>; 2]) {
        let centre = self.assembly.bodies[members[0] as usize].centre;
        let contact = bouncing(self.view.context, draft, points, centre, poses);
        let mut link = Link { number: UNLISTED, ..Link::new(contact, members) };
        if let Some(old) = self.find_old(members[0] as usize, contact.other, contact.parts) {
            link.number = old.number;
            if old.contact.normal.dot(contact.normal) > WARM_ALIGNMENT && !points.is_empty() {
                link.contact.inherit(&old.contact);
            }
        }
        self.assembly.links.extend((!points.is_empty()).then_some(link));
    }

    fn add_walls(&mut self, member: usize, near: &mut Vec<Near<'w, D>>) {
        let Self { walls, time, .. } = *self;
        if !(self.is_solid(member) && self.members[member].near_walls) {
            return;
        }
        let body = self.body(member);
        let pose = self.poses[member];
        let touch = self.view.context.tolerances.touch();
        let margin = touch.max(2.0 * body.form.skin);
        gather(walls, body, &pose, time, margin, near);
        for one in near.iter() {
            let other = walls.body(one.wall.slot);
            let parts = [one.part as u64, one.wall.found.part];
            if one.apart.distance <= touch || self.find_old(member, other.id, parts).is_some() {
                let draft = ContactDraft {
                    bodies: [body, other],
                    other_slot: one.wall.slot,
                    parts,
                    apart: one.apart,
                    surface: one.surface,
                };
                self.add(&draft, &one.manifold(body, &pose, margin), [member as u32, WALL], [&pose, &other.pose]);
            }
        }
    }

    fn motion(&self, member: usize) -> Motion<D> {
        let own = &self.assembly.bodies[member];
        let Twist { linear: shift, angular: turn } = own.free.mean * self.assembly.seconds;
        Motion { pivot: own.centre, shift, turn }
    }

    /// Sorts the members' boxes along the axis on which they lie furthest apart, and tries each pair that overlaps.
    fn add_pairs(&mut self, boxes: &mut Vec<(u32, Aabb<D>)>) {
        boxes.clear();
        let common = self.motion(0).shift;
        for member in (0..self.members.len()).filter(|&member| self.is_solid(member)) {
            let Motion { shift, turn, .. } = self.motion(member);
            let form = &self.body(member).form;
            boxes.push((
                member as u32,
                form.swept_bounds(&self.poses[member], shift - common, turn.length()).grown(form.skin),
            ));
        }
        let spread = Aabb::<D>::of_points(boxes.iter().map(|own| own.1.centre())).half();
        let axis = (0..D::N).max_by(|&a, &b| spread.at(a).total_cmp(&spread.at(b))).unwrap_or(0);
        boxes.sort_unstable_by(|a, b| a.1.min.at(axis).total_cmp(&b.1.min.at(axis)));
        for (place, (own, bounds)) in boxes.iter().enumerate() {
            let later = boxes[place + 1..].iter().take_while(|other| other.1.min.at(axis) <= bounds.max.at(axis));
            for (other, _) in later.filter(|other| other.1.overlaps(bounds)) {
                self.add_pair([*own.min(other) as usize, *own.max(other) as usize]);
            }
        }
    }

    /// Pieces get a contact if they touch, if they did and are still near, or if a sweep finds that they are about to.
    fn add_pair(&mut self, members: [usize; 2]) {
        let view = self.view;
        let bodies = members.map(|member| self.body(member));
        if !bodies[0].meets(bodies[1], view.hooks) {
            return;
        }
        let touch = view.context.tolerances.touch();
        let poses = members.map(|member| self.poses[member]);
        let motions = members.map(|member| self.motion(member));
        let arc = |side: usize| bodies[side].form.swing * motions[side].turn.length().min(2.0);
        let closing = (motions[0].shift - motions[1].shift).length() + arc(0) + arc(1);
        let margin = 2.0 * bodies[0].form.skin.min(bodies[1].form.skin);
        for_part_pairs(bodies, poses.each_ref(), closing + margin, &mut |parts, a, b| {
            let margin = 2.0 * pair_skin(bodies, parts);
            let mut apart = pair_separation([a, b], pair_skin(bodies, parts), closing.max(margin).max(touch), None);
            let stays = apart.distance < margin && self.find_old(members[0], bodies[1].id, parts).is_some();
            if apart.distance > touch && !stays {
                let approach = |side: usize| {
                    let moving = Moving::new([a, b][side], &motions[side]);
                    Approach { body: bodies[side], pose: &poses[side], part: parts[side], moving }
                };
                let sweep = || foresee(self.walls, [approach(0), approach(1)], apart.normal, self.time);
                let Some((ahead, _)) = (apart.distance < closing).then(sweep).flatten() else { return };
                apart = ahead;
            }
            if let Some(surface) = mixed_surface(view.hooks, bodies, parts, apart.normal) {
                let points = manifold(a, b, &apart, apart.distance.max(0.0) + margin);
                let draft = ContactDraft { bodies, other_slot: self.members[members[1]].slot, parts, apart, surface };
                self.add(&draft, &points, members.map(|member| member as u32), poses.each_ref());
            }
        });
    }
}
