//! Beams for trees whose boxes may be of any size.

use super::{Beam, ROUNDING};
use crate::{Dim, Vector};

impl Beam {
    /// The beam of a box that moves from `origin`, in the tree's frame, between two fractions of `shift`. `lost` is
    /// the error that those numbers already have. Fails if the beam is too far out for an `f32`.
    ///
    /// Only the sides that lie along the way can decide a slab test, so the margin follows the beam's own numbers.
    #[inline(always)]
    pub(crate) fn part<D: Dim>(
        origin: D::Vector,
        half: D::Vector,
        shift: D::Vector,
        (first, last): (f64, f64),
        lost: f64,
    ) -> Option<Self> {
        let span = f64::max(last - first, 1e-300);
        let (origin, shift) = (origin + shift * first, shift * span);
        let size = (origin.abs() + shift.abs() + half.abs()).max_element();
        let margin = 2.0 * size * ROUNDING + lost + 1e-29;
        let narrow = |vector| D::lift(vector).as_vec3().to_array();
        let half = narrow(half + Vector::splat(margin));
        (size < 1e27).then(|| Self {
            origin: narrow(origin),
            shift: narrow(shift),
            half,
            margin: margin as f32,
            first,
            span,
        })
    }
}
