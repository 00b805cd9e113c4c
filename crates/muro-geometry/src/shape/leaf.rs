//! Eight facets side by side in `f32`, and for each a time before which a moving probe cannot touch it.
//!
//! Along any direction, a probe can touch a facet only while the ranges that they cover overlap. Each direction tried
//! narrows that window of time. A poor direction narrows it less and never wrongly, so slivers, duplicates, winding
//! and rounding in the choice of direction do not matter; NaN narrows nothing.

use super::probe::Probe;
use super::store::Eight;
use crate::bvh::Beam;
use crate::simd::*;
use crate::{Dim, Vector};
use glam::Vec3;

/// Steps of Newton's method towards an edge. More cost more than the exact tests that they save.
const EDGE_STEPS: usize = 3;
/// A wider margin means lengths of over 10¹⁰, and a product of three of those could overflow.
const WIDEST_MARGIN: f32 = 1e4;

impl<D: Dim, S: Simd> Eight<D, S> {
    #[inline(always)]
    fn splat(simd: S, [x, y, z]: [f32; 3]) -> Self {
        Self::new(f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z))
    }

    #[inline(always)]
    fn or_where(self, mask: mask32x8<S>, other: Self) -> Self {
        let [x, y, z] = other.0;
        Self::new(mask.select(x, self.0[0]), mask.select(y, self.0[1]), mask.select(z, self.0[2]))
    }
}

/// A probe in the leaves' frame and precision.
pub struct Sieve<'a> {
    beam: &'a Beam,
    origin: [f32; 3],
    arms: [[f32; 3]; 3],
    arm_count: usize,
    /// With room for rounding.
    radius: f32,
    /// A point or a thin ball, whose time is all but given by the facet's plane.
    thin: bool,
    /// A box that goes farther than its size. Its exact test is so dear that it pays to try every separating direction.
    travels_far: bool,
    /// The shift as a unit vector, or zero.
    heading: [f32; 3],
}

/// A leaf's facets as seen from where the probe starts, and when it may touch them.
struct Windows<D, S: Simd> {
    corners: [Eight<D, S>; 3],
    edges: [Eight<D, S>; 3],
    enter: f32x8<S>,
    leave: f32x8<S>,
}

impl<D: Dim, S: Simd> Windows<D, S> {
    #[inline(always)]
    fn open(&self) -> u64 {
        self.enter.simd_le(self.leave).to_bitmask()
    }

    /// Keeps the times between two, given in either order.
    #[inline(always)]
    fn keep(&mut self, one: f32x8<S>, other: f32x8<S>) {
        let (first, last) = (one.min(other), one.max(other));
        self.enter = first.simd_gt(self.enter).select(first, self.enter);
        self.leave = last.simd_lt(self.leave).select(last, self.leave);
    }
}

impl<'a> Sieve<'a> {
    /// `tree_origin` is in the leaves' frame, and no farther out than 1.5 times the tree's half size.
    #[inline(always)]
    pub fn new<D: Dim>(beam: &'a Beam, probe: &Probe<D>, tree_origin: D::Vector) -> Self {
        let narrow = |vector| D::lift(vector).as_vec3().to_array();
        Self {
            beam,
            origin: (Vec3::from(beam.origin) + D::lift(tree_origin).as_vec3()).to_array(),
            arms: [narrow(probe.arms[0]), narrow(probe.arms[1]), narrow(probe.arms[2])],
            arm_count: probe.arm_count,
            // A test along a slanted direction rounds twice as often as one along an axis.
            radius: probe.radius as f32 + 2.0 * beam.margin,
            thin: probe.arm_count == 0 && probe.radius < 16.0 * f64::from(beam.margin),
            travels_far: probe.shift.abs().max_element() > probe.half().max_element(),
            heading: narrow(probe.shift * (1.0 / (probe.shift.length() + 1e-150))),
        }
    }

