//! Some bodies, their contacts and a span of time: what the rigid solver, bounces and the check for jams work on. It is
//! an island for a whole step, or a cluster for the rest of one.

use muro_geometry::glam::{DMat3, DVec3, Vec3};
use muro_geometry::{Dim, Pose, Vector};

use super::jam::{Jam, JamCheck};
use crate::base::tolerance::{
    ALWAYS_RIGID, FRICTION_SPREAD, HEAP_GIVE, JAM_GIVE, MOST_FRICTION_LOAD, NORMAL_ROUNDING, STIRRED_GRAZES,
    STIRRED_PRECISION,
};
use crate::base::{StepContext, Twist};
use crate::body::{Body, Coast, Mobility};
use crate::contact::{Contact, Launch, widen};
use crate::guard::Leg;

/// In place of a link's second member.
pub(crate) const WALL: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct AssemblyBody<D: Dim> {
    pub slot: u32,
    pub centre: D::Vector,
    pub mobility: Mobility<D>,
    /// Zero if it has been crushed.
    pub mass: f64,
    pub(super) extent: f64,
    pub(super) graze: f64,
    inradius: f64,
    /// Its velocity at the start.
    pub before: Twist<D>,
    /// How it would move without contacts, and how it does with them.
    pub free: Coast<D>,
    pub course: Coast<D>,
    /// The part of that mean velocity that only parts overlaps and closes joints.
    pub parting: Twist<D>,
}

impl<D: Dim> AssemblyBody<D> {
    /// A body at `pose`, on which no more forces act.
    pub fn coasting(context: &StepContext<D>, slot: u32, body: &Body<D>, pose: &Pose<D>, velocity: Twist<D>) -> Self {
        let free = Coast { mean: velocity, end: velocity };
        Self {
            slot,
            centre: body.form.centre_at(pose),
            mobility: body.inertia.mobility(pose),
            mass: body.inertia.mass,
            extent: body.form.extent,
            graze: context.tolerances.graze(body.form.skin),
            inradius: body.form.inradius,
            before: velocity,
            free,
            course: free,
            parting: Twist::ZERO,
        }
    }

    /// The same under its forces and drag, for `seconds`. They act at the start, so that contacts can bear them all.
    pub fn under_forces(self, context: &StepContext<D>, body: &Body<D>, seconds: f64) -> Self {
        let coast = |acceleration| body.coast(self.before, acceleration, seconds, context.gravity, context.tolerances);
        let end = coast(body.acceleration(context.gravity)).end;
        // Ground friction stops a body at the same place at any tick rate.
        let glide = (body.drag.ground > 0.0).then(|| coast(Twist::ZERO)).map(|glide| glide.mean - glide.end);
        let free = Coast { mean: glide.map_or(end, |glide| end + glide), end };
        Self { free, course: free, ..self }
    }

    /// The same for a character, which speeds up as its launch says.
    pub fn launched(self, launch: &Launch<D>, seconds: f64) -> Self {
        let end = self.before + Twist::straight(launch.acceleration * seconds);
        let free = Coast { mean: end, end };
        Self { free, course: free, ..self }.yielding(launch.yielding)
    }

    /// The same as a heavier body, which yields by only this share.
    pub fn yielding(self, share: f64) -> Self {
        Self {
            mobility: Mobility { linear: self.mobility.linear * share, ..self.mobility },
            mass: self.mass / share,
            ..self
        }
    }

    /// The same as a body that takes no part.
    pub fn left_out(self) -> Self {
        Self { mobility: Mobility { linear: Vector::ZERO, angular: DMat3::ZERO }, mass: 0.0, ..self }
    }

    /// Its kinetic energy at a velocity.
    pub fn energy(&self, velocity: Twist<D>) -> f64 {
        let inverse = self.mobility.angular;
        let spin = D::lift_angular(velocity.angular);
        let size = inverse.x_axis.x + inverse.y_axis.y + inverse.z_axis.z;
        // It has no spin about a locked axis, so any inertia will do there.
        let turning = match D::N {
            _ if spin == DVec3::ZERO || size == 0.0 => 0.0,
            2 => spin.z * spin.z / inverse.z_axis.z,
            _ => spin.dot((inverse / size + DMat3::IDENTITY * NORMAL_ROUNDING).inverse() * spin) / size,
        };
        0.5 * (self.mass * velocity.linear.length_squared() + turning)
    }

    /// How fast its fastest point moves at this velocity, at most.
    pub fn surface_speed(&self, velocity: Twist<D>) -> f64 {
        velocity.linear.length() + velocity.angular.length() * self.extent
    }
}

/// A contact in an assembly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link<D: Dim> {
    pub contact: Contact,
    /// Its owner, and the other body or [`WALL`].
    pub members: [u32; 2],
    /// How that wall moves, at the owner's centre.
    pub wall: Coast<D>,
    /// The caller's own number for it.
    pub number: u32,
    /// The speed by which it gives way to each unit of impulse.
    pub softness: f64,
}

