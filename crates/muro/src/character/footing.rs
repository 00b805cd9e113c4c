//! What a character makes of the surfaces that it touches, and the velocity that they leave it.

use super::controller::Rules;
use crate::guard::Walls;
use crate::step::Env;
use crate::step::near::{Near, wall_velocity};
use crate::step::projection::{Row, project};
use crate::{Body, Dim, Pose, Vector};
use muro_geometry::raw::{Piece, separation, touch_point};

/// Another moving body that a character has run into. For the rest of the step it counts as a plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bump<D: Dim> {
    pub slot: u32,
    pub point: D::Vector,
    /// Towards the character.
    pub normal: D::Vector,
    pub velocity: D::Vector,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Flat enough to stand on.
    Floor,
    /// The edge of something flat enough, met by the round foot of the character, and no higher than a step. It is
    /// ground to stand on and a wall to walk into. So a character climbs it by stepping, the same at any tick rate.
    Ledge,
    Wall,
    Ceiling,
}

/// A surface that a character touches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane<D: Dim> {
    pub(super) kind: Kind,
    pub(super) slot: u32,
    pub(super) part: u64,
    /// Its place in the list of near pieces; `None` for a bump.
    pub(super) near: Option<usize>,
    pub(super) point: D::Vector,
    /// Towards the character.
    pub(super) normal: D::Vector,
    pub(super) velocity: D::Vector,
    pub(super) gap: f64,
    /// A step's height would clear it.
    pub(super) low: bool,
}

impl<D: Dim> Plane<D> {
    pub(super) fn of_bump(bump: &Bump<D>, rules: &Rules<D>) -> Self {
        let Bump { slot, point, normal, velocity } = *bump;
        Self {
            kind: plain_kind(rules, normal),
            slot,
            part: 0,
            near: None,
            point,
            normal,
            velocity,
            gap: 0.0,
            low: false,
        }
    }

    pub(super) fn is_ground(&self) -> bool {
        matches!(self.kind, Kind::Floor | Kind::Ledge)
    }

    /// The normal of the upright wall that it stands for, unless it can be walked on or under.
    #[inline]
    pub(super) fn upright(&self, up: D::Vector) -> Option<D::Vector> {
        matches!(self.kind, Kind::Wall | Kind::Ledge).then(|| self.normal.across(up).unit()).flatten()
    }

    /// The demand not to move into it along `normal`.
    #[inline]
    pub(super) fn row(&self, normal: D::Vector) -> Row<D::Vector> {
        Row::new(normal, normal, self.velocity.dot(normal))
    }
}

fn plain_kind<D: Dim>(rules: &Rules<D>, normal: D::Vector) -> Kind {
    match (rules.is_walkable(normal), rules.is_ceiling(normal)) {
        (true, _) => Kind::Floor,
        (_, true) => Kind::Ceiling,
        _ => Kind::Wall,
    }
}

/// A character at one moment.
pub(super) struct Footing<'a, 'w, D: Dim> {
    pub walls: &'a Walls<'w, D>,
    pub env: &'a Env<D>,
    pub rules: &'a Rules<D>,
    pub body: &'a Body<D>,
    pub pose: &'a Pose<D>,
    pub time: f64,
}

impl<D: Dim> Footing<'_, '_, D> {
    fn own(&self, near: &Near<D>) -> Piece<'_, D> {
        self.body.collider.solid().parts()[near.part].at(self.pose)
    }

    /// The height of its lowest point.
    pub fn feet(&self) -> f64 {
        let lowest = self.body.collider.solid().parts().iter().map(|part| -part.at(self.pose).reach(-self.rules.up));
        lowest.fold(f64::INFINITY, f64::min)
    }

    pub fn plane(&self, index: usize, near: &Near<D>) -> Plane<D> {
        let (normal, slot, own) = (-near.apart.normal, near.wall.slot, self.own(near));
        let mut kind = plain_kind(self.rules, normal);
        // Flat sides touch all over, and then any point at the right depth will do.
        let point = match own.radius > 0.0 {
            true => touch_point(&own, &near.wall.found.piece, &near.apart),
            false => near
                .manifold(self.body, self.pose, self.env.tolerances.touch())
                .first()
                .map_or(own.support(-normal), |found| found.position),
        };
        if kind == Kind::Wall && self.is_ledge(&near.wall.found.piece, point, normal) {
            kind = Kind::Ledge;
        }
        let velocity = wall_velocity(self.walls, self.env, slot, point, self.time);
        Plane {
            kind,
            slot,
            part: near.wall.found.part,
            near: Some(index),
            point,
            normal,
            velocity,
            gap: near.apart.distance,
            low: false,
        }
    }

    /// Whether a piece lies wholly under the steepest walkable plane through `point`, which is low enough.
    fn is_ledge(&self, piece: &Piece<D>, point: D::Vector, normal: D::Vector) -> bool {
        let (rules, touch) = (self.rules, self.env.tolerances.touch());
        let Some(side) = normal.across(rules.up).unit().filter(|_| normal.dot(rules.up) > 0.01) else { return false };
        let steepest = rules.up * rules.cos + side * rules.sin;
        piece.reach(steepest) <= point.dot(steepest) + 2.0 * touch
            && point.dot(rules.up) <= self.feet() + rules.step_height + touch
    }

    /// Whether a step up to the height `limit` might take it over a plane.
    pub fn could_clear(&self, plane: &Plane<D>, near: &Near<D>, limit: f64) -> bool {
        let (up, piece, touch) = (self.rules.up, &near.wall.found.piece, self.env.tolerances.touch());
        let lean = plane.normal.dot(up);
        if piece.reach(up) <= limit + touch || (plane.kind == Kind::Ledge && plane.point.dot(up) <= limit + touch) {
            return true;
        }
        // The side of a ramp is low here, though not everywhere.
        let raised = || separation(&self.own(near).shifted(up * (limit - self.feet())), piece);
        lean.abs() <= 0.01 && (raised().distance > touch || -raised().normal.dot(up) > 0.01)
    }
}

/// `velocity` without what would take it into the upright walls that `counts` picks.
pub(super) fn along_walls<D: Dim>(
    planes: &[Plane<D>],
    up: D::Vector,
    counts: impl Fn(&Plane<D>) -> bool,
    rows: &mut Vec<Row<D::Vector>>,
    mut velocity: D::Vector,
) -> D::Vector {
    rows.clear();
    rows.extend(planes.iter().filter(|plane| counts(plane)).filter_map(|plane| Some(plane.row(plane.upright(up)?))));
    project(rows, &mut velocity);
    velocity
}

/// The velocity that has this horizontal part, and follows the floors. Without floors it is `velocity` itself.
pub(super) fn along_floors<D: Dim>(planes: &[Plane<D>], up: D::Vector, velocity: D::Vector) -> D::Vector {
    let level = velocity.across(up);
    let floors = planes.iter().filter(|plane| plane.kind == Kind::Floor);
    let rise = floors.map(|floor| (floor.velocity - level).dot(floor.normal) / floor.normal.dot(up)).reduce(f64::max);
    rise.map_or(velocity, |rise| level + up * rise)
}
