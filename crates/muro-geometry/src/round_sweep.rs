//! The straight sweep of a ball or capsule against a triangle, in closed form.
//!
//! The formulas only guess at a moment when two particular points are a radius apart. The answer is the certificate
//! along the line between those, and it stands only if it reaches that moment. So no case here has to be right.

use crate::certificate::{Moving, gap_at};
use crate::convex::Core;
use crate::sweep::Touch;
use crate::{Dim, Vector};
use glam::DVec3;

/// The first touch at `target`, even beyond the motion's end, if the pair starts well clear and the guess holds.
#[inline(always)]
pub fn round_touch<D: Dim>(a: &Moving<D>, b: &Moving<D>, target: f64, tolerance: f64) -> Option<Touch<D>> {
    let (Core::Triangle(corners), radius) = (&b.piece.core, a.piece.radius + b.piece.radius + target) else {
        return None;
    };
    if a.swing != 0.0 || b.swing != 0.0 || radius <= 1e4 * tolerance {
        return None;
    }
    let (centre, arm) = match a.piece.core {
        Core::Point(centre) => (centre, None),
        Core::Segment([from, to]) => ((from + to) * 0.5, Some(D::lift((to - from) * 0.5))),
        _ => return None,
    };
    let shift = a.motion.shift - b.motion.shift;
    let offsets = [D::lift(centre - corners[0]), D::lift(centre - corners[1]), D::lift(centre - corners[2])];
    let (moment, towards) = guess(&offsets, arm, &Way { shift: D::lift(shift), radius });
    let normal = D::lower(towards);
    let (room, closing) = (gap_at(a, b, normal, 0.0) - target, shift.dot(normal));
    let holds = room > 2.0 * tolerance && closing > 0.0 && moment * closing - room <= 0.5 * tolerance;
    holds.then(|| Touch { fraction: room / closing, normal, gave_up: false })
}

/// A moving ball. Positions are given as its starting offset from whatever it meets.
struct Way {
    shift: DVec3,
    radius: f64,
}

impl Way {
    /// How many times `line` along a line the ball is when it first reaches it, or else passes nearest.
    #[inline(always)]
    fn place_on_line(&self, offset: DVec3, line: DVec3) -> f64 {
        let (moment, sweep, square) = (offset.cross(line), self.shift.cross(line), line.length_squared());
        let (speed, height) = (sweep.length_squared(), offset.dot(sweep));
        let spare = f64::max((self.radius * self.radius * speed - height * height) * square, 0.0);
        let time_by_speed = -moment.dot(sweep) - spare.sqrt();
        (offset.dot(line) * speed + self.shift.dot(line) * time_by_speed) / (square * speed)
    }

    /// When the ball first reaches a point: NaN if never.
    #[inline(always)]
    fn time_to_point(&self, offset: DVec3) -> f64 {
        let inverse = 1.0 / self.shift.length_squared();
        let nearest = -offset.dot(self.shift) * inverse;
        let spare = self.radius * self.radius - (offset + self.shift * nearest).length_squared();
        nearest - (spare * inverse).sqrt()
    }

    /// When the ball first reaches a plane that it moves towards along `normal`.
    #[inline(always)]
    fn time_to_plane(&self, offset: DVec3, normal: DVec3, length: f64) -> f64 {
        let closing = self.shift.dot(normal);
        (-offset.dot(normal) - (self.radius * length).copysign(closing)) / closing
    }
}

/// Takes NaN to `low`.
#[inline(always)]
fn clamp(value: f64, low: f64, high: f64) -> f64 {
    let raised = if value > low { value } else { low };
    if raised < high { raised } else { high }
}

/// A moment of touch and the unit vector towards the triangle then, given the offsets from its corners.
#[inline(never)]
fn guess(offsets: &[DVec3; 3], arm: Option<DVec3>, way: &Way) -> (f64, DVec3) {
    let edges = [offsets[0] - offsets[1], offsets[1] - offsets[2], offsets[2] - offsets[0]];
    let area = edges[0].cross(edges[1]);
    let (size, side) = (area.length(), 1f64.copysign(area.dot(way.shift)));
    let end = arm.map_or(DVec3::ZERO, |arm| arm * 1f64.copysign(arm.dot(area) * side));
    let on_face = way.time_to_plane(offsets[0] + end, area, size);
    let moved = end + way.shift * on_face;
    let inside = |i: usize| edges[i].cross(offsets[i] + moved).dot(area) >= 0.0;
    if inside(0) & inside(1) & inside(2) & (size * size > 1e-12 * edges[0].length_squared() * edges[1].length_squared())
    {
        return (on_face, area * (side / size));
    }
    let (mut times, mut met) = ([0.0; 3], *offsets);
    for (i, (offset, edge)) in offsets.iter().copied().zip(edges).enumerate() {
        met[i] = match arm {
            None => offset - edge * clamp(way.place_on_line(offset, edge), 0.0, 1.0),
            Some(arm) => {
                // Where on the capsule if both were whole lines, then where on the edge, then on the capsule again.
                let normal = edge.cross(arm);
                let (across, time) = (normal.cross(edge), way.time_to_plane(offset, normal, normal.length()));
                let up = clamp(-(offset + way.shift * time).dot(across) / arm.dot(across), -1.0, 1.0);
                let offset = offset - edge * clamp(way.place_on_line(offset + arm * up, edge), 0.0, 1.0);
                offset - arm * clamp(way.place_on_line(offset, arm), -1.0, 1.0)
            }
        };
        times[i] = way.time_to_point(met[i]);
    }
    let earlier = |best: (f64, usize), i: usize| if times[i] < best.0 { (times[i], i) } else { best };
    let (time, first) = (0..3).fold((f64::INFINITY, 0), earlier);
    let away = met[first] + way.shift * time;
    (time, away * (-1.0 / away.length()))
}
