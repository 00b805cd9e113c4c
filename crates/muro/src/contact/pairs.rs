//! How near two moving bodies are, and how much nearer they may come unwatched.

use super::record::Contact;
use crate::base::tolerance::{CONTACT_PRECISION, DEEPEST, FEW_PARTS, LEAST_UNWATCHED};
use crate::body::{Body, parts_meet};
use arrayvec::ArrayVec;
use muro_geometry::raw::{Cuboid, GO_ON, Need, Piece, Probe, Separation, separation_for};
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

/// The separation of two movers' parts, as precise as a contact needs it. Beyond `within` it is only a lower bound. A `contact` that
/// they have keeps its way out.
#[inline(always)]
pub(crate) fn pair_separation<D: Dim>(
    [a, b]: [&Piece<D>; 2],
    skin: f64,
    within: f64,
    contact: Option<&Contact>,
) -> Separation<D> {
    let is_sharp = a.radius + b.radius == 0.0;
    let last = contact.filter(|_| D::N == 3 && is_sharp).and_then(Contact::unit_normal::<D>);
    separation_for(a, b, &Need { within, slack: CONTACT_PRECISION * skin }, last.as_ref())
}

/// Visits the pairs of parts that meet and may be within `reach` of each other. Dowels take no part, since they only close the
/// slits of a guard shape.
#[inline(always)]
pub(crate) fn for_part_pairs<D: Dim>(
    [a, b]: [&Body<D>; 2],
    poses: [&Pose<D>; 2],
    reach: f64,
    visit: &mut impl FnMut([u64; 2], &Piece<D>, &Piece<D>),
) {
    if let ([own], [theirs]) = (a.form.true_parts(), b.form.true_parts()) {
        if parts_meet([a, b], [0, 0]) {
            visit([0, 0], &own.at(poses[0]), &theirs.at(poses[1]));
        }
        return;
    }
    search_part_pairs([a, b], poses, reach, visit);
}

type PartVisit<'v, D> = &'v mut dyn FnMut([u64; 2], &Piece<D>, &Piece<D>);

#[inline(never)]
fn search_part_pairs<D: Dim>([a, b]: [&Body<D>; 2], poses: [&Pose<D>; 2], reach: f64, visit: PartVisit<D>) {
    let theirs = b.form.true_parts();
    let mut few = ArrayVec::<_, FEW_PARTS>::new();
    for piece in theirs.iter().filter(|_| theirs.len() <= FEW_PARTS).map(|part| part.at(poses[1])) {
        few.push((piece, Casing::of(&piece)));
    }
    for (own, part) in a.form.true_parts().iter().zip(0..) {
        let own = own.at(poses[0]);
        let mut offer = |other: u64, piece: &Piece<D>| {
            if b.form.origin(other) == other && parts_meet([a, b], [part, other]) {
                visit([part, other], &own, piece);
            }
            GO_ON
        };
        if few.is_empty() {
            let probe = Probe::of(&own, Vector::ZERO).grown(reach);
            b.form.solid().search(poses[1], &probe, GO_ON, &mut |found| offer(found.part, &found.piece));
            continue;
        }
        let casing = Casing::of(&own);
        for ((piece, _), other) in few.iter().zip(0..).filter(|((_, theirs), _)| casing.is_near(theirs, reach)) {
            offer(other, piece);
        }
    }
}

/// A box and a ball around a piece, which show most pieces to be far from it at little cost.
struct Casing<D: Dim> {
    core: Cuboid<D>,
    /// How far the piece extends beyond that box, and from its centre.
    radius: f64,
    extent: f64,
}

impl<D: Dim> Casing<D> {
    #[inline(always)]
    fn of(piece: &Piece<D>) -> Self {
        let core = piece.core_box();
        Self { core, radius: piece.radius, extent: core.half.length() + piece.radius }
    }

    /// Whether the smaller one's ball comes within `reach` of the larger one's box.
    #[inline(always)]
    fn is_near(&self, other: &Self, reach: f64) -> bool {
        let [small, large] = if self.extent < other.extent { [self, other] } else { [other, self] };
        let beyond = large.core.local(small.core.centre - large.core.centre).abs() - large.core.half;
        let most = small.extent + large.radius + reach;
        beyond.max(Vector::ZERO).length_squared() <= most * most
    }
}

/// A lower bound on two bodies' distance, or `reach` if it is at least that.
pub(crate) fn distance_at_least<D: Dim>(a: &Body<D>, b: &Body<D>, reach: f64) -> f64 {
    let mut least = reach;
    for_part_pairs([a, b], [&a.pose, &b.pose], reach, &mut |_, a, b| {
        least = least.min(separation_for(a, b, &Need { within: reach, slack: 0.0 }, None).distance)
    });
    least
}
