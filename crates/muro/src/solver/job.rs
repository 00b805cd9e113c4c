//! One thread's share of a step's islands, from the bodies to the results.

use crate::base::Threads;
use muro_geometry::{Dim, Vector};

use super::SolverOutput;
use super::assembly::{Assembly, AssemblyBody, Link, WALL, friction_load_limit, wall_course};
use super::bounce::Bouncer;
use super::jam::{Jam, JamCheck};
use super::linkage::Borne;
use super::rigid::RigidSolver;
use super::soft::Pace;
use super::soft::problem::Problem;
use super::soft::tethers::Tethers;
use crate::base::tolerance::{ALWAYS_RIGID, HEAP_GIVE};
use crate::base::{StepContext, Twist};
use crate::body::{Body, Coast, Firmness};
use crate::contact::{Contact, Contacts, Plans, widen};
use crate::guard::{Blockage, Drives};
use crate::island::Islands;
use crate::joint::Joints;

/// What every job reads.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a, D: Dim> {
    pub context: &'a StepContext<D>,
    pub bodies: &'a [Body<D>],
    pub plans: &'a Plans<D>,
    pub contacts: &'a Contacts,
    pub drives: &'a Drives<D>,
    pub islands: &'a Islands,
    pub joints: &'a Joints<D>,
    /// The soft contacts that give way to a jam, in order of number, and their softness as for a [`Link`].
    pub eased: &'a [(u32, f32)],
}

impl<'a, D: Dim> Inputs<'a, D> {
    #[inline(always)]
    pub fn body(&self, rank: u32) -> &'a Body<D> {
        &self.bodies[self.plans.list[rank as usize].slot as usize]
    }

    /// How the wall of a rank's contact moves.
    #[inline]
    pub fn wall_course(&self, rank: u32, contact: &Contact) -> Coast<D> {
        let centre = self.plans.list[rank as usize].centre;
        wall_course(self.drives.leg(contact.other_slot), centre, [0.0, 1.0], self.context.seconds)
    }

    /// The rank of the other mover of a contact, or `Some(None)` for a wall. `None` if the solver is to leave the contact alone.
    #[inline(always)]
    pub fn other_side(&self, rank: u32, contact: &Contact) -> Option<Option<usize>> {
        let own = &self.plans.list[rank as usize];
        let other = self.plans.rank(contact.other_slot);
        let is_left =
            other.map(|other| &self.plans.list[other]).is_some_and(|other| other.crushed || own.blocks(other));
        (!(own.crushed || is_left)).then_some(other)
    }

    /// The softness of a contact that gives way to a jam.
    #[inline(always)]
    pub fn easing(&self, number: u32) -> Option<f32> {
        self.eased.binary_search_by_key(&number, |eased| eased.0).ok().map(|index| self.eased[index].1)
    }

    /// Whether a moving wall touches any of these.
    pub fn are_driven(&self, ranks: &[u32]) -> bool {
        let is_driven = |contact: &Contact| contact.with_wall && self.drives.leg(contact.other_slot).is_some();
        let mut near_walls = ranks.iter().filter(|&&rank| self.plans.list[rank as usize].near_walls);
        !self.drives.legs().is_empty() && near_walls.any(|&rank| self.contacts.of(rank as usize).iter().any(is_driven))
    }

    /// The greatest load whose friction a moving wall has to overcome in a heap.
    pub fn most_friction_load(&self, ranks: &[u32]) -> f64 {
        let [mut mass, mut momentum] = [0.0; 2];
        for &rank in ranks {
            let plan = &self.plans.list[rank as usize];
            let walls = self.contacts.of(rank as usize).iter().filter(|contact| contact.with_wall);
            let blows = walls.map(|wall| {
                (self.body(rank).velocity.linear - self.wall_course(rank, wall).mean.linear)
                    .dot(widen::<D>(wall.normal))
            });
            mass += 1.0 / plan.inverse_mass;
            momentum += blows.fold(0.0, f64::max) / plan.inverse_mass;
        }
        friction_load_limit(self.context, ranks.len(), mass, momentum)
    }

    /// A rank's body under its forces for the whole step.
    #[inline]
    pub fn assembly_body(&self, rank: u32, is_in_heap: bool) -> AssemblyBody<D> {
        let Self { context, plans, .. } = *self;
        let (body, plan) = (self.body(rank), &plans.list[rank as usize]);
        if plan.is_character {
            let launch = &plans.launches[rank as usize];
            let own = AssemblyBody::coasting(context, plan.slot, body, &body.pose, Twist::straight(launch.velocity));
            return own.launched(launch, context.seconds);
        }
        let velocity = if is_in_heap { body.settling_velocity(context) } else { body.starting_velocity(context) };
        let own = AssemblyBody::coasting(context, plan.slot, body, &body.pose, velocity);
        if plan.crushed { own.left_out() } else { own.under_forces(context, body, context.seconds) }
    }

    /// Fills an assembly with the bodies of `ranks`, and their contacts with walls and one another. `place` finds a
    /// rank among them.
    pub fn assemble(&self, ranks: &[u32], place: impl Fn(usize) -> Option<u32>, assembly: &mut Assembly<D>) {
        let Self { context, contacts, .. } = *self;
        assembly.begin(context.seconds, u32::MAX);
        assembly.bodies.extend(ranks.iter().map(|&rank| self.assembly_body(rank, ranks.len() > ALWAYS_RIGID)));
        for (&rank, own) in ranks.iter().zip(0..) {
            for number in contacts.range(rank as usize) {
                let contact = contacts.list[number as usize];
                let members =
                    self.other_side(rank, &contact).and_then(|other| Some([own, other.map_or(Some(WALL), &place)?]));
                let wall = self.wall_course(rank, &contact);
                assembly.links.extend(members.map(|members| Link { wall, number, ..Link::new(contact, members) }));
            }
        }
    }
}

