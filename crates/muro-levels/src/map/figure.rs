//! The flat forms that editors draw.

use std::f64::consts::TAU;

use glam::{DAffine2, DVec2};

use crate::polygon;

/// The sides of a polygon that stands in for an ellipse. It strays inwards by under 0.5% of the radius.
const ROUND_SIDES: usize = 32;

/// A flat form.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Figure {
    /// A filled polygon, counter-clockwise. Rectangles and stretched ellipses are polygons too.
    Polygon(Vec<DVec2>),
    /// A chain of lines with no thickness.
    Polyline(Vec<DVec2>),
    /// Every point within `radius` of a segment: a circle if its ends are equal.
    Capsule {
        /// The ends of the segment.
        ends: [DVec2; 2],
        /// The distance from it.
        radius: f64,
    },
}

impl Figure {
    /// The least and greatest corner of the box round it.
    pub fn bounds(&self) -> [DVec2; 2] {
        let [min, max] =
            self.points().iter().fold([DVec2::MAX, DVec2::MIN], |[min, max], &point| [min.min(point), max.max(point)]);
        let radius = if let Self::Capsule { radius, .. } = self { *radius } else { 0.0 };
        [min - radius, max + radius]
    }

    /// The same figure, moved.
    #[must_use]
    pub fn translated(&self, offset: DVec2) -> Self {
        self.transformed(DAffine2::from_translation(offset))
    }

    /// Points along its edge, in order. Curves get 32 to the full turn.
    pub fn contour(&self) -> Vec<DVec2> {
        let &Self::Capsule { ends: [from, to], radius } = self else { return self.points().to_vec() };
        let across = (to - from).normalize_or(DVec2::Y).perp() * radius;
        let arc = |step: usize| across.rotate(direction(TAU * step as f64 / ROUND_SIDES as f64));
        let half = if from == to { 1 } else { 0 }..=ROUND_SIDES / 2;
        half.clone().map(|step| from + arc(step)).chain(half.map(|step| to - arc(step))).collect()
    }

    pub(crate) fn points(&self) -> &[DVec2] {
        match self {
            Self::Polygon(points) | Self::Polyline(points) => points,
            Self::Capsule { ends, .. } => ends,
        }
    }

    /// The rectangle from the origin to `size`.
    pub(crate) fn rectangle(size: DVec2) -> Self {
        Self::Polygon(vec![DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)])
    }

    /// The ellipse within that rectangle.
    pub(crate) fn ellipse(size: DVec2) -> Self {
        Self::Capsule { ends: [DVec2::ONE; 2], radius: 1.0 }.transformed(DAffine2::from_scale(size / 2.0))
    }

    /// The capsule that fills that rectangle.
    pub(crate) fn capsule(size: DVec2) -> Self {
        let radius = size.abs().min_element() / 2.0;
        let inset = size.signum() * radius;
        Self::Capsule { ends: [inset, size - inset], radius }
    }

    /// A round figure that is stretched or sheared becomes a polygon.
    pub(crate) fn transformed(&self, transform: DAffine2) -> Self {
        let (x, y) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
        let keeps_circles = (y - x.perp()).length().min((y + x.perp()).length()) <= 1e-9 * x.length();
        let place = |point| transform.transform_point2(point);
        match *self {
            Self::Capsule { ends, radius } if keeps_circles => {
                Self::Capsule { ends: ends.map(place), radius: radius * x.length() }
            }
            Self::Polyline(ref points) => Self::Polyline(points.iter().copied().map(place).collect()),
            _ => Self::Polygon(self.contour().into_iter().map(place).collect()),
        }
    }

    pub(crate) fn counter_clockwise(mut self) -> Self {
        if let Self::Polygon(points) = &mut self
            && polygon::double_area(points) < 0.0
        {
            points.reverse();
        }
        self
    }

    /// The figure as convex polygons, capsules and polylines. A polygon that is flat or crosses itself has no clear
    /// inside, and is kept as its closed outline; a figure that is a single point gives nothing.
    pub(crate) fn solid_parts(self) -> Vec<Self> {
        let (mut points, closed) = match self {
            Self::Capsule { radius, .. } if radius > 0.0 => return vec![self],
            Self::Capsule { ends, .. } => (ends.to_vec(), false),
            Self::Polyline(points) => (points, false),
            Self::Polygon(points) => (points, true),
        };
        points.dedup();
        if points.len() < 2 {
            return Vec::new();
        }
        if closed {
            if points.first() == points.last() {
                points.pop();
            }
            if let Some(parts) = polygon::convex_parts(&points) {
                return parts.into_iter().map(Self::Polygon).collect();
            }
            if points.len() > 2 {
                points.push(points[0]);
            }
        }
        vec![Self::Polyline(points)]
    }
}

fn direction(radians: f64) -> DVec2 {
    DVec2::new(libm::cos(radians), libm::sin(radians))
}

/// A turn from x towards y, exact at right angles so that turned walls stay flush.
pub(crate) fn rotation(degrees: f64) -> DAffine2 {
    let x = direction((degrees % 360.0).to_radians());
    let x = if degrees % 90.0 == 0.0 { x.round() } else { x };
    DAffine2::from_cols(x, x.perp(), DVec2::ZERO)
}
