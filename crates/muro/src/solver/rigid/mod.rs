//! The rigid solver: contacts that do not give way, whatever the load. It solves a span of time in up to three phases.
//!
//! 1. The *motion* is the velocity over the span. It closes no gap by more than its width, and deepens no overlap.
//! 2. If a gap has closed on the way, the velocity at the *end* is found anew, with that contact touching.
//! 3. Overlaps are *parted* by a further motion, which leaves no velocity behind.
//!
//! A stack that stands needs only the first, and for that one step of Newton's method.

mod factor;
mod gauge;
mod newton;
mod parting;
pub(super) mod pattern;
mod rows;

use muro_geometry::{Dim, Vector};

use crate::base::tolerance::{CLOSED_GAP, DEPENDENT, HARDNESS, PARTED_DEPTH, PARTING_SHARE};
use crate::base::{StepContext, Twist};
use crate::body::{Coast, Mobility};
use crate::contact::{Contact, ContactPoint, narrow, widen};
use crate::solver::assembly::{Assembly, BondLaw, Link, WALL};
use crate::solver::jam::{Jam, JamCheck};
use factor::{Square, add_multiple, inner};
use gauge::Gauge;
use newton::Newton;
use pattern::Pattern;
use rows::{Law, Limit, Scales};

#[derive(Debug, Default)]
pub(crate) struct RigidSolver {
    pattern: Pattern,
    planar: Phases<3>,
    spatial: Phases<6>,
}

impl RigidSolver {
    /// Returns the jam of an assembly that has been solved, if there is one. Before a wall is halted, the bodies that jam it may give way to
    /// each other a little, as real ones do: an arch of loose things then buckles.
    pub fn ease_jam<D: Dim>(
        &mut self,
        context: &StepContext<D>,
        assembly: &mut Assembly<D>,
        check: &mut JamCheck<D>,
    ) -> Option<Jam<D>> {
        let jam = assembly.find_jam(context, check)?;
        if !assembly.soften(&jam) {
            return Some(jam);
        }
        self.solve(context, assembly);
        if assembly.gives_too_much() { Some(jam) } else { assembly.find_jam(context, check) }
    }

    /// Gives each body of an assembly its course, and each contact its impulses.
    pub fn solve<D: Dim>(&mut self, context: &StepContext<D>, assembly: &mut Assembly<D>) {
        self.find_motion(context, assembly);
        self.conclude(assembly, true);
    }

    /// The first phase of that, which gives the mean velocities. [`Self::conclude`] must follow.
    pub fn find_motion<D: Dim>(&mut self, context: &StepContext<D>, assembly: &mut Assembly<D>) {
        let pairs =
            assembly.links.iter().map(|link| link.members).chain(assembly.bonds.iter().map(|bond| bond.members));
        let pairs = pairs.filter(|members| !members.contains(&WALL));
        self.pattern.arrange(assembly.bodies.len(), pairs, usize::MAX);
        if const { D::N == 2 } {
            self.planar.find_motion(context, &self.pattern, assembly);
        } else {
            self.spatial.find_motion(context, &self.pattern, assembly);
        }
    }

    /// Hands the impulses over. The other phases come first if the motion `is_final`, and is not about to be found again.
    pub fn conclude<D: Dim>(&mut self, assembly: &mut Assembly<D>, is_final: bool) {
        if const { D::N == 2 } {
            self.planar.conclude(&self.pattern, assembly, is_final);
        } else {
            self.spatial.conclude(&self.pattern, assembly, is_final);
        }
    }
}

/// A square root of a body's mobility: it turns scaled velocities into true ones. Locked axes simply have none.
#[derive(Clone, Copy, Debug)]
struct Root<const K: usize>(Square<K>);

/// The parts of a twist in a row: the linear ones, and then the angular.
#[inline(always)]
fn flat<D: Dim, const K: usize>(twist: Twist<D>) -> [f64; K] {
    std::array::from_fn(|i| if i < D::N { twist.linear.at(i) } else { twist.angular.at(i - D::N) })
}

