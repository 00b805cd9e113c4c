//! Judges a shot from the outside, with none of the engine's geometry.
//!
//! Between two events every path is a parabola, which three positions fix. A parabola stays within a known distance
//! of its chord, so halving it proves a clearance for all times, and not only at samples.

use muro_billiards::{Ball, DVec2, EventKind, Shot, Simulator};

/// Metres of overlap that count as a fault.
const OVERLAP: f64 = 1e-9;
/// The rise in energy from one event to the next that counts as a fault, as a fraction of the shot's.
const ENERGY_GAIN: f64 = 1e-12;

/// Positions at the start, middle and end of a stretch of time.
type Arc = [DVec2; 3];

/// Says what is wrong with a shot, if anything: an overlap, a gain in energy or a ball that still moves.
pub fn judge(simulator: &Simulator, start: &[Ball], shot: &Shot) -> Result<(), String> {
    let mut times: Vec<f64> = shot.events().iter().map(|event| event.time).collect();
    times.insert(0, 0.0);
    times.push(shot.duration());
    times.dedup();
    if !times.is_sorted() {
        return Err("events are out of order".into());
    }
    let energy = |balls: &[Ball]| balls.iter().map(|ball| simulator.physics().energy(ball)).sum::<f64>();
    let (mut before, mut balls) = (energy(start), start.to_vec());
    let allowed = ENERGY_GAIN * before;
    let mut last_time = 0.0;
    for time in times {
        let next = shot.balls_at(time);
        let after = energy(&next);
        if !after.is_finite() || after > before + allowed {
            return Err(format!("energy rises from {before} to {after} J at {time} s"));
        }
        check_clearance(simulator, shot, [&balls, &next], 0.5 * (last_time + time))
            .map_err(|fault| format!("{fault} between {last_time} and {time} s"))?;
        (before, balls, last_time) = (after, next, time);
    }
    if shot.is_finished() && balls.iter().any(|ball| ball.velocity != DVec2::ZERO) {
        return Err("a ball still moves at the end".into());
    }
    simulator.check(&balls).map_err(|error| format!("the end is no legal start: {error}"))
}

/// Whether a ball was stopped for being wedged.
pub fn jammed(shot: &Shot) -> bool {
    shot.events().iter().any(|event| event.kind == EventKind::Jammed)
}

fn check_clearance(simulator: &Simulator, shot: &Shot, ends: [&[Ball]; 2], middle: f64) -> Result<(), String> {
    let (radius, outline) = (simulator.physics().radius, simulator.table().outline());
    let arc =
        |ball: usize| Some((ball, [ends[0][ball].position, shot.position_at(ball, middle)?, ends[1][ball].position]));
    let arcs: Vec<(usize, Arc)> = (0..ends[0].len()).filter(|&ball| !ends[0][ball].potted).filter_map(arc).collect();
    for (index, &(ball, arc)) in arcs.iter().enumerate() {
        for &(other, theirs) in &arcs[..index] {
            if !clears([0, 1, 2].map(|at| arc[at] - theirs[at]), [DVec2::ZERO; 2], 2.0 * radius - OVERLAP) {
                return Err(format!("balls {other} and {ball} overlap"));
            }
        }
        let mut edges = outline.iter().zip(outline.iter().cycle().skip(1));
        if arc != [arc[0]; 3] && !edges.all(|(&from, &to)| clears(arc, [from, to], radius - OVERLAP)) {
            return Err(format!("ball {ball} is in a cushion"));
        }
    }
    Ok(())
}

/// Whether a parabola stays at least `distance` from a segment.
fn clears([start, middle, end]: Arc, segment: [DVec2; 2], distance: f64) -> bool {
    let bulge = middle - start.midpoint(end);
    let apart = (start.min(end) - segment[0].max(segment[1])).max(segment[0].min(segment[1]) - start.max(end));
    if (apart - bulge.abs()).max_element() >= distance {
        return true;
    }
    let nearest = between_segments([start, end], segment);
    if nearest - bulge.length() >= distance {
        return true;
    }
    let half = |from: DVec2, to: DVec2| clears([from, from.midpoint(to) + bulge / 4.0, to], segment, distance);
    nearest + bulge.length() >= distance && half(start, middle) && half(middle, end)
}

fn between_segments(first: [DVec2; 2], second: [DVec2; 2]) -> f64 {
    let splits = |[from, to]: [DVec2; 2], [a, b]: [DVec2; 2]| {
        (to - from).perp_dot(a - from) * (to - from).perp_dot(b - from) < -1e-24
    };
    let to_point = |[from, to]: [DVec2; 2], point: DVec2| {
        let fraction = (point - from).dot(to - from) / (to - from).length_squared().max(f64::MIN_POSITIVE);
        point.distance(from + (to - from) * fraction.clamp(0.0, 1.0))
    };
    if splits(first, second) && splits(second, first) {
        return 0.0;
    }
    let ends = [(first, second[0]), (first, second[1]), (second, first[0]), (second, first[1])];
    ends.into_iter().map(|(segment, point)| to_point(segment, point)).fold(f64::INFINITY, f64::min)
}
