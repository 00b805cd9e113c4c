//! Answers that share no code with the engine: brute force, and Parry.

use muro_geometry::{D2, D3, Dim, Pose, Rotation, Shape, Vector};

/// The hull of some points, plus a ball, plus (for a cylinder) a disc across the first edge.
#[derive(Clone, Debug)]
pub struct Solid<D: Dim> {
    pub points: Vec<D::Vector>,
    /// Every edge is parallel to one of these.
    pub edges: Vec<D::Vector>,
    pub radius: f64,
    pub disc: f64,
}

impl<D: Dim> Solid<D> {
    pub fn new(points: &[D::Vector], radius: f64) -> Self {
        let pairs = (0..points.len()).flat_map(|i| (0..i).map(move |j| points[i] - points[j]));
        Self { points: points.to_vec(), edges: pairs.filter_map(Vector::unit).collect(), radius, disc: 0.0 }
    }

    pub fn cuboid(min: D::Vector, max: D::Vector) -> Self {
        let corner = |bits: usize| Vector::from_fn(|axis| if bits >> axis & 1 == 1 { max } else { min }.at(axis));
        let (points, edges) = ((0..1 << D::N).map(corner).collect(), (0..D::N).map(Vector::axis).collect());
        Self { points, edges, radius: 0.0, disc: 0.0 }
    }

    pub fn at(&self, pose: &Pose<D>) -> Self {
        let points = self.points.iter().map(|&point| pose.apply(point)).collect();
        Self { points, edges: self.edges.iter().map(|&edge| pose.rotation.apply(edge)).collect(), ..*self }
    }

    /// All that it passes on its way.
    pub fn swept(&self, shift: D::Vector) -> Self {
        let points = self.points.iter().flat_map(|&point| [point, point + shift]).collect();
        Self { points, edges: self.edges.iter().copied().chain(shift.unit()).collect(), ..*self }
    }

    pub fn reach(&self, direction: D::Vector) -> f64 {
        let disc = if self.disc > 0.0 { self.disc * direction.across(self.edges[0]).length() } else { 0.0 };
        self.points.iter().map(|point| point.dot(direction)).fold(f64::MIN, f64::max) + self.radius + disc
    }

    pub fn gap(&self, other: &Self, direction: D::Vector) -> f64 {
        -other.reach(-direction) - self.reach(direction)
    }

    /// The widest gap along the normal of every pair of features. With a cylinder it is only a lower bound.
    pub fn distance(&self, other: &Self) -> f64 {
        let mut widest = f64::MIN;
        let mut consider = |direction: D::Vector| {
            if let Some(unit) = direction.unit() {
                widest = widest.max(self.gap(other, unit)).max(self.gap(other, -unit));
            }
        };
        let edges = [&self.edges[..], &other.edges].concat();
        consider(Vector::axis(0));
        for (i, &edge) in edges.iter().enumerate() {
            consider(D::perpendicular(edge));
            edges[..i].iter().for_each(|&second| consider(D::lower(D::lift(edge).cross(D::lift(second)))));
        }
        for offset in self.points.iter().flat_map(|&a| other.points.iter().map(move |&b| b - a)) {
            consider(offset);
            edges.iter().for_each(|&edge| consider(offset.across(edge).across(edge)));
        }
        widest
    }

    /// How far `point` lies outside.
    pub fn outside(&self, point: D::Vector) -> f64 {
        self.distance(&Self::new(&[point], 0.0))
    }
}

/// What the tests need that differs between the dimensions.
pub trait Space: Dim {
    fn facets(corners: &[Self::Vector]) -> Shape<Self>;
    /// Three heights along each level axis, half a unit apart.
    fn ground(heights: &[f64; 9]) -> Shape<Self>;
    fn cylinder(radius: f64, height: f64) -> Option<Shape<Self>>;
    fn parry_distance(a: &Solid<Self>, b: &Solid<Self>) -> f64;
    fn parry_cast(a: &Solid<Self>, shift: Self::Vector, b: &Solid<Self>) -> Option<f64>;
}

