//! Surfaces without thickness: triangle meshes in 3D and polylines in 2D.
//!
//! A search goes down a tree to leaves of eight facets, sifts those in `f32`, and reports the few that pass, earliest
//! first.
#![doc(hidden)]

use super::leaf::Sieve;
use super::probe::{Found, GO_ON, Probe, STOP, Visit};
use super::store::{Leaf, Packer, Store, Whereabouts};
use crate::bvh::{Beam, Bvh, Queue};
use crate::convex::{Core, Piece};
use crate::simd::*;
use crate::{Aabb, Dim, Pose, Vector, with_simd};

#[derive(Clone, Debug)]
pub struct Mesh<D: Dim> {
    bvh: Bvh<D>,
    store: Store<D>,
    /// The origin of the frame in which leaves are sifted. It is the tree's centre, or else zero if the corners are `f32`
    /// numbers, as most models' are, and lie around it.
    origin: D::Vector,
}

impl<D: Dim> Mesh<D> {
    /// Of [`Dim::N`] corners for each facet.
    pub fn new(corners: &[D::Vector]) -> Self {
        let boxes = corners.chunks_exact(D::N).map(|facet| Aabb::of_points(facet.iter().copied()));
        let bounds = Aabb::<D>::of_points(corners.iter().copied());
        let single = |corner: &D::Vector| D::lift(*corner).as_vec3().as_dvec3() == D::lift(*corner);
        let near_origin = bounds.centre().abs().max_element() <= 1.5 * bounds.half().max_element();
        let is_single = near_origin && corners.iter().all(single);
        let mut packer = Packer::new(corners, is_single);
        let bvh = Bvh::build(boxes, 8, &mut |facets| packer.add_leaf(facets));
        let origin = if is_single { Vector::ZERO } else { bvh.bounds.centre() };
        Self { bvh, store: packer.finish(), origin }
    }

    pub fn bounds(&self) -> Aabb<D> {
        self.bvh.bounds
    }

    pub fn facet_count(&self) -> usize {
        self.store.facet_count()
    }

    /// [`Dim::N`] for each facet, in the order given.
    pub fn corners(&self) -> impl Iterator<Item = D::Vector> {
        let homes = (0..self.facet_count()).map(|index| self.store.find(index));
        homes.flat_map(|(leaf, lane)| (0..D::N).map(move |corner| leaf.corner(corner, lane)))
    }

    pub fn facet<'a>(&self, index: usize) -> Piece<'a, D> {
        let (leaf, lane) = self.store.find(index);
        Self::piece(&leaf, lane)
    }

    #[inline(always)]
    fn piece<'a>(leaf: &Leaf<D>, lane: usize) -> Piece<'a, D> {
        match D::N {
            2 => Core::Segment([leaf.corner(0, lane), leaf.corner(1, lane)]).into(),
            _ => Core::Triangle([leaf.corner(0, lane), leaf.corner(1, lane), leaf.corner(2, lane)]).into(),
        }
    }

    pub fn search<'a>(&self, pose: &Pose<D>, probe: &Probe<D>, limit: f64, visit: Visit<'_, 'a, D>) {
        with_simd!(simd => self.sift(simd, pose, probe, limit, |leaf, lane| Self::report(leaf, lane, pose, visit)));
    }

    /// [`Self::search`] for a ray, compiled together with `visit`.
    #[inline(always)]
    pub fn search_ray<'a>(
        &self,
        pose: &Pose<D>,
        [origin, shift]: [D::Vector; 2],
        mut visit: impl FnMut(&Found<'a, D>) -> f64,
    ) {
        with_simd!(simd => {
            let probe = Probe::ball(origin, 0.0, shift);
            self.sift(simd, pose, &probe, GO_ON, #[inline(always)] |leaf, lane| visit(&Self::found(leaf, lane, pose)));
        });
    }

    /// Visits the facets that pass the sieve, each as a lane of a leaf.
    #[inline(always)]
    fn sift<S: Simd>(
        &self,
        simd: S,
        pose: &Pose<D>,
        probe: &Probe<D>,
        limit: f64,
        mut visit: impl FnMut(&Leaf<D>, usize) -> f64,
    ) {
        let probe = &probe.within(pose);
        let Some(beam) = self.bvh.beam(probe.centre, probe.half(), probe.shift) else { return };
        let sieve = self.sieve(&beam, probe);
        self.bvh.walk(
            simd,
            &beam,
            beam.limit(limit),
            |name| self.store.whereabouts(name).address(),
            #[inline(always)]
            |name, mut limit| {
                let leaf = self.store.leaf(name);
                let (entries, lanes) = self.sift_leaf(simd, &sieve, &leaf, limit);
                if lanes == 0 {
                    return limit;
                }
                let mut queue = Queue::new(simd, entries, mask32x8::from_bitmask(simd, lanes));
                while let Some(lane) = queue.pop(simd, limit) {
                    limit = beam.limit(visit(&leaf, lane));
                }
                limit
            },
        );
    }

    #[inline(always)]
    fn sift_leaf<S: Simd>(&self, simd: S, sieve: &Sieve, leaf: &Leaf<D>, limit: f32) -> (f32x8<S>, u64) {
        let (first, second) = (leaf.corners(simd, 0, self.origin), leaf.corners(simd, 1, self.origin));
        let third = if D::N == 2 { first } else { leaf.corners(simd, 2, self.origin) };
        sieve.sift(simd, [first, second, third], leaf.lanes(simd), limit)
    }

    /// See [`Shape::clear_way`](super::Shape::clear_way). The sieve alone decides.
    pub fn clear_way(&self, pose: &Pose<D>, probe: &Probe<D>, limit: f64) -> (f64, Whereabouts) {
        let mut first = (limit, Whereabouts::default());
        with_simd!(simd => {
            let probe = &probe.within(pose);
            let Some(beam) = self.bvh.beam(probe.centre, probe.half(), probe.shift) else { return };
            let sieve = self.sieve(&beam, probe);
            let address = |name| self.store.whereabouts(name).address();
            self.bvh.walk(simd, &beam, beam.limit(limit), address, #[inline(always)] |name, limit| {
                let (entries, lanes) = self.sift_leaf(simd, &sieve, &self.store.leaf(name), limit);
                if lanes == 0 {
                    return limit;
                }
                let entries = mask32x8::from_bitmask(simd, lanes).select(entries, f32x8::splat(simd, f32::MAX));
                let entry = entries.reduce_min().min(limit);
                first = (beam.fraction(entry), self.store.whereabouts(name));
                if entry > 0.0 { entry } else { STOP as f32 }
            });
        });
        (first.0.min(limit), first.1)
    }

    #[inline(always)]
    fn sieve<'a>(&self, beam: &'a Beam, probe: &Probe<D>) -> Sieve<'a> {
        Sieve::new(beam, probe, self.bvh.bounds.centre() - self.origin)
    }

    #[inline(never)]
    fn report<'a>(leaf: &Leaf<D>, lane: usize, pose: &Pose<D>, visit: Visit<'_, 'a, D>) -> f64 {
        visit(&Self::found(leaf, lane, pose))
    }

    #[inline(always)]
    fn found<'a>(leaf: &Leaf<D>, lane: usize, pose: &Pose<D>) -> Found<'a, D> {
        Found { piece: Self::piece(leaf, lane).placed(pose), part: leaf.index(lane).into(), one_way: None }
    }
}
