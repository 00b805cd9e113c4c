//! What a character makes of the surfaces that it touches, and the velocity that they leave it.

use super::company::{Bump, BumpRole};
use super::treading::is_litter;
use crate::base::tolerance::{FEELER, FLAT_SIDE, SAME_NORMAL, UPRIGHT};
use crate::base::{Constraint, StepContext, project};
use crate::body::{Body, WalkRules};
use crate::contact::{Near, wall_velocity};
use crate::guard::Walls;
use muro_geometry::raw::{Core, GO_ON, Motion, Moving, Piece, Probe, query_touch, separation, touch_point};
use muro_geometry::{Dim, Pose, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PlaneKind {
    /// Flat enough to stand on.
    Floor,
    /// Too steep, but over within a step's height: an edge met by a round foot, a bevel or a pipe. It is ground to
    /// stand on and a wall to walk into. So a character climbs it by stepping, the same at any tick rate.
    Ledge,
    Wall,
    Ceiling,
    /// Flat enough, but it does not bear the character: a falling pebble, or the head of one that jostles.
    Loose,
}

/// A surface that a character touches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane<D: Dim> {
    pub(super) kind: PlaneKind,
    pub(super) slot: u32,
    pub(super) part: u64,
    /// Its place in the list of near pieces; `None` for a bump.
    pub(super) near: Option<usize>,
    pub(super) point: D::Vector,
    /// Towards the character.
    pub(super) normal: D::Vector,
    pub(super) velocity: D::Vector,
    pub(super) gap: f64,
    /// The wall that it is, or that drives it. Without one, it gives way rather than squeeze the character.
    pub(super) wall: Option<u32>,
    /// A step's height would clear it.
    pub(super) low: bool,
}

impl<D: Dim> Plane<D> {
    pub(super) fn is_ground(&self) -> bool {
        matches!(self.kind, PlaneKind::Floor | PlaneKind::Ledge)
    }

    /// The normal of the upright wall that it stands for, unless it can be walked on or under.
    #[inline]
    pub(super) fn upright(&self, up: D::Vector) -> Option<D::Vector> {
        matches!(self.kind, PlaneKind::Wall | PlaneKind::Ledge).then(|| self.normal.across(up).unit()).flatten()
    }

    /// The demand not to move into it along `normal`.
    #[inline]
    pub(super) fn constraint(&self, normal: D::Vector) -> Constraint<D::Vector> {
        Constraint::new(normal, normal, self.velocity.dot(normal))
    }
}

fn plain_kind<D: Dim>(rules: &WalkRules<D>, normal: D::Vector) -> PlaneKind {
    match (rules.is_walkable(normal), rules.is_ceiling(normal)) {
        (true, _) => PlaneKind::Floor,
        (_, true) => PlaneKind::Ceiling,
        _ => PlaneKind::Wall,
    }
}

/// A character at one moment.
pub(super) struct Footing<'a, 'w, D: Dim> {
    pub walls: &'a Walls<'w, D>,
    pub context: &'a StepContext<D>,
    pub rules: &'a WalkRules<D>,
    pub body: &'a Body<D>,
    pub pose: &'a Pose<D>,
    pub time: f64,
}

