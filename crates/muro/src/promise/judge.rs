//! Tells whether a body is in a wall, with no code of the engine's. Everything is in space: a wall of the plane is
//! drawn out along z.

use crate::glam::{DQuat, DVec3};

pub type Triangle = [DVec3; 3];

/// Something of a body that must stay clear of every wall, in the body's own frame.
#[derive(Clone, Copy, Debug)]
pub enum Keel {
    /// A line, and the distance that it must keep.
    Line([DVec3; 2], f64),
    /// A solid box: its centre and half sizes.
    Block(DVec3, DVec3),
}

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Frame {
    pub fn to_local(self, point: DVec3) -> DVec3 {
        self.rotation.inverse() * (point - self.position)
    }

    pub fn to_world(self, point: DVec3) -> DVec3 {
        self.position + self.rotation * point
    }
}

impl Keel {
    /// `wall` is in the body's frame.
    pub fn meets(&self, wall: &Triangle) -> bool {
        match *self {
            Self::Line(line, clearance) => {
                crosses(line, wall) || (clearance > 0.0 && comes_within(line, wall, clearance))
            }
            Self::Block(centre, half) => block_meets(half, wall.map(|corner| corner - centre)),
        }
    }
}

pub fn crosses([from, to]: [DVec3; 2], &[a, b, c]: &Triangle) -> bool {
    let volume = |p: DVec3, q: DVec3, r: DVec3, s: DVec3| (q - p).cross(r - p).dot(s - p);
    let sides = [volume(from, to, a, b), volume(from, to, b, c), volume(from, to, c, a)];
    volume(a, b, c, from) * volume(a, b, c, to) < 0.0
        && (sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0))
}

/// Cuts the triangle by each of the box's faces in turn, and sees if anything is left.
fn block_meets(half: DVec3, wall: Triangle) -> bool {
    let mut left = wall.to_vec();
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let depth = |point: DVec3| half[axis] - sign * point[axis];
        let mut kept = Vec::new();
        for (&from, &to) in left.iter().zip(left.iter().cycle().skip(1)) {
            kept.extend((depth(from) > 0.0).then_some(from));
            if (depth(from) > 0.0) != (depth(to) > 0.0) {
                kept.push(from.lerp(to, depth(from) / (depth(from) - depth(to))));
            }
        }
        left = kept;
    }
    !left.is_empty()
}

fn point_distance(point: DVec3, &[a, b, c]: &Triangle) -> f64 {
    let normal = (b - a).cross(c - a).normalize();
    let edges = [(a, b), (b, c), (c, a)];
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0) {
        return (point - a).dot(normal).abs();
    }
    let to_edge = |&(from, to): &(DVec3, DVec3)| {
        point.distance(from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
    };
    edges.iter().map(to_edge).fold(f64::MAX, f64::min)
}

/// The distance is convex along the line, so thirds can be thrown away until the answer is plain.
fn comes_within([mut from, mut to]: [DVec3; 2], wall: &Triangle, clearance: f64) -> bool {
    loop {
        let (near, far) = (from.lerp(to, 1.0 / 3.0), from.lerp(to, 2.0 / 3.0));
        let (first, second, length) = (point_distance(near, wall), point_distance(far, wall), from.distance(to));
        if first.min(second) < clearance || first.min(second) - length / 3.0 > clearance || length < 1e-7 {
            return first.min(second) < clearance;
        }
        if first < second { to = far } else { from = near }
    }
}
