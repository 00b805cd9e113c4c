//! Every pair of overlapping spheres, in every tick, among spheres that fill a tenth of a cube.

use crate::box3d::*;
use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, TICK, Work};
use crate::random::Random;
use anyhow::Result;
use muro_geometry::{BroadPhase, BroadPhaseKind, D3, GridOptions};
use rapier3d::math::Vector as Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use rapier3d::prelude::*;
use std::collections::HashSet;
use std::ffi::c_void;

const WARM_UP: usize = 3;
const TICKS: usize = 8;

pub fn equal(setup: &Setup) -> Result<Results> {
    Scene::new(100_000, |_| 0.5, 1).race(setup)
}

pub fn mixed(setup: &Setup) -> Result<Results> {
    Scene::new(10_000, |random| 0.25 / random.range(1.0 / 256.0, 1.0).sqrt(), 1).race(setup)
}

pub fn few_moving(setup: &Setup) -> Result<Results> {
    Scene::new(100_000, |_| 0.5, 20).race(setup)
}

struct Scene {
    radii: Vec<f32>,
    /// The spheres that move. Every engine is told of these alone.
    moving: Vec<u32>,
    /// The centres in each tick.
    frames: Vec<Vec<Vec3>>,
}

impl Scene {
    /// One sphere in `move_every` flies at 1 to 5 m/s.
    fn new(count: usize, radius: fn(&mut Random) -> f32, move_every: usize) -> Self {
        let mut random = Random(2);
        let radii: Vec<f32> = (0..count).map(|_| radius(&mut random)).collect();
        let side = (radii.iter().map(|radius| 4.18879 * radius.powi(3)).sum::<f32>() * 10.0).cbrt();
        let motions: Vec<_> = (0..count)
            .map(|index| {
                let speed = if index % move_every == 0 { random.range(1.0, 5.0) } else { 0.0 };
                (random.point(Vec3::ZERO, Vec3::splat(side)), random.direction() * speed)
            })
            .collect();
        let frame = |tick| motions.iter().map(|&(start, velocity)| start + velocity * (tick as f32 * TICK)).collect();
        let moving = (0..count as u32).step_by(move_every).collect();
        Self { radii, moving, frames: (0..WARM_UP + TICKS).map(frame).collect() }
    }

    fn race(&self, setup: &Setup) -> Result<Results> {
        setup.race(
            "a tick",
            1,
            &[
                (MURO, &|watch| muro(self, BroadPhaseKind::default(), watch)),
                ("Muro, grid", &|watch| muro(self, BroadPhaseKind::Grid(GridOptions::new()), watch)),
                ("Muro, tree", &|watch| muro(self, BroadPhaseKind::Tree, watch)),
                ("Muro, octree", &|watch| muro(self, BroadPhaseKind::Octree, watch)),
                ("Parry", &|watch| parry::<false>(self, watch)),
                ("Parry, batched", &|watch| parry::<true>(self, watch)),
                ("Rapier", &|watch| rapier(self, watch)),
                ("Box3D", &|watch| box3d(self, watch)),
            ],
        )
    }

    fn all(&self) -> std::ops::Range<u32> {
        0..self.radii.len() as u32
    }

    fn bounds(&self, centres: &[Vec3], sphere: u32) -> Aabb {
        let (centre, radius) = (centres[sphere as usize], self.radii[sphere as usize]);
        Aabb::new(centre - radius, centre + radius)
    }

    fn overlap(&self, centres: &[Vec3], pair: [u32; 2]) -> bool {
        let [a, b] = pair.map(|sphere| sphere as usize);
        centres[a].distance_squared(centres[b]) <= (self.radii[a] + self.radii[b]).powi(2)
    }

