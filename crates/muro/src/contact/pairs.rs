//! How near two moving bodies are, and how much nearer they may come unwatched.

use crate::base::StepContext;
use crate::base::tolerance::{DEEPEST, LEAST_UNWATCHED, LEEWAY};
use crate::body::Body;
use muro_geometry::raw::{GO_ON, Piece, Probe, separation};
use muro_geometry::{Dim, Pose, Vector};

/// How much nearer two bodies with a contact of this `gap` may come in a step without being swept. Some is always
/// left, or an overloaded pile would stall.
#[inline]
pub(crate) fn unwatched_clearance<D: Dim>(a: &Body<D>, b: &Body<D>, gap: f64) -> f64 {
    let inradius = Vector::min(a.collider.inradius, b.collider.inradius);
    Vector::min(Vector::max(DEEPEST * inradius + gap, LEAST_UNWATCHED * inradius), inradius)
}

/// How deep two bodies without a contact may come before their first sweep finds a meeting, rounded well down.
#[inline]
pub(crate) fn leeway<D: Dim>([a, b]: [&Body<D>; 2], context: &StepContext<D>) -> f64 {
    let rigid = a.character.is_none() && b.character.is_none() && !context.discrete;
    let lenient = rigid && (a.memory.crowded || b.memory.crowded) && !a.may_bounce() && !b.may_bounce();
    if lenient { LEEWAY * f64::min(a.collider.skin, b.collider.skin) } else { 0.0 }
}

/// Visits the pairs of parts that may be within `reach` of each other.
pub(crate) fn for_part_pairs<D: Dim>(
    [a, b]: [&Body<D>; 2],
    poses: [&Pose<D>; 2],
    reach: f64,
    visit: &mut impl FnMut([u64; 2], &Piece<D>, &Piece<D>),
) {
    for (part, own) in a.collider.solid().parts().iter().zip(0..).map(|(own, part)| (part, own.at(poses[0]))) {
        b.collider.solid().search(poses[1], &Probe::of(&own, Vector::ZERO).grown(reach), GO_ON, &mut |found| {
            visit([part, found.part], &own, &found.piece);
            GO_ON
        });
    }
}

/// A lower bound on two bodies' distance, or `reach` if it is at least that.
pub(crate) fn distance_at_least<D: Dim>(a: &Body<D>, b: &Body<D>, reach: f64) -> f64 {
    let mut least = reach;
    for_part_pairs([a, b], [&a.pose, &b.pose], reach, &mut |_, a, b| least = least.min(separation(a, b).distance));
    least
}
