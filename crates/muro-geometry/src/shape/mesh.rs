//! Surfaces without thickness: triangle meshes in 3D and polylines in 2D.
//!
//! A leaf of the tree holds eight facets side by side, each as a few *slabs*: a direction, and the range that the
//! facet covers along it. A moving probe can touch a facet only while it overlaps all of its slabs, which gives in
//! closed form a time before which it cannot. That holds for any directions whatever, so slivers, duplicates and
//! winding do not matter. Only the facets that pass are looked at in `f64`.

use super::probe::{Found, Probe, Visit};
use crate::bvh::{Beam, Bvh};
use crate::convex::{Core, Piece};
use crate::simd::*;
use crate::{Aabb, Dim, Pose, Vector, with_simd};

#[derive(Clone, Copy, Debug, Default)]
struct Slab {
    direction: [Lanes; 3],
    low: Lanes,
    high: Lanes,
}

#[derive(Clone, Debug)]
pub struct Mesh<D: Dim> {
    /// [`Dim::N`] corners for each facet, in the order given.
    corners: Vec<D::Vector>,
    bvh: Bvh<D>,
    /// [`Self::SLABS`] for each leaf, the facets' own planes first.
    slabs: Vec<Slab>,
    facets: Vec<[u32; 8]>,
}

impl<D: Dim> Mesh<D> {
    const SLABS: usize = 2 * D::N - 2;

    pub fn new(corners: Vec<D::Vector>) -> Self {
        let boxes: Vec<_> = corners.chunks_exact(D::N).map(|facet| Aabb::of_points(facet.iter().copied())).collect();
        let mut facets = Vec::new();
        let bvh = Bvh::build(&boxes, 8, &mut |leaf| {
            facets.push(std::array::from_fn(|lane| leaf.get(lane).copied().unwrap_or(u32::MAX)));
            facets.len() as u32 - 1
        });
        // An unused lane's slabs lie out of every probe's reach.
        let unused = Slab { low: Lanes([1e30; 8]), high: Lanes([1e30; 8]), ..Slab::default() };
        let mut slabs = vec![unused; facets.len() * Self::SLABS];
        for (leaf, slabs) in facets.iter().zip(slabs.chunks_exact_mut(Self::SLABS)) {
            for (lane, &facet) in leaf.iter().enumerate().filter(|(_, facet)| **facet != u32::MAX) {
                let facet = &corners[facet as usize * D::N..][..D::N];
                for (slab, direction) in slabs.iter_mut().zip(Self::directions(facet)) {
                    let direction = D::lift(direction).as_vec3();
                    let along = |&corner| direction.as_dvec3().dot(D::lift(corner - bvh.bounds.centre())) as f32;
                    (0..3).for_each(|axis| slab.direction[axis].0[lane] = direction[axis]);
                    slab.low.0[lane] = facet.iter().map(along).fold(f32::MAX, f32::min);
                    slab.high.0[lane] = facet.iter().map(along).fold(f32::MIN, f32::max);
                }
            }
        }
        Self { corners, bvh, slabs, facets }
    }

    /// The facet's normal, and within its plane the directions across its ends or edges.
    fn directions(facet: &[D::Vector]) -> [D::Vector; 4] {
        let edge = |i: usize| facet[(i + 1) % D::N] - facet[i % D::N];
        let along = edge(0).unit().or(edge(1).unit()).unwrap_or(Vector::axis(0));
        let cross = |a, b| D::lower(D::lift(a).cross(D::lift(b))).unit();
        let normal = cross(edge(0), edge(1)).unwrap_or(D::perpendicular(along));
        let across = |i| cross(edge(i), normal).unwrap_or(along);
        [normal, across(0), across(1), across(2)]
    }

    pub fn bounds(&self) -> Aabb<D> {
        self.bvh.bounds
    }

    pub fn corners(&self) -> &[D::Vector] {
        &self.corners
    }

    #[inline(always)]
    pub fn facet<'a>(&self, index: usize) -> Piece<'a, D> {
        let corners = &self.corners[index * D::N..][..D::N];
        match D::N {
            2 => Core::Segment([corners[0], corners[1]]).into(),
            _ => Core::Triangle([corners[0], corners[1], corners[2]]).into(),
        }
    }

    /// `probe` is in the mesh's frame, which is at `pose`.
    pub fn search<'a>(&self, pose: &Pose<D>, probe: &Probe<D>, limit: f64, visit: Visit<'_, 'a, D>) {
        with_simd!(simd => {
            let Some(beam) = self.bvh.beam(probe.centre, probe.half(), probe.shift) else { return };
            self.bvh.walk(simd, &beam, beam.limit(limit), #[inline(always)] |leaf, mut limit| {
                let (entries, mut lanes) = self.sweep_leaf(simd, leaf, &beam, probe, limit);
                while let Some(first) = set_lanes(lanes).next() {
                    let earlier = |best: usize, lane: usize| if entries[lane] < entries[best] { lane } else { best };
                    let lane = set_lanes(lanes).fold(first, earlier);
                    if entries[lane] > limit {
                        break;
                    }
                    lanes ^= 1 << lane;
                    limit = beam.limit(self.report(self.facets[leaf][lane], pose, visit));
                }
                limit
            });
        });
    }

    #[inline(never)]
    fn report<'a>(&self, facet: u32, pose: &Pose<D>, visit: Visit<'_, 'a, D>) -> f64 {
        visit(&Found { piece: self.facet(facet as usize).placed(pose), part: facet.into(), one_way: None })
    }

    /// For each lane a time before which the probe cannot touch, and the lanes in which it may touch at all.
    #[inline(always)]
    fn sweep_leaf<S: Simd>(&self, simd: S, leaf: usize, beam: &Beam, probe: &Probe<D>, limit: f32) -> ([f32; 8], u64) {
        let (mut enter, mut leave) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, limit));
        let mut lanes = 0;
        for slab in &self.slabs[leaf * Self::SLABS..][..Self::SLABS] {
            let mut reach = f32x8::splat(simd, probe.radius as f32 + beam.margin);
            for &arm in &probe.arms[..probe.arm_count] {
                reach += slab.along::<D, S>(simd, D::lift(arm).as_vec3().to_array()).abs();
            }
            let (start, speed) = (slab.along::<D, S>(simd, beam.origin), slab.along::<D, S>(simd, beam.shift));
            let inverse = f32x8::splat(simd, 1.0) / (speed + f32x8::splat(simd, 1e-30).copysign(speed));
            let low = (slab.low.load(simd) - start - reach) * inverse;
            let high = (slab.high.load(simd) - start + reach) * inverse;
            (enter, leave) = (enter.max(low.min(high)), leave.min(low.max(high)));
            lanes = enter.simd_le(leave).to_bitmask();
            if lanes == 0 {
                break;
            }
        }
        (enter.to_array(), lanes)
    }
}

impl Slab {
    #[inline(always)]
    fn along<D: Dim, S: Simd>(&self, simd: S, vector: [f32; 3]) -> f32x8<S> {
        let planar = self.direction[0].load(simd) * vector[0] + self.direction[1].load(simd) * vector[1];
        if D::N == 2 { planar } else { planar + self.direction[2].load(simd) * vector[2] }
    }
}
