//! An eight-wide bounding volume hierarchy in `f32`, relative to its own centre.
//!
//! It only selects candidates: every query is widened by more than `f32` can lose, so it may visit too much and
//! never too little.

mod build;
mod collapse;
mod part;

use crate::simd::*;
use crate::{Aabb, Dim, Vector};
use arrayvec::ArrayVec;
use std::hint::select_unpredictable;

/// Marks a child as a leaf; the other bits are the leaf's number.
pub const LEAF: u32 = 1 << 31;
/// How many bytes of a child are fetched ahead. They hold a node, or a mesh's leaf with its corners.
pub const FETCHED: usize = 8 * 64;
/// The builder's depth limit keeps a traversal within this many levels.
const LEVELS: usize = 40;
/// Sixteen roundings of an `f32`, relative to the largest number in a query. A slab test makes at most eight.
const ROUNDING: f64 = 1e-6;

/// Eight boxes side by side. Unused lanes are inside out, so that nothing meets them.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// `bounds[axis]` holds the lower sides and then the upper ones.
    pub bounds: [[Lanes; 2]; 3],
    pub children: [u32; 8],
}

/// The root is node 0, and a parent comes before its children.
#[derive(Clone, Debug)]
pub struct Bvh<D: Dim> {
    pub nodes: Vec<Node>,
    pub bounds: Aabb<D>,
}

/// A box that moves along a line, in the tree's frame and precision.
#[derive(Clone, Copy, Debug)]
pub struct Beam {
    pub origin: [f32; 3],
    pub shift: [f32; 3],
    /// The box's half sizes, with the margin.
    pub half: [f32; 3],
    /// How much `f32` may lose.
    pub margin: f32,
    /// The beam's 0 and 1 are the caller's `first` and `first + span`.
    first: f64,
    span: f64,
}

impl Beam {
    /// One over the shift along an axis, kept finite.
    #[inline(always)]
    pub fn inverse(&self, axis: usize) -> f32 {
        1.0 / (self.shift[axis] + 1e-30f32.copysign(self.shift[axis]))
    }

    /// Turns one of the caller's fractions into an upper bound on the beam's. Negative stays negative.
    #[inline(always)]
    pub fn limit(&self, fraction: f64) -> f32 {
        if self.span == 1.0 && self.first == 0.0 {
            return fraction as f32;
        }
        ((fraction - self.first) / self.span).min(1.0) as f32
    }

    /// Turns one of the beam's fractions into the caller's.
    #[inline(always)]
    pub fn fraction(&self, own: f32) -> f64 {
        self.first + self.span * f64::from(own)
    }
}

impl<D: Dim> Bvh<D> {
    /// The beam of a box with half sizes `half` that moves from `origin` by `shift`, unless it is wide of the tree.
    /// A long way is cut to the part within the tree, which keeps the margin small.
    #[inline(always)]
    pub fn beam(&self, origin: D::Vector, half: D::Vector, shift: D::Vector) -> Option<Beam> {
        let size = (self.bounds.half() + half).max_element();
        let (mut origin, mut shift) = (origin - self.bounds.centre(), shift);
        let (mut first, mut span, mut lost) = (0.0, 1.0, 0.0);
        let far = origin.abs().max(shift.abs()).max_element();
        if far > 2.0 * size {
            lost = far * 1e-14;
            let within = Aabb::<D>::around(Vector::ZERO, self.bounds.half() + half).grown(size * ROUNDING + lost);
            let (enter, leave) = within.clip(origin, shift, 1.0)?;
            (first, span) = (enter, f64::max(leave - enter, 1e-300));
            (origin, shift) = (origin + shift * first, shift * span);
        }
        let margin = (size + (origin.abs() + shift.abs()).max_element()) * ROUNDING + lost + 1e-30;
        let narrow = |vector| D::lift(vector).as_vec3().to_array();
        let half = narrow(half + Vector::splat(margin));
        Some(Beam { origin: narrow(origin), shift: narrow(shift), half, margin: margin as f32, first, span })
    }

