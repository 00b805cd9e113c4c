//! How the world is looked at.

use glam::{DVec2, DVec3};
use muro::{Aabb, D3, Dim};

/// Where a 3D scene is seen from. All views are without perspective.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum View {
    /// From above, right and in front
    Corner,
    /// From +y: x right, z down
    Top,
    /// From +z: x right, y up
    Front,
    /// From +x: z left, y up
    Side,
}

/// Takes the world to *view space*: x right, y up, and z towards the eye.
#[derive(Clone, Copy)]
pub struct Camera([DVec3; 3]);

impl Camera {
    pub fn new<D: Dim>(view: View) -> Self {
        let (right, eye) = match if D::N == 2 { View::Front } else { view } {
            View::Corner => (DVec3::new(2.0, 0.0, -1.0), DVec3::new(1.0, 1.7, 2.0)),
            View::Top => (DVec3::X, DVec3::Y),
            View::Front => (DVec3::X, DVec3::Z),
            View::Side => (DVec3::NEG_Z, DVec3::X),
        };
        Self([right, eye.cross(right), eye].map(DVec3::normalize))
    }

    pub fn see<D: Dim>(&self, point: D::Vector) -> DVec3 {
        self.0.map(|axis| axis.dot(D::lift(point))).into()
    }

    /// The world's y axis.
    pub fn up(&self) -> DVec3 {
        self.see::<D3>(DVec3::Y)
    }
}

/// The box around points of view space.
pub fn bounds(points: impl IntoIterator<Item = DVec3>) -> Aabb<D3> {
    Aabb::of_points(points)
}

/// The longer side of a box as the eye sees it; zero if it is empty.
pub fn span(bounds: &Aabb<D3>) -> f64 {
    (bounds.max - bounds.min).truncate().max_element().max(0.0)
}

/// The corners of the convex hull, anticlockwise, by Andrew's monotone chain.
pub fn convex_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<DVec2> = Vec::new();
        for &point in &points {
            while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        hull.append(&mut chain);
        points.reverse();
    }
    hull
}
