//! Tells the holes of a grating from separate openings.

use muro::{Aabb, Dim};

use crate::crew::Crew;
use crate::error::Result;
use crate::groups::Groups;
use crate::{Leak, Report};

/// In radii: how far the places where the probe's centre passes two holes are apart, besides the bar between them. Each
/// is a radius from the bar, and is known to within half a radius.
const CLEAR_OF_BAR: f64 = 3.0;
/// In radii: a bar is half as thick as the holes are wide, but within these bounds.
const THICKEST_BAR: [f64; 2] = [2.0, 4.0];
/// One hole of a grating is at most this many times as wide as the next.
const LIKE_WIDTH: f64 = 2.0;
/// Two holes are a pair of windows.
const FEWEST_HOLES: usize = 3;

/// Adds a leak for each opening or grating. Each opening is given by the box round its passage and by its width. `prove`
/// gives its leak, or its position if no route gets through it.
pub fn report<D: Dim>(
    openings: &[(Aabb<D>, f64)],
    radius: f64,
    crew: &Crew,
    report: &mut Report<D>,
    mut prove: impl FnMut(usize) -> Result<std::result::Result<Leak<D>, D::Vector>>,
) -> Result<()> {
    let findings = gather(openings, radius);
    for (index, holes) in findings.iter().enumerate() {
        crew.goes_on("proving leaks", index, findings.len());
        let mut unproven = None;
        for &hole in holes {
            match prove(hole)? {
                Ok(leak) => {
                    report.leaks.push(Leak { openings: holes.len(), ..leak });
                    unproven = None;
                    break;
                }
                Err(position) => unproven = unproven.or(Some(position)),
            }
        }
        report.unproven.extend(unproven);
    }
    Ok(())
}

/// The indices of the openings of each finding, in order.
fn gather<D: Dim>(openings: &[(Aabb<D>, f64)], radius: f64) -> Vec<Vec<usize>> {
    let mut groups = Groups::new(openings.len());
    for (index, (passage, width)) in openings.iter().enumerate() {
        for (other, (other_passage, other_width)) in openings[..index].iter().enumerate() {
            let narrower = width.min(*other_width);
            let bar = (0.5 * narrower).clamp(THICKEST_BAR[0] * radius, THICKEST_BAR[1] * radius);
            let is_near = passage.grown(bar + CLEAR_OF_BAR * radius).overlaps(other_passage);
            if is_near && width.max(*other_width) <= LIKE_WIDTH * narrower {
                groups.join(index, other);
            }
        }
    }
    let (mut findings, few): (Vec<_>, Vec<_>) =
        groups.lists().into_iter().partition(|holes| holes.len() >= FEWEST_HOLES);
    findings.extend(few.into_iter().flatten().map(|hole| vec![hole]));
    findings.sort();
    findings
}
