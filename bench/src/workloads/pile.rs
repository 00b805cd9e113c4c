//! 5,000 boxes and balls, dropped into a walled pit. Default solvers, with sleeping off.

use super::evidence::{heap_tolerance, mean_height, rare_stalls};
use crate::load::Load;
use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, Work};
use crate::random::Random;
use crate::stage::{self, Form, IN_3D, Prop, Scene, Stage};
use anyhow::Result;
use rapier3d::math::Vector as Vec3;

const COUNT: usize = 5_000;
const TICKS: usize = 150;
/// Half the side of a box, and the radius of a ball.
const HALF: f32 = 0.5;
/// Centres and half sizes.
const WALLS: [(Vec3, Vec3); 5] = [
    (Vec3::new(0.0, -1.0, 0.0), Vec3::new(21.0, 1.0, 17.0)),
    (Vec3::new(-20.0, 10.0, 0.0), Vec3::new(1.0, 10.0, 17.0)),
    (Vec3::new(20.0, 10.0, 0.0), Vec3::new(1.0, 10.0, 17.0)),
    (Vec3::new(0.0, 10.0, -16.0), Vec3::new(21.0, 10.0, 1.0)),
    (Vec3::new(0.0, 10.0, 16.0), Vec3::new(21.0, 10.0, 1.0)),
];

pub fn run(setup: &Setup) -> Result<Results> {
    stage::race(setup, IN_3D, &scene(), &play)
}

pub fn scene() -> Scene {
    let mut random = Random(7);
    let piece = |index: usize| {
        let (column, row, layer) = (index % 25, index / 25 % 20, index / 500);
        let cell = Vec3::new(column as f32 - 12.0, layer as f32 + 0.6, row as f32 - 9.5);
        let centre = cell * 1.5 + random.point(Vec3::splat(-0.24), Vec3::splat(0.24));
        let is_box = (index + layer).is_multiple_of(2);
        Prop::free(if is_box { Form::Cuboid(Vec3::splat(HALF)) } else { Form::Ball(HALF) }, centre)
    };
    let walls = WALLS.map(|(centre, half)| Prop::fixed(Form::Cuboid(half), centre));
    let props = walls.into_iter().chain((0..COUNT).map(piece)).collect();
    Scene { props, gravity: Vec3::Y * -10.0, friction: 0.6, shares_shapes: true, ..Scene::default() }
}

pub fn muro(scene: &Scene, load: Load, watch: &mut Stopwatch) -> Work {
    play(MURO, stage::muro_under(scene, load, 2.0 * WALLS[0].1.x)?, watch)
}

fn play(engine: &str, mut stage: Stage, watch: &mut Stopwatch) -> Work {
    let centres = stage.scene.free_positions(&stage.run(TICKS, watch)?);
    let is_inside = |centre: &Vec3| centre.x.abs() < 19.0 && centre.z.abs() < 15.0 && centre.y > 0.0;
    Ok(vec![
        Evidence::within("mean height", mean_height(&centres), heap_tolerance(engine)),
        Evidence::escaped(centres.iter().filter(|centre| !is_inside(centre)).count()),
        rare_stalls(&stage, TICKS * centres.len())?,
    ])
}