impl<const K: usize> Root<K> {
    /// The columns of Cholesky's lower factor.
    fn of<D: Dim>(mobility: &Mobility<D>) -> Self {
        let mut columns: Square<K> = std::array::from_fn(|axis| {
            let linear = Vector::from_fn(|i| f64::from(i == axis));
            flat(mobility.respond(Twist { linear, angular: Vector::from_fn(|i| f64::from(i + D::N == axis)) }))
        });
        let whole = columns;
        for i in 0..K {
            let pivot = columns[i][i];
            let scale = if pivot > DEPENDENT * whole[i][i] { 1.0 / pivot.sqrt() } else { 0.0 };
            let column: [f64; K] = std::array::from_fn(|j| if j < i { 0.0 } else { columns[i][j] * scale });
            (i + 1..K).for_each(|j| add_multiple(&mut columns[j], &column, -column[j]));
            columns[i] = column;
        }
        Self(columns)
    }

    /// What measures the scaled velocity as `measure` does the true one.
    #[inline(always)]
    fn scale_measure<D: Dim>(&self, measure: Twist<D>) -> [f64; K] {
        let measure = flat(measure);
        std::array::from_fn(|i| if i < D::N { self.0[i][i] * measure[i] } else { inner(&self.0[i], &measure) })
    }

    fn scale<D: Dim>(&self, velocity: Twist<D>) -> [f64; K] {
        let mut left = flat(velocity);
        std::array::from_fn(|i| {
            let part = if self.0[i][i] > 0.0 { left[i] / self.0[i][i] } else { 0.0 };
            add_multiple(&mut left, &self.0[i], -part);
            part
        })
    }

    fn unscale<D: Dim>(&self, scaled: &[f64; K]) -> Twist<D> {
        let mut sum = [0.0; K];
        (0..K).for_each(|i| add_multiple(&mut sum, &self.0[i], scaled[i]));
        Twist { linear: Vector::from_fn(|i| sum[i]), angular: Vector::from_fn(|i| sum[D::N + i]) }
    }
}

/// What is kept of a gauge from phase to phase.
#[derive(Clone, Copy, Debug, Default)]
struct Reading {
    /// Its offset at the end of the span, but for any gap.
    at_end: f64,
    /// The speed at which a point may close, and at which it is to part. Both are zero for friction.
    closing: f64,
    parting: f64,
    /// How much faster a point could have closed than it does.
    slack: f64,
}

/// Where a link's gauges are.
#[derive(Clone, Copy, Debug)]
struct LinkGauges {
    /// Its points come first, and then its tangents if it has friction.
    first: u32,
    has_tangents: bool,
    /// The gauge of friction about the normal, and its radius.
    twist: Option<(u32, f64)>,
}

/// For bodies with `K` degrees of freedom.
#[derive(Debug, Default)]
struct Phases<const K: usize> {
    newton: Newton<K>,
    scales: Scales,
    /// By body.
    roots: Vec<Root<K>>,
    /// By gauge.
    readings: Vec<Reading>,
    /// By link.
    links: Vec<LinkGauges>,
}

impl<const K: usize> Phases<K> {
    #[inline(never)]
    fn find_motion<D: Dim>(&mut self, context: &StepContext<D>, pattern: &Pattern, assembly: &mut Assembly<D>) {
        let scales = self.enrol(context, pattern, assembly);
        self.scales = scales;
        for link in &assembly.links {
            self.add_link(context, pattern, assembly, link, link.softness + 1.0 / (HARDNESS * scales.mass));
        }
        self.add_bonds(pattern, assembly);
        self.newton.solve(pattern, scales);
        for (body, change) in assembly.bodies.iter_mut().zip(self.changes::<D>(pattern)) {
            body.course = Coast { mean: body.free.mean + change, end: body.free.end + change };
            body.parting = Twist::ZERO;
        }
    }