    /// Visits the leaves that the beam meets up to `limit`, each node's children nearest first. `visit` gets a leaf's number and
    /// the limit, and returns the new limit; a negative one ends the walk. `address` says where `visit` will
    /// read for a leaf, so that this is fetched ahead. It may get any number.
    #[inline(always)]
    pub fn walk<S: Simd>(
        &self,
        simd: S,
        beam: &Beam,
        mut limit: f32,
        address: impl Fn(usize) -> *const u8,
        mut visit: impl FnMut(usize, f32) -> f32,
    ) {
        let zero = f32x8::splat(simd, 0.0);
        let (mut enter_from, mut leave_from, mut inverse, mut near) = ([zero; 3], [zero; 3], [zero; 3], [0; 3]);
        for axis in 0..D::N {
            let (shift, half) = (beam.shift[axis], beam.half[axis].copysign(beam.shift[axis]));
            near[axis] = usize::from(shift.is_sign_negative());
            enter_from[axis] = f32x8::splat(simd, beam.origin[axis] + half);
            leave_from[axis] = f32x8::splat(simd, beam.origin[axis] - half);
            inverse[axis] = f32x8::splat(simd, beam.inverse(axis));
        }
        // The children still to visit, for each node above that has any.
        let (mut above, mut child) = (ArrayVec::<(Queue<S>, &Node), LEVELS>::new(), 0);
        loop {
            while child & LEAF == 0 {
                let node = &self.nodes[child as usize];
                // The children may lie in a cache line of their own, which is best fetched along with the boxes.
                std::hint::black_box(node.children[0]);
                let (mut enter, mut leave) = (zero, f32x8::splat(simd, limit));
                for axis in 0..D::N {
                    let sides = &node.bounds[axis];
                    enter = enter.max((sides[near[axis] & 1].load(simd) - enter_from[axis]) * inverse[axis]);
                    leave = leave.min((sides[!near[axis] & 1].load(simd) - leave_from[axis]) * inverse[axis]);
                }
                // Branches go by the mask, which is known long before the order is.
                let met = enter.simd_le(leave);
                let lanes = met.to_bitmask();
                if lanes == 0 {
                    break;
                }
                self.expect(node.children[lanes.trailing_zeros() as usize & 7], &address);
                self.expect(node.children[lanes.ilog2() as usize & 7], &address);
                let mut queue = Queue::new(simd, enter, met);
                child = node.children[queue.take_first(simd)];
                above.push((queue, node));
                above.truncate(above.len() - usize::from(lanes & (lanes - 1) == 0));
            }
            if child & LEAF != 0 {
                limit = visit((child ^ LEAF) as usize, limit);
            }
            child = loop {
                let Some((queue, node)) = above.last_mut() else { return };
                match queue.pop(simd, limit) {
                    Some(lane) => break node.children[lane],
                    None => _ = above.pop(),
                }
            };
        }
    }

    /// Has a child fetched before it is known whether that comes next.
    #[inline(always)]
    fn expect(&self, child: u32, address: impl Fn(usize) -> *const u8) {
        let node = self.nodes.as_ptr().wrapping_add(child as usize).cast::<u8>();
        let leaf = address((child ^ LEAF) as usize);
        prefetch_at(select_unpredictable(child & LEAF == 0, node, leaf), FETCHED);
    }
}

/// Up to eight lanes in order of a time each. A key is the time's bits, which sort as it does, with the lane's number
/// in place of the lowest three.
#[derive(Clone, Copy)]
pub(crate) struct Queue<S: Simd>(i32x8<S>);

impl<S: Simd> Queue<S> {
    #[inline(always)]
    fn empty(simd: S) -> Self {
        Self(i32x8::splat(simd, i32::MAX))
    }

    /// `times` must not be negative.
    #[inline(always)]
    pub fn new(simd: S, times: f32x8<S>, present: mask32x8<S>) -> Self {
        let lanes: i32x8<S> = [0, 1, 2, 3, 4, 5, 6, 7].simd_into(simd);
        Self(present.select(times.bitcast::<i32x8<S>>() & (i32::MAX - 7) | lanes, Self::empty(simd).0))
    }

    /// Takes out the earliest lane, of at least one.
    #[inline(always)]
    fn take_first(&mut self, simd: S) -> usize {
        let key = self.0.reduce_min();
        self.0 = self.0.simd_eq(key).select(Self::empty(simd).0, self.0);
        key as usize & 7
    }

    /// Takes out the earliest lane, unless it is later than `limit`.
    #[inline(always)]
    pub fn pop(&mut self, simd: S, limit: f32) -> Option<usize> {
        if self.0.simd_gt((limit + 0.0).to_bits() as i32 | 7).all_true() { None } else { Some(self.take_first(simd)) }
    }
}
