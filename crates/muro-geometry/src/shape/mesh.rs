//! Surfaces without thickness: triangle meshes in 3D and polylines in 2D.
//!
//! A search goes down a tree to leaves of eight facets, sifts those in `f32`, and reports the few that pass, earliest
//! first.
#![doc(hidden)]

use super::leaf::{Leaf, Sieve};
use super::probe::{Found, GO_ON, Probe, STOP, Visit};
use crate::bvh::{Beam, Bvh, Queue};
use crate::convex::{Core, Piece};
use crate::simd::*;
use crate::{Aabb, Dim, Pose, Vector, with_simd};

#[derive(Clone, Debug)]
pub struct Mesh<D: Dim> {
    /// [`Dim::N`] corners for each facet, in the order given.
    corners: Vec<D::Vector>,
    bvh: Bvh<D>,
    /// The tree names a leaf by its index times eight, plus its number of unused lanes.
    leaves: Vec<Leaf>,
    /// The corners are `f32` numbers, as most models' are, and the leaves hold them exactly, in the mesh's frame and
    /// not the tree's. A search then never waits for `corners` to come from memory.
    exact_leaves: bool,
}

/// Where a facet was in memory. It is good for nothing but having that fetched, even after the mesh is gone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Whereabouts {
    leaf: usize,
    corners: usize,
}

impl Whereabouts {
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch_at(std::ptr::without_provenance(self.leaf), size_of::<Leaf>());
        prefetch_at(std::ptr::without_provenance(self.corners), 2 * 64);
    }
}

impl<D: Dim> Mesh<D> {
    pub fn new(corners: Vec<D::Vector>) -> Self {
        let boxes: Vec<_> = corners.chunks_exact(D::N).map(|facet| Aabb::of_points(facet.iter().copied())).collect();
        let mut groups = Vec::new();
        let bvh = Bvh::<D>::build(&boxes, 8, &mut |facets| {
            groups.push(std::array::from_fn(|lane| facets[lane.min(facets.len() - 1)]));
            (groups.len() * 8 - facets.len()) as u32
        });
        let single = |corner: &D::Vector| D::lift(*corner).as_vec3().as_dvec3() == D::lift(*corner);
        let near_origin = bvh.bounds.centre().abs().max_element() <= 1.5 * bvh.bounds.half().max_element();
        let exact_leaves = near_origin && corners.iter().all(single);
        let centre = if exact_leaves { Vector::ZERO } else { bvh.bounds.centre() };
        let fill = |facets: [u32; 8]| {
            let mut leaf = Leaf { facets, ..Leaf::default() };
            for (lane, facet) in facets.into_iter().enumerate() {
                for (lanes, &corner) in leaf.corners.iter_mut().zip(&corners[facet as usize * D::N..][..D::N]) {
                    (0..D::N).for_each(|axis| lanes[axis].0[lane] = (corner - centre).at(axis) as f32);
                }
            }
            leaf
        };
        let leaves = groups.into_iter().map(fill).collect();
        Self { corners, bvh, leaves, exact_leaves }
    }

    pub fn bounds(&self) -> Aabb<D> {
        self.bvh.bounds
    }

    pub fn corners(&self) -> &[D::Vector] {
        &self.corners
    }

    #[inline(always)]
    pub fn facet<'a>(&self, index: usize) -> Piece<'a, D> {
        Self::piece(
            #[inline(always)]
            |corner| self.corners[index * D::N + corner],
        )
    }

    #[inline(always)]
    fn piece<'a>(corner: impl Fn(usize) -> D::Vector) -> Piece<'a, D> {
        match D::N {
            2 => Core::Segment([corner(0), corner(1)]).into(),
            _ => Core::Triangle([corner(0), corner(1), corner(2)]).into(),
        }
    }

