//! Draws the engine's shapes filled.

use std::f64::consts::TAU;

use muro::debug::{Layer, Options};
use muro::geometry::raw::{Core, Cuboid, Cylinder, Piece};
use muro::{Body, BodyKind, Dim, Pose, Shape, Vector, World};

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
            let ink = if body.is_sensor() { ink::PROP.faded(0.2) } else { ink_of(body) };
            sketch.shape(body.shape(), body.pose(), ink);
        }
        if view.layers.outlines {
            sketch.debug_lines(world, Options::only([Layer::Walls]));
        }
        sketch
    }

    /// Every body that can move. None is drawn thinner than `least_radius`, so that points show.
    pub fn bodies<D: Dim>(&mut self, world: &World<D>, least_radius: f64) {
        for body in world.bodies().filter(|body| body.kind() != BodyKind::Static && !body.is_shapeless()) {
            let ink = match body.kind() {
                _ if !body.is_enabled() => ink::NOTE.faded(0.3),
                _ if body.is_sensor() => ink::PROP.faded(0.2),
                BodyKind::Kinematic => ink::MOVER,
                BodyKind::Character => ink::HERO,
                _ => ink::PROP,
            };
            if body.bounds().half().length() < least_radius {
                self.ball(D::lift(body.bounds().centre()), least_radius, ink);
            } else {
                self.shape(body.shape(), body.pose(), ink);
            }
        }
    }

    pub fn shape<D: Dim>(&mut self, shape: &Shape<D>, pose: Pose<D>, ink: Ink) {
        shape.for_each_piece(&pose, &mut |found| self.piece(&found.piece, ink));
    }

    fn piece<D: Dim>(&mut self, piece: &Piece<D>, ink: Ink) {
        match piece.core {
            Core::Point(centre) => self.ball(D::lift(centre), piece.radius, ink),
            Core::Segment([a, b]) => self.capsule(D::lift(a), D::lift(b), piece.radius, ink),
            Core::Triangle(corners) => self.fan(&corners.map(D::lift), ink),
            Core::Cuboid(cuboid) => self.cuboid(&cuboid, ink),
            Core::Cylinder(cylinder) => self.cylinder(&cylinder, ink),
            Core::Hull(hull, pose) => {
                for face in &hull.faces {
                    // In the plane a face is an edge, and is filled towards the middle.
                    let middle = (D::N == 2).then_some(hull.centroid);
                    let corners = face.corners.iter().map(|&corner| hull.vertices[corner as usize]).chain(middle);
                    self.fan(&corners.map(|corner| D::lift(pose.apply(corner))).collect::<Vec<_>>(), ink);
                }
            }
        }
    }

    fn cuboid<D: Dim>(&mut self, cuboid: &Cuboid<D>, ink: Ink) {
        const FACES: [[usize; 4]; 6] =
            [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
        for face in &FACES[..if D::N == 2 { 1 } else { 6 }] {
            self.fan(&face.map(|bits| D::lift(cuboid.corner(bits))), ink);
        }
    }

    fn cylinder<D: Dim>(&mut self, cylinder: &Cylinder<D>, ink: Ink) {
        const SIDES: usize = 32;
        let (centre, axis) = (D::lift(cylinder.centre), D::lift(cylinder.axis));
        let (first, second) = axis.any_orthonormal_pair();
        let [low, high] = [-cylinder.half_height, cylinder.half_height].map(|height| {
            let around = (0..=SIDES).map(|side| direction(TAU * side as f64 / SIDES as f64) * cylinder.radius);
            around.map(|arm| centre + axis * height + first * arm.x + second * arm.y).collect::<Vec<_>>()
        });
        self.fan(&low[..SIDES], ink);
        self.fan(&high[..SIDES], ink);
        (0..SIDES).for_each(|side| self.fan(&[low[side], low[side + 1], high[side + 1], high[side]], ink));
    }
}

fn own_ink<D: Dim>(body: &Body<D>) -> Option<Ink> {
    (body.user_data() != 0).then_some(Ink(body.user_data() as u32))
}