macro_rules! parry_queries {
    ($parry:ident, $convert:ident) => {
        fn parry_distance(a: &Solid<Self>, b: &Solid<Self>) -> f64 {
            let (a, b) = ($convert(a), $convert(b));
            $parry::query::distance(&a.0, &*a.1, &b.0, &*b.1).unwrap().distance
        }

        fn parry_cast(a: &Solid<Self>, shift: Self::Vector, b: &Solid<Self>) -> Option<f64> {
            let (a, b, still) = ($convert(a), $convert(b), $parry::math::Vector::ZERO);
            let options = $parry::query::ShapeCastOptions::with_max_time_of_impact(1.0);
            let hit = $parry::query::cast_shapes(&a.0, shift.to_array().into(), &*a.1, &b.0, still, &*b.1, options);
            hit.unwrap().map(|hit| hit.time_of_impact)
        }
    };
}

fn to_parry_2d(solid: &Solid<D2>) -> (parry2d_f64::math::Pose, parry2d_f64::shape::SharedShape) {
    use parry2d_f64::{math, shape::SharedShape};
    let points: Vec<math::Vector> = solid.points.iter().map(|point| point.to_array().into()).collect();
    match points[..] {
        [centre] => (math::Pose::from_translation(centre), SharedShape::ball(solid.radius)),
        [a, b] => (math::Pose::IDENTITY, SharedShape::capsule(a, b, solid.radius)),
        _ => (math::Pose::IDENTITY, SharedShape::convex_hull(&points).unwrap()),
    }
}

fn to_parry_3d(solid: &Solid<D3>) -> (parry3d_f64::math::Pose, parry3d_f64::shape::SharedShape) {
    use parry3d_f64::{math, shape::SharedShape};
    let points: Vec<math::Vector> = solid.points.iter().map(|point| point.to_array().into()).collect();
    match points[..] {
        [centre] => (math::Pose::from_translation(centre), SharedShape::ball(solid.radius)),
        [a, b] if solid.disc > 0.0 => {
            let rotation = math::Rotation::from_rotation_arc(math::Vector::Y, (b - a).normalize());
            (math::Pose::from_parts((a + b) / 2.0, rotation), SharedShape::cylinder(a.distance(b) / 2.0, solid.disc))
        }
        [a, b] => (math::Pose::IDENTITY, SharedShape::capsule(a, b, solid.radius)),
        [a, b, c] => (math::Pose::IDENTITY, SharedShape::triangle(a, b, c)),
        _ => (math::Pose::IDENTITY, SharedShape::convex_hull(&points).unwrap()),
    }
}

impl Space for D2 {
    fn facets(corners: &[Self::Vector]) -> Shape<Self> {
        Shape::segments(corners.chunks(2).map(|ends| [ends[0], ends[1]])).unwrap()
    }

    fn ground(heights: &[f64; 9]) -> Shape<Self> {
        Shape::<D2>::height_field(&heights[..3], 0.5).unwrap()
    }

    fn cylinder(_: f64, _: f64) -> Option<Shape<Self>> {
        None
    }

    parry_queries!(parry2d_f64, to_parry_2d);
}

impl Space for D3 {
    fn facets(corners: &[Self::Vector]) -> Shape<Self> {
        Shape::mesh(corners.iter().copied(), (0..corners.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2])).unwrap()
    }

    fn ground(heights: &[f64; 9]) -> Shape<Self> {
        Shape::<D3>::height_field(heights, 3, [0.5, 0.5]).unwrap()
    }

    fn cylinder(radius: f64, height: f64) -> Option<Shape<Self>> {
        Shape::cylinder(radius, height).ok()
    }

    parry_queries!(parry3d_f64, to_parry_3d);
}
