//! The solver: proposes how touching bodies move. It is the soft step (Catto, "Solver2D", 2024): several substeps,
//! each with one pass of springy contacts and one that takes their excess speed out again.
//!
//! Contacts are coloured so that no two of a colour share a dynamic body, and eight of a colour are solved at once.
//! A body's motion is kept as a shift and a turn from the start of the step, and gaps follow those linearly, which is
//! exact for rolling balls. Bounces never come here: the sweeps find them at their exact time.

mod batch;
mod lanes;

use super::Env;
use super::contacts::{Contact, narrow, widen};
use crate::body::{Coast, Twist};
use crate::character;
use crate::glam::{DVec3, Mat3, Vec3};
use crate::{Dim, Vector, World};
use batch::{Batches, Softness};
use muro_geometry::raw::simd::prefetch;
use muro_geometry::with_simd;

/// Substeps a second. Contacts are springs of an eighth of this frequency, and of a quarter against walls.
const SUBSTEP_RATE: f64 = 240.0;
const MOST_SUBSTEPS: f64 = 16.0;
const DAMPING_RATIO: f64 = 10.0;
/// Colours, each a bit of a mask. Contacts that find none free are solved one at a time.
const COLOURS: usize = 64;

/// A linear and an angular part. In 2D all three numbers are in the first half.
type Packed = [[f32; 4]; 2];

fn pack<D: Dim>(twist: Twist<D>) -> Packed {
    let (linear, angular) = (narrow::<D>(twist.linear), D::lift_angular(twist.angular).as_vec3());
    if D::N == 2 {
        [[linear.x, linear.y, angular.z, 0.0], [0.0; 4]]
    } else {
        [linear, angular].map(|v| [v.x, v.y, v.z, 0.0])
    }
}

fn unpack<D: Dim>([first, second]: Packed) -> Twist<D> {
    let angular = if D::N == 2 { first } else { second };
    Twist {
        linear: Vector::from_fn(|axis| first[axis].into()),
        angular: D::lower_angular(Vec3::from_slice(&angular).as_dvec3()),
    }
}

/// What the passes read and write of a body, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct State {
    velocity: Packed,
    moved: Packed,
}

/// What stays the same for a body throughout the step.
#[derive(Clone, Copy, Debug)]
struct Member {
    centre: DVec3,
    linear: Vec3,
    angular: Mat3,
    /// The velocity that forces add in a substep.
    gain: Packed,
    /// What drag adds to the mean velocity, beyond the end velocity that the solver starts from.
    glide: Packed,
    /// The colours of its contacts; `None` for a body that contacts do not move.
    colours: Option<u64>,
}

impl Member {
    fn of_character<D: Dim>(body: &crate::Body<D>, solid: &character::Solid<D>, substep: f64) -> Self {
        Self {
            linear: narrow::<D>(Vector::splat(solid.inverse_mass)),
            gain: pack(Twist::<D>::straight(solid.acceleration * substep)),
            colours: (solid.inverse_mass > 0.0).then_some(0),
            ..Self::immovable(D::lift(body.centre_of_mass()))
        }
    }

    fn immovable(centre: DVec3) -> Self {
        Self {
            centre,
            linear: Vec3::ZERO,
            angular: Mat3::ZERO,
            gain: Packed::default(),
            glide: Packed::default(),
            colours: None,
        }
    }
}

/// A contact, with the members that it joins.
#[derive(Clone, Copy, Debug, Default)]
struct Link {
    contact: u32,
    members: [u32; 2],
    /// Its colour and number of points, by which links are sorted.
    group: u16,
    /// How many contacts two movers have, in 3D. Each is softer by the root of this: at full stiffness a stack of
    /// compounds keeps rocking, and at an even share it buckles.
    siblings: u16,
}

#[derive(Debug, Default)]
pub(crate) struct Solver {
    /// Each rank's member. Member 0 stands for everything that is fixed.
    member_of: Vec<u32>,
    members: Vec<Member>,
    states: Vec<State>,
    /// Each member's velocity before the last substep.
    before: Vec<Packed>,
    links: Vec<Link>,
    sorted: Vec<Link>,
    planar: Batches<2, 1>,
    spatial: Batches<3, 3>,
}