    #[inline(never)]
    fn conclude<D: Dim>(&mut self, pattern: &Pattern, assembly: &mut Assembly<D>, is_final: bool) {
        let scales = self.scales;
        let first_bond = self.newton.gauges.len() - assembly.bonds.len();
        if is_final && self.prepare_end() {
            self.newton.solve(pattern, scales);
            for (body, change) in assembly.bodies.iter_mut().zip(self.changes::<D>(pattern)) {
                body.course.end = body.free.end + change;
            }
        }
        if !assembly.is_driven() {
            self.forbid_gain(assembly, |coast| &mut coast.mean);
            self.forbid_gain(assembly, |coast| &mut coast.end);
        }
        for (link, gauges) in assembly.links.iter_mut().zip(&self.links) {
            store_impulses::<D, K>(&mut link.contact, gauges, &self.newton.gauges);
        }
        for (bond, gauge) in assembly.bonds.iter_mut().zip(&self.newton.gauges[first_bond..]) {
            bond.impulse = gauge.impulse;
        }
        if is_final && assembly.parted > 0 {
            self.part_overlaps(pattern, scales, assembly);
        }
    }

    /// Starts every body off at the velocity that it had, which is the solution for whatever moves steadily.
    fn enrol<D: Dim>(&mut self, context: &StepContext<D>, pattern: &Pattern, assembly: &Assembly<D>) -> Scales {
        self.newton.begin(assembly.bodies.len());
        self.roots.clear();
        self.readings.clear();
        self.links.clear();
        let mut scales = Scales {
            mass: 0.0,
            speed: context.tolerances.least_bounce(),
            most_load: f64::INFINITY,
            is_rough: assembly.is_rough,
            leeway: assembly.leeway(),
        };
        for (body, index) in assembly.bodies.iter().zip(0..) {
            let root = Root::of(&body.mobility);
            let place = pattern.place(index) as usize;
            self.newton.changes[place] = root
                .scale(if assembly.is_warm { body.course.mean - body.parting } else { body.before } - body.free.mean);
            self.newton.inverse_masses[place] = body.mobility.linear.max_element();
            self.roots.push(root);
            scales.mass += body.mass;
            scales.speed = scales.speed.max(body.surface_speed(body.free.mean - body.before));
        }
        scales.most_load = assembly.most_friction_load(context);
        scales
    }

    /// Contacts only take energy. If a solve that ran out of steps has added some, its impulses are lessened until it has not, which
    /// keeps the momentum.
    fn forbid_gain<D: Dim>(&self, assembly: &mut Assembly<D>, part: fn(&mut Coast<D>) -> &mut Twist<D>) {
        let [mut taken, mut added] = [0.0; 2];
        for (body, root) in assembly.bodies.iter_mut().zip(&self.roots) {
            let free = *part(&mut body.free);
            let change = root.scale(*part(&mut body.course) - free);
            taken -= 2.0 * inner(&root.scale(free), &change);
            added += inner(&change, &change);
        }
        for body in assembly.bodies.iter_mut().filter(|_| added > taken.max(0.0)) {
            let (free, course) = (*part(&mut body.free), part(&mut body.course));
            *course = free + (*course - free) * (taken.max(0.0) / added);
        }
    }

    /// The change of each body's velocity.
    fn changes<D: Dim>(&self, pattern: &Pattern) -> impl Iterator<Item = Twist<D>> {
        self.roots.iter().zip(0..).map(|(root, body)| root.unscale(&self.newton.changes[pattern.place(body) as usize]))
    }

