//! The first moment at which two moving pieces come within a distance, by chaining certificates.

use crate::certificate::{Motion, Moving, clear_until, gap_at, rounding};
use crate::round_sweep::round_touch;
use crate::separation::{Need, exact, may_understate, separation_for};
use crate::shape::probe::{Found, Probe, Visit};
use crate::{Dim, Pose, Shape, Vector};

/// Where a sweep ended. Up to `fraction`, the pieces are proven to be farther apart than the target.
#[derive(Clone, Copy, Debug)]
pub struct Touch<D: Dim> {
    pub fraction: f64,
    /// From the first piece to the second.
    pub normal: D::Vector,
    /// The budget ran out before the pieces came that near.
    pub gave_up: bool,
}

/// How near a gap must come to a target to count as there.
#[inline(always)]
pub fn tolerance<D: Dim>(a: &Moving<D>, b: &Moving<D>) -> f64 {
    16.0 * rounding(a, b)
}

/// Sweeps until the signed distance falls to `target`. `None` is a proof that it stays above up to `limit`; a touch
/// does not depend on `limit`. `normal` is the first direction to try, best the pieces' own at the start.
#[inline(always)]
pub fn first_touch<D: Dim>(
    a: &Moving<D>,
    b: &Moving<D>,
    normal: D::Vector,
    target: f64,
    limit: f64,
    budget: u32,
) -> Option<Touch<D>> {
    first_within(a, b, normal, [target, 0.0], limit, budget)
}

/// [`first_touch`], content to end as much as `slack` above the target, which takes fewer certificates.
pub fn first_within<D: Dim>(
    a: &Moving<D>,
    b: &Moving<D>,
    mut normal: D::Vector,
    [target, slack]: [f64; 2],
    limit: f64,
    budget: u32,
) -> Option<Touch<D>> {
    let tolerance = tolerance(a, b);
    let mut fraction = 0.0;
    // A lesser direction's gap is zero when the distance is, but reaches a positive target too soon.
    let needs_exact = target > 0.0 && may_understate(a.piece, b.piece);
    if needs_exact && (0.0..=target + tolerance).contains(&gap_at(a, b, normal, 0.0)) {
        let apart = exact(a.piece, b.piece);
        normal = if apart.distance - target > tolerance { apart.normal } else { normal };
    }
    for step in 0..budget {
        let room = gap_at(a, b, normal, fraction) - target;
        let clear = room > tolerance;
        if !clear {
            return Some(Touch { fraction, normal, gave_up: false });
        }
        fraction = clear_until(a, b, normal, fraction, target, room);
        if fraction >= 1.0 || fraction > limit {
            return None;
        }
        if step == 0
            && let Some(touch) = round_touch(a, b, target, tolerance)
        {
            let fraction = fraction.max(touch.fraction);
            return (fraction < 1.0 && fraction <= limit).then_some(Touch { fraction, ..touch });
        }
        let pieces = (a.at(fraction), b.at(fraction));
        let mut apart = separation_for(&pieces.0, &pieces.1, &Need { slack: 0.1 * slack, ..Need::ALL }, None);
        if needs_exact && apart.distance < 2.0 * target {
            apart = exact(&pieces.0, &pieces.1);
        }
        let arrived = apart.distance - target <= tolerance + slack;
        // Cores that touch have no direction of their own: the one along which they closed is the normal.
        if !arrived || a.piece.radius + b.piece.radius + target > 1e4 * tolerance {
            normal = apart.normal;
        }
        if arrived {
            return Some(Touch { fraction, normal, gave_up: false });
        }
    }
    Some(Touch { fraction, normal, gave_up: true })
}

/// A probe that holds the piece throughout its motion.
#[inline(always)]
pub fn probe_of<D: Dim>(mover: &Moving<D>) -> Probe<D> {
    let straight = Probe::of(mover.piece, mover.motion.shift);
    if mover.swing == 0.0 {
        return straight;
    }
    let (pivot, stray) = (mover.motion.pivot, mover.swing * f64::min(mover.motion.turn.length(), 2.0));
    if stray < 0.5 * mover.swing {
        return straight.grown(stray);
    }
    let farthest = mover.piece.most(|point| (point - pivot).length_squared()).sqrt();
    let about_pivot = Probe::ball(pivot, farthest + mover.piece.radius, straight.shift);
    if about_pivot.radius < straight.half().length() + stray { about_pivot } else { straight.grown(stray) }
}

/// [`Shape::search`] for a shape that starts at `pose` and moves. Pieces are given where they start.
pub fn search_moving<'a, D: Dim>(
    shape: &'a Shape<D>,
    pose: &Pose<D>,
    motion: &Motion<D>,
    probe: &Probe<D>,
    limit: f64,
    visit: Visit<'_, 'a, D>,
) {
    if let [only] = shape.parts() {
        visit(&Found { piece: only.at(pose), part: 0, one_way: None });
        return;
    }
    let mut relative = Probe { shift: probe.shift - motion.shift, ..*probe };
    if motion.turns() {
        // Only points that can meet the probe matter, and a turn keeps their distance from the pivot.
        let start = probe.centre - motion.pivot;
        let within_probe = start.length().max((start + relative.shift).length()) + probe.half().length();
        let bounds = shape.bounds_at(pose);
        let within_shape = ((bounds.centre() - motion.pivot).abs() + bounds.half()).length();
        relative = relative.grown(within_probe.min(within_shape) * f64::min(motion.turn.length(), 2.0));
    }
    shape.search(pose, &relative, limit, visit);
}