impl Solver {
    /// How the solver would have a body move, if it has contacts.
    #[inline]
    pub fn proposal<D: Dim>(&self, rank: usize, env: &Env<D>) -> Option<Coast<D>> {
        let member = self.member_of.get(rank).copied().filter(|&member| member != 0)? as usize;
        let State { velocity, moved } = self.states[member];
        let mean = unpack::<D>(moved) * (1.0 / env.seconds) + unpack(self.members[member].glide);
        let end = unpack::<D>(velocity);
        let sum = mean + end;
        (sum.linear.is_finite() && sum.angular.is_finite()).then_some(Coast { mean, end })
    }

    fn add(&mut self, member: Member, velocity: Packed) -> u32 {
        self.members.push(member);
        self.states.push(State { velocity, moved: Packed::default() });
        self.members.len() as u32 - 1
    }

    /// Takes the first colour that both members have free. Walls take the last, so that they have the last word.
    fn link(&mut self, index: u32, contact: &Contact, members: [u32; 2], siblings: u16) {
        let taken = members.iter().fold(0, |all, &member| all | self.members[member as usize].colours.unwrap_or(0));
        let colour = match u64::trailing_ones(taken) {
            64 => 64,
            _ if contact.with_wall => 63 - taken.leading_ones(),
            first_free => first_free,
        };
        for member in members {
            if let Some(colours) = &mut self.members[member as usize].colours {
                *colours |= 1u64.unbounded_shl(colour);
            }
        }
        self.links.push(Link {
            contact: index,
            members,
            group: 4 * colour as u16 + u16::from(contact.count - 1),
            siblings,
        });
    }

    /// A counting sort, which keeps the order of ids within each group.
    fn sort(&mut self) {
        let mut starts = [0; 4 * (COLOURS + 1) + 1];
        self.links.iter().for_each(|link| starts[link.group as usize + 1] += 1);
        (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        self.sorted.resize(self.links.len(), Link::default());
        for link in &self.links {
            self.sorted[starts[link.group as usize]] = *link;
            starts[link.group as usize] += 1;
        }
    }
}

#[inline(never)]
pub(super) fn propose<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    world.scratch.solver.member_of.clear();
    if world.scratch.contacts.list.is_empty() {
        return;
    }
    let substeps = (env.seconds * SUBSTEP_RATE - 1e-6).ceil().clamp(2.0, MOST_SUBSTEPS);
    let substep = env.seconds / substeps;
    enrol(world, env, substep);
    let (solver, contacts) = (&mut world.scratch.solver, &mut world.scratch.contacts.list);
    solver.sort();
    let pace = Pace {
        substeps: substeps as u32,
        substep: substep as f32,
        softness: [0.125, 0.25].map(|cycles| Softness::new(cycles, DAMPING_RATIO, substep)),
        push_out: env.tolerances.push_out() as f32,
    };
    let Solver { members, states, before, sorted, planar, spatial, .. } = solver;
    if const { D::N == 2 } {
        solve_planar(planar, sorted, contacts, members, (states, before), &pace);
    } else {
        solve_spatial(spatial, sorted, contacts, members, (states, before), &pace);
    }
}

