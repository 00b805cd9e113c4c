//! What happens in the instant in which a body hits walls, or two bodies hit each other and the walls that they touch.
//!
//! All points are solved together and exactly. So a box that lands flat does not spin, and a light plate against a
//! wall stops a heavy ram at once. The bounce is the inelastic change of velocity taken `1 + e` times (Moreau's
//! law), which can never gain energy.

use super::Env;
use super::contacts::bounce_threshold;
use super::near::{Near, wall_velocity};
use super::path::{Block, Note};
use super::projection::{Both, Row, Space, project, project_with_extra};
use crate::body::{Coast, Mobility, Twist};
use crate::guard::Walls;
use crate::hooks::Surface;
use crate::{Body, Dim, Pose, Vector};
use muro_geometry::raw::Manifold;

/// Bounces in one instant, as in a corner. A wedge of 3° needs 60; after that the impact is inelastic.
const ROUNDS: usize = 64;
/// A wall that could only go on by driving a body this many times faster than itself has it jammed in a wedge.
pub(crate) const JAMMED: f64 = 20.0;

/// A body in an impact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Party<'a, D: Dim> {
    pub body: &'a Body<D>,
    pub pose: Pose<D>,
    pub mobility: Mobility<D>,
}

impl<'a, D: Dim> Party<'a, D> {
    #[inline]
    pub fn new(body: &'a Body<D>, pose: Pose<D>) -> Self {
        Self { body, pose, mobility: body.inertia.mobility(&pose) }
    }
}

#[derive(Clone, Copy, Debug)]
struct Point<D: Dim> {
    /// Which party this point is on. It is on the second too, unless it is `on_wall`.
    side: usize,
    on_wall: bool,
    other: u32,
    part: u64,
    position: D::Vector,
    /// From that party to the other body.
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
    rub: D::Vector,
}

/// The points of one impact.
#[derive(Debug, Default)]
pub(crate) struct Impact<D: Dim> {
    points: Vec<Point<D>>,
    rows: Vec<Row<Both<D>>>,
    time: f64,
}

impl<D: Dim> Impact<D> {
    pub fn begin(&mut self, time: f64) {
        self.points.clear();
        self.time = time;
    }

    /// Adds the walls that party number `side` touches.
    pub fn add_walls(&mut self, (walls, env): (&Walls<D>, &Env<D>), side: usize, party: &Party<D>, near: &[Near<D>]) {
        for one in near {
            for found in one.manifold(party.body, &party.pose, env.tolerances.touch()) {
                self.points.push(Point {
                    side,
                    on_wall: true,
                    other: one.wall.slot,
                    part: one.wall.found.part,
                    position: found.position,
                    normal: one.apart.normal,
                    wall_velocity: wall_velocity(walls, env, one.wall.slot, found.position, self.time),
                    surface: one.surface,
                    gap: found.gap,
                    depth_allowed: 0.5 * party.body.collider.skin,
                    bounces_above: bounce_threshold(env, one.apart.normal, false),
                    impulse: 0.0,
                    rub: Vector::ZERO,
                });
            }
        }
    }

    /// Adds points between the two parties. `other` is the second one's slot and part.
    pub fn add_pair(
        &mut self,
        (other, part): (u32, u64),
        normal: D::Vector,
        points: &Manifold<D>,
        surface: Surface<D>,
        bounces_above: f64,
    ) {
        self.points.extend(points.iter().map(|found| Point {
            side: 0,
            on_wall: false,
            other,
            part,
            position: found.position,
            normal,
            wall_velocity: Vector::ZERO,
            surface,
            gap: found.gap,
            depth_allowed: f64::INFINITY,
            bounces_above,
            impulse: 0.0,
            rub: Vector::ZERO,
        }));
    }

