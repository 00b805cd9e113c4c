//! The bodies and containers from which ordinary scenes are put together, in 2D or 3D.

use crate::convert::to_muro;
use crate::level::Level;
use crate::random::Random;
use crate::stage::{Form, Prop};
use rapier3d::math::{Pose, Rotation, Vector as Vec3};
use std::f32::consts::{PI, TAU};

/// Half the thickness of the wall of a bin or a drum.
const HALF_WALL: f32 = 0.25;
/// The bumpy ground reaches so many metres from the origin, in cells of 1 m.
const LANDSCAPE_REACH: u32 = 20;

/// A kind of loose body. At a size of 1, a box has sides of 1 and every other piece fits in a ball 1.5 across.
#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    Box,
    Ball,
    Capsule,
    /// A plank in 2D.
    Cylinder,
    /// Of 6 points in 2D, and of 12 in 3D.
    Hull,
    /// Two boxes in the form of an L.
    Compound,
}

pub const MIXED: &[Piece] = &[Piece::Box, Piece::Ball, Piece::Capsule, Piece::Hull];

/// Loose bodies on a slightly shaken lattice, which fills up layer by layer.
pub struct Batch<'a> {
    pub count: usize,
    /// How many stand side by side, along x and in 3D along z.
    pub across: usize,
    /// The middle of the lattice's underside.
    pub base: Vec3,
    pub size: f32,
    /// Each body is one of these, at random.
    pub pieces: &'a [Piece],
}

pub struct Kit {
    pub is_flat: bool,
    pub random: Random,
}

pub fn cube(side: f32) -> Form {
    Form::Cuboid(Vec3::splat(0.5 * side))
}

pub fn cuboid(half_x: f32, half_y: f32, half_z: f32) -> Form {
    Form::Cuboid(Vec3::new(half_x, half_y, half_z))
}

/// A slab with its top at a height of 0.
pub fn ground(reach: f32) -> Prop {
    Prop::fixed(cuboid(reach, 0.5, reach), Vec3::Y * -0.5)
}

/// The poses of so many things spread evenly round the z axis, the first of them at `first`.
pub fn around_z(count: usize, first: Vec3) -> impl Iterator<Item = Pose> {
    let turns = (0..count).map(move |index| Rotation::from_rotation_z(TAU * index as f32 / count as f32));
    turns.map(move |turn| Pose::from_parts(turn * first, turn))
}

impl Kit {
    pub fn new(is_flat: bool) -> Self {
        Self { is_flat, random: Random(0) }
    }

    pub fn either<T>(&self, in_2d: T, in_3d: T) -> T {
        if self.is_flat { in_2d } else { in_3d }
    }

    /// A random offset, of at most `reach` along each axis.
    pub fn offset(&mut self, reach: Vec3) -> Vec3 {
        self.random.point(-reach, reach) * self.either(Vec3::ONE.with_z(0.0), Vec3::ONE)
    }

    pub fn turn(&mut self) -> Rotation {
        let angles = self.offset(Vec3::splat(PI));
        self.either(Rotation::from_rotation_z(angles.x), Rotation::from_scaled_axis(angles))
    }

    pub fn choose(&mut self, pieces: &[Piece]) -> Piece {
        pieces[(self.random.range(0.0, pieces.len() as f32) as usize).min(pieces.len() - 1)]
    }

    pub fn form(&mut self, piece: Piece, size: f32) -> Form {
        let half = 0.5 * size;
        match piece {
            Piece::Box => cube(size),
            Piece::Ball => Form::Ball(half),
            Piece::Capsule => Form::Capsule([-0.8, 0.8].map(|end| Vec3::Y * end * half), 0.65 * half),
            Piece::Cylinder if self.is_flat => cuboid(0.5 * half, 1.2 * half, half),
            Piece::Cylinder => Form::Cylinder { radius: 0.9 * half, height: size },
            Piece::Hull => Form::Hull(self.pebble(half)),
            Piece::Compound => {
                let foot = (Vec3::new(0.0, -0.7, 0.0), Vec3::new(1.0, 0.3, 0.4));
                let stem = (Vec3::new(-0.7, 0.3, 0.0), Vec3::new(0.3, 0.7, 0.4));
                Form::Boxes(
                    [foot, stem].map(|(centre, part)| (Pose::from_translation(centre * half), part * half)).into(),
                )
            }
        }
    }

