//! The straight sweep of a ball or capsule against a triangle, in closed form.
//!
//! The formulas only guess at a moment when two particular points are a radius apart. The answer is the certificate
//! along the line between those, and it stands only if it reaches that moment. So no case here has to be right.

use crate::certificate::{Moving, gap_at};
use crate::convex::Core;
use crate::simd::*;
use crate::sweep::Touch;
use crate::wide::{Three, side_by_side};
use crate::{Dim, Vector, with_simd};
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
    let (moment, towards) = guess(&offsets, arm, D::lift(shift), radius);
    let normal = D::lower(towards);
    let (room, closing) = (gap_at(a, b, normal, 0.0) - target, shift.dot(normal));
    let holds = room > 2.0 * tolerance && closing > 0.0 && (moment * closing - room).abs() <= 0.5 * tolerance;
    holds.then(|| Touch { fraction: room / closing, normal, gave_up: false })
}

/// A moment of touch and the unit vector towards the triangle then, given the offsets from its corners.
#[inline(never)]
fn guess(offsets: &[DVec3; 3], arm: Option<DVec3>, shift: DVec3, radius: f64) -> (f64, DVec3) {
    let edges = [offsets[0] - offsets[1], offsets[1] - offsets[2], offsets[2] - offsets[0]];
    let area = edges[0].cross(edges[1]);
    let (size, closing) = (area.length(), area.dot(shift));
    let side = 1f64.copysign(closing);
    let end = arm.map_or(DVec3::ZERO, |arm| arm * 1f64.copysign(arm.dot(area) * side));
    let on_face = (-(offsets[0] + end).dot(area) - radius * size * side) / closing;
    let moved = end + shift * on_face;
    let inside = |i: usize| edges[i].cross(offsets[i] + moved).dot(area) >= 0.0;
    let has_area = size * size > 1e-12 * edges[0].length_squared() * edges[1].length_squared();
    if closing != 0.0 && inside(0) & inside(1) & inside(2) & has_area {
        return (on_face, area * (side / size));
    }
    with_simd!(simd => {
        let way = Way { simd, shift: side_by_side(simd, &[shift; 3]), radius };
        way.first_edge(side_by_side(simd, offsets), side_by_side(simd, &edges), arm)
    })
}

/// A moving ball. Positions are given as its starting offset from whatever it meets.
struct Way<S: Simd> {
    simd: S,
    shift: Three<S>,
    radius: f64,
}

impl<S: Simd> Way<S> {
    /// The earliest touch with any edge, of the ball or of the capsule that reaches `arm` to each side of it.
    #[inline(always)]
    fn first_edge(&self, offset: Three<S>, edge: Three<S>, arm: Option<DVec3>) -> (f64, DVec3) {
        let met = match arm {
            None => offset.minus(edge.times(self.place_on_line(offset, edge, 0.0))),
            Some(arm) => {
                // Where on the capsule if both were whole lines, then where on the edge, then on the capsule again.
                let arm = side_by_side(self.simd, &[arm; 3]);
                let normal = edge.cross(arm);
                let (across, closing) = (normal.cross(edge), self.shift.dot(normal));
                let height = offset.dot(normal) + (normal.dot(normal).sqrt() * self.radius).copysign(closing);
                let up = (self.shift.dot(across) * height - offset.dot(across) * closing) / (arm.dot(across) * closing);
                let along = self.place_on_line(offset.plus(arm.times(self.clamp(up, -1.0))), edge, 0.0);
                let offset = offset.minus(edge.times(along));
                offset.minus(arm.times(self.place_on_line(offset, arm, -1.0)))
            }
        };
        let times = self.time_to_point(met);
        let [x, y, z] = met.plus(self.shift.times(times)).0;
        let (times, mut first) = (times.to_array(), (f64::INFINITY, 0));
        for (lane, &time) in times[..3].iter().enumerate() {
            first = std::hint::select_unpredictable(time < first.0, (time, lane), first);
        }
        let away = DVec3::new(x.to_array()[first.1], y.to_array()[first.1], z.to_array()[first.1]);
        (first.0, away * (-1.0 / away.length()))
    }

    /// How many times `line` along a line the ball is when it first reaches it, or else passes nearest: `low` to 1.
    #[inline(always)]
    fn place_on_line(&self, offset: Three<S>, line: Three<S>, low: f64) -> f64x4<S> {
        let (moment, sweep, square) = (offset.cross(line), self.shift.cross(line), line.dot(line));
        let (speed, height) = (sweep.dot(sweep), offset.dot(sweep));
        let spare = (speed * (self.radius * self.radius) - height * height) * square;
        let spare = spare.simd_gt(0.0).select(spare, f64x4::splat(self.simd, 0.0));
        let time_by_speed = -moment.dot(sweep) - spare.sqrt();
        self.clamp((offset.dot(line) * speed + self.shift.dot(line) * time_by_speed) / (square * speed), low)
    }

    /// When the ball first reaches a point: NaN if never.
    #[inline(always)]
    fn time_to_point(&self, offset: Three<S>) -> f64x4<S> {
        let inverse = f64x4::splat(self.simd, 1.0) / self.shift.dot(self.shift);
        let nearest = -offset.dot(self.shift) * inverse;
        let passing = offset.plus(self.shift.times(nearest));
        nearest - ((-passing.dot(passing) + self.radius * self.radius) * inverse).sqrt()
    }

    /// Keeps a value between `low` and 1, and takes NaN to `low` on every processor.
    #[inline(always)]
    fn clamp(&self, value: f64x4<S>, low: f64) -> f64x4<S> {
        value.simd_gt(low).select(value, f64x4::splat(self.simd, low)).min(f64x4::splat(self.simd, 1.0))
    }
}
