//! How near two moving bodies are, and how much nearer they may come unwatched.

use crate::base::tolerance::{DEEPEST, LEAST_UNWATCHED};
use crate::body::{Body, parts_meet};
use muro_geometry::raw::{GO_ON, Piece, Probe, separation};
use muro_geometry::{Dim, Pose, Vector};

/// How much nearer two bodies with a contact of this `gap` may come in a step without being swept. Some is always
/// left, or an overloaded pile would stall.
#[inline]
pub(crate) fn unwatched_clearance<D: Dim>(bodies: [&Body<D>; 2], parts: [u64; 2], gap: f64) -> f64 {
    let inradius = pair_depth(bodies, parts);
    Vector::min(Vector::max(DEEPEST * inradius + gap, LEAST_UNWATCHED * inradius), inradius)
}

#[inline(always)]
pub(crate) fn is_with_character<D: Dim>(bodies: [&Body<D>; 2]) -> bool {
    bodies[0].character.is_some() || bodies[1].character.is_some()
}

/// The depth by which a meeting of two parts that touch is measured. It is the thinner one's inradius, but a speck may
/// sink into a large body by that one's skin.
#[inline(always)]
pub(crate) fn pair_depth<D: Dim>([a, b]: [&Body<D>; 2], parts: [u64; 2]) -> f64 {
    let [own, other] = parts.map(|part| part as usize);
    let thinner = Vector::min(a.form.inradius_of(own), b.form.inradius_of(other));
    Vector::max(thinner, Vector::max(a.form.skin_of(own), b.form.skin_of(other)))
}

/// The thinner skin of two parts.
#[inline(always)]
pub(crate) fn pair_skin<D: Dim>([a, b]: [&Body<D>; 2], parts: [u64; 2]) -> f64 {
    f64::min(a.form.skin_of(parts[0] as usize), b.form.skin_of(parts[1] as usize))
}

/// Visits the pairs of parts that meet and may be within `reach` of each other.
pub(crate) fn for_part_pairs<D: Dim>(
    [a, b]: [&Body<D>; 2],
    poses: [&Pose<D>; 2],
    reach: f64,
    visit: &mut impl FnMut([u64; 2], &Piece<D>, &Piece<D>),
) {
    for (part, own) in a.form.solid().parts().iter().zip(0..).map(|(own, part)| (part, own.at(poses[0]))) {
        b.form.solid().search(poses[1], &Probe::of(&own, Vector::ZERO).grown(reach), GO_ON, &mut |found| {
            if parts_meet([a, b], [part, found.part]) {
                visit([part, found.part], &own, &found.piece);
            }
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
