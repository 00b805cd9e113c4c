//! What a character finds around it, between two legs of its walk.

use std::cmp::Ordering;

use muro_geometry::raw::{Core, GO_ON, Piece, Probe, separation};
use muro_geometry::{Dim, Vector};

use super::footing::{Plane, PlaneKind};
use super::treading::is_litter;
use super::walk::{Walk, WalkOutput};
use crate::base::tolerance::{FEELER, ONE_WAY_FACING, PARALLEL_ROUNDING, WEDGED_FALL};
use crate::base::{Constraint, project};
use crate::body::{BodyKind, Ground};
use crate::contact::{Near, gather};
use crate::motion::{Tools, TouchNote};

impl<'w, D: Dim> Walk<'_, 'w, D> {
    /// Finds the planes that it touches now, and from them its ground and what is left of its momentum.
    pub(super) fn sense(&mut self, out: &mut WalkOutput<'_, 'w, D>) {
        let Tools { near, constraints, .. } = &mut *out.tools;
        let planes = &mut *out.planes;
        self.gather(near);
        self.sensed = true;
        planes.clear();
        planes
            .extend((0..near.len()).filter(|&index| !near[index].ghost).map(|index| self.footing().plane(index, near)));
        let arriving = self.now.walk + self.now.stance.momentum;
        out.path.summary.near_walls = !planes.is_empty();
        self.shake_off_litter(planes, arriving);
        for plane in
            planes.iter().filter(|plane| self.by_hand || self.body.is_reported_with(self.walls.body(plane.slot)))
        {
            // The solver or a meeting has the true impulse of a mover.
            let mass = if plane.wall.is_some() || self.by_hand { self.body.inertia.mass } else { 0.0 };
            let impulse = mass * f64::max((plane.velocity - arriving).dot(plane.normal), 0.0);
            let time = self.now.time;
            let Plane { slot: other, part, point, normal, .. } = *plane;
            let parts = [plane.near.map_or(0, |index| near[index].part as u64), part];
            out.path.notes.push(TouchNote {
                time,
                since: time,
                other,
                parts,
                point,
                normal: -normal,
                impulse,
                stays: true,
            });
        }
        planes.extend(
            self.bumps
                .iter()
                .filter_map(|bump| self.footing().plane_of_bump(bump, self.now.stance.momentum + self.drift)),
        );
        self.now.sunk = planes.iter().fold(0.0, |most, plane| most.max(-plane.gap));
        self.find_ground(planes, near, constraints);
        let stance = &mut self.now.stance;
        let head_on = |a: &&Plane<D>, b: &&Plane<D>| a.normal.dot(arriving).total_cmp(&b.normal.dot(arriving));
        stance.wall =
            planes.iter().filter(|plane| plane.kind == PlaneKind::Wall).min_by(head_on).map(|plane| plane.normal);
        stance.on_ceiling |= planes.iter().any(|plane| plane.kind == PlaneKind::Ceiling);
        if !self.now.walking && !planes.is_empty() {
            // A wall stops momentum, but one that pushes gives none.
            let constraint = |plane: &Plane<D>| {
                Constraint::new(plane.normal, plane.normal, plane.velocity.dot(plane.normal).min(0.0))
            };
            constraints.clear();
            constraints.extend(planes.iter().map(constraint));
            project(constraints, &mut stance.momentum);
        } else if stance.knocked {
            let skid = stance.skid(self.rules.up);
            let floor = stance.momentum - skid;
            let still = |plane: &Plane<D>| {
                let normal = plane.upright(self.rules.up)?;
                Some(Constraint::new(normal, normal, (plane.velocity - floor).dot(normal).min(0.0)))
            };
            let mut left = skid;
            constraints.clear();
            constraints.extend(planes.iter().filter_map(still));
            project(constraints, &mut left);
            stance.momentum += left - skid;
        }
    }

    /// Ground shoves a character as a wall does, which litter is too light for. So litter that comes at it from the side is ground
    /// no longer, and the two meet by their masses.
    fn shake_off_litter(&self, planes: &mut Vec<Plane<D>>, arriving: D::Vector) {
        planes.retain(|plane| {
            let shoves = plane.wall.is_none()
                && plane.kind != PlaneKind::Floor
                && plane.velocity.dot(plane.normal) > arriving.dot(plane.normal).max(0.0)
                && is_litter(self.body, self.walls.body(plane.slot));
            if shoves {
                self.walls.retain_underfoot(|slot| slot != plane.slot);
            }
            !shoves
        });
    }

    fn gather(&self, near: &mut Vec<Near<'w, D>>) {
        let touch = self.context.tolerances.touch();
        if self.body.sensor {
            return near.clear();
        }
        let passage = gather(self.walls, self.body, &self.now.pose, self.now.time, touch, near);
        // What it is passing through decides which other one-way pieces are solid.
        if self.walls.set_passage(passage) {
            gather(self.walls, self.body, &self.now.pose, self.now.time, touch, near);
        }
    }

    fn find_ground(&mut self, planes: &[Plane<D>], near: &[Near<D>], constraints: &mut Vec<Constraint<D::Vector>>) {
        let up = self.rules.up;
        let now = &self.now;
        let gentle = self.context.tolerances.least_bounce();
        let normal_of = |plane: &Plane<D>| if plane.kind == PlaneKind::Floor { plane.normal } else { up };
        let landing = |plane: &&Plane<D>| {
            let leaving = now.stance.momentum - plane.velocity;
            !self.is_lifted
                && (now.walking
                    || leaving.dot(normal_of(plane)) <= gentle
                    || (leaving.dot(up) <= gentle && now.time > 0.0))
        };
        let better = |a: &&Plane<D>, b: &&Plane<D>| self.compare_grounds(a, b, near);
        let mut ground = planes.iter().filter(|plane| plane.is_ground()).filter(landing).min_by(better);
        if ground.is_none() && planes.len() > 1 && up != Vector::ZERO {
            // Wedged between slopes that are each too steep, it must still be able to jump out.
            let mut fall = -up;
            constraints.clear();
            let is_firm = |plane: &&Plane<D>| plane.near.is_some() || self.body.blocks(self.walls.body(plane.slot));
            constraints
                .extend(planes.iter().filter(is_firm).map(|plane| Constraint::new(plane.normal, plane.normal, 0.0)));
            project(constraints, &mut fall);
            ground = planes
                .iter()
                .filter(is_firm)
                .min_by(better)
                .filter(landing)
                .filter(|_| fall.length() <= self.rules.sin.min(WEDGED_FALL));
        }
        // A loose body does not give its velocity at once.
        let is_loose = ground.is_some_and(|plane| self.walls.body(plane.slot).kind == BodyKind::Dynamic);
        self.now.stance.knocked |= is_loose;
        self.now.stance.ground = ground.map(|plane| {
            let (collider, part) = self.walls.body(plane.slot).name_part(plane.part);
            let normal = normal_of(plane);
            Ground { body: collider.body, collider, part, point: plane.point, normal, velocity: self.carry(plane) }
        });
        if let Some(ground) = self.now.stance.ground.filter(|_| !self.controller.flying) {
            self.now.walking = true;
            if !is_loose {
                self.now.stance.momentum = ground.velocity + self.now.stance.skid(up);
            }
            self.now.foothold = ground.point.dot(up) - self.footing().feet();
        }
    }

    /// The flatter ground comes first. A flat foot on two goes with the one under its middle,
    /// and else with the slower: so it changes over once, and does not jitter where a platform meets a ledge.
    fn compare_grounds(&self, a: &Plane<D>, b: &Plane<D>, near: &[Near<D>]) -> Ordering {
        let up = self.rules.up;
        let touch = self.context.tolerances.touch();
        let flatter = b.normal.dot(up).total_cmp(&a.normal.dot(up));
        if a.normal.dot(b.normal) < 1.0 - PARALLEL_ROUNDING {
            return flatter;
        }
        let away = |plane: &Plane<D>| {
            let middle = Piece::from(Core::Point(self.under_middle(plane) + up * (FEELER * touch)));
            plane.near.map_or(f64::MAX, |index| separation(&middle, &near[index].wall.found.piece).distance)
        };
        match away(a) - away(b) {
            farther if farther.abs() > touch => farther.total_cmp(&0.0),
            _ => a.velocity.length_squared().total_cmp(&b.velocity.length_squared()),
        }
    }

    fn under_middle(&self, ground: &Plane<D>) -> D::Vector {
        let centre = self.body.form.centre_at(&self.now.pose);
        centre + self.rules.up * (ground.point - centre).dot(self.rules.up)
    }

    /// The velocity that keeps it over the same spot of the ground until the end of the step.
    fn carry(&self, ground: &Plane<D>) -> D::Vector {
        if is_litter(self.body, self.walls.body(ground.slot)) {
            return self.rules.up * ground.velocity.dot(self.rules.up);
        }
        let time = self.now.time;
        let Some(leg) = self.walls.leg(ground.slot).filter(|leg| leg.motion().turns()) else { return ground.velocity };
        if ground.near.is_none() || leg.span()[1] <= time {
            return ground.velocity;
        }
        let is_loose = self.walls.body(ground.slot).kind == BodyKind::Dynamic;
        // A can that rolls underfoot is not something to go round with.
        if is_loose && self.walls.body(ground.slot).form.extent < self.body.form.extent {
            return ground.velocity;
        }
        let under = self.under_middle(ground);
        let motion = leg.between([time, 1.0]).1;
        (motion.displacement(1.0).apply(under) - under) / ((1.0 - time) * self.context.seconds)
    }

    /// Whether it is still so shallow in a one-way surface that this would hold it up again.
    pub(super) fn is_in_one_way_skin(&self) -> bool {
        let form = &self.body.form;
        let touch = self.context.tolerances.touch();
        let mut within = false;
        for own in form.solid().parts().iter().map(|part| part.at(&self.now.pose)) {
            let probe = Probe::of(&own, Vector::ZERO).grown(touch);
            self.walls.search(self.body, &probe, [self.now.time; 2], true, GO_ON, &mut |wall| {
                if let Some(side) = wall.found.one_way {
                    let apart = separation(&own, &wall.found.piece);
                    within |= (-2.0 * form.skin..=touch).contains(&apart.distance)
                        && apart.normal.dot(side) < -ONE_WAY_FACING;
                }
                GO_ON
            });
        }
        within
    }
}
