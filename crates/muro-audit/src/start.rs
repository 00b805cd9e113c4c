//! Places to start from.

use muro::{Aabb, Dim, Vector};

use crate::field::Field;
use crate::groups::Groups;
use crate::survey::{Spot, Survey};

const CANDIDATES: usize = 600;
/// Each pair of these costs a ray.
const MOST_COMPARED: usize = 200;
/// A level is an open one with a hut on it if less is walled in than this share of all its floor, or than that share of
/// the floor that is no roof.
const WALLED_SHARES: [f64; 2] = [0.1, 0.33];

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
    prefer(&mut spots, |spot| survey.buried_in(spot.position).is_none());
    prefer(&mut spots, |spot| spot.faces_up);
    let spots = main_part(survey, spots.into_iter().map(|spot| spot.position).collect());
    let places: Vec<_> = spots.iter().step_by(1 + spots.len() / MOST_COMPARED).copied().collect();
    let (mut groups, mut views) = (Groups::new(places.len()), vec![0; places.len()]);
    for (index, &place) in places.iter().enumerate() {
        for other in (0..index).filter(|&other| survey.puppet.sees(place, places[other], 0.0)) {
            groups.join(index, other);
            views[index] += 1;
            views[other] += 1;
        }
    }
    let mut largest = groups.lists().into_iter().max_by_key(Vec::len)?;
    if !survey.is_from_above() {
        // The height with most floor is not the top of a crate or a wall.
        let is_level = |a: usize, b: usize| (places[a] - places[b]).at(1).abs() <= survey.audit.radius;
        let level_with = |&index: &usize| largest.iter().copied().filter(|&other| is_level(index, other)).collect();
        largest = largest.iter().map(level_with).max_by_key(Vec::len)?;
    }
    let most = largest.iter().map(|&index| views[index]).max()?;
    // Of those with a good view, the one nearest to their middle is away from the walls and the edges.
    largest.retain(|&index| 4 * views[index] >= 3 * most);
    let middle = Aabb::<D>::of_points(largest.iter().map(|&index| places[index])).centre();
    largest
        .into_iter()
        .map(|index| places[index])
        .min_by(|a, b| (*a - middle).length().total_cmp(&(*b - middle).length()))
}

/// The places that are walled in, or else the others.
fn main_part<D: Dim>(survey: &Survey<D>, places: Vec<D::Vector>) -> Vec<D::Vector> {
    let (walled, open): (Vec<_>, Vec<_>) = places.iter().partition(|&&place| survey.is_walled_in(place));
    let top = walled.iter().map(|place: &D::Vector| place.at(1)).fold(f64::MIN, f64::max);
    let is_no_roof = |place: &&D::Vector| survey.is_from_above() || place.at(1) <= top + survey.audit.radius;
    let totals = [places.len(), walled.len() + open.iter().filter(is_no_roof).count()];
    let is_enough = |(share, total): (f64, usize)| walled.len() as f64 > share * total as f64;
    if WALLED_SHARES.into_iter().zip(totals).all(is_enough) { walled } else { open }
}

/// Keeps only the spots that pass a test, if any do.
fn prefer<D: Dim>(spots: &mut Vec<Spot<D>>, passes: impl Fn(&Spot<D>) -> bool) {
    let passed: Vec<_> = spots.iter().copied().filter(passes).collect();
    if !passed.is_empty() {
        *spots = passed;
    }
}
