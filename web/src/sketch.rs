//! A drawing in the world's coordinates, the same for 2D and 3D.

use std::f64::consts::TAU;

use muro::debug::{Layer, LineKind, Options};
use muro::glam::{DVec2, DVec3};
use muro::{Body, Dim, Vector, World};
use serde::Serialize;
use serde_json::{Value, json};

use crate::exhibit::Layers;
use crate::ink::{self, Ink};

/// A place in a drawing. The plane is z = 0.
pub trait Spot: Copy {
    fn spot(self) -> DVec3;
}

impl Spot for DVec3 {
    fn spot(self) -> DVec3 {
        self
    }
}

impl Spot for DVec2 {
    fn spot(self) -> DVec3 {
        self.extend(0.0)
    }
}

impl Spot for [f64; 2] {
    fn spot(self) -> DVec3 {
        DVec2::from(self).spot()
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    /// Three places each.
    Triangles,
    /// Two places each.
    Lines,
    /// Two places and a radius each: a ball or a capsule.
    Rounds,
}

/// A run of marks of one kind and colour, between two indices of the numbers.
#[derive(Serialize)]
struct Batch {
    kind: Kind,
    ink: Ink,
    start: usize,
    end: usize,
}

#[derive(Serialize)]
struct Label {
    at: [f64; 2],
    text: String,
    ink: Ink,
    /// In the world's units.
    height: f64,
}

/// Marks in the order in which they are painted, and then labels.
#[derive(Default)]
pub struct Sketch {
    batches: Vec<Batch>,
    numbers: Vec<f32>,
    labels: Vec<Label>,
}

impl Sketch {
    fn mark(&mut self, kind: Kind, ink: Ink, spots: &[DVec3], radius: Option<f64>) {
        let start = self.numbers.len();
        spots.iter().for_each(|spot| self.numbers.extend(spot.as_vec3().to_array()));
        self.numbers.extend(radius.map(|radius| radius as f32));
        let end = self.numbers.len();
        match self.batches.last_mut() {
            Some(last) if last.kind == kind && last.ink == ink => last.end = end,
            _ => self.batches.push(Batch { kind, ink, start, end }),
        }
    }

    pub fn line(&mut self, from: impl Spot, to: impl Spot, ink: Ink) {
        self.mark(Kind::Lines, ink, &[from.spot(), to.spot()], None);
    }

    pub fn path(&mut self, points: &[impl Spot], ink: Ink) {
        points.windows(2).for_each(|ends| self.line(ends[0], ends[1], ink));
    }

    pub fn capsule(&mut self, from: impl Spot, to: impl Spot, radius: f64, ink: Ink) {
        self.mark(Kind::Rounds, ink, &[from.spot(), to.spot()], Some(radius));
    }

    pub fn ball(&mut self, centre: impl Spot, radius: f64, ink: Ink) {
        self.capsule(centre, centre, radius, ink);
    }

    /// Fills a polygon whose first corner sees all the others.
    pub fn fan(&mut self, corners: &[impl Spot], ink: Ink) {
        for pair in corners.windows(2).skip(1) {
            self.mark(Kind::Triangles, ink, &[corners[0].spot(), pair[0].spot(), pair[1].spot()], None);
        }
    }

    pub fn rectangle(&mut self, min: impl Spot, max: impl Spot, ink: Ink) {
        let (min, max) = (min.spot(), max.spot());
        self.fan(&[min, min.with_x(max.x), max, min.with_y(max.y)], ink);
    }

    pub fn ring(&mut self, centre: DVec2, radius: f64, ink: Ink) {
        let points: Vec<_> = (0..=48).map(|step| centre + direction(TAU * f64::from(step) / 48.0) * radius).collect();
        self.path(&points, ink);
    }

    pub fn label(&mut self, at: impl Spot, text: impl Into<String>, height: f64, ink: Ink) {
        self.labels.push(Label { at: at.spot().truncate().to_array(), text: text.into(), ink, height });
    }