/// Makes a member of every body with a contact, and a link of every contact.
fn enrol<D: Dim>(world: &mut World<D>, env: &Env<D>, substep: f64) {
    let super::Scratch { solver, plans, contacts, drives, .. } = &mut world.scratch;
    solver.members.clear();
    solver.states.clear();
    solver.links.clear();
    solver.member_of.resize(plans.list.len(), 0);
    solver.add(Member::immovable(DVec3::ZERO), Packed::default());
    for (slot, leg) in &drives.legs {
        // A wall that was halted will most likely be halted again, and must not be promised to its neighbours.
        let body = &world.bodies[*slot as usize];
        let velocity = if body.memory.held || leg.span()[1] < 1.0 { Twist::ZERO } else { body.velocity };
        solver.add(Member::immovable(D::lift(body.pose.position)), pack(velocity));
    }
    let member_of = |solver: &mut Solver, rank: usize| {
        let plan = &plans.list[rank];
        if solver.member_of[rank] == 0 && !plan.is_character {
            let body = &world.bodies[plan.slot as usize];
            let mobility = body.inertia.mobility(&body.pose);
            let dragged = body.coast(body.velocity, Twist::ZERO, env.seconds, env.gravity, env.tolerances);
            let member = Member {
                centre: D::lift(plan.centre),
                linear: narrow::<D>(mobility.linear),
                angular: mobility.angular.as_mat3(),
                gain: pack(body.acceleration(env.gravity) * substep),
                glide: pack(dragged.mean - dragged.end),
                colours: Some(0),
            };
            solver.member_of[rank] = solver.add(member, pack(dragged.end));
        }
        solver.member_of[rank]
    };
    for rank in 0..plans.list.len() {
        for index in contacts.range(rank) {
            let contact = &contacts.list[index as usize];
            let ahead = contacts.list.get(index as usize + 12).map(|contact| contact.other_slot);
            if ahead.and_then(|slot| plans.rank(slot)).is_some_and(|rank| solver.member_of[rank] == 0) {
                prefetch(ahead.map(|slot| &world.bodies[slot as usize]), usize::MAX);
            }
            let (plan, theirs) = (&plans.list[rank], plans.rank(contact.other_slot));
            let mut own = member_of(solver, rank);
            let mut other = match theirs {
                Some(other) => member_of(solver, other),
                None => drives.position(contact.other_slot).map_or(0, |drive| drive as u32 + 1),
            };
            if plan.is_character || theirs.is_some_and(|other| plans.list[other].is_character) {
                let [a, b] = [plan.slot, contact.other_slot].map(|slot| &world.bodies[slot as usize]);
                let normal = widen::<D>(contact.normal);
                let (member, walker, thing, towards) =
                    if plan.is_character { (&mut own, a, b, normal) } else { (&mut other, b, a, -normal) };
                let Some(solid) = character::as_solid(env, walker, thing, towards) else { continue };
                *member = solver
                    .add(Member::of_character(walker, &solid, substep), pack(Twist::<D>::straight(solid.velocity)));
            }
            solver.link(index, contact, [own, other], if D::N == 3 { siblings(contacts.of(rank), contact) } else { 1 });
        }
    }
}

#[inline(always)]
fn siblings(owned: &[Contact], contact: &Contact) -> u16 {
    let same_pair = |other: &&Contact| other.other == contact.other && other.touching;
    if contact.with_wall { 1 } else { owned.iter().filter(same_pair).count().clamp(1, 64) as u16 }
}

#[derive(Clone, Copy, Debug)]
struct Pace {
    substeps: u32,
    substep: f32,
    /// Between bodies, and against walls.
    softness: [Softness; 2],
    push_out: f32,
}

macro_rules! solve_in {
    ($name:ident, $linear:literal, $angular:literal) => {
        #[inline(never)]
        fn $name(
            batches: &mut Batches<$linear, $angular>,
            links: &[Link],
            contacts: &mut [Contact],
            members: &[Member],
            (states, before): (&mut [State], &mut Vec<Packed>),
            pace: &Pace,
        ) {
            with_simd!(simd => batches.prepare(simd, links, contacts, members, pace));
            before.clear();
            before.extend(states.iter().map(|state| state.velocity));
            states.iter_mut().zip(members).for_each(|(state, member)| add(&mut state.velocity, member.gain, 1.0));
            with_simd!(simd => batches.warm_start(simd, states));
            for substep in 0..pace.substeps {
                if substep > 0 {
                    repeat_last_change(states, before);
                }
                with_simd!(simd => batches.push(simd, states, pace));
                states.iter_mut().for_each(|state| add(&mut state.moved, state.velocity, pace.substep));
                with_simd!(simd => batches.relax(simd, states, pace));
            }
            batches.store(links, contacts);
        }
    };
}

solve_in!(solve_planar, 2, 1);
solve_in!(solve_spatial, 3, 3);

#[inline(always)]
fn add(sum: &mut Packed, part: Packed, factor: f32) {
    sum.as_flattened_mut().iter_mut().zip(part.as_flattened()).for_each(|(sum, part)| *sum += part * factor);
}

/// Starts a substep with the last one's forces and impulses. Together those made each body's last change of
/// velocity, so repeating that change saves a pass over the contacts.
fn repeat_last_change(states: &mut [State], before: &mut [Packed]) {
    for (state, before) in states.iter_mut().zip(before) {
        let mut change = state.velocity;
        add(&mut change, std::mem::replace(before, state.velocity), -1.0);
        add(&mut state.velocity, change, 1.0);
    }
}
