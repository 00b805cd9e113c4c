//! The simple shapes of glTF's physics extensions, as triangles. Each stands about the origin, along y.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, DVec3};

use crate::model::surface::Surface;

/// The sides of a round shape. A ball strays inwards by under 1% of its radius.
const SIDES: u32 = 32;

pub fn cuboid(size: DVec3) -> Surface {
    let corner = |bits: u32| size * (DVec3::from_array([0, 1, 2].map(|axis| f64::from(bits >> axis & 1))) - 0.5);
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Surface { vertices: (0..8).map(corner).collect(), triangles }
}

/// It faces up. Its size is along x and z.
pub fn plane(size: DVec2) -> Surface {
    let corners = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]];
    let vertices = corners.map(|[x, z]| DVec3::new(x * size.x, 0.0, z * size.y)).into();
    Surface { vertices, triangles: vec![[0, 1, 2], [0, 2, 3]] }
}

pub fn cylinder(height: f64, [bottom, top]: [f64; 2]) -> Surface {
    let half = height / 2.0;
    turned(vec![DVec2::new(0.0, -half), DVec2::new(bottom, -half), DVec2::new(top, half), DVec2::new(0.0, half)])
}

/// The hull of two balls whose centres are `height` apart.
pub fn capsule(height: f64, [bottom, top]: [f64; 2]) -> Surface {
    // The latitude at which the straight side touches both balls.
    let touch = if height > 0.0 { libm::asin(((bottom - top) / height).clamp(-1.0, 1.0)) } else { 0.0 };
    let arc = |centre: f64, radius: f64, from: f64, to: f64| {
        let steps = ((to - from) / TAU * f64::from(SIDES)).ceil() as u32;
        (0..=steps).filter(move |_| steps > 0).map(move |step| {
            let latitude = from + (to - from) * f64::from(step) / f64::from(steps);
            let reach = if FRAC_PI_2 - latitude.abs() < 1e-9 { 0.0 } else { libm::cos(latitude) };
            DVec2::new(radius * reach, centre + radius * libm::sin(latitude))
        })
    };
    turned(arc(-height / 2.0, bottom, -FRAC_PI_2, touch).chain(arc(height / 2.0, top, touch, FRAC_PI_2)).collect())
}

/// The surface that an outline of radii and heights sweeps about y. The outline runs upwards.
fn turned(mut outline: Vec<DVec2>) -> Surface {
    outline.dedup();
    let mut surface = Surface::default();
    for point in &outline {
        let angles = (0..SIDES).map(|side| TAU * f64::from(side) / f64::from(SIDES));
        let ring = angles.map(|angle| DVec3::new(point.x * libm::sin(angle), point.y, point.x * libm::cos(angle)));
        surface.vertices.extend(ring);
    }
    for (band, ring) in outline.windows(2).zip(0..) {
        for side in 0..SIDES {
            let [a, b] = [side, (side + 1) % SIDES].map(|side| ring * SIDES + side);
            surface.triangles.extend((band[0].x > 0.0).then_some([a, b, b + SIDES]));
            surface.triangles.extend((band[1].x > 0.0).then_some([a, b + SIDES, a + SIDES]));
        }
    }
    surface
}