    /// The row that measures how fast a point opens along `direction`.
    fn row(point: &Point<D>, parties: &[Party<D>], direction: D::Vector, wall_velocity: D::Vector) -> Row<Both<D>> {
        let (mut measure, mut response) = (Both::default(), Both::default());
        let mut push = |side: usize, linear: D::Vector| {
            let party = &parties[side];
            // A ball's normals pass through its centre, and rounding must not set it spinning.
            let angular = match party.body.collider.swing == 0.0 && direction == point.normal {
                true => Vector::ZERO,
                false => D::cross(point.position - party.body.collider.centre_at(&party.pose), linear),
            };
            measure.0[side] = Twist { linear, angular };
            response.0[side] = party.mobility.respond(measure.0[side]);
        };
        push(point.side, -direction);
        if !point.on_wall {
            push(1, direction);
        }
        Row::new(measure, response, -wall_velocity.dot(direction))
    }

    /// Applies the impact to `velocity`, or finds the wall that makes that impossible and the party that it squeezes.
    pub fn resolve(
        &mut self,
        env: &Env<D>,
        parties: &[Party<D>],
        velocity: &mut Both<D>,
    ) -> Result<(), (usize, Block<D>)> {
        self.rows.clear();
        self.rows.extend(self.points.iter().map(|point| Self::row(point, parties, point.normal, point.wall_velocity)));
        for round in 0..=ROUNDS {
            let before = *velocity;
            let unmet = project(&mut self.rows, velocity);
            if round == 0
                && let Some(squeeze) = self.squeeze(env, unmet, &before, velocity)
            {
                return Err(squeeze);
            }
            let total: f64 = self.rows.iter().map(|row| row.impulse).sum();
            if total == 0.0 {
                break;
            }
            let bouncing =
                self.rows.iter().zip(&self.points).filter(|(row, point)| row.deficit(&before) > point.bounces_above);
            let bounce: f64 = bouncing.map(|(row, point)| row.impulse * point.surface.material.restitution).sum();
            let restitution = if round < ROUNDS { bounce / total } else { 0.0 };
            for (row, point) in self.rows.iter_mut().zip(&mut self.points) {
                velocity.add_scaled(&row.response, restitution * row.impulse);
                row.impulse *= 1.0 + restitution;
                point.impulse += row.impulse;
            }
            if round < 2 {
                self.rub(parties, velocity);
            } else if restitution == 0.0 {
                break;
            }
        }
        Ok(())
    }

    /// Coulomb friction for the impulses of the last round, point by point.
    fn rub(&mut self, parties: &[Party<D>], velocity: &mut Both<D>) {
        let pressed = self.rows.iter().filter(|row| row.impulse > 0.0).count();
        self.points.iter_mut().for_each(|point| point.rub = Vector::ZERO);
        for _ in 0..if pressed > 1 { 6 } else { 1 } {
            for (point, row) in self.points.iter_mut().zip(&self.rows) {
                let limit = point.surface.material.friction * row.impulse;
                if limit == 0.0 {
                    continue;
                }
                let at = |side: usize| {
                    velocity.0[side].at(point.position - parties[side].body.collider.centre_at(&parties[side].pose))
                };
                let other = if point.on_wall { point.wall_velocity } else { at(1) };
                let slip = (other + point.surface.belt - at(point.side)).across(point.normal);
                let Some(direction) = slip.unit() else { continue };
                let along = Self::row(point, parties, direction, Vector::ZERO);
                let wanted = point.rub - slip / along.measure.inner(&along.response).max(1e-100);
                let total = wanted * f64::min(limit / wanted.length(), 1.0);
                velocity.add_scaled(&Self::row(point, parties, total - point.rub, Vector::ZERO).response, 1.0);
                point.rub = total;
            }
        }
    }

    fn squeeze(&self, env: &Env<D>, unmet: f64, before: &Both<D>, after: &Both<D>) -> Option<(usize, Block<D>)> {
        let fastest_wall = self.rows.iter().map(|row| row.least).fold(0.0, f64::max);
        if fastest_wall == 0.0 {
            return None;
        }
        let change = (0..2).map(|side| (after.0[side].linear - before.0[side].linear).length()).fold(0.0, f64::max);
        let approach = self.rows.iter().map(|row| row.deficit(before)).fold(fastest_wall, f64::max);
        let missing = if change > JAMMED * approach { fastest_wall } else { unmet };
        let describe = |index: usize| {
            let point = &self.points[index];
            (point.other, point.position, point.normal, point.gap)
        };
        let (index, block) = blame(env, &self.rows, missing, self.time, describe)?;
        Some((self.points[index].side, block))
    }

