//! The static pieces near a short walk, found once for all its legs. A search is answered from here only if its probe
//! lies wholly inside the one that found them, so it still sees every piece.

use crate::{BodyId, Dim, Vector};
use muro_geometry::raw::{Found, Probe};

#[derive(Debug, Default)]
pub(crate) struct Nearby<'w, D: Dim> {
    /// The body and the probe for which `pieces` is complete.
    pub(super) searched: Option<(BodyId, Probe<D>)>,
    /// With their bodies' slots.
    pieces: [Option<(u32, Found<'w, D>)>; 12],
    pub(super) count: usize,
}

impl<'w, D: Dim> Nearby<'w, D> {
    /// False if there is no room for it.
    #[inline]
    pub(super) fn add(&mut self, slot: u32, found: Found<'w, D>) -> bool {
        let Some(place) = self.pieces.get_mut(self.count) else { return false };
        (*place, self.count) = (Some((slot, found)), self.count + 1);
        true
    }

    #[inline]
    pub(super) fn pieces(&self) -> impl Iterator<Item = &(u32, Found<'w, D>)> {
        self.pieces[..self.count].iter().flatten()
    }

    /// Both probes sweep the same box along a line, so it is enough that both ends of the one line are near the other.
    #[inline]
    pub(super) fn answers(&self, body: BodyId, probe: &Probe<D>) -> bool {
        let Some((_, wide)) = self.searched.as_ref().filter(|searched| searched.0 == body) else { return false };
        let bent = (0..3).map(|arm| (wide.arms[arm] - probe.arms[arm]).abs().max_element()).sum::<f64>();
        let slack = 0.99 * (wide.radius - probe.radius) - 2.0 * bent - 1e-13 * wide.centre.abs().max_element();
        let holds = |offset: D::Vector| {
            let share = (offset.dot(wide.shift) / (wide.shift.length_squared() + 1e-300)).clamp(0.0, 1.0);
            (offset - wide.shift * share).length_squared() < slack * slack
        };
        slack > 0.0 && holds(probe.centre - wide.centre) && holds(probe.centre + probe.shift - wide.centre)
    }
}
