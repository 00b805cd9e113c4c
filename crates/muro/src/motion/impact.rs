//! What happens in the instant in which a body hits walls, or two bodies hit each other and the walls that they touch.
//!
//! All points are solved together and exactly. So a box that lands flat does not spin, and a light plate against a
//! wall stops a heavy ram at once. The bounce is the inelastic change of velocity taken `1 + e` times (Moreau's
//! law), which can never gain energy.

use muro_geometry::raw::Manifold;
use muro_geometry::{Dim, Pose, Vector};

use super::path::TouchNote;
use crate::base::tolerance::{BOUNCE_ROUNDS, DEPTH_ALLOWED, FRICTION_PASSES, JAMMED, OVERSHOOT, TINY};
use crate::base::{Constraint, StepContext, Twist, TwistPair, VelocitySpace, project, project_with_extra};
use crate::body::{Body, Coast, Material, Mobility, Surface};
use crate::contact::{Near, bounce_threshold, turning_threshold, wall_velocity};
use crate::guard::{Blockage, Walls};

/// A body in an impact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ImpactBody<'a, D: Dim> {
    pub body: &'a Body<D>,
    pub pose: Pose<D>,
    pub mobility: Mobility<D>,
}

impl<'a, D: Dim> ImpactBody<'a, D> {
    #[inline]
    pub fn new(body: &'a Body<D>, pose: Pose<D>) -> Self {
        Self { body, pose, mobility: body.inertia.mobility(&pose) }
    }
}

#[derive(Clone, Copy, Debug)]
struct ImpactPoint<D: Dim> {
    /// Which body this point is on. It is on the second too, unless it is `on_wall`.
    side: usize,
    on_wall: bool,
    other: u32,
    /// Of that body, and of the other.
    parts: [u64; 2],
    position: D::Vector,
    /// From that body to the other body.
    normal: D::Vector,
    wall_velocity: D::Vector,
    surface: Surface<D>,
    gap: f64,
    /// How deep it may be before the path is bent outward.
    depth_allowed: f64,
    bounces_above: f64,
    /// Along the normal, over all rounds.
    impulse: f64,
    /// Of friction, in this round.
    friction_impulse: D::Vector,
}

/// The points of one impact.
#[derive(Debug, Default)]
pub(crate) struct Impact<D: Dim> {
    points: Vec<ImpactPoint<D>>,
    constraints: Vec<Constraint<TwistPair<D>>>,
    time: f64,
    /// A body's velocity already holds the gravity of the rest of the step.
    solved: bool,
}

impl<D: Dim> Impact<D> {
    pub fn begin(&mut self, time: f64, solved: bool) {
        self.solved = solved;
        self.points.clear();
        self.time = time;
    }

    /// Adds the walls that body number `side` touches.
    pub fn add_walls(&mut self, walls: &Walls<D>, side: usize, mover: &ImpactBody<D>, near: &[Near<D>]) {
        let context = walls.context();
        let least_bounce = if mover.body.memory.loaded { context.tolerances.loaded_bounce() } else { 0.0 };
        for one in near {
            // A character neither rubs against walls nor bounces off them.
            let slick = Surface { material: Material { friction: 0.0, restitution: 0.0 }, ..one.surface };
            let surface = if mover.body.character.is_some() { slick } else { one.surface };
            for found in one.manifold(mover.body, &mover.pose, context.tolerances.touch()) {
                let velocity = wall_velocity(walls, one.wall.slot, found.position, self.time);
                self.points.push(ImpactPoint {
                    side,
                    on_wall: true,
                    other: one.wall.slot,
                    parts: [one.part as u64, one.wall.found.part],
                    position: found.position,
                    normal: one.apart.normal,
                    wall_velocity: velocity,
                    surface,
                    gap: found.gap,
                    depth_allowed: DEPTH_ALLOWED * mover.body.form.skin_of(one.part),
                    bounces_above: least_bounce.max(
                        bounce_threshold(context, one.apart.normal, false)
                            + turning_threshold(context, walls.drive(one.wall.slot), velocity),
                    ),
                    impulse: 0.0,
                    friction_impulse: Vector::ZERO,
                });
            }
        }
    }

