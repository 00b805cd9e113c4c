//! A 3D level to walk in.

use muro::D3;
use muro::d3::{BodyDef, BodyId, DVec3, Settings, Shape};

use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, View, values};
use crate::ink::Ink;
use crate::panel::Panel;
use crate::sketch::Sketch;
use crate::walker::Walker;
use crate::{Result, ink};

pub static ABOUT: About = About {
    id: "level",
    title: "A level to walk in",
    story: "Climb the stairs, ride the lift and the turntable, and shove the crates about. Then turn the speed right up \
         and try to get through the glass corner, whose panes have no thickness at all.",
    stick: Some("Walk"),
    action: Some("Jump"),
    knobs: &[Knob::new("Speed", "m/s", [1.0, 300.0, 1.0], 5.0).live()],
    ..About::GALLERY
};

const HALF: f64 = 12.0;
const TERRACE: f64 = 2.0;
/// Where the demo goes, as x and z.
const TOUR: [[f64; 2]; 9] = [
    [-6.5, 6.0],
    [-6.5, -1.0],
    [-5.0, -6.5],
    [4.5, -6.5],
    [5.5, 1.0],
    [3.5, 8.0],
    [10.5, 8.0],
    [3.0, 7.0],
    [-1.0, 1.5],
];
/// The demo gives up on a place after this many ticks.
const PATIENCE: u32 = 170;

#[derive(Clone)]
struct Level {
    engine: Engine<D3>,
    walker: Walker<D3>,
    lift: BodyId,
    turntable: BodyId,
    stop: usize,
    waited: u32,
}

fn add_walls(engine: &mut Engine<D3>) -> Result {
    let mut add = |shape: Shape, ink: Ink| engine.add(BodyDef::fixed(shape).user_data(ink.0.into())).map(drop);
    let glass = Ink(0x56b4e9ff);
    add(Shape::room([-HALF, -1.0, -HALF], [HALF, 12.0, HALF])?, glass.faded(0.0))?;
    add(Shape::aabb([-HALF, -0.5, -HALF], [HALF, 0.0, HALF])?, ink::WHITE)?;
    for side in [-HALF, HALF] {
        add(Shape::aabb([side - 0.15, -0.5, -HALF], [side + 0.15, 0.8, HALF])?, ink::STONE)?;
        add(Shape::aabb([-HALF, -0.5, side - 0.15], [HALF, 0.8, side + 0.15])?, ink::STONE)?;
    }
    add(Shape::aabb([-10.0, 0.0, -8.0], [-3.0, TERRACE, 0.0])?, ink::STONE)?;
    for stair in (1..10).map(f64::from) {
        add(Shape::aabb([-8.0, 0.0, 0.4 * (stair - 1.0)], [-5.0, TERRACE - 0.2 * stair, 0.4 * stair])?, ink::STONE)?;
    }
    let wedge = |[top, foot]: [f64; 2], height: f64, depth: [f64; 2]| {
        Shape::hull(depth.into_iter().flat_map(|z| [[top, 0.0, z], [top, height, z], [foot, 0.0, z]]))
    };
    add(wedge([-3.0, 3.0], TERRACE, [-8.0, -5.0])?, Ink(0x9fd3bcff))?;
    add(wedge([11.5, 9.0], 4.0, [-9.0, -4.0])?, Ink(0xeeb0a0ff))?;
    let feet = [[5.0, 6.6], [11.0, 8.0], [5.0, 9.4]];
    let corners = feet.into_iter().flat_map(|[x, z]| [[x, 0.0, z], [x, 3.0, z]]);
    add(Shape::mesh(corners, [[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]])?, glass.faded(0.35))?;
    Ok(())
}

pub fn open(_: &[f64]) -> Result<Box<dyn Exhibit>> {
    let mut engine = Engine::new(Settings::new())?;
    add_walls(&mut engine)?;
    let lift = engine.add(BodyDef::kinematic(Shape::cuboid([2.4, 0.2, 2.4])?).at([-1.78, 0.1, -1.5]))?;
    let turntable = BodyDef::kinematic(Shape::cylinder(2.5, 0.2)?).at([5.5, 0.1, 0.0]);
    let turntable = engine.add(turntable.angular_velocity([0.0, 0.9, 0.0]))?;
    let parcel = BodyDef::dynamic(Shape::cuboid([0.7; 3])?).mass(8.0);
    for (across, up) in [(-1.0, 0.0), (0.0, 0.0), (1.0, 0.0), (-0.5, 1.0), (0.5, 1.0), (0.0, 2.0)] {
        engine.add(parcel.clone().at([0.5 + 0.75 * across, 0.35 + 0.7 * up, 3.5]))?;
    }
    engine.add(parcel.at([5.5, 0.55, -1.6]))?;
    let walker = Walker::enter(&mut engine, DVec3::new(0.0, 0.9, 8.0))?;
    Ok(Box::new(Level { engine, walker, lift, turntable, stop: 0, waited: 0 }))
}

impl Level {
    fn demo(&mut self) -> Result<DVec3> {
        let ([x, z], position) = (TOUR[self.stop], self.engine.position(self.walker.id)?);
        let towards = DVec3::new(x - position.x, 0.0, z - position.z);
        self.waited += 1;
        if towards.length() < 0.4 || self.waited > PATIENCE {
            (self.stop, self.waited) = ((self.stop + 1) % TOUR.len(), 0);
        }
        Ok(towards.normalize_or_zero())
    }
}

impl Exhibit for Level {
    fn step(&mut self, input: &Input) -> Result {
        let [speed] = values(&input.knobs)?;
        let heading = if input.demo { self.demo()? } else { input.heading() };
        self.walker.drive(&mut self.engine, heading * speed, input.pressed)?;
        let lift = self.engine.position(self.lift)?;
        let floor = [0.1, TERRACE - 0.1][(self.engine.ticks() / 180 % 2) as usize];
        self.engine.set_target_position(self.lift, lift.with_y(lift.y + (floor - lift.y).clamp(-0.025, 0.025)))?;
        self.engine.step();
        Ok(())
    }

    fn scenery(&self, view: &View) -> Sketch {
        Sketch::of_walls(&self.engine, view)
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let mut panel = self.walker.panel(&self.engine, "The character controller", 100.0, view)?;
        let turntable = self.engine.body(self.turntable)?.pose();
        for arm in [DVec3::X, DVec3::Z].map(|axis| axis * 2.4) {
            let [from, to] = [arm, -arm].map(|end| turntable.apply(end.with_y(0.08)));
            panel.sketch.capsule(from, to, 0.04, ink::WHITE);
        }
        Ok(vec![panel])
    }
}
