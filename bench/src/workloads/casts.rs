//! Rays, spheres, upright capsules and unturned cubes, cast in random directions from just off the level's surface.

use crate::box3d::*;
use crate::convert::to_muro;
#[cfg(feature = "jolt")]
use crate::jolt::{JPH_ShapeCastSettings_Init, JoltShape, written};
use crate::level::{Level, Survey, area_normal, gather};
use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, Work};
use crate::random::Random;
use anyhow::Result;
use muro_geometry::{D3, Shape};
use obvhs::bvh2::builder::build_bvh2_from_tris;
use obvhs::cwbvh::builder::build_cwbvh_from_tris;
use obvhs::{BvhBuildParams, ray::RayHit, rt_triangle::RtTriangle};
use rapier3d::math::Vector as Vec3;
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::{Capsule, SharedShape};
use std::time::Duration;

pub const COUNT: usize = 10_000;
const RADIUS: f32 = 0.3;
/// Half the distance between the centres of the capsule's two ends.
const HALF_HEIGHT: f32 = 0.5;
pub const LONG: f32 = 20.0;
const SHORT: f32 = 0.2;

#[derive(Clone, Copy)]
struct Cast {
    origin: Vec3,
    shift: Vec3,
}

/// No cast starts in overlap, and no ray meets a back face first: the engines define those cases differently.
fn choose(level: &Level, survey: &Survey, half_height: f32, radius: f32, length: f32) -> Result<Vec<Cast>> {
    let triangles: Vec<_> = level.triangles().collect();
    let mut total_area = 0.0;
    let add_area = |&triangle: &[Vec3; 3]| {
        total_area += area_normal(triangle).length();
        total_area
    };
    let areas_so_far: Vec<f32> = triangles.iter().map(add_area).collect();
    let (clearance, mut random) = (Capsule::new_y(half_height, radius + 0.01), Random(3));
    gather(COUNT, || {
        let pick = random.range(0.0, total_area);
        let [a, b, c] = triangles[areas_so_far.partition_point(|&area| area < pick)];
        let normal = area_normal([a, b, c]).normalize();
        let on_surface = a.lerp(b.lerp(c, random.range(0.0, 1.0)), random.range(0.0, 1.0).sqrt());
        let gap = random.range(0.02, length.min(2.0));
        let origin = on_surface + normal * (radius + half_height * normal.y.abs() + gap);
        let shift = random.direction() * length;
        (!survey.overlaps(&clearance, origin) && !survey.meets_back_face(origin, shift))
            .then_some(Cast { origin, shift })
    })
}

/// `cast` gives the fraction of the way at which it hit. `tolerance` is the share by which engines may differ.
pub fn play<C: Copy>(
    watch: &mut Stopwatch,
    casts: &[C],
    tolerance: f64,
    cast: impl Fn(C) -> Result<Option<f32>>,
) -> Work {
    let pass = || {
        casts.iter().try_fold((0.0, 0.0), |(hits, way), &one| {
            cast(one).map(|hit| (hits + f64::from(u8::from(hit.is_some())), way + f64::from(hit.unwrap_or(1.0))))
        })
    };
    // Warms the caches, which the engine before has just flushed.
    std::hint::black_box(pass())?;
    let (hits, way) = watch.time(pass)?;
    Ok(vec![
        Evidence::within("hits", hits, tolerance),
        Evidence::within("share of the way", way / COUNT as f64, tolerance),
    ])
}

