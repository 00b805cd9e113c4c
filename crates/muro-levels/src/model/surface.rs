//! Triangles that have no place in a level yet.

use glam::{DAffine3, DVec3};
use muro_geometry::{D3, Pose, Primitive, Shape};

#[derive(Clone, Default)]
pub(crate) struct Surface {
    pub vertices: Vec<DVec3>,
    /// Counter-clockwise seen from the front.
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.vertices[..]) + size_of_val(&self.triangles[..])
    }

    /// Adds a placed copy of another.
    pub fn append(&mut self, other: &Self, transform: DAffine3) {
        // More vertices than a `u32` can number are refused when the model is finished.
        let first = self.vertices.len() as u32;
        let mirrored = transform.matrix3.determinant() < 0.0;
        self.vertices.extend(other.vertices.iter().map(|&vertex| transform.transform_point3(vertex)));
        let wound = other.triangles.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
        self.triangles.extend(wound.map(|triangle| triangle.map(|index| index.wrapping_add(first))));
    }

    /// The convex hull of some of its triangles, unless they are flat.
    pub fn hull_of(&self, triangles: &[[u32; 3]]) -> Option<Self> {
        let mut used = triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let mut found = None;
        let shape = Shape::<D3>::hull(used.into_iter().map(|index| self.vertices[index as usize])).ok()?;
        shape.primitives(Pose::<D3>::IDENTITY, |_, primitive| {
            if let Primitive::Hull(hull) = primitive {
                let fans = hull.faces().flat_map(|face| face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]));
                found = Some(Self { vertices: hull.corners().collect(), triangles: fans.collect() });
            }
        });
        found
    }
}
