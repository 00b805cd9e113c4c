//! Places to start from.

use muro::{Aabb, Dim, Vector};

use crate::field::Field;
use crate::groups::Groups;
use crate::survey::{Spot, Survey};

const CANDIDATES: usize = 600;
/// Each pair of these costs a ray.
const MOST_COMPARED: usize = 200;
/// With less of the floor walled in than this, the level is an open one with a hut on it.
const WALLED_SHARE: f64 = 0.1;

/// Tries the point itself, and then ever higher ones, each pushed a little out of what it overlaps.
pub fn near<D: Dim>(field: &Field<D>, point: D::Vector) -> Option<D::Vector> {
    let (up, radius) = (D::Vector::axis(1), field.radius);
    let half_height = field.arm.at(1) + radius;
    let lifted = |lift: f64| point + up * (lift * half_height);
    let fits = |place: &D::Vector| field.clearance(*place) >= radius;
    let pushed = |place: D::Vector| {
        let moved = (0..4).fold(place, |place, _| {
            let near = field.nearest(place);
            place + near.away * f64::max(1.05 * radius - near.clearance, 0.0)
        });
        Some(moved).filter(|moved| (*moved - place).length() <= 1.5 * radius)
    };
    // Pushing comes last, since it could take a probe that straddles a sheet to the wrong side.
    let lifts = [0.0, 0.5, 1.05, 1.5, 2.0].map(lifted);
    lifts.into_iter().find(fits).or_else(|| lifts[2..].iter().filter_map(|&place| pushed(place)).find(fits))
}

/// A place in the main part of the level: on the front of a floor, outside all masonry, walled in if a fair part of the
/// level is, and in the largest set of places that are linked by sight.
pub fn suggest<D: Dim>(survey: &Survey<D>, is_safe: impl Fn(D::Vector) -> bool) -> Option<D::Vector> {
    let mut spots = survey.spots(CANDIDATES);
    spots.retain(|spot| spot.has_room && survey.is_in_bounds(spot.position) && is_safe(spot.position));
    prefer(&mut spots, 0.0, |spot| survey.buried_in(spot.position).is_none());
    prefer(&mut spots, 0.0, |spot| spot.faces_up);
    prefer(&mut spots, WALLED_SHARE, |spot| survey.is_walled_in(spot.position));
    let places: Vec<_> = spots.iter().step_by(1 + spots.len() / MOST_COMPARED).map(|spot| spot.position).collect();
    let (mut groups, mut views) = (Groups::new(places.len()), vec![0; places.len()]);
    for (index, &place) in places.iter().enumerate() {
        for other in (0..index).filter(|&other| survey.puppet.sees(place, places[other], 0.0)) {
            groups.join(index, other);
            views[index] += 1;
            views[other] += 1;
        }
    }
    let mut largest = groups.lists().into_iter().max_by_key(Vec::len)?;
    let most = largest.iter().map(|&index| views[index]).max()?;
    // Of those with a good view, the one nearest to their middle is away from the walls and the edges.
    largest.retain(|&index| 4 * views[index] >= 3 * most);
    let middle = Aabb::<D>::of_points(largest.iter().map(|&index| places[index])).centre();
    largest
        .into_iter()
        .map(|index| places[index])
        .min_by(|a, b| (*a - middle).length().total_cmp(&(*b - middle).length()))
}

/// Keeps only the spots that pass a test, if more than a share of them do.
fn prefer<D: Dim>(spots: &mut Vec<Spot<D>>, share: f64, passes: impl Fn(&Spot<D>) -> bool) {
    let passed: Vec<_> = spots.iter().copied().filter(passes).collect();
    if passed.len() as f64 > share * spots.len() as f64 {
        *spots = passed;
    }
}