    /// A disc with eyes, which look along `facing`.
    pub fn hero(&mut self, centre: DVec2, radius: f64, facing: DVec2, ink: Ink) {
        self.ball(centre, radius, ink);
        let facing = facing.normalize_or(DVec2::X) * radius;
        for (ahead, size, ink) in [(0.4, 0.27, ink::WHITE), (0.5, 0.13, ink::WALL)] {
            for side in [-0.34, 0.34] {
                self.ball(centre + facing * ahead + facing.perp() * side, size * radius, ink);
            }
        }
    }

    /// The engine's own debug lines for everything but the walls, which belong to the scenery.
    pub fn debug<D: Dim>(&mut self, world: &World<D>, layers: Layers, marker_size: f64) {
        let options = Options::only([])
            .show(Layer::Bodies, layers.outlines)
            .show(Layer::Contacts, layers.contacts)
            .show(Layer::Normals, layers.normals)
            .show(Layer::Paths, layers.paths)
            .show(Layer::Cells, layers.cells)
            .show(Layer::Hitboxes, layers.hitboxes)
            .show(Layer::Joints, layers.joints);
        self.debug_lines(world, options.marker_size(marker_size));
        if layers.contacts || layers.normals {
            for (point, normal) in world.bodies().flat_map(rests_against) {
                self.contact(D::lift(point), D::lift(normal), layers, marker_size);
            }
        }
    }

    /// A contact's cross and normal, drawn as Muro draws its own.
    pub fn contact(&mut self, point: impl Spot, normal: impl Spot, layers: Layers, size: f64) {
        let point = point.spot();
        for arm in DVec3::AXES.map(|axis| axis * size / 2.0).into_iter().filter(|_| layers.contacts) {
            self.line(point - arm, point + arm, LineKind::Contact.into());
        }
        if layers.normals {
            self.line(point, point + normal.spot() * 3.0 * size, LineKind::Normal.into());
        }
    }

    pub fn debug_lines<D: Dim>(&mut self, world: &World<D>, options: Options) {
        let mut lines = world.debug_lines(options);
        lines.sort_by_key(|line| line.kind);
        lines.iter().for_each(|line| self.line(D::lift(line.from), D::lift(line.to), line.kind.into()));
    }

    /// Moves the numbers to the end of a frame's, and describes the rest.
    pub fn export(mut self, numbers: &mut Vec<f32>) -> Value {
        for batch in &mut self.batches {
            (batch.start, batch.end) = (batch.start + numbers.len(), batch.end + numbers.len());
        }
        numbers.append(&mut self.numbers);
        json!({ "batches": self.batches, "labels": self.labels })
    }
}

/// The point and normal of a character's ground and wall. The engine's lines mark these only as a contact begins.
fn rests_against<D: Dim>(body: &Body<D>) -> impl Iterator<Item = (D::Vector, D::Vector)> {
    let ground = body.character().and_then(|character| character.ground());
    let wall = body.character().and_then(|character| character.wall_normal()).and_then(|normal| {
        let reach = 2.0 * body.bounds().half().length();
        let side = body.placed().cast_ray(body.bounds().centre() - normal * reach, normal, reach).ok()??;
        Some((side.point, normal))
    });
    ground.map(|ground| (ground.point, ground.normal)).into_iter().chain(wall)
}

/// The unit vector at an angle from x.
pub fn direction(radians: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(radians);
    DVec2::new(cos, sin)
}

/// Where something has lately been.
#[derive(Clone, Default)]
pub struct Trail(Vec<DVec2>);

impl Trail {
    const LENGTH: usize = 160;

    pub fn extend(&mut self, to: DVec2) {
        if self.0.last() != Some(&to) {
            self.0.push(to);
        }
        if self.0.len() > Self::LENGTH {
            self.0.remove(0);
        }
    }

    pub fn draw(&self, sketch: &mut Sketch, ink: Ink) {
        self.0.windows(2).for_each(|ends| sketch.capsule(ends[0], ends[1], 0.025, ink.faded(0.3)));
    }
}