    /// Adds points between the two bodies. `other` is the second one's slot.
    pub fn add_pair(
        &mut self,
        other: u32,
        parts: [u64; 2],
        normal: D::Vector,
        points: &Manifold<D>,
        surface: Surface<D>,
        bounces_above: f64,
    ) {
        self.points.extend(points.iter().map(|found| ImpactPoint {
            side: 0,
            on_wall: false,
            other,
            parts,
            position: found.position,
            normal,
            wall_velocity: Vector::ZERO,
            surface,
            gap: found.gap,
            depth_allowed: f64::INFINITY,
            bounces_above,
            impulse: 0.0,
            friction_impulse: Vector::ZERO,
        }));
    }

    /// The row that measures how fast a point opens along `direction`.
    fn constraint(
        point: &ImpactPoint<D>,
        movers: &[ImpactBody<D>],
        direction: D::Vector,
        wall_velocity: D::Vector,
    ) -> Constraint<TwistPair<D>> {
        let mut measure = TwistPair::default();
        let mut response = TwistPair::default();
        let mut push = |side: usize, linear: D::Vector| {
            let mover = &movers[side];
            // A ball's normals pass through its centre, and rounding must not set it spinning.
            let angular = match mover.body.form.swing == 0.0 && direction == point.normal {
                true => Vector::ZERO,
                false => D::cross(point.position - mover.body.form.centre_at(&mover.pose), linear),
            };
            measure.0[side] = Twist { linear, angular };
            response.0[side] = mover.mobility.respond(measure.0[side]);
        };
        push(point.side, -direction);
        if !point.on_wall {
            push(1, direction);
        }
        Constraint::new(measure, response, -wall_velocity.dot(direction))
    }

    /// Applies the impact to `velocity`, or finds the wall that makes that impossible and the body that it squeezes.
    pub fn resolve(
        &mut self,
        context: &StepContext<D>,
        movers: &[ImpactBody<D>],
        velocity: &mut TwistPair<D>,
    ) -> Result<(), (usize, Blockage<D>)> {
        self.constraints.clear();
        self.constraints
            .extend(self.points.iter().map(|point| Self::constraint(point, movers, point.normal, point.wall_velocity)));
        for round in 0..=BOUNCE_ROUNDS {
            let before = *velocity;
            let unmet = project(&mut self.constraints, velocity);
            if round == 0 {
                self.check_for_jam(context, unmet, &before, velocity)?;
            }
            self.undo_leap(&before, velocity);
            if self.constraints.iter().all(|constraint| constraint.impulse == 0.0) {
                break;
            }
            let restitution = if round < BOUNCE_ROUNDS { self.restitution(context, &before) } else { 0.0 };
            for (constraint, point) in self.constraints.iter_mut().zip(&mut self.points) {
                velocity.add_scaled(&constraint.response, restitution * constraint.impulse);
                constraint.impulse *= 1.0 + restitution;
                point.impulse += constraint.impulse;
            }
            if round < 2 {
                self.apply_friction(movers, velocity);
            } else if restitution == 0.0 {
                break;
            }
        }
        #[cfg(test)]
        for twist in &mut velocity.0 {
            *twist = crate::base::sabotage::nonsense(crate::base::sabotage::Proposer::Impact).unwrap_or(*twist);
        }
        Ok(())
    }

    /// The mean restitution of the points that were closing, by their impulses. Those that only rested pass the blow on,
    /// and have no say.
    fn restitution(&self, context: &StepContext<D>, before: &TwistPair<D>) -> f64 {
        let mut sums = [0.0; 2];
        let early_seconds = if self.solved { (1.0 - self.time) * context.seconds } else { 0.0 };
        for (constraint, point) in self.constraints.iter().zip(&self.points) {
            let approach = constraint.deficit(before);
            if approach > point.bounces_above {
                // Gravity that has sped up the approach too early must slow down the rebound instead.
                let kept =
                    f64::max(1.0 - 2.0 * context.gravity.dot(point.normal).abs() * early_seconds / approach, 0.0);
                sums[0] += constraint.impulse
                    * kept
                    * context.tolerances.restitution(point.surface.material.restitution, approach);
                sums[1] += constraint.impulse;
            }
        }
        if sums[1] > 0.0 { sums[0] / sums[1] } else { 0.0 }
    }

