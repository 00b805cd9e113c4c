//! Where the walker starts. The audit's library finds the place, so that `muro audit` would choose alike.

use muro::{Dim, Vector, World};
use muro_audit::{Audit, Doubt, Gait, Wall};
use muro_levels::Landmark;

use crate::Result;
use crate::walker::Walker;

/// The place that is wished for, or else the player's spawn point, or else a floor in the main part of the level.
pub fn find<D: Dim>(
    world: &World<D>,
    walls: &[Wall<D>],
    landmarks: &[Landmark],
    wish: Option<&str>,
    warnings: &mut Vec<String>,
) -> Result<Option<D::Vector>> {
    let (metre, [radius, height]) = (world.units_per_metre(), Walker::size(world));
    let mut audit = Audit::new(walls, radius).height(height).units_per_metre(metre);
    if world.gravity() != Vector::ZERO {
        audit = audit.walking(Gait::human(metre));
    }
    let near = |point| audit.start_near(point).ok().flatten();
    let wished = wish.and_then(|wish| {
        let place = place_of::<D>(wish, landmarks);
        match place.map(near) {
            None => warnings.push(format!("the start `{wish}` is neither {} numbers nor the name of a point", D::N)),
            Some(None) => warnings.push(format!("the walker does not fit at `{wish}`")),
            Some(start) => return start,
        }
        None
    });
    let mut spawns = landmarks.iter().filter(|landmark| landmark.is_start);
    let Some(start) = wished.or_else(|| spawns.find_map(|landmark| near(D::lower(landmark.position)))) else {
        return Ok(audit.suggest_start()?);
    };
    let doubts = audit.doubts(Some(start))?.into_iter();
    warnings
        .extend(doubts.filter(|doubt| matches!(doubt, Doubt::StartInsideSolid { .. })).map(|doubt| doubt.to_string()));
    Ok(Some(start))
}

fn place_of<D: Dim>(text: &str, landmarks: &[Landmark]) -> Option<D::Vector> {
    let number = |word: &str| word.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let numbers = text.split(',').map(number).collect::<Option<Vec<_>>>().filter(|numbers| numbers.len() == D::N);
    let named = || landmarks.iter().find(|landmark| muro_levels::name_matches(text.trim(), &landmark.name));
    numbers.map(|numbers| Vector::from_fn(|axis| numbers[axis])).or_else(|| Some(D::lower(named()?.position)))
}
