//! The level that the workloads run in, and finding free places in it.

use crate::convert::{from_muro, to_muro};
use crate::random::Random;
use anyhow::{Context, Result, ensure};
use muro::glam::DVec3;
use muro_geometry::{D3, Shape};
use rapier3d::math::{Pose, Vector as Vec3};
use rapier3d::parry::query::{self, Ray, RayCast, ShapeCastOptions};
use rapier3d::parry::shape::{Shape as ParryShape, TriMesh, TriMeshFlags};

/// Y is up, and triangles run anticlockwise as seen from open space.
#[derive(Clone, Default)]
pub struct Level {
    /// The file's name, or "terrain".
    pub name: String,
    /// As the peers get them: in `f32`.
    pub vertices: Vec<Vec3>,
    /// Without slivers, which Box3D would drop.
    pub indices: Vec<[u32; 3]>,
    /// As Muro gets them in a game: in `f64`, as loaded.
    loaded_vertices: Vec<DVec3>,
    loaded_indices: Vec<[u32; 3]>,
}

impl Level {
    fn new(name: &str, vertices: &[DVec3], triangles: &[[u32; 3]]) -> Self {
        let mut level = Self { name: name.into(), ..Self::default() };
        level.add(vertices, triangles);
        level
    }

    /// Loads `PATH` or `PATH:SCALE`.
    pub fn load(argument: &str) -> Result<Self> {
        let scaled = argument.rsplit_once(':').and_then(|(path, scale)| Some((path, scale.parse().ok()?)));
        let (path, scale) = scaled.unwrap_or((argument, 1.0));
        let file = muro_levels::Loader::new().scale(scale).load(path)?;
        let model = file.as_model().context("the level must be in a 3D format")?;
        let name = std::path::Path::new(path).file_name().unwrap_or_default().to_string_lossy();
        let level = Self::new(&name, model.vertices(), model.solid_triangles());
        ensure!(!level.indices.is_empty(), "{path} has no triangles of 0.1 cm² or more at this scale");
        Ok(level)
    }

    /// Rolling hills on a 1 m grid: 316 × 316 cells, 199,712 triangles.
    pub fn terrain() -> Self {
        const SIDE: u32 = 317;
        let (mut random, mut vertices, mut triangles) = (Random(1), Vec::new(), Vec::new());
        for index in 0..SIDE * SIDE {
            let (column, row) = (index % SIDE, index / SIDE);
            let (x, z) = (f64::from(column) - 158.0, f64::from(row) - 158.0);
            let hills = 6.0 * (x * 0.04).sin() * (z * 0.05).cos() + (x * 0.21 + z * 0.13).sin();
            vertices.push(DVec3::new(x, hills + f64::from(random.range(-0.08, 0.08)), z));
            if column + 1 < SIDE && row + 1 < SIDE {
                let (right, below) = (index + 1, index + SIDE);
                triangles.extend([[index, below, right], [right, below, below + 1]]);
            }
        }
        Self::new("terrain", &vertices, &triangles)
    }

    /// A grid of quads over vertices that come in rows of `side`. Seen from open space, a row runs to the right and the
    /// next row lies above it.
    pub fn sheet(vertices: &[DVec3], side: u32) -> Self {
        let firsts = (0..side * (side - 1)).filter(|first| first % side + 1 < side);
        let quads: Vec<_> = firsts.map(|first| [0, 1, side + 1, side].map(|step| first + step)).collect();
        let mut level = Self::default();
        level.add_quads(vertices, &quads);
        level
    }

    /// This level in a closed room. One that is smaller than 20 m gets 3 m of floor around it.
    pub fn in_room(&self) -> Self {
        let (low, high) = self.bounds();
        let margin = if (high - low).max_element() < 20.0 { 3.0 } else { -0.01 };
        let mut room = self.clone();
        room.add_room([low - Vec3::new(margin, 0.01, margin), high + Vec3::new(margin, 3.0, margin)]);
        room
    }

    /// Adds a box that faces inward, between two opposite corners.
    pub fn add_room(&mut self, ends: [Vec3; 2]) {
        let corner = |corner: usize| to_muro(Vec3::from_array([0, 1, 2].map(|axis| ends[corner >> axis & 1][axis])));
        let sides = [[0, 2, 6, 4], [1, 5, 7, 3], [0, 4, 5, 1], [2, 3, 7, 6], [0, 1, 3, 2], [4, 6, 7, 5]];
        self.add_quads(&[0, 1, 2, 3, 4, 5, 6, 7].map(corner), &sides);
    }