    /// Coulomb friction for the impulses of the last round, point by point.
    fn apply_friction(&mut self, movers: &[ImpactBody<D>], velocity: &mut TwistPair<D>) {
        let pressed = self.constraints.iter().filter(|constraint| constraint.impulse > 0.0).count();
        self.points.iter_mut().for_each(|point| point.friction_impulse = Vector::ZERO);
        for _ in 0..if pressed > 1 { FRICTION_PASSES } else { 1 } {
            for (point, constraint) in self.points.iter_mut().zip(&self.constraints) {
                let limit = point.surface.material.friction * constraint.impulse;
                if limit == 0.0 {
                    continue;
                }
                let at = |side: usize| {
                    velocity.0[side].at(point.position - movers[side].body.form.centre_at(&movers[side].pose))
                };
                let other = if point.on_wall { point.wall_velocity } else { at(1) };
                let slip = (other + point.surface.surface_velocity - at(point.side)).across(point.normal);
                let Some(direction) = slip.unit() else { continue };
                let along = Self::constraint(point, movers, direction, Vector::ZERO);
                let wanted = point.friction_impulse - slip / along.measure.inner(&along.response).max(TINY);
                let total = wanted * f64::min(limit / wanted.length(), 1.0);
                velocity.add_scaled(
                    &Self::constraint(point, movers, total - point.friction_impulse, Vector::ZERO).response,
                    1.0,
                );
                point.friction_impulse = total;
            }
        }
    }

    /// The speed of the fastest wall, if that has shot the bodies from `before` to `after` as out of a wedge.
    fn wedging_speed(&self, before: &TwistPair<D>, after: &TwistPair<D>) -> Option<f64> {
        let fastest_wall = Some(self.fastest_wall()).filter(|&speed| speed > 0.0)?;
        let change = || (0..2).map(|side| (after.0[side].linear - before.0[side].linear).length()).fold(0.0, f64::max);
        let approach =
            || self.constraints.iter().map(|constraint| constraint.deficit(before)).fold(fastest_wall, f64::max);
        // Between walls that are all but parallel, the impulses can be so great that the result is lost in their rounding.
        let overshoots = |row: &Constraint<TwistPair<D>>| {
            row.impulse * row.measure.inner(&row.response) > approach() && -row.deficit(after) > OVERSHOOT * approach()
        };
        (change() > JAMMED * approach() || self.constraints.iter().any(overshoots)).then_some(fastest_wall)
    }

    fn fastest_wall(&self) -> f64 {
        self.constraints.iter().map(|constraint| constraint.least).fold(0.0, f64::max)
    }

    /// A jammed projection is never kept, even if no wall halts for it: the walls then count as still.
    fn undo_leap(&mut self, before: &TwistPair<D>, after: &mut TwistPair<D>) {
        if self.wedging_speed(before, after).is_some() {
            self.constraints.iter_mut().for_each(|constraint| constraint.least = constraint.least.min(0.0));
            *after = *before;
            project(&mut self.constraints, after);
        }
    }

    /// Finds the wall that has no room to go on, given the velocities `before` and `after` the first projection, unless too
    /// little of the step is left for that to matter.
    fn check_for_jam(
        &self,
        context: &StepContext<D>,
        unmet: f64,
        before: &TwistPair<D>,
        after: &TwistPair<D>,
    ) -> Result<(), (usize, Blockage<D>)> {
        let missing = self.wedging_speed(before, after).unwrap_or_else(|| unmet.min(2.0 * self.fastest_wall()));
        let describe = |index: usize| {
            let point = &self.points[index];
            (point.other, point.position, point.normal, point.gap)
        };
        let blamed = blame(context, &self.constraints, missing, self.time, describe);
        blamed.map_or(Ok(()), |(index, blockage)| Err((self.points[index].side, blockage)))
    }

