//! The static pieces near a short walk or a hit, found once for several searches. A search is answered from here only
//! if its probe lies wholly inside the one that found them, so it still sees every piece.

use super::walls::WallPiece;
use crate::base::BodyId;
use crate::base::tolerance::{NEARBY_PIECES, POSITION_ROUNDING, SURELY_WITHIN};
use arrayvec::ArrayVec;
use muro_geometry::raw::Probe;
use muro_geometry::{Dim, Vector};

#[derive(Debug, Default)]
pub(crate) struct Nearby<'w, D: Dim> {
    /// The body and the probe for which `pieces` is complete.
    searched: Option<(BodyId, Probe<D>)>,
    pieces: ArrayVec<WallPiece<'w, D>, NEARBY_PIECES>,
}

impl<'w, D: Dim> Nearby<'w, D> {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.searched = None;
        self.pieces.clear();
    }

    /// False if there is no room for it.
    #[inline(always)]
    pub(super) fn add(&mut self, piece: &WallPiece<'w, D>) -> bool {
        self.pieces.try_push(*piece).is_ok()
    }

    /// Declares that every piece has been added that `probe` may meet and `body` is solid against.
    #[inline(always)]
    pub(super) fn complete(&mut self, body: BodyId, probe: Probe<D>) {
        self.searched = Some((body, probe));
    }

    #[inline(always)]
    pub(super) fn pieces(&self) -> impl Iterator<Item = &WallPiece<'w, D>> {
        self.pieces.iter()
    }

    /// Both probes sweep the same box along a line, so it is enough that both ends of the one line are near the other.
    #[inline]
    pub(super) fn answers(&self, body: BodyId, probe: &Probe<D>) -> bool {
        let Some((_, wide)) = self.searched.as_ref().filter(|searched| searched.0 == body) else { return false };
        let bent = (0..3).map(|arm| (wide.arms[arm] - probe.arms[arm]).abs().max_element()).sum::<f64>();
        let slack = SURELY_WITHIN * (wide.radius - probe.radius)
            - 2.0 * bent
            - POSITION_ROUNDING * wide.centre.abs().max_element();
        let holds = |offset: D::Vector| {
            let share = (offset.dot(wide.shift) / (wide.shift.length_squared() + f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            (offset - wide.shift * share).length_squared() < slack * slack
        };
        slack > 0.0 && holds(probe.centre - wide.centre) && holds(probe.centre + probe.shift - wide.centre)
    }
}