    pub fn add_quads(&mut self, vertices: &[DVec3], quads: &[[u32; 4]]) {
        self.add(vertices, &quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect::<Vec<_>>());
    }

    fn add(&mut self, vertices: &[DVec3], triangles: &[[u32; 3]]) {
        let first = self.vertices.len() as u32;
        let triangles = triangles.iter().map(|corners| corners.map(|index| first + index));
        self.loaded_vertices.extend(vertices);
        self.loaded_indices.extend(triangles.clone());
        self.vertices.extend(vertices.iter().copied().map(from_muro));
        let area = |corners: [u32; 3]| area_normal(corners.map(|index| self.vertices[index as usize])).length();
        self.indices.extend(triangles.filter(|&corners| area(corners) > 1e-5));
    }

    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.vertices.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &vertex| (low.min(vertex), high.max(vertex)))
    }

    /// How many of the points are outside the level's bounds.
    pub fn count_outside(&self, points: impl Iterator<Item = Vec3>) -> usize {
        let (low, high) = self.bounds();
        points.filter(|point| !(point.cmpge(low).all() && point.cmple(high).all())).count()
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.indices.iter().map(|corners| corners.map(|index| self.vertices[index as usize]))
    }

    pub fn to_muro(&self) -> Result<Shape<D3>> {
        Ok(Shape::mesh(self.loaded_vertices.iter().copied(), self.loaded_indices.iter().copied())?)
    }

    pub fn to_parry(&self, flags: TriMeshFlags) -> Result<TriMesh> {
        Ok(TriMesh::with_flags(self.vertices.clone(), self.indices.clone(), flags)?)
    }

    pub fn to_obvhs(&self) -> Vec<obvhs::triangle::Triangle> {
        self.triangles()
            .map(|corners| corners.map(|corner| corner.to_array().into()))
            .map(|[v0, v1, v2]| obvhs::triangle::Triangle { v0, v1, v2 })
            .collect()
    }
}

/// The triangle's normal, as long as its area.
pub fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) * 0.5
}

/// The first `count` things that `attempt` comes up with.
pub fn gather<T>(count: usize, mut attempt: impl FnMut() -> Option<T>) -> Result<Vec<T>> {
    let found: Vec<_> = (0..count * 1000).filter_map(|_| attempt()).take(count).collect();
    ensure!(found.len() == count, "the level has too little open space: check its scale and winding");
    Ok(found)
}

/// Questions about the level that set a workload up. Parry answers them, so that Muro has no say in its own test.
pub struct Survey(pub TriMesh);

impl Survey {
    pub fn of(level: &Level) -> Result<Self> {
        level.to_parry(TriMeshFlags::empty()).map(Self)
    }

    pub fn overlaps(&self, shape: &dyn ParryShape, position: Vec3) -> bool {
        let gap = query::distance(&Pose::IDENTITY, &self.0, &Pose::from_translation(position), shape);
        gap.expect("Parry supports balls and capsules against meshes").distance <= 0.0
    }

    /// The fraction of `shift` at which the shape first touches the level.
    pub fn cast(&self, shape: &dyn ParryShape, origin: Vec3, shift: Vec3) -> Option<f32> {
        let (pose, options) = (Pose::from_translation(origin), ShapeCastOptions::with_max_time_of_impact(1.0));
        let hit = query::cast_shapes(&Pose::IDENTITY, Vec3::ZERO, &self.0, &pose, shift, shape, options);
        hit.expect("Parry supports balls and capsules against meshes").map(|hit| hit.time_of_impact)
    }

    /// Whether the first thing on the way is the back of a triangle.
    pub fn meets_back_face(&self, origin: Vec3, shift: Vec3) -> bool {
        let hit = self.0.cast_local_ray_and_get_normal(&Ray::new(origin, shift), 1.0, true);
        hit.is_some_and(|hit| self.0.is_backface(hit.feature))
    }

    /// A random place for the shape, unless it turns out to be underground or in a wall.
    pub fn try_place(&self, shape: &dyn ParryShape, random: &mut Random) -> Option<Vec3> {
        let bounds = self.0.local_aabb();
        let point = random.point(bounds.mins, bounds.maxs);
        let is_open = [1e3, -1e3].iter().all(|&height| !self.meets_back_face(point, Vec3::Y * height));
        (is_open && !self.overlaps(shape, point)).then_some(point)
    }
}