    /// Points of a regular polygon or of a Fibonacci sphere, each moved a little round it and away from its centre.
    fn pebble(&mut self, radius: f32) -> Vec<Vec3> {
        let (count, stride) = self.either((6, TAU / 6.0), (12, 2.4));
        let corner = |index: usize| {
            let z = self.either(0.0, 1.0 - (2 * index + 1) as f32 / count as f32);
            let turn = Rotation::from_rotation_z(index as f32 * stride + self.random.range(-0.3, 0.3));
            turn * Vec3::new((1.0 - z * z).sqrt(), 0.0, z) * radius * self.random.range(1.0, 1.4)
        };
        (0..count).map(corner).collect()
    }

    /// Boxes and balls alone stand closer than other pieces, which are turned at random.
    pub fn batch(&mut self, batch: Batch) -> Vec<Prop> {
        let Batch { count, across, base, size, pieces } = batch;
        let is_compact = pieces.iter().all(|piece| [Piece::Box, Piece::Ball].contains(piece));
        let pitch = if is_compact { 1.15 * size } else { 1.6 * size };
        let deep = self.either(1, across);
        let centred = |place: usize, places: usize| (place % places) as f32 - 0.5 * (places - 1) as f32;
        let prop = |index: usize| {
            let layer = index / (across * deep);
            let cell = Vec3::new(centred(index, across), layer as f32 + 0.5, centred(index / across, deep));
            let piece = self.choose(pieces);
            let form = self.form(piece, size);
            let position = base + cell * pitch + self.offset(Vec3::splat(0.04 * size));
            let rotation = if is_compact || piece == Piece::Box { Rotation::IDENTITY } else { self.turn() };
            Prop { rotation, ..Prop::free(form, position) }
        };
        (0..count).map(prop).collect()
    }

    /// The ground and the walls round a room that reaches so far along x, up, and along z.
    pub fn bin(&self, reach_x: f32, height: f32, reach_z: f32) -> Vec<Prop> {
        let inner = Vec3::new(reach_x, 0.5 * height, reach_z);
        let outer = inner + 2.0 * Vec3::new(HALF_WALL, 0.0, HALF_WALL);
        let wall = |side: &Vec3| {
            let half = Vec3::select(side.cmpeq(Vec3::ZERO), outer, Vec3::splat(HALF_WALL));
            Prop::fixed(Form::Cuboid(half), *side * (inner + HALF_WALL) + Vec3::Y * inner.y)
        };
        [ground(outer.x.max(outer.z))].into_iter().chain(self.sides().iter().map(wall)).collect()
    }

    /// The level directions along the axes.
    pub fn sides(&self) -> &'static [Vec3] {
        &[Vec3::NEG_X, Vec3::X, Vec3::NEG_Z, Vec3::Z][..self.either(2, 4)]
    }

    /// The boxes of a closed drum round the z axis. `radius` and `half_depth` are measured to their inner faces.
    pub fn drum(&self, sides: usize, radius: f32, half_depth: f32) -> Vec<(Pose, Vec3)> {
        let outer = radius + 2.0 * HALF_WALL;
        let stave = Vec3::new(outer * (PI / sides as f32).tan(), HALF_WALL, half_depth + 2.0 * HALF_WALL);
        let staves = around_z(sides, Vec3::NEG_Y * (radius + HALF_WALL)).map(|pose| (pose, stave));
        let lid = |side: &Vec3| {
            (Pose::from_translation(*side * (half_depth + HALF_WALL)), Vec3::new(outer, outer, HALF_WALL))
        };
        staves.chain(self.sides()[2..].iter().map(lid)).collect()
    }

    /// A shallow, bumpy bowl: an outline in 2D, and a mesh in 3D. Its lowest point is above -0.5 m.
    pub fn landscape(&self) -> Prop {
        let (reach, side) = (LANDSCAPE_REACH as f32, 2 * LANDSCAPE_REACH + 1);
        let point = |column: u32, row: u32| {
            let (x, z) = (column as f32 - reach, row as f32 - reach);
            Vec3::new(x, 0.012 * (x * x + z * z) + 0.4 * (0.9 * x).sin() * (0.7 * z).cos(), z)
        };
        if self.is_flat {
            let surface = (0..side).rev().map(|column| point(column, LANDSCAPE_REACH));
            let underside = [-reach, reach].map(|x| Vec3::new(x, -9.0, 0.0));
            return Prop::fixed(Form::Outline(surface.chain(underside).collect()), Vec3::ZERO);
        }
        let vertices: Vec<_> = (0..side * side).map(|index| to_muro(point(index / side, index % side))).collect();
        Prop::fixed(Form::Mesh(Level::sheet(&vertices, side)), Vec3::ZERO)
    }
}
