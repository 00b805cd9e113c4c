//! What a shape is searched with, and what the search finds.
#![doc(hidden)]

use crate::convex::{Core, Piece};
use crate::{Aabb, Dim, Pose, Rotation, Vector};

/// A rounded box that moves in a straight line. It holds points, balls, capsules and boxes exactly.
#[derive(Clone, Copy, Debug)]
pub struct Probe<D: Dim> {
    pub centre: D::Vector,
    /// From the centre to the middle of a face; the first `arm_count` are in use.
    pub arms: [D::Vector; 3],
    pub arm_count: usize,
    pub radius: f64,
    pub shift: D::Vector,
}

impl<D: Dim> Probe<D> {
    #[inline(always)]
    pub fn ball(centre: D::Vector, radius: f64, shift: D::Vector) -> Self {
        Self { centre, arms: [Vector::ZERO; 3], arm_count: 0, radius, shift }
    }

    #[inline(always)]
    pub fn of(piece: &Piece<D>, shift: D::Vector) -> Self {
        match piece.core {
            Core::Point(centre) => Self::ball(centre, piece.radius, shift),
            Core::Segment([a, b]) => {
                let arms = [(b - a) * 0.5, Vector::ZERO, Vector::ZERO];
                Self { centre: (a + b) * 0.5, arms, arm_count: 1, radius: piece.radius, shift }
            }
            _ => {
                let cuboid = piece.core_box();
                let arms = std::array::from_fn(|axis| cuboid.axes[axis] * cuboid.half.at(axis.min(D::N - 1)));
                Self { centre: cuboid.centre, arms, arm_count: D::N, radius: piece.radius, shift }
            }
        }
    }

    /// A probe that stands still and covers `bounds`.
    pub fn covering(bounds: &Aabb<D>) -> Self {
        let arms = std::array::from_fn(|axis| D::Vector::axis(axis) * bounds.half());
        Self { centre: bounds.centre(), arms, arm_count: D::N, radius: 0.0, shift: Vector::ZERO }
    }

    #[inline(always)]
    pub fn grown(self, margin: f64) -> Self {
        Self { radius: self.radius + margin, ..self }
    }

    /// Half the sides of the axis-aligned box around it.
    #[inline(always)]
    pub fn half(&self) -> D::Vector {
        self.arms[0].abs() + self.arms[1].abs() + self.arms[2].abs() + Vector::splat(self.radius)
    }

    /// The box around it where it starts, with room for rounding.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb<D> {
        let half = self.half();
        Aabb::around(self.centre, half).grown(2e-12 * (self.centre.abs() + half + self.shift.abs()).max_element())
    }

    /// The same probe, seen from a frame at `pose`.
    #[inline(always)]
    pub(super) fn within(&self, pose: &Pose<D>) -> Self {
        let radius = self.radius + 2e-12 * self.centre.abs().max_element();
        if pose.rotation == D::Rotation::IDENTITY {
            return Self { centre: self.centre - pose.position, radius, ..*self };
        }
        let turn = |vector| pose.rotation.inverse().apply(vector);
        Self {
            centre: pose.apply_inverse(self.centre),
            arms: self.arms.map(turn),
            shift: turn(self.shift),
            radius,
            ..*self
        }
    }
}

/// A piece of a shape that a probe may meet, in the world's frame.
#[derive(Clone, Copy, Debug)]
pub struct Found<'a, D: Dim> {
    pub piece: Piece<'a, D>,
    /// Names the piece within its shape: the index of a part, triangle or segment, or a code for a tile's.
    pub part: u64,
    /// The side from which alone a tile is solid.
    pub one_way: Option<D::Vector>,
}

/// Takes each piece found, and returns the fraction of the probe's shift that is still of interest.
pub type Visit<'v, 'a, D> = &'v mut dyn FnMut(&Found<'a, D>) -> f64;

/// What a [`Visit`] returns to see every piece.
pub const GO_ON: f64 = 1.0;
/// What a [`Visit`] returns to end the search.
pub const STOP: f64 = -1.0;
