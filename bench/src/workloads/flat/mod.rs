//! The 2D workloads, and the cave that they run in.

pub mod bullets;
pub mod characters;
pub mod rays;

use crate::box2d::*;
use crate::random::Random;
use anyhow::Result;
use muro::d2::{DVec2, Shape};
use rapier2d::math::{Pose, Vector as Vec2};
use rapier2d::parry::query;
use rapier2d::parry::shape::{Polyline, PolylineFlags, Shape as ParryShape};
use std::f64::consts::TAU;

const SIZE: Vec2 = Vec2::new(400.0, 60.0);

/// Closed outlines, each with open space on its right: 4,803 segments in all.
struct Cave {
    loops: Vec<Vec<DVec2>>,
    polyline: Polyline,
}

impl Cave {
    /// A hilly floor in steps of 25 cm, under a flat roof, and 200 ragged islands of 16 sides between them.
    fn new() -> Self {
        let mut random = Random(8);
        let mut range = |low, high| f64::from(random.range(low, high));
        let (width, height) = (f64::from(SIZE.x), f64::from(SIZE.y));
        let floor = |step: u32| {
            let x = f64::from(step) * width / 1600.0;
            DVec2::new(x, 4.0 + 3.0 * (x * 0.05).sin() + 0.4 * (x * 0.37).sin() + range(-0.02, 0.02))
        };
        let roof = [DVec2::new(0.0, height), DVec2::new(width, height)];
        let mut loops = vec![(0..=1600).rev().map(floor).chain(roof).collect::<Vec<_>>()];
        for index in 0..200 {
            let cell = DVec2::new(f64::from(index % 40) * 10.0 + 5.0, f64::from(index / 40) * 9.0 + 15.0);
            let centre = cell + DVec2::new(range(-0.5, 0.5), range(-2.0, 2.0));
            let radii = DVec2::new(range(2.5, 4.0), range(0.5, 1.2));
            let corner = |side| centre + radii * DVec2::from_angle(f64::from(side) * TAU / 16.0) * range(0.9, 1.0);
            loops.push((0..16).map(corner).collect());
        }
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for outline in &loops {
            let (first, count) = (vertices.len() as u32, outline.len() as u32);
            vertices.extend(outline.iter().copied().map(from_muro));
            indices.extend((0..count).map(|side| [first + side, first + (side + 1) % count]));
        }
        Self { loops, polyline: Polyline::with_flags(vertices, Some(indices), PolylineFlags::ORIENTED) }
    }

    fn segments(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let next = |outline: &[DVec2], side: usize| outline[(side + 1) % outline.len()];
        self.loops
            .iter()
            .flat_map(move |outline| (0..outline.len()).map(move |side| [outline[side], next(outline, side)]))
    }

    /// Whether a line straight up from the point crosses an odd number of segments.
    fn is_open(&self, point: Vec2) -> bool {
        let point = to_muro(point);
        let is_above = |&[a, b]: &[DVec2; 2]| {
            (a.x <= point.x) != (b.x <= point.x) && a.lerp(b, (point.x - a.x) / (b.x - a.x)).y > point.y
        };
        self.segments().filter(is_above).count() % 2 == 1
    }

    /// How many of the points are outside the cave or in an island.
    fn count_outside(&self, points: impl Iterator<Item = Vec2>) -> usize {
        points.filter(|&point| !self.is_open(point)).count()
    }

    /// A random place for the shape, unless it turns out to be in the rock.
    fn try_place(&self, shape: &dyn ParryShape, random: &mut Random) -> Option<Vec2> {
        let point = Vec2::new(random.range(0.0, SIZE.x), random.range(0.0, SIZE.y));
        self.has_room(shape, point).then_some(point)
    }

    fn has_room(&self, shape: &dyn ParryShape, point: Vec2) -> bool {
        let gap = query::distance(&Pose::IDENTITY, &self.polyline, &Pose::from_translation(point), shape);
        gap.is_ok_and(|gap| gap.distance > 0.0) && self.is_open(point)
    }

    fn to_muro(&self) -> Result<Shape> {
        Ok(Shape::segments(self.segments())?)
    }

    /// A world without gravity that has each outline as a chain.
    fn to_box2d(&self, material: b2SurfaceMaterial) -> Box2dWorld {
        let world = Box2dWorld::new(Vec2::ZERO);
        let body = world.add_body(|_| {});
        for outline in &self.loops {
            let points: Vec<_> = outline.iter().map(|&point| to_b2(from_muro(point))).collect();
            add_chain(body, &points, &material);
        }
        unsafe { b2World_RebuildStaticTree(world.id) };
        world
    }
}

fn direction(random: &mut Random) -> Vec2 {
    Vec2::from_angle(random.range(0.0, TAU as f32))
}

fn to_muro(vector: Vec2) -> DVec2 {
    DVec2::from_array(vector.to_array().map(f64::from))
}

fn from_muro(vector: DVec2) -> Vec2 {
    Vec2::from_array(vector.as_vec2().to_array())
}
