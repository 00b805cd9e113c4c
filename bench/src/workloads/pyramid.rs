//! A 2D pyramid of 5,050 boxes, 100 wide. Default solvers, with sleeping off.

use super::evidence::{mean_height, rare_stalls};
use crate::race::{Evidence, Results, Setup};
use crate::stage::{self, Form, IN_2D, Prop, Scene};
use anyhow::Result;
use rapier3d::math::Vector as Vec3;

const WIDTH: usize = 100;
const TICKS: usize = 150;
const HALF: f32 = 0.5;

pub fn run(setup: &Setup) -> Result<Results> {
    let square = |row: usize, index: usize| {
        let centre = Vec3::new(index as f32 + HALF * (row as f32 - WIDTH as f32), row as f32 + HALF, 0.0);
        Prop::free(Form::Cuboid(Vec3::splat(HALF)), centre)
    };
    let squares = (0..WIDTH).flat_map(|row| (0..WIDTH - row).map(move |index| square(row, index)));
    let ground = Prop::fixed(Form::Cuboid(Vec3::new(100.0, 1.0, 0.0)), Vec3::NEG_Y);
    let props = [ground].into_iter().chain(squares).collect();
    let scene = Scene { props, gravity: Vec3::Y * -10.0, friction: 0.6, shares_shapes: true, ..Scene::default() };
    stage::race(setup, IN_2D, &scene, &|_, mut stage, watch| {
        let centres = scene.free_positions(&stage.run(TICKS, watch)?);
        Ok(vec![
            Evidence::within("mean height", mean_height(&centres), 0.02),
            Evidence::escaped(centres.len() - centres.iter().filter(|centre| centre.y > 0.0).count()),
            rare_stalls(&stage, TICKS * centres.len())?,
        ])
    })
}
