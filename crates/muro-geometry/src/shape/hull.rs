//! Convex polygons and polyhedra, built from any cloud of points.
#![doc(hidden)]

use super::corners::Corners;
use super::mass::Moments;
use crate::{Aabb, Dim, GeometryError, Vector};
use glam::{DVec2, DVec3};
use std::collections::BTreeSet;

/// Corners this near to a plane, relative to the hull's size, share one face. Models are saved as `f32`, so a flat
/// face is seldom flatter than this.
const COPLANAR: f64 = 1e-6;
/// A hull thinner than this, relative to its size, encloses nothing.
const FLAT: f64 = 1e-9;

/// A side of a polygon, or a face of a polyhedron with its corners in order.
#[derive(Clone, Debug)]
pub struct Face<D: Dim> {
    pub normal: D::Vector,
    pub corners: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct Hull<D: Dim> {
    pub vertices: Vec<D::Vector>,
    /// The same, for scanning.
    pub(crate) corners: Corners<D>,
    pub faces: Vec<Face<D>>,
    pub bounds: Aabb<D>,
    pub centroid: D::Vector,
    /// The distance from the centroid to the nearest face.
    pub inradius: f64,
}

impl<D: Dim> Hull<D> {
    pub fn new(points: &[D::Vector]) -> Result<Self, GeometryError> {
        let bounds = Aabb::<D>::of_points(points.iter().copied());
        let size = bounds.half().max_element();
        let lifted: Vec<_> = points.iter().map(|&point| D::lift(point)).collect();
        let faces = if D::N == 2 { polygon_sides(&lifted) } else { polyhedron_faces(&lifted, size) };
        let used: Vec<_> = BTreeSet::from_iter(faces.iter().flat_map(|face| &face.1).copied()).into_iter().collect();
        if used.len() <= D::N {
            return Err(GeometryError::FlatHull);
        }
        let renumber = |old: &usize| used.partition_point(|kept| kept < old) as u32;
        let face = |(normal, corners): &(DVec3, Vec<usize>)| Face {
            normal: D::lower(*normal),
            corners: corners.iter().map(renumber).collect(),
        };
        let vertices = used.iter().map(|&index| points[index]).collect();
        let faces = faces.iter().map(face).collect();
        let mut hull = Self::assembled(vertices, faces, bounds, points[used[0]], 0.0);
        hull.centroid = D::lower(hull.moments().centroid);
        hull.inradius = hull.faces.iter().map(|face| hull.height(face)).fold(f64::MAX, f64::min);
        if hull.centroid.is_finite() && hull.inradius > FLAT * size { Ok(hull) } else { Err(GeometryError::FlatHull) }
    }

    /// From its fields, which are taken on trust.
    pub fn assembled(
        vertices: Vec<D::Vector>,
        faces: Vec<Face<D>>,
        bounds: Aabb<D>,
        centroid: D::Vector,
        inradius: f64,
    ) -> Self {
        let mut corners = Corners::default();
        corners.set(&vertices);
        Self { vertices, corners, faces, bounds, centroid, inradius }
    }

    #[inline]
    pub fn support(&self, direction: D::Vector) -> D::Vector {
        self.vertices[self.corners.farthest(direction)]
    }

    /// The greatest dot product of any corner with `direction`.
    #[inline]
    pub fn reach(&self, direction: D::Vector) -> f64 {
        self.corners.most(|corner| corner.dot(direction))
    }

    /// The distance from the centroid to a face.
    fn height(&self, face: &Face<D>) -> f64 {
        (self.vertices[face.corners[0] as usize] - self.centroid).dot(face.normal)
    }

    /// The sum over the simplices between each face and a point of the hull.
    pub fn moments(&self) -> Moments {
        let mut sum = Moments::ZERO;
        for face in &self.faces {
            let corner = |i: usize| D::lift(self.vertices[face.corners[i] as usize]);
            let apex = D::lift(self.centroid);
            if D::N == 2 {
                sum = sum.plus(&Moments::simplex(&[apex, corner(0), corner(1)]));
            }
            for i in 2..face.corners.len() {
                sum = sum.plus(&Moments::simplex(&[apex, corner(0), corner(i - 1), corner(i)]));
            }
        }
        sum
    }

    /// The hull with every face moved inward by `depth`. Each face of the dual hull is one of its corners.
    pub fn eroded(&self, depth: f64) -> Self {
        let poles: Vec<_> = self.faces.iter().map(|face| face.normal / (self.height(face) - depth)).collect();
        let exact = Self::new(&poles).and_then(|dual| {
            let corner = |face: &Face<D>| self.centroid + face.normal / dual.support(face.normal).dot(face.normal);
            Self::new(&dual.faces.iter().map(corner).collect::<Vec<_>>())
        });
        // A sliver's dual can be too flat to build; shrinking moves every face by `depth` or more.
        exact.unwrap_or_else(|_| self.scaled(self.centroid, 1.0 - depth / self.inradius))
    }

    pub fn scaled(&self, about: D::Vector, factor: f64) -> Self {
        let scale = |point: D::Vector| about + (point - about) * factor;
        let vertices = self.vertices.iter().copied().map(scale).collect();
        let bounds = Aabb { min: scale(self.bounds.min), max: scale(self.bounds.max) };
        Self::assembled(vertices, self.faces.clone(), bounds, scale(self.centroid), self.inradius * factor)
    }