/// Some islands that are solved in the same way, one after the other or side by side.
#[derive(Clone, Debug)]
pub(super) struct Job {
    pub firmness: Firmness,
    /// In the solver's list of islands.
    pub islands: std::ops::Range<u32>,
}

/// What a thread solves jobs with, and what has come of the last one.
#[derive(Debug, Default)]
pub(super) struct Desk<D: Dim> {
    soft: Problem,
    tethers: Tethers<D>,
    rigid: RigidSolver,
    bouncer: Bouncer<D>,
    assembly: Assembly<D>,
    check: JamCheck<D>,
    /// The ranks of a soft job, island by island.
    ranks: Vec<u32>,
    /// A rigid job's results: contacts by number, and courses by rank.
    contacts: Vec<(u32, Contact)>,
    courses: Vec<(u32, Option<Coast<D>>)>,
    pub found: Findings<D>,
}

/// The jams that solving has shown.
#[derive(Debug, Default)]
pub(super) struct Findings<D: Dim> {
    /// Those for which a wall has to halt.
    pub jams: Vec<Jam<D>>,
    /// The bodies that the others crush, by slot.
    pub victims: Vec<(u32, Blockage<D>)>,
    /// The soft contacts that are to give way before either is decided. See [`Inputs::eased`].
    pub eased: Vec<(u32, f32)>,
}

impl<D: Dim> Findings<D> {
    pub fn take_from(&mut self, other: &mut Self) {
        self.jams.append(&mut other.jams);
        self.victims.append(&mut other.victims);
        self.eased.append(&mut other.eased);
    }
}

impl<D: Dim> Desk<D> {
    /// Solves the islands with these numbers.
    pub fn solve(&mut self, inputs: &Inputs<D>, threads: &Threads, firmness: Firmness, islands: &[u32]) {
        self.contacts.clear();
        self.courses.clear();
        self.ranks.clear();
        if firmness == Firmness::RIGID {
            return islands.iter().for_each(|&island| self.solve_rigidly(inputs, inputs.islands.ranks(island)));
        }
        islands.iter().for_each(|&island| self.ranks.extend_from_slice(inputs.islands.ranks(island)));
        self.soft.solve(inputs, threads, &Pace::of(inputs.context, firmness), &self.ranks, &mut self.tethers);
    }

    fn solve_rigidly(&mut self, inputs: &Inputs<D>, ranks: &[u32]) {
        let Self { rigid, assembly, .. } = self;
        inputs.assemble(ranks, |rank| Some(inputs.islands.place(rank)), assembly);
        rigid.solve(inputs.context, assembly);
        if let Some(jam) = rigid.ease_jam(inputs.context, assembly, &mut self.check) {
            return self.note_jam(inputs, jam);
        }
        self.bouncer.apply(inputs.context, assembly);
        let is_sound = assembly.is_sound();
        self.contacts.extend(assembly.links.iter().filter(|_| is_sound).map(|link| (link.number, link.contact)));
        // A body that nothing presses on flies more exactly without the solver.
        let first = self.courses.len();
        self.courses.extend(ranks.iter().map(|&rank| (rank, None)));
        for link in assembly.links.iter().filter(|link| is_sound && link.is_active()) {
            for member in link.members.map(|member| member as usize).into_iter().filter(|&member| member < ranks.len())
            {
                self.courses[first + member].1 = Some(assembly.bodies[member].course);
            }
        }
    }