    /// Without a branch, which would go wrong for a third of the pairs and be timed with the engine.
    fn keep_overlapping(&self, centres: &[Vec3], pairs: &mut Vec<[u32; 2]>) {
        const BATCH: usize = 128;
        let (mut kept, mut verdicts) = (0, [false; BATCH]);
        for start in (0..pairs.len()).step_by(BATCH) {
            verdicts
                .iter_mut()
                .zip(&pairs[start..])
                .for_each(|(verdict, &pair)| *verdict = self.overlap(centres, pair));
            for (index, verdict) in (start..pairs.len()).zip(verdicts) {
                pairs[kept] = pairs[index];
                kept += usize::from(verdict);
            }
        }
        pairs.truncate(kept);
    }

    /// `tick` gets the centres, and fills the list with the pairs that overlap.
    fn play(
        &self,
        watch: &mut Stopwatch,
        mut tick: impl FnMut(&mut Stopwatch, &[Vec3], &mut Vec<[u32; 2]>) -> Result<()>,
    ) -> Work {
        let (mut pairs, mut count, mut checksum, mut untimed) = (Vec::new(), 0, 0u32, Stopwatch::default());
        for (index, centres) in self.frames.iter().enumerate() {
            pairs.clear();
            tick(if index < WARM_UP { &mut untimed } else { watch }, centres, &mut pairs)?;
            count += pairs.len();
            checksum = pairs.iter().fold(checksum, |sum, [a, b]| sum.wrapping_add((a + 1).wrapping_mul(b + 1)));
        }
        Ok(vec![Evidence::within("pairs", count as f64, 0.0), Evidence::within("checksum", checksum.into(), 0.0)])
    }
}

fn muro(scene: &Scene, kind: BroadPhaseKind, watch: &mut Stopwatch) -> Work {
    let bounds = |centres: &[Vec3], sphere: u32| {
        let Aabb { mins, maxs } = scene.bounds(centres, sphere);
        muro_geometry::Aabb::new(mins.to_array(), maxs.to_array())
    };
    let mut phase = BroadPhase::<D3>::new(kind)?;
    scene.all().try_for_each(|sphere| phase.set(sphere, bounds(&scene.frames[0], sphere)))?;
    scene.play(watch, |watch, centres, pairs| {
        watch.time(|| {
            for &sphere in &scene.moving {
                phase.set(sphere, bounds(centres, sphere))?;
            }
            pairs.extend_from_slice(phase.pairs());
            scene.keep_overlapping(centres, pairs);
            Ok(())
        })
    })
}

/// Refits the tree, improves a part of it, and walks it against itself. The spheres are tested during the walk, or
/// if `BATCHED`, after it as for Muro.
fn parry<const BATCHED: bool>(scene: &Scene, watch: &mut Stopwatch) -> Work {
    let leaves = scene.all().map(|sphere| (sphere as usize, scene.bounds(&scene.frames[0], sphere)));
    let (mut tree, mut workspace) = (Bvh::from_iter(BvhBuildStrategy::Binned, leaves), BvhWorkspace::default());
    scene.play(watch, |watch, centres, pairs| {
        watch.time(|| {
            for &sphere in &scene.moving {
                let _ = tree.insert_or_update_partially(scene.bounds(centres, sphere), sphere, 0.0);
            }
            tree.optimize_incremental(&mut workspace);
            tree.refit(&mut workspace);
            tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| {
                if BATCHED || scene.overlap(centres, [a, b]) {
                    pairs.push([a, b]);
                }
            });
            if BATCHED {
                scene.keep_overlapping(centres, pairs);
            }
            Ok(())
        })
    })
}