impl<D: Dim> Link<D> {
    /// A rigid one, with no wall that moves.
    pub fn new(contact: Contact, members: [u32; 2]) -> Self {
        Self { contact, members, wall: Coast::default(), number: 0, softness: 0.0 }
    }

    /// Whether it has been solved to bear a load, or is deep enough to be parted.
    pub fn is_active(&self) -> bool {
        self.contact.total_normal_impulse > 0.0 || self.contact.least_gap() < 0.0
    }
}

/// One row of a joint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bond<D: Dim> {
    /// Either may be [`WALL`].
    pub members: [u32; 2],
    /// Its speed is `offset`, plus what these make of the two bodies' velocities.
    pub measures: [Twist<D>; 2],
    pub offset: f64,
    pub law: BondLaw,
    /// As for a [`Link`].
    pub softness: f64,
    /// The speed at which a limit may be neared, and at which an error is to be made up.
    pub closing: f64,
    pub parting: f64,
    pub impulse: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BondLaw {
    /// Its speed is zero.
    Hold,
    /// The same, but only by its softness.
    Spring,
    /// Its speed is not negative.
    Push,
    /// Its speed is zero, as far as an impulse of this size can make it.
    Bounded(f64),
    /// It shares the bound of the next.
    WithNext,
}

impl<D: Dim> Bond<D> {
    /// What it measures of the members' velocities.
    #[inline(always)]
    pub fn speed(&self, velocity: impl Fn(u32) -> Option<Twist<D>>) -> f64 {
        let of_side = |side: usize| velocity(self.members[side]).map_or(0.0, |own| self.measures[side].dot(&own));
        of_side(0) + of_side(1)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Assembly<D: Dim> {
    /// The length of the span.
    pub seconds: f64,
    /// Overlaps among this many of the first bodies, and theirs with walls, are parted. The others are kept from growing.
    pub parted: u32,
    pub bodies: Vec<AssemblyBody<D>>,
    pub links: Vec<Link<D>>,
    pub bonds: Vec<Bond<D>>,
    /// The joints with walls: a member, the wall's slot, and the impulse on that member.
    pub anchors: Vec<(u32, u32, D::Vector)>,
    /// Its courses are those of an earlier solve of the same span, and a good start for the next.
    pub is_warm: bool,
    /// What is added to the speed at which overlaps may be parted.
    pub haste: f64,
    /// It is a loose heap, in which a rough solution will do.
    pub is_rough: bool,
}

impl<D: Dim> Assembly<D> {
    pub fn begin(&mut self, seconds: f64, parted: u32) {
        self.seconds = seconds;
        self.parted = parted;
        self.bodies.clear();
        self.links.clear();
        self.bonds.clear();
        self.anchors.clear();
        self.is_warm = false;
        self.haste = 0.0;
        self.is_rough = false;
    }

    /// What measures, of each side's velocity, how fast the second leaves the first along `direction`, at `arm` from
    /// the first one's centre.
    #[inline(always)]
    pub fn measures(&self, link: &Link<D>, arm: D::Vector, direction: D::Vector) -> [Twist<D>; 2] {
        let own = self.bodies[link.members[0] as usize].centre;
        let other_arm = self.bodies.get(link.members[1] as usize).map_or(arm, |other| arm + (own - other.centre));
        [
            Twist { linear: -direction, angular: D::cross(direction, arm) },
            Twist { linear: direction, angular: D::cross(other_arm, direction) },
        ]
    }

    /// The overlap that a link may keep.
    pub(super) fn graze(&self, link: &Link<D>) -> f64 {
        let members = link.members.iter().filter_map(|&member| self.bodies.get(member as usize));
        members.fold(f64::INFINITY, |least, body| least.min(body.graze))
    }

    /// Without a limit to the load that it grows with, friction would lock any wedge
    /// that a wall drives a body into, although there is a way out.
    pub(super) fn most_friction_load(&self, context: &StepContext<D>) -> f64 {
        if !self.has_moving_wall() {
            return f64::INFINITY;
        }
        let mass: f64 = self.bodies.iter().map(|body| body.mass).sum();
        let blow = |link: &Link<D>| {
            let own = &self.bodies[link.members[0] as usize];
            let other = self.bodies.get(link.members[1] as usize);
            let approach = own.before.linear - other.map_or(link.wall.mean, |other| other.before).linear;
            approach.dot(widen::<D>(link.contact.normal)).max(0.0)
                * other.map_or(own.mass, |other| other.mass.max(own.mass))
        };
        friction_load_limit(context, self.bodies.len(), mass, self.links.iter().map(blow).sum())
    }

    /// The speed by which a solution may be off without that showing among the bodies' motions against each other.
    pub(super) fn leeway(&self) -> f64 {
        let [first, rest @ ..] = &self.bodies[..] else { return 0.0 };
        let stirring: f64 = rest.iter().map(|body| body.surface_speed(body.before - first.before)).sum();
        let graze = rest.iter().fold(first.graze, |least, body| least.min(body.graze));
        f64::min(STIRRED_PRECISION * stirring / self.bodies.len() as f64, STIRRED_GRAZES * graze / self.seconds)
    }

    /// Whether it touches a wall that moves.
    pub(super) fn has_moving_wall(&self) -> bool {
        self.links.iter().any(|link| link.wall.mean != Twist::ZERO)
    }

    /// Whether a wall, a belt or a joint can add energy to it.
    pub fn is_driven(&self) -> bool {
        !self.bonds.is_empty()
            || self
                .links
                .iter()
                .any(|link| link.wall.mean != Twist::ZERO || link.contact.surface_velocity != Vec3::ZERO)
    }

    /// The inradii by which its bodies may give way to a jam. A wall that turns pushes a row aside if that gives enough, while any
    /// other would only squash it.
    fn give(&self) -> f64 {
        let turns = self.links.iter().any(|link| link.wall.mean.angular != Vector::ZERO);
        if turns && self.bodies.len() > ALWAYS_RIGID { HEAP_GIVE } else { JAM_GIVE }
    }

    /// How much deeper two bodies may give way by so many inradii.
    fn room(&self, link: &Link<D>, give: f64) -> f64 {
        let [Some(own), Some(other)] = link.members.map(|member| self.bodies.get(member as usize)) else { return 0.0 };
        give * own.inradius.min(other.inradius) + link.contact.least_gap()
    }

    /// Lets the links of a jam give way, each by its share of the room that they have. False if they have none.
    pub(super) fn soften(&mut self, jam: &Jam<D>) -> bool {
        let give = self.give();
        let room = |own: &Self, link: &Link<D>| {
            if jam.includes(link.contact.total_normal_impulse.into()) { own.room(link, give).max(0.0) } else { 0.0 }
        };
        let most = self.links.iter().map(|link| room(self, link)).fold(0.0, f64::max);
        for index in (0..self.links.len()).filter(|_| most > 0.0) {
            self.links[index].softness = jam.softness * room(self, &self.links[index]) / most;
        }
        most > 0.0
    }

    /// Whether a link that has been softened was solved to give way by more than it may.
    pub(super) fn gives_too_much(&self) -> bool {
        let give = self.give();
        let sinking =
            |link: &Link<D>| link.contact.points().iter().fold(0.0, |most: f32, point| most.max(point.impulse));
        self.links.iter().any(|link| {
            link.softness > 0.0 && link.softness * f64::from(sinking(link)) * self.seconds > self.room(link, give)
        })
    }

    /// Whether every course is finite. At absurd speeds the solver's numbers can overflow.
    pub fn is_sound(&self) -> bool {
        let is_finite = |twist: Twist<D>| twist.linear.is_finite() && twist.angular.is_finite();
        self.bodies.iter().all(|body| is_finite(body.course.mean + body.course.end))
            && self.links.iter().all(|link| link.contact.total_normal_impulse.is_finite())
    }

    /// The jam that its solution shows, if any.
    pub fn find_jam(&self, context: &StepContext<D>, check: &mut JamCheck<D>) -> Option<Jam<D>> {
        check.begin();
        if !self.has_moving_wall() {
            return None;
        }
        for body in self.bodies.iter().filter(|body| body.mass > 0.0) {
            check.add_body(context, body.mass, body.before.linear, body.course);
        }
        for link in &self.links {
            let owner = &self.bodies[link.members[0] as usize];
            check.add_contact(owner.slot, owner.centre, &link.contact, link.wall.mean);
        }
        for &(member, wall, impulse) in &self.anchors {
            let owner = &self.bodies[member as usize];
            check.add_anchor([owner.slot, wall], owner.centre, impulse);
        }
        check.verdict(self.seconds)
    }
}

/// How a wall moves at the point `centre`, between two fractions of the step. Its mean velocity takes that point along
/// the chord of its true arc, so that a body which it carries ends the step in the same place on it.
pub(crate) fn wall_course<D: Dim>(
    leg: Option<&Leg<D>>,
    centre: D::Vector,
    [time, until]: [f64; 2],
    seconds: f64,
) -> Coast<D> {
    let Some(leg) = leg.filter(|leg| leg.span()[1] > time && until > time) else { return Coast::default() };
    let halt = leg.span()[1].min(until);
    let (_, motion) = leg.between([time, halt]);
    let shift = if motion.turns() { motion.displacement(1.0).apply(centre) - centre } else { motion.shift };
    let mean = Twist { linear: shift, angular: motion.turn } * (1.0 / ((until - time) * seconds));
    Coast { mean, end: if halt < until { Twist::ZERO } else { mean } }
}

/// The greatest load whose friction a moving wall has to overcome among `count` bodies of this `mass` in all, whose
/// contacts have the `momentum` to stop. In a heap, no one contact has need to bear all of it.
pub(super) fn friction_load_limit<D: Dim>(context: &StepContext<D>, count: usize, mass: f64, momentum: f64) -> f64 {
    let share = f64::min(FRICTION_SPREAD / (count as f64).sqrt(), 1.0);
    MOST_FRICTION_LOAD * share * (mass * context.heaviest_gravity() * context.seconds + momentum)
}
