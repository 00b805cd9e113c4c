//! One block's bodies and contacts, as the solver's passes take them.

use super::schedule::Schedule;
use super::tethers::{Pass, Tethers};
use muro_geometry::glam::{DVec3, Mat3, Vec3};
use muro_geometry::raw::simd::prefetch;
use muro_geometry::{Dim, Vector, with_simd};

use super::Pace;
use super::passes::Batches;
use crate::base::tolerance::AHEAD;
use crate::base::{StepContext, Threads, Twist};
use crate::body::Coast;
use crate::contact::{Contact, Launch, narrow};
use crate::solver::job::Inputs;

/// Colours, each a bit of a mask. Contacts that find none free are solved one at a time.
pub const COLOURS: usize = 64;

/// A twist is kept as one of these in 2D. In 3D it takes two: the linear part and the angular.
pub type Quad = [f32; 4];

#[inline(always)]
pub fn quad(vector: Vec3, last: f32) -> Quad {
    [vector.x, vector.y, vector.z, last]
}

#[inline(always)]
fn push_twist<D: Dim>(quads: &mut Vec<Quad>, twist: Twist<D>) {
    let linear = narrow::<D>(twist.linear);
    let angular = D::lift_angular(twist.angular).as_vec3();
    match D::N {
        2 => quads.push([linear.x, linear.y, angular.z, 0.0]),
        _ => quads.extend([linear, angular].map(|part| quad(part, 0.0))),
    }
}

#[inline(always)]
pub(super) fn twist_of<D: Dim>(quads: &[Quad], member: usize) -> Twist<D> {
    let own = &quads[member * (D::N - 1)..][..D::N - 1];
    Twist {
        linear: Vector::from_fn(|axis| own[0][axis].into()),
        angular: D::lower_angular(Vec3::from_slice(&own[D::N - 2]).as_dvec3()),
    }
}

#[inline(always)]
pub(super) fn set_twist<D: Dim>(quads: &mut [Quad], member: usize, twist: Twist<D>) {
    let linear = narrow::<D>(twist.linear);
    let angular = D::lift_angular(twist.angular).as_vec3();
    match D::N {
        2 => quads[member] = [linear.x, linear.y, angular.z, 0.0],
        _ => quads[2 * member..][..2].copy_from_slice(&[linear, angular].map(|part| quad(part, 0.0))),
    }
}

/// What the passes read and write of the members, a twist for each.
#[derive(Debug, Default)]
struct States {
    velocities: Vec<Quad>,
    moved: Vec<Quad>,
    /// The velocity that forces add in a substep, and from the first on, the velocity before the last.
    before: Vec<Quad>,
}

/// How a body yields to its contacts.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub centre: DVec3,
    /// Along each axis, and last about z, which is all that 2D needs of `angular`.
    pub linear: Quad,
    /// By column.
    pub angular: [Quad; 3],
}

impl Member {
    #[inline(always)]
    fn new(centre: DVec3, linear: Vec3, angular: Mat3) -> Self {
        let columns = [angular.x_axis, angular.y_axis, angular.z_axis].map(|column| quad(column, 0.0));
        Self { centre, linear: quad(linear, angular.z_axis.z), angular: columns }
    }

    pub fn set_angular(&mut self, angular: Mat3) {
        *self = Self::new(self.centre, Vec3::from_slice(&self.linear), angular);
    }

    fn immovable(centre: DVec3) -> Self {
        Self::new(centre, Vec3::ZERO, Mat3::ZERO)
    }
}

/// A contact, with the members that it joins.
#[derive(Clone, Copy, Debug, Default)]
pub struct SoftLink {
    pub contact: u32,
    pub members: [u32; 2],
    /// Its colour and number of points, by which links are sorted.
    pub group: u16,
    /// How many times as soft as others it is.
    pub yielding: f32,
}

impl SoftLink {
    #[inline(always)]
    pub fn colour(&self) -> usize {
        colour_of(self.group)
    }
}

/// The colour of a [`SoftLink::group`].
#[inline(always)]
pub fn colour_of(group: u16) -> usize {
    usize::from(group / 4)
}

/// Member 0 stands for everything that is fixed. The block's bodies follow in order, and then, for each of their
/// contacts with a moving wall, a member that stands for that.
#[derive(Debug, Default)]
pub(crate) struct Problem {
    members: Vec<Member>,
    states: States,
    /// The colours of each member's contacts; `None` for one that contacts do not move.
    colours: Vec<Option<u64>>,
    /// For each of the block's bodies, what drag adds to the mean velocity, beyond the end velocity that the solver
    /// starts from.
    glides: Vec<Quad>,
    links: Vec<SoftLink>,
    sorted: Vec<SoftLink>,
    substeps: u32,
    schedule: Schedule,
    /// By hand.
    planar: Vec<Batches<2, 1>>,
    spatial: Vec<Batches<3, 3>>,
}

