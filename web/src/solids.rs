//! Draws the engine's shapes filled.

use std::f64::consts::TAU;

use muro::debug::{Layer, Options};
use muro::glam::DVec3;
use muro::{Body, BodyKind, Collider, Dim, Pose, Primitive, Shape, Vector, World};

use crate::exhibit::View;
use crate::ink::{self, Ink};
use crate::sketch::{Sketch, direction};

impl Sketch {
    /// The static bodies, each in the ink that is its user data, if it has any.
    pub fn of_walls<D: Dim>(world: &World<D>, view: &View) -> Self {
        Self::of_walls_in(world, view, |body| own_ink(body).unwrap_or(if D::N == 2 { ink::WALL } else { ink::STONE }))
    }

    pub fn of_walls_in<D: Dim>(world: &World<D>, view: &View, ink_of: impl Fn(&Body<D>) -> Ink) -> Self {
        let mut sketch = Self::default();
        for body in world.bodies().filter(|body| body.kind() == BodyKind::Static && body.is_enabled()) {
            sketch.body(body, ink_of(body));
        }
        if view.layers.outlines {
            sketch.debug_lines(world, Options::only([Layer::Walls]));
        }
        sketch
    }

    /// Every body that can move. None is drawn thinner than `least_radius`, so that points show.
    pub fn bodies<D: Dim>(&mut self, world: &World<D>, least_radius: f64) {
        for body in world.bodies().filter(|body| body.kind() != BodyKind::Static) {
            let ink = match body.kind() {
                _ if !body.is_enabled() => ink::NOTE.faded(0.3),
                BodyKind::Kinematic => ink::MOVER,
                BodyKind::Character => ink::HERO,
                _ => ink::PROP,
            };
            self.body(body, ink);
            if !body.is_shapeless() && body.bounds().half().length() < least_radius {
                self.ball(D::lift(body.bounds().centre()), least_radius, ink_of_piece(body, body.is_sensor(), ink));
            }
        }
    }

    /// Its own shape and its colliders.
    fn body<D: Dim>(&mut self, body: &Body<D>, ink: Ink) {
        primitives(body, |piece, is_sensor| self.piece(piece, ink_of_piece(body, is_sensor, ink)));
    }

    pub fn shape<D: Dim>(&mut self, shape: &Shape<D>, pose: Pose<D>, ink: Ink) {
        shape.primitives(pose, |_, piece| self.piece(piece, ink));
    }

    fn piece<D: Dim>(&mut self, piece: Primitive<D>, ink: Ink) {
        match piece {
            Primitive::Ball { centre, radius, .. } => self.ball(D::lift(centre), radius, ink),
            Primitive::Segment([a, b]) => self.capsule(D::lift(a), D::lift(b), 0.0, ink),
            Primitive::Capsule { ends: [a, b], radius, .. } => self.capsule(D::lift(a), D::lift(b), radius, ink),
            Primitive::Triangle(corners) => self.fan(&corners.map(D::lift), ink),
            Primitive::Cuboid { pose, size, .. } => self.cuboid(&pose, size, ink),
            Primitive::Cylinder { ends, radius, .. } => self.cylinder(ends.map(D::lift), radius, ink),
            Primitive::Hull(hull) => {
                let corners: Vec<_> = hull.corners().map(D::lift).collect();
                let corner = |&index: &u32| corners[index as usize];
                if D::N == 2 {
                    // In the plane a face is a side, and the sides follow each other.
                    self.fan(&hull.faces().map(|side| corner(&side[0])).collect::<Vec<_>>(), ink);
                } else {
                    hull.faces().for_each(|face| self.fan(&face.iter().map(corner).collect::<Vec<_>>(), ink));
                }
            }
            // A point has nothing to fill.
            _ => {}
        }
    }

    fn cuboid<D: Dim>(&mut self, pose: &Pose<D>, size: D::Vector, ink: Ink) {
        const FACES: [[usize; 4]; 6] =
            [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
        let corner = |bits: usize| pose.apply(size * D::Vector::from_fn(|axis| (bits >> axis & 1) as f64 - 0.5));
        for face in &FACES[..if D::N == 2 { 1 } else { 6 }] {
            self.fan(&face.map(|bits| D::lift(corner(bits))), ink);
        }
    }

    fn cylinder(&mut self, ends: [DVec3; 2], radius: f64, ink: Ink) {
        const SIDES: usize = 32;
        let axis = (ends[1] - ends[0]).normalize_or(DVec3::Y);
        let (first, second) = axis.any_orthonormal_pair();
        let [low, high] = ends.map(|end| {
            let around = (0..=SIDES).map(|side| direction(TAU * side as f64 / SIDES as f64) * radius);
            around.map(|arm| end + first * arm.x + second * arm.y).collect::<Vec<_>>()
        });
        self.fan(&low[..SIDES], ink);
        self.fan(&high[..SIDES], ink);
        (0..SIDES).for_each(|side| self.fan(&[low[side], low[side + 1], high[side + 1], high[side]], ink));
    }
}

/// Visits each piece of a body's own shape and of its colliders, with whether it is a sensor's.
fn primitives<'a, D: Dim>(body: &'a Body<D>, mut visit: impl FnMut(Primitive<'a, D>, bool)) {
    let is_sensor = |collider: Option<&Collider<D>>| collider.and_then(Collider::sensor).unwrap_or(body.is_sensor());
    let collider_of = |part| {
        let kind = body.shape().tiles().map(|tiles| tiles.get(tiles.cell_of_part(part)))?;
        body.colliders().iter().find(|collider| collider.tile_kind() == Some(kind))
    };
    if !body.is_shapeless() {
        body.shape().primitives(body.pose(), |part, primitive| visit(primitive, is_sensor(collider_of(part))));
    }
    for (collider, shape) in body.colliders().iter().filter_map(|collider| Some((collider, collider.shape()?))) {
        shape.primitives(body.pose().compose(&collider.pose()), |_, primitive| {
            visit(primitive, is_sensor(Some(collider)))
        });
    }
}

fn ink_of_piece<D: Dim>(body: &Body<D>, is_sensor: bool, solid: Ink) -> Ink {
    if is_sensor && body.is_enabled() { ink::PROP.faded(0.2) } else { solid }
}

fn own_ink<D: Dim>(body: &Body<D>) -> Option<Ink> {
    (body.user_data() != 0).then_some(Ink(body.user_data() as u32))
}