pub fn rays(setup: &Setup) -> Result<Results> {
    const TOLERANCE: f64 = 0.002;
    let (level, survey) = (&setup.level, Survey::of(&setup.level)?);
    let rays = choose(level, &survey, 0.0, 0.0, LONG)?;
    let (muro_level, box3d_data, soup) = (level.to_muro()?, MeshData::new(level, false)?, level.to_obvhs());
    let placed = muro_level.at([0.0; 3])?;
    let box3d_mesh = b3Mesh { data: box3d_data.0, scale: to_b3(Vec3::ONE) };
    let binary = build_bvh2_from_tris(&soup, BvhBuildParams::medium_build(), &mut Duration::default());
    let wide = build_cwbvh_from_tris(&soup, BvhBuildParams::medium_build(), &mut Duration::default());
    let [binary_leaves, wide_leaves] = [&binary.primitive_indices, &wide.primitive_indices].map(|order| {
        order.iter().map(|&index| soup[index as usize]).map(|t| RtTriangle::new(t.v0, t.v1, t.v2)).collect::<Vec<_>>()
    });
    let obvhs_ray =
        |ray: Cast| obvhs::ray::Ray::new(ray.origin.to_array().into(), ray.shift.to_array().into(), 0.0, 1.0);

    #[cfg(feature = "jolt")]
    let jolt_level = JoltShape::mesh(level)?;

    let muro = |ray: Cast| {
        let hit = placed.cast_ray(ray.origin.to_array(), ray.shift.to_array(), LONG.into())?;
        Ok(hit.map(|hit| hit.distance as f32 / LONG))
    };
    let parry = |ray: Cast| Ok(survey.0.cast_local_ray(&Ray::new(ray.origin, ray.shift), 1.0, true));
    let box3d = |ray: Cast| {
        let input = b3RayCastInput { origin: to_b3(ray.origin), translation: to_b3(ray.shift), maxFraction: 1.0 };
        let output = unsafe { b3RayCastMesh(&box3d_mesh, &input) };
        Ok(output.hit.then_some(output.fraction))
    };
    let obvhs_binary = |ray: Cast| {
        let mut hit = RayHit::none();
        Ok(binary
            .ray_traverse(obvhs_ray(ray), &mut hit, |ray, leaf| binary_leaves[leaf].intersect(ray))
            .then_some(hit.t))
    };
    let obvhs_wide = |ray: Cast| {
        let mut hit = RayHit::none();
        Ok(wide.ray_traverse(obvhs_ray(ray), &mut hit, |ray, leaf| wide_leaves[leaf].intersect(ray)).then_some(hit.t))
    };
    setup.race(
        "a ray",
        COUNT,
        &[
            (MURO, &|watch| play(watch, &rays, TOLERANCE, muro)),
            ("Parry", &|watch| play(watch, &rays, TOLERANCE, parry)),
            ("Box3D", &|watch| play(watch, &rays, TOLERANCE, box3d)),
            ("obvhs BVH2", &|watch| play(watch, &rays, TOLERANCE, obvhs_binary)),
            ("obvhs CWBVH", &|watch| play(watch, &rays, TOLERANCE, obvhs_wide)),
            #[cfg(feature = "jolt")]
            (crate::race::JOLT, &|watch| {
                play(watch, &rays, TOLERANCE, |ray| Ok(jolt_level.cast_ray(ray.origin, ray.shift)))
            }),
        ],
    )
}

pub fn long_spheres(setup: &Setup) -> Result<Results> {
    shapes(setup, Solid::Sphere, LONG)
}

pub fn long_capsules(setup: &Setup) -> Result<Results> {
    shapes(setup, Solid::Capsule, LONG)
}

pub fn short_capsules(setup: &Setup) -> Result<Results> {
    shapes(setup, Solid::Capsule, SHORT)
}

pub fn long_boxes(setup: &Setup) -> Result<Results> {
    shapes(setup, Solid::Cube, LONG)
}

/// What is cast. Each is twice [`RADIUS`] wide.
#[derive(Clone, Copy)]
enum Solid {
    Sphere,
    Capsule,
    Cube,
}

impl Solid {
    const HALF_CUBE: Vec3 = Vec3::splat(RADIUS);

    /// The half height and the radius of an upright capsule that holds it.
    fn envelope(self) -> (f32, f32) {
        match self {
            Self::Sphere => (0.0, RADIUS),
            Self::Capsule => (HALF_HEIGHT, RADIUS),
            Self::Cube => (0.0, Self::HALF_CUBE.length()),
        }
    }

    fn to_muro(self) -> Result<Shape<D3>> {
        Ok(match self {
            Self::Sphere => Shape::ball(RADIUS.into())?,
            Self::Capsule => Shape::capsule(RADIUS.into(), 2.0 * f64::from(HALF_HEIGHT + RADIUS))?,
            Self::Cube => Shape::cuboid(to_muro(2.0 * Self::HALF_CUBE))?,
        })
    }

