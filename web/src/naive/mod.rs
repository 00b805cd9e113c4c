//! Collision as it is often first written: move, look for overlaps, and push out the shortest way.
//!
//! Nothing here is rigged. Each routine is right for slow, simple cases, and none uses Muro's geometry.

pub mod buffer;
pub mod chain;

use muro::d2::{DVec2, Pose, Shape};
use muro::debug::LineKind;

use crate::exhibit::Layers;
use crate::sketch::Sketch;

/// The shortest way out of an overlap. A negative depth is a gap.
#[derive(Clone, Copy)]
pub struct Contact {
    pub point: DVec2,
    pub normal: DVec2,
    pub depth: f64,
}

#[derive(Clone, Copy)]
pub struct Rect {
    pub min: DVec2,
    pub max: DVec2,
}

impl Rect {
    pub const fn new(min: [f64; 2], max: [f64; 2]) -> Self {
        Self { min: DVec2::from_array(min), max: DVec2::from_array(max) }
    }

    pub fn around(centre: DVec2, size: DVec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    /// The same rectangle, for Muro's side.
    pub fn shape(self) -> crate::Result<Shape> {
        Ok(Shape::aabb(self.min, self.max)?)
    }
}

pub fn box_against_box(own: Rect, wall: Rect) -> Contact {
    let (forward, back) = (wall.max - own.min, own.max - wall.min);
    let ways = [(back.x, DVec2::NEG_X), (forward.x, DVec2::X), (back.y, DVec2::NEG_Y), (forward.y, DVec2::Y)];
    let (depth, normal) = ways.into_iter().fold(ways[0], |best, way| if way.0 < best.0 { way } else { best });
    Contact { point: own.min.max(wall.min).midpoint(own.max.min(wall.max)), normal, depth }
}

pub fn disc_against_point(centre: DVec2, radius: f64, point: DVec2) -> Contact {
    Contact { point, normal: (centre - point).normalize_or(DVec2::Y), depth: radius - centre.distance(point) }
}

pub fn disc_against_segment(centre: DVec2, radius: f64, [a, b]: [DVec2; 2]) -> Contact {
    let along = (centre - a).dot(b - a) / (b - a).length_squared().max(f64::MIN_POSITIVE);
    disc_against_point(centre, radius, a.lerp(b, along.clamp(0.0, 1.0)))
}

pub fn disc_against_box(centre: DVec2, radius: f64, wall: Rect) -> Contact {
    match centre.clamp(wall.min, wall.max) {
        inside if inside == centre => box_against_box(Rect::around(centre, DVec2::splat(2.0 * radius)), wall),
        nearest => disc_against_point(centre, radius, nearest),
    }
}

/// Whether two segments come within `reach` of each other.
pub fn segments_touch(first: [DVec2; 2], second: [DVec2; 2], reach: f64) -> bool {
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    let near = |ends: [DVec2; 2], other| ends.iter().any(|&end| disc_against_segment(end, reach, other).depth > 0.0);
    straddles(first, second) && straddles(second, first) || near(first, second) || near(second, first)
}

/// Something that moves by its velocity, and is then pushed out of what it has landed in.
#[derive(Clone, Default)]
pub struct Mover {
    pub position: DVec2,
    pub velocity: DVec2,
    previous: DVec2,
    /// Those of the last tick.
    contacts: Vec<Contact>,
}

impl Mover {
    pub fn at(position: DVec2) -> Self {
        Self { position, previous: position, ..Self::default() }
    }

    pub fn advance(&mut self, seconds: f64) {
        self.contacts.clear();
        self.previous = self.position;
        self.position += self.velocity * seconds;
    }

    /// Ends an overlap, if it is one, and any motion into the wall.
    pub fn push_out(&mut self, contact: Contact, wall_velocity: DVec2) {
        if contact.depth > 0.0 {
            self.position += contact.normal * contact.depth;
            self.velocity -= contact.normal * (self.velocity - wall_velocity).dot(contact.normal).min(0.0);
            self.contacts.push(contact);
        }
    }

    /// The debug layers, drawn as Muro draws its own.
    pub fn debug(&self, sketch: &mut Sketch, shape: &Shape, layers: Layers) {
        if layers.outlines {
            let kind = if self.contacts.is_empty() { LineKind::Dynamic } else { LineKind::Colliding };
            shape.outline(Pose::at(self.position), |from, to| sketch.line(from, to, kind.into()));
        }
        if layers.paths {
            sketch.line(self.previous, self.position, LineKind::Path.into());
        }
        self.contacts.iter().for_each(|contact| sketch.contact(contact.point, contact.normal, layers, MARKER));
    }
}

/// The size of a contact's cross on the usual stage.
pub const MARKER: f64 = 0.18;
