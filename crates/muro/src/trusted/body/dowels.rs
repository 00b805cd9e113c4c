//! Closes the seams of a compound.
//!
//! Each part is eroded by itself, which leaves a slit in the guard shape wherever two lie flush. And a blade that comes along the
//! seam only grazes each. So a *dowel* is set across the seam: a double pyramid on the face that they share, with a tip in each. It lies
//! wholly inside the two, weighs nothing, and is otherwise a part like any other.

use crate::base::tolerance::{DOWEL_INSET, SEAM_WIDTH};
use muro_geometry::raw::{Core, GO_ON, Motion, Moving, Part, Piece, Probe, manifold_along, query_touch, separation};
use muro_geometry::{Dim, Pose, Shape, Vector};

/// A dowel for each seam, with the numbers of its two parts. `skin` gives that of a part.
pub(super) fn dowels<D: Dim>(shape: &Shape<D>, skin: impl Fn(usize) -> f64) -> Vec<(Part<D>, [usize; 2])> {
    let mut found = Vec::new();
    for (first, part) in shape.parts().iter().enumerate().filter(|(_, part)| part.radius == 0.0) {
        let own = part.at(&Pose::IDENTITY);
        shape.search(&Pose::IDENTITY, &Probe::of(&own, Vector::ZERO).grown(skin(first)), GO_ON, &mut |other| {
            let second = other.part as usize;
            if first < second && other.piece.radius == 0.0 {
                found.extend(
                    dowel([&own, &other.piece], [skin(first), skin(second)]).map(|dowel| (dowel, [first, second])),
                );
            }
            GO_ON
        });
    }
    found.sort_unstable_by_key(|dowel| dowel.1);
    found
}

fn dowel<D: Dim>([a, b]: [&Piece<D>; 2], skins: [f64; 2]) -> Option<Part<D>> {
    let skin = skins[0].min(skins[1]);
    let apart = separation(a, b);
    if !(-skins[0] - skins[1]..SEAM_WIDTH * skin).contains(&apart.distance) {
        return None;
    }
    let seam = manifold_along(a, b, apart.normal, apart.distance + SEAM_WIDTH * skin);
    let middle = seam.iter().fold(D::Vector::ZERO, |sum, point| sum + point.position) / seam.len() as f64;
    let inset = |point: D::Vector| Some(point + (middle - point).unit()? * (DOWEL_INSET * skin));
    let is_wide = |point: &D::Vector| (*point - middle).length() > 2.0 * DOWEL_INSET * skin;
    let rim: Vec<_> = seam.iter().map(|point| point.position).filter(is_wide).filter_map(inset).collect();
    if rim.len() < D::N {
        return None;
    }
    let tips = [tip(a, middle, -apart.normal)?, tip(b, middle, apart.normal)?];
    Shape::hull(rim.into_iter().chain(tips)).ok()?.parts().first().cloned()
}

/// The point half way through a piece, from its face at `start`.
fn tip<D: Dim>(piece: &Piece<D>, start: D::Vector, inward: D::Vector) -> Option<D::Vector> {
    let across = inward * (2.0 * (piece.reach(inward) - start.dot(inward)));
    let beyond = Piece::from(Core::Point(start + across));
    let back = Motion::straight(-across);
    let far_side = query_touch(&Moving::new(&beyond, &back), &Moving::new(piece, &Motion::STILL), GO_ON)?;
    Some(start + across * (0.5 * (1.0 - far_side.fraction)))
}