    fn to_parry(self) -> SharedShape {
        match self {
            Self::Sphere => SharedShape::ball(RADIUS),
            Self::Capsule => SharedShape::capsule_y(HALF_HEIGHT, RADIUS),
            Self::Cube => SharedShape::cuboid(RADIUS, RADIUS, RADIUS),
        }
    }

    /// Some points, and the radius by which their hull is rounded.
    fn to_box3d(self) -> (Vec<Vec3>, f32) {
        let corner = |corner: usize| Vec3::from_array([0, 1, 2].map(|axis| [-RADIUS, RADIUS][corner >> axis & 1]));
        match self {
            Self::Sphere => (vec![Vec3::ZERO], RADIUS),
            Self::Capsule => (vec![Vec3::Y * -HALF_HEIGHT, Vec3::Y * HALF_HEIGHT], RADIUS),
            Self::Cube => ((0..8).map(corner).collect(), 0.0),
        }
    }

    #[cfg(feature = "jolt")]
    fn to_jolt(self) -> Result<JoltShape> {
        match self {
            Self::Sphere => JoltShape::ball(RADIUS),
            Self::Capsule => JoltShape::capsule(HALF_HEIGHT, RADIUS),
            Self::Cube => JoltShape::cuboid(Self::HALF_CUBE),
        }
    }
}

fn shapes(setup: &Setup, solid: Solid, length: f32) -> Result<Results> {
    const TOLERANCE: f64 = 0.005;
    // Box3D stops about 5 mm later than the others, which shows over a short way.
    let box3d_tolerance = if length < LONG { 0.07 } else { 0.02 };
    let (level, survey) = (&setup.level, Survey::of(&setup.level)?);
    let (half_height, radius) = solid.envelope();
    let casts = choose(level, &survey, half_height, radius, length)?;
    let (muro_level, box3d_data) = (level.to_muro()?, MeshData::new(level, false)?);
    let placed = muro_level.at([0.0; 3])?;
    let box3d_mesh = b3Mesh { data: box3d_data.0, scale: to_b3(Vec3::ONE) };
    let (muro_shape, parry_shape, (corners, rounding)) = (solid.to_muro()?, solid.to_parry(), solid.to_box3d());
    #[cfg(feature = "jolt")]
    let jolt = {
        let (mesh, shape) = (JoltShape::mesh(level)?, solid.to_jolt()?);
        let settings = unsafe { written(|settings| JPH_ShapeCastSettings_Init(settings)) };
        move |cast: Cast| Ok(mesh.cast(&shape, &settings, cast.origin, cast.shift))
    };

    let muro = |cast: Cast| {
        let hit = muro_shape.at(cast.origin.to_array())?.cast(cast.shift.to_array(), length.into(), &placed)?;
        Ok(hit.map(|hit| hit.distance as f32 / length))
    };
    let parry = |cast: Cast| Ok(survey.cast(&*parry_shape, cast.origin, cast.shift));
    let box3d = |cast: Cast| {
        let mut points = [to_b3(Vec3::ZERO); 8];
        points.iter_mut().zip(&corners).for_each(|(point, corner)| *point = to_b3(cast.origin + corner));
        let proxy = b3ShapeProxy { points: points.as_ptr(), count: corners.len() as i32, radius: rounding };
        let input = b3ShapeCastInput { proxy, translation: to_b3(cast.shift), maxFraction: 1.0, canEncroach: false };
        let output = unsafe { b3ShapeCastMesh(&box3d_mesh, &input) };
        Ok(output.hit.then_some(output.fraction))
    };
    setup.race(
        "a cast",
        COUNT,
        &[
            (MURO, &|watch| play(watch, &casts, TOLERANCE, muro)),
            ("Parry", &|watch| play(watch, &casts, TOLERANCE, parry)),
            ("Box3D", &|watch| play(watch, &casts, box3d_tolerance, box3d)),
            #[cfg(feature = "jolt")]
            (crate::race::JOLT, &|watch| play(watch, &casts, TOLERANCE, &jolt)),
        ],
    )
}
