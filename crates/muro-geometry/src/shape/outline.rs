//! Shapes as lines, for drawing.

use super::Shape;
use crate::convex::{Core, Piece};
use crate::{Dim, Pose, Vector};
use std::f64::consts::TAU;

/// Lines in a full circle.
const CIRCLE: u32 = 24;

type Draw<'a, D> = &'a mut dyn FnMut(<D as Dim>::Vector, <D as Dim>::Vector);

impl<D: Dim> Shape<D> {
    /// Calls `draw` with the ends of each line of a wire frame of the shape at `pose`. A point is a line of no length.
    pub fn outline(&self, pose: impl Into<Pose<D>>, draw: impl FnMut(D::Vector, D::Vector)) {
        self.outline_among(pose.into(), |_| true, draw);
    }

    /// The same for those of its parts that `counts`.
    #[doc(hidden)]
    pub fn outline_among(
        &self,
        pose: Pose<D>,
        counts: impl Fn(u64) -> bool,
        mut draw: impl FnMut(D::Vector, D::Vector),
    ) {
        self.for_each_piece(&pose, &mut |found| {
            if counts(found.part) {
                outline(&found.piece, &mut draw);
            }
        });
    }
}

fn outline<D: Dim>(piece: &Piece<D>, draw: Draw<D>) {
    match piece.core {
        Core::Point(a) if piece.radius == 0.0 => draw(a, a),
        Core::Segment([a, b]) if piece.radius == 0.0 => draw(a, b),
        Core::Point(a) => tube::<D>([a, a], piece.radius, true, draw),
        Core::Segment(ends) => tube::<D>(ends, piece.radius, true, draw),
        Core::Cylinder(cylinder) => {
            let arm = cylinder.axis * cylinder.half_height;
            tube::<D>([cylinder.centre - arm, cylinder.centre + arm], cylinder.radius, false, draw);
        }
        Core::Triangle([a, b, c]) => [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| draw(from, to)),
        Core::Cuboid(cuboid) => {
            for (bits, axis) in (0..1 << D::N).flat_map(|bits| (0..D::N).map(move |axis| (bits, axis))) {
                if bits >> axis & 1 == 0 {
                    draw(cuboid.corner(bits), cuboid.corner(bits | 1 << axis));
                }
            }
        }
        Core::Hull(hull, pose) => {
            for corners in hull.faces.iter().map(|face| &face.corners) {
                // Each edge comes up twice, once in each direction.
                for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(from, to)| from < to) {
                    draw(pose.apply(hull.vertices[from as usize]), pose.apply(hull.vertices[to as usize]));
                }
            }
        }
    }
}

/// A ball, capsule or cylinder.
fn tube<D: Dim>([a, b]: [D::Vector; 2], radius: f64, rounded: bool, draw: Draw<D>) {
    let axis = (b - a).unit().unwrap_or(Vector::axis(1));
    let first = D::perpendicular(axis);
    let sides = [first * radius, D::lower(D::lift(axis).cross(D::lift(first))) * radius];
    for &side in &sides[..D::N - 1] {
        if a != b {
            draw(a + side, b + side);
            draw(a - side, b - side);
        }
        if rounded {
            arc::<D>(a, side, axis * -radius, CIRCLE / 2, draw);
            arc::<D>(b, side, axis * radius, CIRCLE / 2, draw);
        }
    }
    if D::N == 3 {
        [a, b].iter().take(if a == b { 1 } else { 2 }).for_each(|&end| arc::<D>(end, sides[0], sides[1], CIRCLE, draw));
    }
}

fn arc<D: Dim>(centre: D::Vector, from: D::Vector, towards: D::Vector, lines: u32, draw: Draw<D>) {
    let point = |step: u32| {
        let (sin, cos) = libm::sincos(TAU * f64::from(step) / f64::from(CIRCLE));
        centre + from * cos + towards * sin
    };
    (0..lines).for_each(|step| draw(point(step), point(step + 1)));
}
