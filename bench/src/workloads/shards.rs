//! Thin plates, turned any way, that fall into a heap on a bumpy mesh. Default solvers, with sleeping off.

use super::evidence::{heap_tolerance, median_fall, stalls};
use super::ordinary::kit::{Kit, cuboid};
use crate::race::{Evidence, Results, Setup};
use crate::stage::{self, IN_3D, Prop, Scene, Sweeping};
use anyhow::Result;
use rapier3d::math::Vector as Vec3;

const COUNT: usize = 500;
const TICKS: usize = 300;
const THICKNESS: f32 = 0.01;
/// The least and the greatest length of a side.
const SIDES: [f32; 2] = [0.2, 0.5];
/// They start in layers of so many to a side, so far apart, with the lowest at this height.
const ACROSS: usize = 10;
const PITCH: f32 = 0.75;
const HEIGHT: f32 = 2.0;

pub fn run(setup: &Setup) -> Result<Results> {
    let mut kit = Kit::new(false);
    let mut props = vec![kit.landscape()];
    for index in 0..COUNT {
        let [x, z] = [index, index / ACROSS].map(|place| (place % ACROSS) as f32 - 0.5 * (ACROSS - 1) as f32);
        let position = Vec3::new(x, (index / ACROSS / ACROSS) as f32, z) * PITCH + Vec3::Y * HEIGHT;
        let [length, width] = [(); 2].map(|()| kit.random.range(SIDES[0], SIDES[1]));
        let plate = cuboid(0.5 * length, 0.5 * THICKNESS, 0.5 * width);
        props.push(Prop { rotation: kit.turn(), ..Prop::free(plate, position) });
    }
    let scene = Scene { props, gravity: Vec3::Y * -10.0, friction: 0.6, sweeping: Sweeping::Walls, ..Scene::default() };
    stage::race(setup, IN_3D, &scene, &|engine, mut stage, watch| {
        let frame = stage.run(TICKS, watch)?;
        let above_ground = scene.free_positions(&frame).iter().filter(|centre| centre.y > -0.5).count();
        Ok(vec![
            Evidence::within("median fall", median_fall(&scene, &frame), heap_tolerance(engine)),
            Evidence::escaped(COUNT - above_ground),
            stalls(&stage),
        ])
    })
}