    /// Bends the courses that the bodies would take after the impact, so that they lead into nothing that they touch.
    pub fn steer(&mut self, context: &StepContext<D>, courses: &mut [Coast<D>]) {
        let rest = (1.0 - self.time) * context.seconds;
        let mut mean = TwistPair::default();
        let mut end = TwistPair::default();
        courses.iter().enumerate().for_each(|(side, course)| (mean.0[side], end.0[side]) = (course.mean, course.end));
        let is_idle = |(row, point): (&Constraint<TwistPair<D>>, &ImpactPoint<D>)| {
            row.deficit(&end) < 0.0 && row.deficit(&mean) < 0.0 && -point.gap <= point.depth_allowed
        };
        // After a clean bounce there is nothing to bend.
        if self.constraints.iter().zip(&self.points).all(is_idle) {
            return;
        }
        let unbent = [end, mean];
        project(&mut self.constraints, &mut end);
        self.undo_leap(&unbent[0], &mut end);
        // Without this, a gap could shrink a little at every hit until the guard locks the body's rotation.
        let outward = |index: usize| {
            let excess = -self.points[index].gap - self.points[index].depth_allowed;
            if excess > 0.0 { f64::min(excess / rest, context.tolerances.push_out()) } else { 0.0 }
        };
        let is_pushed_out = (0..self.points.len()).any(|index| outward(index) > 0.0);
        project_with_extra(&mut self.constraints, &mut mean, outward);
        let leap = (0..2).map(|side| (mean.0[side].linear - unbent[1].0[side].linear).length()).fold(0.0, f64::max);
        if !is_pushed_out || leap > JAMMED * context.tolerances.push_out() {
            self.undo_leap(&unbent[1], &mut mean);
        }
        courses
            .iter_mut()
            .enumerate()
            .for_each(|(side, course)| *course = Coast { mean: mean.0[side], end: end.0[side] });
    }

    /// How deep a body is in the walls.
    pub fn sunk(&self, side: usize) -> f64 {
        self.points
            .iter()
            .filter(|point| point.on_wall && point.side == side)
            .fold(0.0, |most, point| most.max(-point.gap))
    }

    /// Replaces the normals between the two bodies.
    pub fn turn_pair_normals(&mut self, turned: impl Fn(D::Vector) -> D::Vector) {
        self.points.iter_mut().filter(|point| !point.on_wall).for_each(|point| point.normal = turned(point.normal));
    }

    /// Of the points between the bodies, the one that most faces their `closing` velocity, and its normal and parts.
    pub fn pair_point(&self, closing: D::Vector) -> Option<(D::Vector, D::Vector, [u64; 2])> {
        let between =
            self.points.iter().filter(|point| !point.on_wall).map(|point| (point.position, point.normal, point.parts));
        between.reduce(|best, other| if other.1.dot(closing) > best.1.dot(closing) { other } else { best })
    }

    /// Each point of a body, given the velocities after the impact.
    pub fn notes(
        &self,
        context: &StepContext<D>,
        side: usize,
        velocity: &TwistPair<D>,
    ) -> impl Iterator<Item = TouchNote<D>> {
        let own = self.points.iter().zip(&self.constraints).filter(move |(point, _)| point.side == side);
        own.map(|(point, constraint)| TouchNote {
            time: self.time,
            other: point.other,
            since: self.time,
            parts: point.parts,
            point: point.position,
            normal: point.normal,
            impulse: point.impulse,
            stays: -constraint.deficit(velocity)
                <= point.bounces_above.max(context.tolerances.touch() / context.seconds),
        })
    }
}

/// The moving wall to blame for rows that lack `missing` speed, if that matters, and its row. `describe` gives a
/// row's body, point, normal towards that body, and gap.
pub(crate) fn blame<D: Dim, X>(
    context: &StepContext<D>,
    constraints: &[Constraint<X>],
    missing: f64,
    time: f64,
    describe: impl Fn(usize) -> (u32, D::Vector, D::Vector, f64),
) -> Option<(usize, Blockage<D>)> {
    let shortfall = missing * (1.0 - time) * context.seconds;
    if shortfall <= context.tolerances.negligible() {
        return None;
    }
    let any_conflict = constraints.iter().any(|constraint| constraint.conflicts);
    let involved = || {
        (0..constraints.len())
            .filter(|&i| if any_conflict { constraints[i].conflicts } else { constraints[i].impulse > 0.0 })
    };
    let pusher = involved()
        .filter(|&i| constraints[i].least > 0.0)
        .max_by(|&i, &j| constraints[i].least.total_cmp(&constraints[j].least))?;
    let (wall, point, normal, gap) = describe(pusher);
    let opposite = involved().min_by(|&i, &j| describe(i).2.dot(normal).total_cmp(&describe(j).2.dot(normal)))?;
    let (against, _, _, other_gap) = describe(opposite);
    // Halting where the squeeze began keeps the wall from creeping in a little further with every step.
    let late = (f64::max(-gap, 0.0) + f64::max(-other_gap, 0.0)) / (constraints[pusher].least * context.seconds);
    let time = f64::max(time - late, 0.0);
    Some((pusher, Blockage { wall, time, point, normal, squeeze: Some((against, shortfall)) }))
}
