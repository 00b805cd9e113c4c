//! The straight sweep of a box against a triangle, in closed form.
//!
//! The two overlap exactly while their ranges do along each of 13 directions: the box's axes, the triangle's normal, and
//! across each axis and each edge. So they first touch when the last of those ranges closes. The answer is the certificate
//! along that direction, and it is given only if they go on to overlap by far more than rounding.

use crate::certificate::{Moving, gap_at};
use crate::convex::{Core, Cuboid, Piece};
use crate::simd::*;
use crate::sweep::Touch;
use crate::wide::{Three, Wide, side_by_side};
use crate::{Dim, Vector, with_simd};
use arrayvec::ArrayVec;
use glam::DVec3;

/// The depth, in tolerances, from which a touch is certainly no graze.
const DEEP: f64 = 64.0;
/// How far from the box, in tolerances, a point of the triangle still counts as touching it.
const NEAR: f64 = 4.0;

/// The first touch, even beyond the motion's end, if the pair starts well clear and does more than graze.
#[inline(always)]
pub fn box_touch<D: Dim>(a: &Moving<D>, b: &Moving<D>, tolerance: f64) -> Option<Touch<D>> {
    let (Core::Cuboid(cuboid), Core::Triangle(corners)) = (&a.piece.core, &b.piece.core) else { return None };
    if a.swing != 0.0 || b.swing != 0.0 || cuboid.half.min_element() <= 2.0 * DEEP * tolerance {
        return None;
    }
    let shift = a.motion.shift - b.motion.shift;
    let (corners, half) = (seen_from(cuboid, corners), D::lift(cuboid.half));
    let direction = last_to_close(&corners, half, D::lift(cuboid.local(shift)), DEEP * tolerance)?;
    let normal = cuboid.global(D::lower(direction)).unit()?;
    let (room, closing) = (gap_at(a, b, normal, 0.0), shift.dot(normal));
    (room > 2.0 * tolerance && closing > 0.0).then(|| Touch { fraction: room / closing, normal, gave_up: false })
}

#[inline(always)]
fn seen_from<D: Dim>(cuboid: &Cuboid<D>, [a, b, c]: &[D::Vector; 3]) -> [DVec3; 3] {
    let local = |corner: &D::Vector| D::lift(cuboid.local(*corner - cuboid.centre));
    [local(a), local(b), local(c)]
}

/// In the box's frame, the direction of the first touch, if the box is `depth` deep within one more shift.
#[inline(never)]
fn last_to_close(corners: &[DVec3; 3], half: DVec3, shift: DVec3, depth: f64) -> Option<DVec3> {
    let edges = [corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]];
    let normal = edges[0].cross(edges[1]);
    with_simd!(simd => {
        let zero = f64x4::splat(simd, 0.0);
        let [x, y, z] = side_by_side(simd, &edges).0;
        let faces: [f64x4<_>; 3] = [
            [normal.x, 1.0, 0.0, 0.0].simd_into(simd),
            [normal.y, 0.0, 1.0, 0.0].simd_into(simd),
            [normal.z, 0.0, 0.0, 1.0].simd_into(simd),
        ];
        let batches = [faces, [zero, -z, y], [z, zero, -x], [-y, x, zero]];
        let mut windows = Windows::new(simd);
        for [x, y, z] in batches {
            windows.narrow(Wide::new(x, y, z), corners, [half, half - depth], shift);
        }
        windows.verdict(shift)
    })
}

/// What four directions at a time have shown so far, lane by lane.
struct Windows<S: Simd> {
    simd: S,
    /// When the last range closed, and along which direction.
    touch: f64x4<S>,
    direction: [f64x4<S>; 3],
    /// From when until when the ranges of the shrunken box overlap too.
    deep: [f64x4<S>; 2],
}

impl<S: Simd> Windows<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let [zero, never] = [f64x4::splat(simd, 0.0), f64x4::splat(simd, f64::INFINITY)];
        Self { simd, touch: zero, direction: [zero; 3], deep: [zero, never] }
    }

    /// The two tiny terms keep NaN out, and let a direction of no length show nothing.
    #[inline(always)]
    fn narrow(&mut self, direction: Three<S>, corners: &[DVec3; 3], [half, shrunken]: [DVec3; 2], shift: DVec3) {
        let [x, y, z] = direction.0;
        let speed = x * shift.x + y * shift.y + z * shift.z;
        let sign = f64x4::splat(self.simd, 1.0).copysign(speed);
        let mut heights = [speed; 3];
        for (height, corner) in heights.iter_mut().zip(corners) {
            *height = (x * corner.x + y * corner.y + z * corner.z) * sign;
        }
        let (near, far) = (heights[0].min(heights[1]).min(heights[2]), heights[0].max(heights[1]).max(heights[2]));
        let reach = x.abs() * half.x + y.abs() * half.y + z.abs() * half.z;
        let inner = x.abs() * shrunken.x + y.abs() * shrunken.y + z.abs() * shrunken.z + 1e-200;
        let inverse = f64x4::splat(self.simd, 1.0) / (speed.abs() + 1e-250);
        let touch = (near - reach) * inverse;
        let is_later = touch.simd_gt(self.touch);
        self.touch = is_later.select(touch, self.touch);
        for (best, own) in self.direction.iter_mut().zip(direction.0) {
            *best = is_later.select(own, *best);
        }
        self.deep = [self.deep[0].max((near - inner) * inverse), self.deep[1].min((far + inner) * inverse)];
    }

    #[inline(always)]
    fn verdict(&self, shift: DVec3) -> Option<DVec3> {
        let (touch, from, until) = (self.touch.reduce_max(), self.deep[0].reduce_max(), self.deep[1].reduce_min());
        let lane = self.touch.simd_eq(touch).to_bitmask().trailing_zeros() as usize % 4;
        let [x, y, z] = self.direction;
        let direction = DVec3::new(x.to_array()[lane], y.to_array()[lane], z.to_array()[lane]);
        (touch > 0.0 && from < until && from < touch + 1.0).then(|| direction * 1f64.copysign(direction.dot(shift)))
    }
}

/// For a box and a triangle that touch, the mean corner of the part of the triangle that does.
#[inline]
pub fn patch_middle<D: Dim>(a: &Piece<D>, b: &Piece<D>, tolerance: f64) -> Option<D::Vector> {
    let (Core::Cuboid(cuboid), Core::Triangle(corners)) = (&a.core, &b.core) else { return None };
    let reach = D::lift(cuboid.half) + NEAR * tolerance;
    // Each of the six cuts adds at most one corner, but for rounding.
    let mut patch = ArrayVec::<DVec3, 12>::from_iter(seen_from(cuboid, corners));
    for (axis, side) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0), (2, 1.0), (2, -1.0)] {
        let beyond = |point: &DVec3| side * point[axis] - reach[axis];
        if patch.iter().all(|point| beyond(point) <= 0.0) {
            continue;
        }
        let mut from = *patch.last()?;
        for to in patch.take() {
            let (before, after) = (beyond(&from), beyond(&to));
            if (before <= 0.0) != (after <= 0.0) {
                patch.try_push(from + (to - from) * (before / (before - after))).ok()?;
            }
            if after <= 0.0 {
                patch.try_push(to).ok()?;
            }
            from = to;
        }
    }
    let middle = (!patch.is_empty()).then(|| patch.iter().sum::<DVec3>() / patch.len() as f64)?;
    Some(cuboid.centre + cuboid.global(D::lower(middle)))
}