impl<D: Dim> Footing<'_, '_, D> {
    fn own(&self, near: &Near<D>) -> Piece<'_, D> {
        self.body.form.solid().parts()[near.part].at(self.pose)
    }

    pub fn feet(&self) -> f64 {
        self.body.feet(self.pose, self.rules.up)
    }

    /// The plane of one of the pieces that it touches.
    pub fn plane(&self, index: usize, all: &[Near<D>]) -> Plane<D> {
        let near = &all[index];
        let normal = -near.apart.normal;
        let slot = near.wall.slot;
        let own = self.own(near);
        let mut kind = plain_kind(self.rules, normal);
        // Flat sides touch all over, and then any point at the right depth will do.
        let point = match own.core {
            Core::Segment([from, to]) if (to - from).dot(normal).abs() <= FLAT_SIDE * (to - from).length() => {
                let nearest = near.wall.found.piece.centre() - from;
                let share = (nearest.dot(to - from) / (to - from).length_squared()).clamp(0.0, 1.0);
                from + (to - from) * share - normal * own.radius
            }
            Core::Point(_) | Core::Segment(_) => touch_point(&own, &near.wall.found.piece, &near.apart),
            _ => near
                .manifold(self.body, self.pose, self.context.tolerances.touch())
                .first()
                .map_or(own.support(-normal), |found| found.position),
        };
        if kind == PlaneKind::Wall && self.is_ledge(all, point, normal) {
            kind = PlaneKind::Ledge;
        }
        let surface_velocity =
            if kind == PlaneKind::Floor { near.surface.surface_velocity.across(normal) } else { Vector::ZERO };
        let velocity = wall_velocity(self.walls, slot, point, self.time) + surface_velocity;
        let part = near.wall.found.part;
        // It is for litter to get out of an overlap, and the solver sees to that.
        let gap = if is_litter(self.body, self.walls.body(slot)) { 0.0 } else { near.apart.distance };
        let wall = (!near.wall.is_mover).then_some(slot);
        Plane { kind, slot, part, near: Some(index), point, normal, velocity, gap, wall, low: false }
    }

    /// `own` is the velocity that the character has besides its walk.
    pub fn plane_of_bump(&self, bump: &Bump<D>, own: D::Vector) -> Option<Plane<D>> {
        let &Bump { slot, part, point, normal, role, .. } = bump;
        let (velocity, wall) = match role {
            BumpRole::Plane(velocity) | BumpRole::Held(velocity) => {
                (velocity - normal * f64::max(velocity.dot(normal) - own.dot(normal).max(0.0), 0.0), None)
            }
            BumpRole::Driven(velocity, wall) => match wall_velocity(self.walls, wall, point, self.time) {
                halted if halted == Vector::ZERO => (halted, None),
                _ => (velocity, Some(wall)),
            },
            BumpRole::Underfoot(_) | BumpRole::Footing => return None,
        };
        let kind = match (plain_kind(self.rules, normal), role) {
            (PlaneKind::Floor, BumpRole::Held(_)) => PlaneKind::Loose,
            (kind, _) => kind,
        };
        Some(Plane { kind, slot, part, near: None, point, normal, velocity, gap: 0.0, wall, low: false })
    }

    /// Whether the steep surface at `point` gives way to ground no more than a step above the feet.
    fn is_ledge(&self, all: &[Near<D>], point: D::Vector, normal: D::Vector) -> bool {
        let up = self.rules.up;
        let touch = self.context.tolerances.touch();
        let lean = normal.dot(up);
        let margin = FEELER * touch;
        let Some(side) = normal.across(up).unit().filter(|_| lean > UPRIGHT) else { return false };
        let rise = self.feet() + self.rules.step_height + touch - point.dot(up);
        if rise < 0.0 {
            return false;
        }
        // Seen from just above an edge, a piece lies in the flattest direction that the edge allows.
        let above = Piece::from(Core::Point(point + up * margin));
        let mut meeting_here = all.iter().filter(|one| -one.apart.normal.dot(normal) > SAME_NORMAL);
        if meeting_here.all(|one| self.rules.is_walkable(-separation(&above, &one.wall.found.piece).normal)) {
            return true;
        }
        let start = point + up * (rise + touch);
        let inward = side * -(rise * lean / normal.dot(side) + margin);
        let is_top = |normal: D::Vector| self.rules.is_walkable(normal) || normal.dot(side) < 0.0;
        self.feel(start, inward).is_none() && self.feel(start + inward, up * -(rise + margin)).is_none_or(is_top)
    }

    /// The normal of the first wall that a tiny ball meets on its way from `start` by `shift`.
    fn feel(&self, start: D::Vector, shift: D::Vector) -> Option<D::Vector> {
        let ball = Piece { core: Core::Point(start), radius: 0.5 * self.context.tolerances.touch() };
        let motion = Motion::straight(shift);
        let mut first = None::<((f64, _), D::Vector)>;
        self.walls.search(self.body, &Probe::of(&ball, shift), [self.time; 2], true, GO_ON, &mut |wall| {
            if let Some(touch) = query_touch(&Moving::new(&ball, &motion), &wall.moving(), GO_ON) {
                let order = (touch.fraction, (self.walls.body(wall.slot).id, wall.found.part));
                let solid = || {
                    (0..self.body.form.shape.parts().len())
                        .any(|part| self.walls.surface(self.body, part, wall, touch.normal).is_some())
                };
                if first.is_none_or(|first| order < first.0) && solid() {
                    first = Some((order, -touch.normal));
                }
            }
            GO_ON
        });
        first.map(|first| first.1)
    }

    /// Whether a step up to the height `limit` might take it over a plane.
    pub fn could_clear(&self, plane: &Plane<D>, near: &Near<D>, limit: f64) -> bool {
        let up = self.rules.up;
        let piece = &near.wall.found.piece;
        let touch = self.context.tolerances.touch();
        let lean = plane.normal.dot(up);
        if piece.reach(up) <= limit + touch || (plane.kind == PlaneKind::Ledge && plane.point.dot(up) <= limit + touch)
        {
            return true;
        }
        // The side of a ramp is low here, though not everywhere.
        let raised = || separation(&self.own(near).shifted(up * (limit - self.feet())), piece);
        lean.abs() <= UPRIGHT && (raised().distance > touch || -raised().normal.dot(up) > UPRIGHT)
    }
}

/// `velocity` without what would take it into the upright walls that `counts` picks.
pub(super) fn along_walls<D: Dim>(
    planes: &[Plane<D>],
    up: D::Vector,
    counts: impl Fn(&Plane<D>) -> bool,
    constraints: &mut Vec<Constraint<D::Vector>>,
    mut velocity: D::Vector,
) -> D::Vector {
    constraints.clear();
    constraints.extend(
        planes.iter().filter(|plane| counts(plane)).filter_map(|plane| Some(plane.constraint(plane.upright(up)?))),
    );
    project(constraints, &mut velocity);
    velocity
}

/// The velocity that has this horizontal part, and follows the floors. Without floors it is `velocity` itself.
pub(super) fn along_floors<D: Dim>(planes: &[Plane<D>], up: D::Vector, velocity: D::Vector) -> D::Vector {
    let level = velocity.across(up);
    let floors = planes.iter().filter(|plane| plane.kind == PlaneKind::Floor);
    let rise = floors.map(|floor| (floor.velocity - level).dot(floor.normal) / floor.normal.dot(up)).reduce(f64::max);
    rise.map_or(velocity, |rise| level + up * rise)
}
