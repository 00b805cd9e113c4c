//! Reasons to distrust an audit before it is run.

use std::fmt;

use muro::{Dim, Vector};

use crate::survey::Survey;

/// In probe heights: a usual ceiling above this, or without ceilings a level wider than this, is in other units. A flying
/// probe may stand for something small, such as a grenade, and is allowed `FLYING_ALLOWANCE` times as much.
const HIGHEST_CEILING: f64 = 25.0;
const WIDEST_LEVEL: f64 = 5000.0;
const FLYING_ALLOWANCE: f64 = 8.0;
/// In probe heights.
const NARROWEST_LEVEL: f64 = 1.5;
/// A probe that has room on less than this share of the floor is too large.
const LEAST_ROOM: f64 = 0.05;
const SPOTS: usize = 200;

/// A reason to distrust what an audit will say. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Doubt {
    /// From the start, only the backs of a mesh's faces are seen.
    StartInsideSolid {
        /// The name of the mesh.
        wall: String,
    },
    /// The level is probably in smaller units than the probe.
    ProbeTooSmall,
    /// The level is probably in larger units than the probe.
    ProbeTooLarge,
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StartInsideSolid { wall } => {
                write!(formatter, "the start is inside the solid `{wall}`, or that is wound inside out")
            }
            Self::ProbeTooSmall => formatter.write_str("the probe is tiny for the level's scale"),
            Self::ProbeTooLarge => formatter.write_str("the probe is huge for the level's scale"),
        }
    }
}

pub(crate) fn about_scale<D: Dim>(survey: &Survey<D>) -> Option<Doubt> {
    let (height, width) = (survey.audit.height, 2.0 * survey.field.bounds.half().max_element());
    let spots = survey.spots(SPOTS);
    let roomy: Vec<_> = spots.iter().filter(|spot| spot.has_room).collect();
    // Buried faces and the tops of inner tiles never have room, so only floors in the clear are counted against it.
    let is_clear =
        |place: D::Vector| survey.field.pieces_at(place, 0.0).is_empty() && survey.buried_in(place).is_none();
    let lift = D::Vector::axis(1) * if survey.is_from_above() { 0.0 } else { 0.5 * height };
    let tried =
        spots.iter().step_by(1 + spots.len() / SPOTS).filter(|spot| spot.faces_up && is_clear(spot.position - lift));
    let (all, fitting) = tried.fold((0.0, 0.0), |(all, fitting), spot| (all + 1.0, fitting + f64::from(spot.has_room)));
    if width < NARROWEST_LEVEL * height || fitting < LEAST_ROOM * all {
        return Some(Doubt::ProbeTooLarge);
    }
    let mut ceilings: Vec<_> = roomy.iter().filter_map(|spot| survey.headroom(spot.position)).collect();
    ceilings.sort_by(f64::total_cmp);
    let usual = ceilings.get(ceilings.len() / 2).filter(|_| 10 * ceilings.len() >= roomy.len());
    let unit = height * if survey.audit.gait.is_some() { 1.0 } else { FLYING_ALLOWANCE };
    let is_tiny = usual.map_or(width > WIDEST_LEVEL * unit, |&ceiling| ceiling > HIGHEST_CEILING * unit);
    is_tiny.then_some(Doubt::ProbeTooSmall)
}