    pub fn search<'a>(&self, pose: &Pose<D>, probe: &Probe<D>, limit: f64, visit: Visit<'_, 'a, D>) {
        with_simd!(simd => self.sift(simd, pose, probe, limit, |leaf, lane| self.report(leaf, lane, pose, visit)));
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
            self.sift(simd, pose, &probe, GO_ON, #[inline(always)] |leaf, lane| visit(&self.found(leaf, lane, pose)));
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
        mut visit: impl FnMut(&Leaf, usize) -> f64,
    ) {
        let probe = &probe.within(pose);
        let Some(beam) = self.bvh.beam(probe.centre, probe.half(), probe.shift) else { return };
        let sieve = self.sieve(&beam, probe);
        self.bvh.walk(
            simd,
            &beam,
            beam.limit(limit),
            &self.leaves,
            #[inline(always)]
            |name, mut limit| {
                let leaf = &self.leaves[name / 8];
                let (entries, lanes) =
                    sieve.sift::<D, _>(simd, leaf, 0xff >> (name % 8), limit, |lane| self.expect(leaf, lane));
                if lanes == 0 {
                    return limit;
                }
                let mut queue = Queue::new(simd, entries, mask32x8::from_bitmask(simd, lanes));
                while let Some(lane) = queue.pop(simd, limit) {
                    limit = beam.limit(visit(leaf, lane));
                }
                limit
            },
        );
    }

    /// Has a facet's exact corners fetched.
    #[inline(always)]
    fn expect(&self, leaf: &Leaf, lane: usize) {
        if !self.exact_leaves {
            prefetch_at(self.corners.as_ptr().wrapping_add(leaf.facets[lane % 8] as usize * D::N).cast(), 2 * 64);
        }
    }

    /// See [`Shape::clear_way`](super::Shape::clear_way). The sieve alone decides.
    pub fn clear_way(&self, pose: &Pose<D>, probe: &Probe<D>, limit: f64) -> (f64, Whereabouts) {
        let mut first = None;
        with_simd!(simd => {
            let probe = &probe.within(pose);
            let Some(beam) = self.bvh.beam(probe.centre, probe.half(), probe.shift) else { return };
            let sieve = self.sieve(&beam, probe);
            self.bvh.walk(simd, &beam, beam.limit(limit), &self.leaves, #[inline(always)] |name, limit| {
                let leaf = &self.leaves[name / 8];
                let (entries, lanes) = sieve.sift::<D, _>(simd, leaf, 0xff >> (name % 8), limit, |_| {});
                if lanes == 0 {
                    return limit;
                }
                let entries = mask32x8::from_bitmask(simd, lanes).select(entries, f32x8::splat(simd, f32::MAX));
                let entry = entries.reduce_min().min(limit);
                first = Some((beam.fraction(entry), leaf, entries.simd_eq(entry).to_bitmask().trailing_zeros()));
                if entry > 0.0 { entry } else { STOP as f32 }
            });
        });
        let Some((fraction, leaf, lane)) = first else { return (limit, Whereabouts::default()) };
        let corners = self.corners.as_ptr().wrapping_add(leaf.facets[lane as usize % 8] as usize * D::N);
        (fraction.min(limit), Whereabouts { leaf: std::ptr::from_ref(leaf).addr(), corners: corners.addr() })
    }

    #[inline(always)]
    fn sieve<'a>(&self, beam: &'a Beam, probe: &Probe<D>) -> Sieve<'a> {
        Sieve::new(beam, probe, if self.exact_leaves { self.bvh.bounds.centre() } else { Vector::ZERO })
    }

    #[inline(never)]
    fn report<'a>(&self, leaf: &Leaf, lane: usize, pose: &Pose<D>, visit: Visit<'_, 'a, D>) -> f64 {
        visit(&self.found(leaf, lane, pose))
    }

    #[inline(always)]
    fn found<'a>(&self, leaf: &Leaf, lane: usize, pose: &Pose<D>) -> Found<'a, D> {
        let facet = leaf.facets[lane];
        let piece = match self.exact_leaves {
            true => Self::piece(|corner| Vector::from_fn(|axis| leaf.corners[corner][axis].0[lane].into())),
            false => self.facet(facet as usize),
        };
        Found { piece: piece.placed(pose), part: facet.into(), one_way: None }
    }
}