    fn add_link<D: Dim>(
        &mut self,
        context: &StepContext<D>,
        pattern: &Pattern,
        assembly: &Assembly<D>,
        link: &Link<D>,
        softness: f64,
    ) {
        let contact = &link.contact;
        let place = |member: u32| if member == WALL { assembly.bodies.len() as u32 } else { pattern.place(member) };
        let places = link.members.map(place);
        let normal = widen::<D>(contact.normal);
        let graze = assembly.graze(link);
        let is_parted = link.members.iter().all(|&member| member < assembly.parted || member == WALL);
        let first = self.newton.gauges.len();
        for (index, point) in contact.points().iter().enumerate() {
            let gap = f64::from(point.gap);
            let closing = if gap > CLOSED_GAP * graze { gap / assembly.seconds } else { 0.0 };
            let excess = if is_parted && gap < -graze { -gap - PARTED_DEPTH * graze } else { 0.0 };
            let parting =
                f64::min(PARTING_SHARE * excess / assembly.seconds, context.tolerances.push_out() + assembly.haste);
            let measures = assembly.measures(link, widen::<D>(point.arm), normal);
            self.add_gauge(assembly, link, measures, 0.0, point.impulse.into());
            self.newton.gauges[first + index].offset += closing;
            self.readings[first + index] = Reading { closing, parting, ..self.readings[first + index] };
            self.newton.add_row(Law::Push { softness }, first + index, places, pattern);
        }
        let loads = first as u32..self.newton.gauges.len() as u32;
        let friction = Law::Limited(Limit::Friction { coefficient: contact.friction.into(), loads: loads.clone() });
        let mut gauges = LinkGauges { first: first as u32, has_tangents: contact.friction > 0.0, twist: None };
        let turning =
            |axis: D::Angular| [-1.0, 1.0].map(|sign: f64| Twist::<D> { linear: Vector::ZERO, angular: axis * sign });
        if gauges.has_tangents {
            let (middle, radius) = patch::<D>(contact, graze);
            for tangent in tangents_of::<D>(normal).into_iter().take(D::N - 1) {
                let sliding = widen::<D>(contact.surface_velocity).dot(tangent);
                let impulse = widen::<D>(contact.friction_impulse).dot(tangent);
                self.add_gauge(assembly, link, assembly.measures(link, middle, tangent), sliding, impulse);
            }
            self.newton.add_row(friction.clone(), loads.end as usize, places, pattern);
            if D::N == 3 && radius > 0.0 {
                let index = self.newton.gauges.len();
                let measures = turning(D::lower_angular(D::lift(normal)) * radius);
                self.add_gauge(assembly, link, measures, 0.0, f64::from(contact.twist_impulse) / radius);
                self.newton.add_row(friction, index, places, pattern);
                gauges.twist = Some((index as u32, radius));
            }
        }
        if contact.rolling_lever > 0.0 {
            let index = self.newton.gauges.len();
            for axis in 0..D::Angular::LEN {
                self.add_gauge(
                    assembly,
                    link,
                    turning(D::Angular::axis(axis) * f64::from(contact.rolling_lever)),
                    0.0,
                    0.0,
                );
            }
            self.newton.add_row(Law::Limited(Limit::Friction { coefficient: 1.0, loads }), index, places, pattern);
        }
        self.links.push(gauges);
    }

    fn add_bonds<D: Dim>(&mut self, pattern: &Pattern, assembly: &Assembly<D>) {
        let mut first = self.newton.gauges.len();
        for bond in &assembly.bonds {
            let sides = [0, 1].map(|side| {
                self.roots
                    .get(bond.members[side] as usize)
                    .map_or([0.0; K], |root| root.scale_measure(bond.measures[side]))
            });
            let free = |member: u32| assembly.bodies.get(member as usize).map(|body| &body.free);
            let offset = bond.offset + bond.speed(|member| free(member).map(|free| free.mean));
            let at_end = bond.offset + bond.speed(|member| free(member).map(|free| free.end));
            self.newton.gauges.push(Gauge::new(sides, offset + bond.closing, bond.impulse));
            self.readings.push(Reading { at_end, closing: bond.closing, parting: bond.parting, slack: 0.0 });
            let law = match bond.law {
                BondLaw::Hold => Law::Hold { softness: bond.softness, is_spring: false },
                BondLaw::Spring => Law::Hold { softness: bond.softness, is_spring: true },
                BondLaw::Push => Law::Push { softness: bond.softness },
                BondLaw::Bounded(limit) => Law::Limited(Limit::Fixed(limit)),
                BondLaw::WithNext => continue,
            };
            let place = |member: u32| if member == WALL { assembly.bodies.len() as u32 } else { pattern.place(member) };
            self.newton.add_row(law, first, bond.members.map(place), pattern);
            first = self.newton.gauges.len();
        }
    }