impl Problem {
    #[inline(never)]
    pub(in crate::solver) fn solve<D: Dim>(
        &mut self,
        inputs: &Inputs<D>,
        threads: &Threads,
        pace: &Pace,
        ranks: &[u32],
        tethers: &mut Tethers<D>,
    ) {
        self.substeps = pace.substeps;
        self.enrol(inputs, pace, ranks);
        self.link_contacts(inputs, pace, ranks);
        self.sort();
        tethers.prepare(inputs, ranks, pace.substeps, &mut self.members);
        let joints = &mut |velocities: &mut [Quad], pass: Pass| tethers.solve(velocities, pass);
        let Self { members, states, sorted, schedule, planar, spatial, .. } = self;
        let quads = schedule.arrange(sorted, members.len(), threads) * (D::N - 1);
        states.velocities.resize(quads.next_power_of_two(), [0.0; 4]);
        let sources = (&sorted[..], &inputs.contacts.list[..], &members[..]);
        if const { D::N == 2 } {
            solve_planar(planar, (schedule, threads), sources, states, pace, joints);
        } else {
            solve_spatial(spatial, (schedule, threads), sources, states, pace, joints);
        }
    }

    /// Hands the impulses back to the contacts, for the next step and for events.
    #[inline(never)]
    pub fn store<D: Dim>(&mut self, contacts: &mut [Contact]) {
        for hand in 0..self.schedule.hands() {
            if const { D::N == 2 } {
                with_simd!(simd => self.planar[hand].store(simd, &self.sorted, self.substeps as f32, contacts));
            } else {
                with_simd!(simd => self.spatial[hand].store(simd, &self.sorted, self.substeps as f32, contacts));
            }
        }
    }

    /// How the body at a place in the block should move, unless it has been crushed.
    #[inline(always)]
    pub fn proposal<D: Dim>(&self, place: usize, context: &StepContext<D>) -> Option<Coast<D>> {
        self.colours[place + 1]?;
        let mean =
            twist_of::<D>(&self.states.moved, place + 1) * (1.0 / context.seconds) + twist_of(&self.glides, place);
        let end = twist_of::<D>(&self.states.velocities, place + 1);
        let sum = mean + end;
        (sum.linear.is_finite() && sum.angular.is_finite()).then_some(Coast { mean, end })
    }

    #[inline(always)]
    fn add<D: Dim>(&mut self, member: Member, velocity: Twist<D>, gain: Twist<D>, moves: bool) -> u32 {
        self.members.push(member);
        push_twist(&mut self.states.velocities, velocity);
        push_twist(&mut self.states.before, gain);
        self.colours.push(moves.then_some(0));
        self.members.len() as u32 - 1
    }

    #[inline(never)]
    fn enrol<D: Dim>(&mut self, inputs: &Inputs<D>, pace: &Pace, ranks: &[u32]) {
        let Inputs { context, bodies, plans, .. } = *inputs;
        self.members.clear();
        self.states.velocities.clear();
        self.states.before.clear();
        self.colours.clear();
        self.glides.clear();
        self.add::<D>(Member::immovable(DVec3::ZERO), Twist::ZERO, Twist::ZERO, false);
        let body_of = |&rank: &u32| &bodies[plans.list[rank as usize].slot as usize];
        for (place, rank) in ranks.iter().enumerate() {
            prefetch(ranks.get(place + AHEAD).map(body_of), usize::MAX);
            let body = body_of(rank);
            let plan = &plans.list[*rank as usize];
            let mut mobility = body.inertia.mobility(&body.pose);
            let (dragged, acceleration) = if plan.is_character {
                let Launch { velocity, acceleration, yielding } = plans.launches[*rank as usize];
                mobility.linear = mobility.linear * yielding;
                (
                    Coast { mean: Twist::straight(velocity), end: Twist::straight(velocity) },
                    Twist::straight(acceleration),
                )
            } else {
                let velocity = body.settling_velocity(context);
                let dragged = body.coast(velocity, Twist::ZERO, context.seconds, context.gravity, context.tolerances);
                (dragged, body.acceleration(context.gravity))
            };
            let member = Member::new(D::lift(plan.centre), narrow::<D>(mobility.linear), mobility.angular.as_mat3());
            self.add(member, dragged.end, acceleration * pace.substep, !plan.crushed);
            push_twist(&mut self.glides, dragged.mean - dragged.end);
        }
    }

    #[inline(never)]
    fn link_contacts<D: Dim>(&mut self, inputs: &Inputs<D>, pace: &Pace, ranks: &[u32]) {
        let Inputs { contacts, islands, .. } = inputs;
        self.links.clear();
        for (&rank, own) in ranks.iter().zip(1..) {
            let first_of_island = own - islands.place(rank as usize);
            for index in contacts.range(rank as usize) {
                let contact = &contacts.list[index as usize];
                if let Some(other) = inputs.other_side(rank, contact) {
                    let members = match other {
                        Some(other) => [own, first_of_island + islands.place(other)],
                        None => [own, self.add_wall(inputs, rank, contact)],
                    };
                    let siblings = if D::N == 3 { siblings(contacts.of(rank as usize), contact) } else { 1 };
                    let mut yielding = f32::from(siblings).sqrt();
                    if let Some((softness, other)) = inputs.easing(index).zip(other) {
                        let inverse_mass =
                            inputs.plans.list[rank as usize].inverse_mass + inputs.plans.list[other].inverse_mass;
                        yielding = yielding.max(pace.yielding(softness / inverse_mass as f32));
                    }
                    self.link(index, contact, members, yielding);
                }
            }
        }
    }