    fn note_jam(&mut self, inputs: &Inputs<D>, jam: Jam<D>) {
        let before = self.found.victims.len();
        self.found.victims.extend(self.check.victims(&jam, inputs.bodies).map(|slot| (slot, jam.blockage)));
        self.found.jams.extend((self.found.victims.len() == before).then_some(jam));
    }

    /// Hands the results over: the impulses to the contacts and the joints, and the courses to `proposals`.
    pub fn deliver(&mut self, context: &StepContext<D>, output: &mut SolverOutput<D>) {
        let SolverOutput { contacts, proposals, tethered, .. } = output;
        self.contacts.iter().for_each(|&(number, contact)| contacts.list[number as usize] = contact);
        self.courses.iter().for_each(|&(rank, course)| proposals[rank as usize] = course);
        if !self.ranks.is_empty() {
            self.soft.store::<D>(&mut contacts.list);
            for coupling in self.tethers.finish() {
                let index = coupling.index as usize;
                tethered.resize(tethered.len().max(index + 1), None);
                tethered[index] = Some(Borne { forces: coupling.forces, impulse: coupling.borne });
            }
            for (place, &rank) in self.ranks.iter().enumerate() {
                proposals[rank as usize] = self.soft.proposal(place, context);
            }
        }
    }

    /// Looks for a jam in an island that has been solved softly and delivered. If `may_ease`, its bodies first give way to each
    /// other, as in [`RigidSolver::ease_jam`].
    pub fn check_heap(&mut self, inputs: &Inputs<D>, ranks: &[u32], proposals: &[Option<Coast<D>>], may_ease: bool) {
        self.check.begin();
        for (&rank, course) in ranks.iter().filter_map(|rank| Some((rank, proposals[*rank as usize]?))) {
            let plan = &inputs.plans.list[rank as usize];
            let body = inputs.body(rank);
            self.check.add_body(inputs.context, body.inertia.mass, body.velocity.linear, course);
            for contact in inputs.contacts.of(rank as usize) {
                self.check.add_contact(plan.slot, plan.centre, contact, inputs.wall_course(rank, contact).mean);
            }
        }
        let Some(jam) = self.check.verdict(inputs.context.seconds) else { return };
        let rooms = || {
            let numbers =
                ranks.iter().flat_map(|&rank| inputs.contacts.range(rank as usize).map(move |number| (rank, number)));
            numbers.filter_map(|(rank, number)| {
                let contact = &inputs.contacts.list[number as usize];
                let other = &inputs.plans.list[inputs.other_side(rank, contact)??];
                let room =
                    HEAP_GIVE * other.inradius.min(inputs.plans.list[rank as usize].inradius) + contact.least_gap();
                (jam.includes(contact.total_normal_impulse.into()) && room > 0.0).then_some((number, room))
            })
        };
        let [most, all] = rooms().fold([0.0; 2], |[most, all], (_, room)| [f64::max(most, room), all + room]);
        if may_ease && jam.blockage.squeeze.is_some_and(|(_, depth)| depth < all) {
            self.found.eased.extend(rooms().map(|(number, room)| (number, (jam.softness * room / most) as f32)));
        } else {
            self.note_jam(inputs, jam);
        }
    }

    /// Adds the bounces among `ranks`, which are in order and have been solved softly. [`Self::deliver`] must follow.
    pub fn bounce_heap(&mut self, inputs: &Inputs<D>, ranks: &[u32], proposals: &[Option<Coast<D>>]) {
        let assembly = &mut self.assembly;
        inputs.assemble(ranks, |rank| ranks.binary_search(&(rank as u32)).ok().map(|place| place as u32), assembly);
        for (body, &rank) in assembly.bodies.iter_mut().zip(ranks) {
            body.course = proposals[rank as usize].unwrap_or(body.course);
        }
        self.bouncer.apply(inputs.context, assembly);
        self.ranks.clear();
        self.contacts.clear();
        self.courses.clear();
        if assembly.is_sound() {
            self.contacts.extend(assembly.links.iter().map(|link| (link.number, link.contact)));
            let courses = ranks.iter().zip(&assembly.bodies);
            self.courses.extend(courses.map(|(&rank, body)| (rank, proposals[rank as usize].and(Some(body.course)))));
        }
    }
}