    /// Makes this copy of `original` that hull grown about the origin, without allocating.
    pub fn scale_from(&mut self, original: &Self, factor: f64) -> &Self {
        self.vertices.iter_mut().zip(&original.vertices).for_each(|(own, &vertex)| *own = vertex * factor);
        self.corners.set(&self.vertices);
        self.bounds = Aabb { min: original.bounds.min * factor, max: original.bounds.max * factor };
        (self.centroid, self.inradius) = (original.centroid * factor, original.inradius * factor);
        self
    }
}

/// The indices of the outline's corners, anticlockwise, by Andrew's monotone chain with exact turns.
fn outline(points: &[DVec2]) -> Vec<usize> {
    let mut order: Vec<_> = (0..points.len()).collect();
    let key = |index: usize| points[index] + 0.0;
    order.sort_by(|&a, &b| key(a).x.total_cmp(&key(b).x).then(key(a).y.total_cmp(&key(b).y)));
    let exact = |index: usize| robust::Coord { x: points[index].x, y: points[index].y };
    let mut corners = Vec::new();
    for _ in 0..2 {
        let start = corners.len();
        for &next in &order {
            while let [.., a, b] = corners[start..]
                && robust::orient2d(exact(a), exact(b), exact(next)) <= 0.0
            {
                corners.pop();
            }
            corners.push(next);
        }
        corners.pop();
        order.reverse();
    }
    corners
}

fn polygon_sides(points: &[DVec3]) -> Vec<(DVec3, Vec<usize>)> {
    let corners = outline(&points.iter().map(|point| point.truncate()).collect::<Vec<_>>());
    let ends = corners.iter().zip(corners.iter().cycle().skip(1));
    ends.filter_map(|(&a, &b)| Some(((points[b] - points[a]).cross(DVec3::Z).unit()?, vec![a, b]))).collect()
}

/// Joins the hull's coplanar triangles, largest first, so that a sliver never decides a normal.
fn polyhedron_faces(points: &[DVec3], size: f64) -> Vec<(DVec3, Vec<usize>)> {
    let mut triangles = triangulate(points).unwrap_or_default();
    let area = |&[a, b, c]: &[usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]);
    triangles.sort_by(|a, b| area(b).length_squared().total_cmp(&area(a).length_squared()));
    let mut faces = Vec::new();
    while let Some(largest) = triangles.first().copied() {
        let Some(normal) = area(&largest).unit() else { break };
        let on_plane = |&corner: &usize| (points[corner] - points[largest[0]]).dot(normal).abs() <= COPLANAR * size;
        let mut members = Vec::from(largest);
        triangles.retain(|triangle| {
            let sliver = || area(triangle).length() <= 1e-12 * size * size;
            let joins = triangle.iter().all(on_plane) && (sliver() || area(triangle).dot(normal) > 0.0);
            if joins {
                members.extend(triangle);
            }
            !joins && *triangle != largest
        });
        let side = crate::D3::perpendicular(normal);
        let flatten = |&member: &usize| DVec2::new(points[member].dot(side), points[member].dot(normal.cross(side)));
        let corners = outline(&members.iter().map(flatten).collect::<Vec<_>>());
        if corners.len() >= 3 {
            faces.push((normal, corners.into_iter().map(|corner| members[corner]).collect()));
        }
    }
    faces
}

/// The hull's triangles, wound outward. Points are added farthest first, and every side test is exact.
fn triangulate(points: &[DVec3]) -> Option<Vec<[usize; 3]>> {
    let exact = |index: usize| robust::Coord3D { x: points[index].x, y: points[index].y, z: points[index].z };
    let sees = |[a, b, c]: [usize; 3], point| robust::orient3d(exact(a), exact(b), exact(c), exact(point)) < 0.0;
    let best =
        |score: &dyn Fn(DVec3) -> f64| (0..points.len()).max_by(|&i, &j| score(points[i]).total_cmp(&score(points[j])));
    let a = best(&|point| point.x)?;
    let b = best(&|point| point.distance_squared(points[a]))?;
    let along = points[b] - points[a];
    let c = best(&|point| along.cross(point - points[a]).length_squared())?;
    let normal = along.cross(points[c] - points[a]).unit()?;
    let d = best(&|point| normal.dot(point - points[a]).abs())?;
    if normal.dot(points[d] - points[a]).abs() <= FLAT * along.length() {
        return None;
    }
    let (b, c) = if sees([a, b, c], d) { (c, b) } else { (b, c) };
    let mut triangles = vec![[a, b, c], [b, a, d], [c, b, d], [a, c, d]];
    let middle = Aabb::<crate::D3>::of_points(points.iter().copied()).centre();
    let mut order: Vec<_> = (0..points.len()).collect();
    order.sort_by(|&i, &j| points[j].distance_squared(middle).total_cmp(&points[i].distance_squared(middle)));
    let mut edges = Vec::new();
    for point in order {
        let seen = triangles.extract_if(.., |triangle| sees(*triangle, point));
        edges.clear();
        seen.for_each(|[a, b, c]| edges.extend([(a, b), (b, c), (c, a)]));
        edges.sort_unstable();
        triangles
            .extend(edges.iter().filter(|(a, b)| edges.binary_search(&(*b, *a)).is_err()).map(|&(a, b)| [a, b, point]));
    }
    Some(triangles)
}
