//! Places to start from.

use muro::{Dim, Vector};

use crate::field::{Field, contains};
use crate::puppet::Puppet;

const GUESSES: u32 = 2000;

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

/// Of evenly spread places over a floor, the one that is walled in on most sides, and then has the longest views.
pub fn suggest<D: Dim>(field: &Field<D>, puppet: &Puppet<D>) -> Option<D::Vector> {
    // Steps of irrational length never line up with a level's own grid.
    let steps = [2f64.sqrt(), 3f64.sqrt(), 5f64.sqrt()];
    let rate = |guess: u32| {
        let share = D::Vector::from_fn(|axis| (0.5 + f64::from(guess) * steps[axis]).fract());
        let point = field.bounds.min + field.bounds.half() * share * 2.0;
        let floor = puppet.beneath(point).filter(|hit| hit.distance > 0.0 && hit.normal.at(1) > 0.9)?;
        let place = point - D::Vector::axis(1) * f64::max(floor.distance - 0.5 * field.radius, 0.0);
        let ways = (0..D::N).flat_map(|axis| [D::Vector::axis(axis), -D::Vector::axis(axis)]);
        let views: Vec<_> = ways.filter_map(|way| puppet.cast(place, way)).map(|hit| hit.distance).collect();
        let fits = field.clearance(place) >= 1.2 * field.radius && contains(&field.bounds, place);
        fits.then(|| (views.len(), views.iter().map(|view| view.sqrt()).sum::<f64>(), place))
    };
    (0..GUESSES).filter_map(rate).max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|best| best.2)
}
