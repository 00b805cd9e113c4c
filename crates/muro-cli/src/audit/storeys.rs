//! Divides a 3D level into storeys, by the heights at which it has most floor.

use std::ops::Range;

use muro::{Dim, Vector};
use muro_audit::Report;

/// In metres, for a probe that is no taller: two floors that are nearer than this are one storey.
const LEAST_RISE: f64 = 2.5;
const MOST_STOREYS: usize = 8;
/// With less of the floor than this, a height is no storey.
const LEAST_SHARE: f64 = 0.03;

pub struct Storey {
    /// The height of its main floor.
    pub floor: f64,
    /// The height at which its plan cuts the walls.
    pub cut: f64,
    /// The heights that belong to it. Those of all storeys follow each other without a gap or an end.
    pub heights: Range<f64>,
}

/// From the lowest up. There is always one. `height` is the probe's.
pub fn find<D: Dim>(report: &Report<D>, height: f64, metre: f64) -> Vec<Storey> {
    let samples = report.coverage.iter().flat_map(|coverage| &coverage.floor);
    let used = samples.filter(|sample| sample.is_reached || sample.is_indoors);
    let mut heights: Vec<f64> = used.map(|sample| sample.position.at(1) - 0.5 * height).collect();
    heights.sort_by(f64::total_cmp);
    let (rise, all, mut floors) = (f64::max(LEAST_RISE * metre, 1.2 * height), heights.len(), Vec::new());
    while floors.len() < MOST_STOREYS {
        let level_with = |first: usize| first..heights.partition_point(|&other| other <= heights[first] + 0.2 * rise);
        let most = (0..heights.len()).map(level_with).max_by_key(Range::len);
        let Some(most) = most.filter(|most| floors.is_empty() || most.len() as f64 >= LEAST_SHARE * all as f64) else {
            break;
        };
        let floor = heights[most.start.midpoint(most.end)];
        heights.retain(|other| (other - floor).abs() >= rise);
        floors.push(floor);
    }
    floors.sort_by(f64::total_cmp);
    floors.extend(floors.is_empty().then(|| report.bounds.min.at(1)));
    let bottom = |index: usize| match floors.get(index) {
        _ if index == 0 => f64::NEG_INFINITY,
        Some(floor) => floor - 0.3 * rise,
        None => f64::INFINITY,
    };
    let storey =
        |(index, &floor)| Storey { floor, cut: floor + 0.45 * rise, heights: bottom(index)..bottom(index + 1) };
    floors.iter().enumerate().map(storey).collect()
}