    /// Bends the courses that the parties would take after the impact, so that they lead into nothing that they touch.
    pub fn steer(&mut self, env: &Env<D>, courses: &mut [Coast<D>]) {
        let rest = (1.0 - self.time) * env.seconds;
        let (mut mean, mut end) = (Both::default(), Both::default());
        courses.iter().enumerate().for_each(|(side, course)| (mean.0[side], end.0[side]) = (course.mean, course.end));
        project(&mut self.rows, &mut end);
        // Without this, a gap could shrink a little at every hit until the guard locks the body's rotation.
        let outward = |index: usize| {
            let excess = -self.points[index].gap - self.points[index].depth_allowed;
            if excess > 0.0 { f64::min(excess / rest, env.tolerances.push_out()) } else { 0.0 }
        };
        project_with_extra(&mut self.rows, &mut mean, outward);
        courses
            .iter_mut()
            .enumerate()
            .for_each(|(side, course)| *course = Coast { mean: mean.0[side], end: end.0[side] });
    }

    /// How deep a party is in the walls.
    pub fn sunk(&self, side: usize) -> f64 {
        self.points
            .iter()
            .filter(|point| point.on_wall && point.side == side)
            .fold(0.0, |most, point| most.max(-point.gap))
    }

    /// Of the points between the parties, the one that most faces their `closing` velocity, and the normal there.
    pub fn pair_point(&self, closing: D::Vector) -> Option<(D::Vector, D::Vector)> {
        let between = self.points.iter().filter(|point| !point.on_wall).map(|point| (point.position, point.normal));
        between.reduce(|best, other| if other.1.dot(closing) > best.1.dot(closing) { other } else { best })
    }

    /// Each point of a party, given the velocities after the impact.
    pub fn notes(&self, env: &Env<D>, side: usize, velocity: &Both<D>) -> impl Iterator<Item = Note<D>> {
        let own = self.points.iter().zip(&self.rows).filter(move |(point, _)| point.side == side);
        own.map(|(point, row)| Note {
            time: self.time,
            other: point.other,
            part: point.part,
            point: point.position,
            normal: point.normal,
            impulse: point.impulse,
            stays: -row.deficit(velocity) <= point.bounces_above.max(env.tolerances.touch() / env.seconds),
        })
    }
}

/// The moving wall to blame for rows that lack `missing` speed, if that matters, and its row. `describe` gives a
/// row's body, point, normal towards that body, and gap.
pub(crate) fn blame<D: Dim, X>(
    env: &Env<D>,
    rows: &[Row<X>],
    missing: f64,
    time: f64,
    describe: impl Fn(usize) -> (u32, D::Vector, D::Vector, f64),
) -> Option<(usize, Block<D>)> {
    let shortfall = missing * (1.0 - time) * env.seconds;
    if shortfall <= 0.05 * env.tolerances.touch() {
        return None;
    }
    let any_conflict = rows.iter().any(|row| row.conflicts);
    let involved = || (0..rows.len()).filter(|&i| if any_conflict { rows[i].conflicts } else { rows[i].impulse > 0.0 });
    let pusher =
        involved().filter(|&i| rows[i].least > 0.0).max_by(|&i, &j| rows[i].least.total_cmp(&rows[j].least))?;
    let (wall, point, normal, gap) = describe(pusher);
    let opposite = involved().min_by(|&i, &j| describe(i).2.dot(normal).total_cmp(&describe(j).2.dot(normal)))?;
    let (against, _, _, other_gap) = describe(opposite);
    // Halting where the squeeze began keeps the wall from creeping in a little further with every step.
    let late = (f64::max(-gap, 0.0) + f64::max(-other_gap, 0.0)) / (rows[pusher].least * env.seconds);
    let time = f64::max(time - late, 0.0);
    Some((pusher, Block { wall, time, point, normal, squeeze: Some((against, shortfall)) }))
}