    /// For each lane a time before which the probe cannot touch, and those of `lanes` in which it may by `limit`.
    #[inline(always)]
    pub fn sift<D: Dim, S: Simd>(
        &self,
        simd: S,
        corners: [Eight<D, S>; 3],
        mut lanes: u64,
        limit: f32,
    ) -> (f32x8<S>, u64) {
        let origin = Eight::<D, S>::splat(simd, self.origin);
        let [a, b, c] = [corners[0].minus(origin), corners[1].minus(origin), corners[2].minus(origin)];
        let (enter, leave) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, limit));
        let mut windows = Windows { corners: [a, b, c], edges: [b.minus(a), c.minus(b), a.minus(c)], enter, leave };
        if D::N == 3 && self.thin && self.heading != [0.0; 3] {
            lanes &= !self.passed_by(simd, &windows);
        } else {
            self.along_axes(simd, &mut windows);
            lanes &= windows.open();
        }
        if lanes == 0 || self.beam.margin > WIDEST_MARGIN {
            return (windows.enter, lanes);
        }
        let [first, second, _] = windows.edges;
        let normal = if D::N == 2 { Eight::new(-first.0[1], first.0[0], enter) } else { first.cross(second) };
        self.along(simd, &mut windows, normal);
        lanes &= windows.open();
        if lanes == 0 || self.thin {
            return (windows.enter, lanes);
        }
        match self.arm_count {
            0 => self.approach_edges::<D, S, false>(simd, &mut windows, lanes),
            1 => self.approach_edges::<D, S, true>(simd, &mut windows, lanes),
            _ if D::N == 2 => self.along(simd, &mut windows, first),
            _ if self.travels_far => self.across_box_edges(simd, &mut windows, lanes),
            _ => {
                for edge in windows.edges {
                    self.along(simd, &mut windows, edge.cross(normal));
                }
            }
        }
        (windows.enter, lanes & windows.open())
    }

    /// The lanes whose triangle the probe's line clears: it passes to the left of one edge and the right of another.
    #[inline(always)]
    fn passed_by<D: Dim, S: Simd>(&self, simd: S, windows: &Windows<D, S>) -> u64 {
        let heading = Eight::splat(simd, self.heading);
        let (from_first, from_second) = (windows.corners[0].cross(heading), windows.corners[1].cross(heading));
        let (mut left, mut right) = (mask32x8::splat(simd, false), mask32x8::splat(simd, false));
        for (edge, moment) in windows.edges.into_iter().zip([from_first, from_second, from_first]) {
            let side = moment.dot(edge);
            let (square, doubt) = (side * side.abs(), edge.dot(edge) * (self.radius * self.radius) + 1e-30);
            (left, right) = (left | square.simd_gt(doubt), right | square.simd_lt(-doubt));
        }
        (left & right).to_bitmask()
    }

    #[inline(always)]
    fn along_axes<D: Dim, S: Simd>(&self, simd: S, windows: &mut Windows<D, S>) {
        for axis in 0..D::N {
            let [a, b, c] = [windows.corners[0].0[axis], windows.corners[1].0[axis], windows.corners[2].0[axis]];
            let (half, inverse) = (self.beam.half[axis], f32x8::splat(simd, self.beam.inverse(axis)));
            windows.keep((a.min(b).min(c) - half) * inverse, (a.max(b).max(c) + half) * inverse);
        }
    }

    /// Narrows the windows along `direction`, which may have any length.
    #[inline(always)]
    fn along<D: Dim, S: Simd>(&self, simd: S, windows: &mut Windows<D, S>, direction: Eight<D, S>) {
        let mut reach = (direction.dot(direction) + 1e-30).sqrt() * self.radius;
        for &arm in &self.arms[..self.arm_count] {
            reach += direction.dot(Eight::splat(simd, arm)).abs();
        }
        let [a, b, c] = windows.corners;
        let (a, b, c) = (a.dot(direction), b.dot(direction), c.dot(direction));
        let speed = direction.dot(Eight::splat(simd, self.beam.shift));
        let inverse = f32x8::splat(simd, 1.0) / (speed + f32x8::splat(simd, 1e-37).copysign(speed));
        windows.keep((a.min(b).min(c) - reach) * inverse, (a.max(b).max(c) + reach) * inverse);
    }

    /// Narrows the windows of a box along its own axes, and across each of those and each edge.
    #[inline(always)]
    fn across_box_edges<D: Dim, S: Simd>(&self, simd: S, windows: &mut Windows<D, S>, lanes: u64) {
        for arm in self.arms {
            let (arm, is_slanted) = (Eight::splat(simd, arm), arm.iter().filter(|&&part| part != 0.0).count() > 1);
            if is_slanted {
                self.along(simd, windows, arm);
            }
            for edge in windows.edges {
                self.along(simd, windows, edge.cross(arm));
            }
            if lanes & windows.open() == 0 {
                break;
            }
        }
    }

    /// Narrows the windows of a ball or capsule along the way to the nearest edge, taken when each window opens.
    /// If it meets the face instead, the plane has given that time already.
    #[inline(always)]
    fn approach_edges<D: Dim, S: Simd, const LONG: bool>(&self, simd: S, windows: &mut Windows<D, S>, lanes: u64) {
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let (arm, shift) = (Eight::<D, S>::splat(simd, self.arms[0]), Eight::splat(simd, self.beam.shift));
        let arm_square = arm.dot(arm);
        for _ in 0..EDGE_STEPS {
            let (before, centre) = (windows.enter, shift.times(windows.enter));
            let (mut nearest, mut least) = (shift, f32x8::splat(simd, f32::INFINITY));
            for side in 0..2 * D::N - 3 {
                let (edge, mut to_centre) = (windows.edges[side], centre.minus(windows.corners[side]));
                let (square, mut ahead) = (edge.dot(edge), to_centre.dot(edge));
                if LONG {
                    let (both, on_arm) = (edge.dot(arm), to_centre.dot(arm));
                    let crossing =
                        (ahead * arm_square - on_arm * both) / ((square * arm_square - both * both).abs() + 1e-30);
                    let back = ((on_arm - crossing.max(zero).min(one) * both) * (one / arm_square)).max(-one).min(one);
                    (to_centre, ahead) = (to_centre.minus(arm.times(back)), ahead - both * back);
                }
                let offset = to_centre.minus(edge.times((ahead / (square + 1e-30)).max(zero).min(one)));
                let distance = offset.dot(offset);
                (nearest, least) = (nearest.or_where(distance.simd_lt(least), offset), least.min(distance));
            }
            self.along(simd, windows, nearest);
            let moved = windows.enter.simd_gt(before) & least.simd_gt(1.05 * self.radius * self.radius);
            if lanes & windows.open() & moved.to_bitmask() == 0 {
                break;
            }
        }
    }
}
