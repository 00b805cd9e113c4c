//! The pieces of a table's boundary: straight edges and the jaws between them.

use glam::DVec2;

use crate::roots::{Bounds, Parabola};
use crate::tolerance::TOUCH;

/// A jaw reaches this many radians past its ends, so that rounding opens no seam between it and an edge.
const SEAM_ANGLE: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    /// `inward` is the unit normal on the side of the cloth.
    Edge { start: DVec2, direction: DVec2, length: f64, inward: DVec2 },
    /// An arc that bulges into the table, whose normal turns counter-clockwise from `from` to `to` by less than half
    /// a turn. A sharp corner has radius zero.
    Jaw { centre: DVec2, radius: f64, from: DVec2, to: DVec2 },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cushion {
    pub shape: Shape,
    /// The index of its edge in the outline as given.
    pub edge: usize,
    pub bounds: Bounds,
}

impl Cushion {
    pub fn new(shape: Shape, edge: usize) -> Self {
        let bounds = match shape {
            Shape::Edge { start, direction, length, .. } => {
                let end = start + direction * length;
                Bounds { min: start.min(end), max: start.max(end) }
            }
            Shape::Jaw { centre, radius, .. } => Bounds::around(centre, radius),
        };
        Self { shape, edge, bounds }
    }

    pub fn is_jaw(&self) -> bool {
        matches!(self.shape, Shape::Jaw { .. })
    }

    /// The unit vector from a ball's centre into the cushion.
    pub fn normal(&self, point: DVec2) -> DVec2 {
        match self.shape {
            Shape::Edge { inward, .. } => -inward,
            Shape::Jaw { centre, .. } => (centre - point).normalize_or_zero(),
        }
    }

    /// The distance to a point that lies in front of this piece, and not beside or behind it.
    pub fn distance(&self, point: DVec2) -> Option<f64> {
        let (faces, distance) = match self.shape {
            Shape::Edge { start, direction, length, inward } => {
                let offset = point - start;
                ((-TOUCH..=length + TOUCH).contains(&offset.dot(direction)), offset.dot(inward))
            }
            Shape::Jaw { centre, radius, from, to } => {
                let offset = point - centre;
                let reach = offset.length();
                let between = from.perp_dot(offset).min(offset.perp_dot(to)) >= -SEAM_ANGLE * reach;
                (between && offset.dot(from + to) >= 0.0, reach - radius)
            }
        };
        (faces && distance >= 0.0).then_some(distance)
    }

    /// When a ball on this path first hits this piece.
    pub fn first_hit(&self, path: &Parabola, ball_radius: f64, horizon: f64) -> Option<f64> {
        let in_front = |time| self.distance(path.position_at(time)).is_some();
        match self.shape {
            Shape::Jaw { centre, radius, .. } => {
                path.relative_to_point(centre).first_touch(radius + ball_radius, horizon, in_front)
            }
            Shape::Edge { start, direction, length, inward } => {
                let path = path.relative_to_point(start);
                let (touch, deepest) = path.along(inward).minus(ball_radius).sinking(horizon)?;
                if in_front(touch) {
                    return Some(touch);
                }
                // It crosses the edge's line beside the edge. If it then only grazes the jaw, it arrives from the end.
                let along = path.along(direction);
                let arrivals = [along, along.minus(length)].into_iter();
                let arrivals = arrivals.flat_map(|end| end.roots_between(touch, deepest));
                arrivals.filter(|&time| in_front(time)).reduce(f64::min)
            }
        }
    }
}