/// Rapier reports only the changes to its set of pairs of padded boxes. Keeping that set and testing the spheres
/// go untimed, in its favour.
fn rapier(scene: &Scene, watch: &mut Stopwatch) -> Work {
    let mut world = PhysicsWorld::new();
    let handles: Vec<_> = (scene.frames[0].iter().zip(&scene.radii))
        .map(|(&centre, &radius)| {
            world.insert(RigidBodyBuilder::dynamic().translation(centre), ColliderBuilder::ball(radius)).1
        })
        .collect();
    let PhysicsWorld { broad_phase, integration_parameters: parameters, colliders, bodies, .. } = &mut world;
    let (mut events, mut candidates) = (Vec::new(), HashSet::new());
    broad_phase.update(parameters, colliders, bodies, &handles, &[], &mut events);
    let spheres = |pair: ColliderPair| ordered(pair.collider1.into_raw_parts().0, pair.collider2.into_raw_parts().0);
    scene.play(watch, |watch, centres, pairs| {
        watch.time(|| {
            for &sphere in &scene.moving {
                broad_phase.set_aabb(parameters, handles[sphere as usize], scene.bounds(centres, sphere));
            }
            broad_phase.update(parameters, colliders, bodies, &[], &[], &mut events);
        });
        for event in events.drain(..) {
            match event {
                BroadPhasePairEvent::AddPair(pair) => candidates.insert(spheres(pair)),
                BroadPhasePairEvent::DeletePair(pair) => candidates.remove(&spheres(pair)),
            };
        }
        pairs.extend(candidates.iter().filter(|&&pair| scene.overlap(centres, pair)));
        Ok(())
    })
}

/// As Box3D's world drives its tree: enlarges the proxies that left their padded boxes, rebuilds those branches, and
/// searches around each. The set of pairs goes untimed, as for Rapier.
fn box3d(scene: &Scene, watch: &mut Stopwatch) -> Work {
    const PADDING: f32 = 0.05;
    struct Search {
        sphere: u32,
        found: Vec<[u32; 2]>,
    }
    unsafe extern "C" fn collect(_proxy: i32, other: u64, search: *mut c_void) -> bool {
        let Search { sphere, found } = unsafe { &mut *search.cast() };
        if *sphere != other as u32 {
            found.push(ordered(*sphere, other as u32));
        }
        true
    }
    let convert = |bounds: Aabb| b3AABB { lowerBound: to_b3(bounds.mins), upperBound: to_b3(bounds.maxs) };
    let mut tree = unsafe { b3DynamicTree_Create(scene.radii.len() as i32) };
    let mut padded: Vec<_> =
        scene.all().map(|sphere| scene.bounds(&scene.frames[0], sphere).loosened(PADDING)).collect();
    let proxies: Vec<_> = (padded.iter().zip(0..))
        .map(|(&bounds, sphere)| unsafe { b3DynamicTree_CreateProxy(&mut tree, convert(bounds), 1, sphere) })
        .collect();
    unsafe { b3DynamicTree_Rebuild(&mut tree, true) };
    let mut enlarged: Vec<_> = scene.all().collect();
    let (mut search, mut candidates) = (Search { sphere: 0, found: Vec::new() }, HashSet::new());
    let work = scene.play(watch, |watch, centres, pairs| {
        watch.time(|| unsafe {
            for &sphere in &scene.moving {
                let (bounds, padded) = (scene.bounds(centres, sphere), &mut padded[sphere as usize]);
                if !padded.contains(&bounds) {
                    *padded = bounds.loosened(PADDING);
                    b3DynamicTree_EnlargeProxy(&mut tree, proxies[sphere as usize], convert(*padded));
                    enlarged.push(sphere);
                }
            }
            b3DynamicTree_Rebuild(&mut tree, false);
            for sphere in enlarged.drain(..) {
                search.sphere = sphere;
                let (bounds, context) = (convert(padded[sphere as usize]), (&raw mut search).cast());
                b3DynamicTree_Query(&tree, bounds, u64::MAX, false, Some(collect), context);
            }
        });
        candidates.extend(search.found.drain(..));
        pairs.extend(candidates.iter().filter(|&&pair| scene.overlap(centres, pair)));
        Ok(())
    });
    unsafe { b3DynamicTree_Destroy(&mut tree) };
    work
}

fn ordered(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}