    fn add_wall<D: Dim>(&mut self, inputs: &Inputs<D>, rank: u32, contact: &Contact) -> u32 {
        let velocity = inputs.wall_course(rank, contact).mean;
        if velocity == Twist::ZERO {
            return 0;
        }
        self.add(Member::immovable(D::lift(inputs.plans.list[rank as usize].centre)), velocity, Twist::ZERO, false)
    }

    /// Takes the first colour that both members have free. Walls take the last, so that they have the last word.
    #[inline(always)]
    fn link(&mut self, index: u32, contact: &Contact, members: [u32; 2], yielding: f32) {
        let taken = members.iter().fold(0, |all, &member| all | self.colours[member as usize].unwrap_or(0));
        let colour = match u64::trailing_ones(taken) {
            64 => 64,
            _ if contact.with_wall => 63 - taken.leading_ones(),
            first_free => first_free,
        };
        for member in members {
            if let Some(colours) = &mut self.colours[member as usize] {
                *colours |= 1u64.unbounded_shl(colour);
            }
        }
        self.links.push(SoftLink {
            contact: index,
            members,
            group: 4 * colour as u16 + u16::from(contact.count - 1),
            yielding,
        });
    }

    /// A counting sort, which keeps the order of ids within each group.
    fn sort(&mut self) {
        let mut starts = [0; 4 * (COLOURS + 1) + 1];
        self.links.iter().for_each(|link| starts[link.group as usize + 1] += 1);
        (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        self.sorted.resize(self.links.len(), SoftLink::default());
        for link in &self.links {
            self.sorted[starts[link.group as usize]] = *link;
            starts[link.group as usize] += 1;
        }
    }
}

/// How many contacts two movers have. In 3D each is softer by the root of this: at full stiffness a stack of compounds keeps
/// rocking, and at an even share it buckles.
#[inline(always)]
fn siblings(owned: &[Contact], contact: &Contact) -> u16 {
    let same_pair = |other: &&Contact| other.other == contact.other && other.touching;
    if contact.with_wall { 1 } else { owned.iter().filter(same_pair).count().clamp(1, 64) as u16 }
}

macro_rules! solve_in {
    ($name:ident, $linear:literal, $angular:literal) => {
        #[inline(never)]
        #[expect(unsafe_code, reason = "the threads share the velocities")]
        fn $name(
            hands: &mut Vec<Batches<$linear, $angular>>,
            (schedule, threads): (&Schedule, &Threads),
            sources: (&[SoftLink], &[Contact], &[Member]),
            States { velocities, moved, before }: &mut States,
            pace: &Pace,
            joints: &mut dyn FnMut(&mut [Quad], Pass),
        ) {
            hands.resize_with(hands.len().max(schedule.hands()), Batches::default);
            hands.iter_mut().for_each(Batches::clear);
            moved.clear();
            moved.resize(velocities.len(), [0.0; 4]);
            update(velocities, before, |velocity, gain| (velocity + gain, velocity));
            joints(velocities, Pass::Start);
            // SAFETY: a batch is made of the lots of this turn, and touches only their members.
            unsafe {
                schedule.run(threads, hands, velocities, |batches, turn, velocities| {
                    with_simd!(simd => batches.prepare(simd, turn, sources, velocities, pace));
                });
            }
            for substep in 0..pace.substeps {
                // A substep starts with the last one's forces and impulses. Together those made each body's last
                // change of velocity, so repeating that change saves a pass over the contacts.
                if substep > 0 {
                    update(velocities, before, |velocity, before| (velocity + (velocity - before), velocity));
                }
                joints(velocities, Pass::Push);
                // SAFETY: these are the batches that this hand has made for this stage.
                unsafe {
                    schedule.run(threads, hands, velocities, |batches, turn, velocities| {
                        with_simd!(simd => batches.push(simd, turn.stage, velocities, pace));
                    });
                }
                let seconds = pace.substep as f32;
                update(&mut velocities[..before.len()], moved, |velocity, moved| (velocity, moved + velocity * seconds));
                joints(velocities, Pass::Relax);
                // SAFETY: these are the batches that this hand has made for this stage.
                unsafe {
                    schedule.run(threads, hands, velocities, |batches, turn, velocities| {
                        with_simd!(simd => batches.relax(simd, turn.stage, velocities, moved, pace));
                    });
                }
            }
        }
    };
}

solve_in!(solve_planar, 2, 1);
solve_in!(solve_spatial, 3, 3);

/// Replaces each number of two lists, given both.
#[inline(always)]
fn update(a: &mut [Quad], b: &mut [Quad], new: impl Fn(f32, f32) -> (f32, f32)) {
    a.as_flattened_mut().iter_mut().zip(b.as_flattened_mut()).for_each(|(a, b)| (*a, *b) = new(*a, *b));
}
