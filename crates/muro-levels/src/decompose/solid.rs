//! A mesh that is known to enclose a volume.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use glam::DVec3;

use crate::error::{ErrorKind, Result, malformed};
use crate::options::MAX_COORDINATE;

const MAX_TRIANGLES: usize = 100_000;
/// Vertices this near, relative to the mesh's size, are one. Models are saved as `f32`.
const WELD: f64 = 1e-6;
/// A mesh with less volume than this, relative to the cube of its size, is flat.
const FLAT: f64 = 1e-9;

pub(super) struct Solid {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The least corner of the box round it.
    pub min: DVec3,
    /// The longest side of that box.
    pub size: f64,
    pub volume: f64,
}

impl Solid {
    pub fn new(vertices: &[DVec3], triangles: impl IntoIterator<Item = [u32; 3]>) -> Result<Self> {
        let corners = corners(vertices, triangles)?;
        let min = corners.as_flattened().iter().copied().fold(DVec3::MAX, DVec3::min);
        let size = corners.as_flattened().iter().map(|&corner| (corner - min).max_element()).fold(0.0, f64::max);
        let mut solid = Self { vertices: Vec::new(), triangles: Vec::new(), min, size, volume: 0.0 };
        solid.weld(&corners);
        solid.check_closed()?;
        let six_volumes = solid.corners().map(|[a, b, c]| (a - min).dot((b - min).cross(c - min)));
        solid.volume = six_volumes.sum::<f64>().abs() / 6.0;
        if solid.volume <= FLAT * size * size * size {
            return Err(malformed("the mesh is flat: it encloses no volume"));
        }
        Ok(solid)
    }

    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }

    /// Sums the solid angles of the triangles, which unlike a ray has no unlucky direction and allows shells that overlap.
    pub fn contains(&self, point: DVec3) -> bool {
        let half_angle = |corners: [DVec3; 3]| {
            let [a, b, c] = corners.map(|corner| (corner - point).normalize_or_zero());
            libm::atan2(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        self.corners().map(half_angle).sum::<f64>().abs() > PI
    }

    fn weld(&mut self, corners: &[[DVec3; 3]]) {
        let mut indices = BTreeMap::new();
        for triangle in corners {
            let [a, b, c] = triangle.map(|corner| {
                let place = ((corner - self.min) / (WELD * self.size)).round().as_ivec3().to_array();
                *indices.entry(place).or_insert_with(|| {
                    self.vertices.push(corner);
                    self.vertices.len() as u32 - 1
                })
            });
            if a != b && b != c && c != a {
                self.triangles.push([a, b, c]);
            }
        }
    }

    /// In a closed mesh, as many triangles run along each edge one way as the other.
    fn check_closed(&self) -> Result<()> {
        let mut balances = BTreeMap::<_, i32>::new();
        for (from, to) in self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
            *balances.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
        }
        let Some((edge, balance)) = balances.into_iter().find(|&(_, balance)| balance != 0) else { return Ok(()) };
        let [from, to] = edge.map(|index| self.vertices[index as usize].to_array());
        Err(malformed(if balance % 2 == 0 {
            format!(
                "the mesh has a flipped triangle: those at the edge from {from:?} to {to:?} are wound against each other"
            )
        } else {
            format!("the mesh is open: a triangle lacks a neighbour at the edge from {from:?} to {to:?}")
        }))
    }
}

fn corners(vertices: &[DVec3], triangles: impl IntoIterator<Item = [u32; 3]>) -> Result<Vec<[DVec3; 3]>> {
    let triangles: Vec<_> = triangles.into_iter().take(MAX_TRIANGLES + 1).collect();
    if triangles.is_empty() {
        return Err(ErrorKind::Empty.error("the mesh has no triangles"));
    }
    if triangles.len() > MAX_TRIANGLES {
        return Err(ErrorKind::TooLarge.error(format!("the mesh has more than {MAX_TRIANGLES} triangles: simplify it")));
    }
    let corner = |index: u32| match vertices.get(index as usize) {
        Some(&vertex) if vertex.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() => Ok(vertex),
        Some(_) => Err(malformed(format!("vertex {index} is not finite, or lies beyond {MAX_COORDINATE:e}"))),
        None => Err(malformed(format!("a triangle names vertex {index}, but there are only {}", vertices.len()))),
    };
    triangles.into_iter().map(|[a, b, c]| Ok([corner(a)?, corner(b)?, corner(c)?])).collect()
}
