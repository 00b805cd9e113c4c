//! A person-sized character with a camera that follows it, in 2D or 3D.

use muro::glam::DVec3;
use muro::{BodyDef, BodyId, BodyKind, Dim, Filter, Shape, Vector, World};

use crate::exhibit::View;
use crate::panel::{Camera, Panel, Side, Tone};
use crate::{Result, ink};

/// In metres, as are all lengths here.
pub const HEIGHT: f64 = 1.8;
const RADIUS: f64 = 0.35;
/// In 2D it is a platformer's leap of over three tiles.
const JUMP_HEIGHTS: [f64; 2] = [6.8, 1.5];

#[derive(Clone)]
pub struct Walker<D: Dim> {
    pub id: BodyId,
    facing: D::Vector,
}

impl<D: Dim> Walker<D> {
    /// The radius and the height that one has in a world, in its units.
    pub fn size(world: &World<D>) -> [f64; 2] {
        // Seen from above, a person is round.
        let height = if world.gravity() == Vector::ZERO { 2.0 * RADIUS } else { HEIGHT };
        [RADIUS, height].map(|length| length * world.units_per_metre())
    }

    /// Adds one with its middle at `position`, if there is room.
    pub fn enter(world: &mut World<D>, position: D::Vector) -> Result<Self> {
        let [radius, height] = Self::size(world);
        let def = BodyDef::character(Shape::capsule(radius, height)?).at(position);
        let facing = if D::N == 2 { Vector::axis(0) } else { -D::Vector::axis(2) };
        Ok(Self { id: world.add(def.mass(80.0).report_contacts(true))?, facing })
    }

    /// Gives the orders for the next tick. `velocity` is in metres a second.
    pub fn drive(&mut self, world: &mut World<D>, velocity: D::Vector, jump: bool) -> Result {
        let metre = world.units_per_metre();
        self.facing = velocity.unit().unwrap_or(self.facing);
        world.walk(self.id, velocity * metre)?;
        if jump && world.body(self.id)?.character().is_some_and(|character| character.is_grounded()) {
            world.jump(self.id, (2.0 * world.gravity().length() * JUMP_HEIGHTS[D::N - 2] * metre).sqrt())?;
        }
        Ok(())
    }

    /// The walker among the world's other moving bodies. In 3D the camera sees `far` in the world's units.
    pub fn panel(&self, world: &World<D>, title: &str, far: f64, view: &View) -> Result<Panel> {
        let (body, metre) = (world.body(self.id)?, world.units_per_metre());
        let (middle, facing) = (D::lift(body.position()), D::lift(self.facing));
        let head = middle.with_y(body.bounds().max.at(1) - RADIUS * metre);
        let mut panel = Panel::new(Side::Muro, title, camera(world, head, far, view)?);
        panel.sketch.bodies(world, 0.0);
        if D::N == 2 {
            panel.sketch.hero(head.truncate(), RADIUS * metre, facing.truncate(), ink::HERO);
        } else {
            for side in [-0.12, 0.12] {
                let eye = facing * 0.28 + facing.cross(DVec3::Y) * side;
                panel.sketch.ball(head + eye * metre, 0.09 * metre, ink::WHITE);
            }
        }
        panel.sketch.debug(world, view.layers, 0.2 * metre);

        let character = body.character().ok_or("the walker is not a character")?;
        let is_loose = |id| world.body(id).is_ok_and(|body| body.kind() == BodyKind::Dynamic);
        let verdict = match character.wall_normal() {
            Some(_) if world.character_hits(self.id)?.any(|hit| is_loose(hit.body)) => "Pushing",
            Some(_) => "Against a wall",
            None if character.is_grounded() => "On the ground",
            None if world.gravity() == Vector::ZERO => "In the open",
            None => "In the air",
        };
        panel.verdict(Tone::Plain, verdict);
        panel.figure("Speed", body.velocity().length() / metre, "m/s");
        panel.follow("Player", middle);
        Ok(panel)
    }
}

fn camera<D: Dim>(world: &World<D>, head: DVec3, far: f64, view: &View) -> Result<Camera> {
    let metre = world.units_per_metre();
    let mut distance = 10.0 * metre * view.zoom;
    if D::N == 2 {
        return Ok(Camera::Flat { min: (head.truncate() - distance).into(), max: (head.truncate() + distance).into() });
    }
    // User data is a wall's ink, and the camera may stand behind one that can be seen through.
    let hides = |id| {
        let is_opaque = |ink: u64| ink == 0 || ink & 0xff == 0xff;
        world.body(id).is_ok_and(|body| body.kind() == BodyKind::Static && is_opaque(body.user_data()))
    };
    if let Some(hit) =
        world.cast_ray(D::lower(head), D::lower(view.backward()), distance, Filter::new().only(&hides))?
    {
        distance = 0.9 * hit.distance;
    }
    Ok(Camera::Eye { from: (head + view.backward() * distance).into(), to: head.into(), far, ruling: metre })
}