    /// Adds the gauge whose speed is `extra` plus what `measures` make of the two bodies' velocities.
    #[inline]
    fn add_gauge<D: Dim>(
        &mut self,
        assembly: &Assembly<D>,
        link: &Link<D>,
        measures: [Twist<D>; 2],
        extra: f64,
        impulse: f64,
    ) {
        let scaled = |side: usize| {
            self.roots.get(link.members[side] as usize).map_or([0.0; K], |root| root.scale_measure(measures[side]))
        };
        let free = |side: usize| assembly.bodies.get(link.members[side] as usize).map_or(&link.wall, |body| &body.free);
        let offset = extra + measures[0].dot(&free(0).mean) + measures[1].dot(&free(1).mean);
        let at_end = extra + measures[0].dot(&free(0).end) + measures[1].dot(&free(1).end);
        self.newton.gauges.push(Gauge::new([scaled(0), scaled(1)], offset, impulse));
        self.readings.push(Reading { at_end, ..Reading::default() });
    }

    /// Sets the gauges for the end of the span, at which the points that were pressed touch. False if the motion's
    /// solution holds there too.
    fn prepare_end(&mut self) -> bool {
        let mut differs = false;
        for (gauge, reading) in self.newton.gauges.iter_mut().zip(&mut self.readings) {
            reading.slack = gauge.speed.max(0.0);
            let offset = reading.at_end + if gauge.impulse > 0.0 { 0.0 } else { reading.closing };
            differs |= offset != gauge.offset;
            gauge.offset = offset;
        }
        differs
    }
}

/// The arm at which a contact's friction acts, and its mean distance from there: by the points' last loads, or else of
/// the nearest points alike.
fn patch<D: Dim>(contact: &Contact, graze: f64) -> (D::Vector, f64) {
    let is_loaded = contact.points().iter().any(|point| point.impulse > 0.0);
    let reach = contact.least_gap().max(0.0) + graze;
    let weight = |point: &ContactPoint| match is_loaded {
        true => f64::from(point.impulse),
        false => f64::from(f64::from(point.gap) <= reach),
    };
    let total: f64 = contact.points().iter().map(weight).sum();
    let shares = || contact.points().iter().map(|point| (widen::<D>(point.arm), weight(point) / total));
    let middle = shares().fold(D::Vector::ZERO, |sum, (arm, share)| sum + arm * share);
    (middle, shares().map(|(arm, share)| (arm - middle).length() * share).sum())
}

/// Unit vectors across a normal. In 2D only the first counts.
fn tangents_of<D: Dim>(normal: D::Vector) -> [D::Vector; 2] {
    let first = D::perpendicular(normal);
    [first, D::lower(D::lift(normal).cross(D::lift(first)))]
}

fn store_impulses<D: Dim, const K: usize>(contact: &mut Contact, own: &LinkGauges, gauges: &[Gauge<K>]) {
    let (points, rest) = gauges[own.first as usize..].split_at(contact.count.into());
    contact.points.iter_mut().zip(points).for_each(|(point, gauge)| point.impulse = gauge.impulse as f32);
    contact.total_normal_impulse = contact.points().iter().map(|point| point.impulse).sum();
    contact.touching |= contact.total_normal_impulse > 0.0;
    let tangents = tangents_of::<D>(widen::<D>(contact.normal)).into_iter().take(D::N - 1).filter(|_| own.has_tangents);
    let friction = tangents.zip(rest).fold(D::Vector::ZERO, |sum, (tangent, gauge)| sum + tangent * gauge.impulse);
    contact.friction_impulse = narrow::<D>(friction);
    contact.twist_impulse = own.twist.map_or(0.0, |(index, radius)| (gauges[index as usize].impulse * radius) as f32);
}
