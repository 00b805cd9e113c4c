//! Loose props of one kind, dropped from just above the level's floors. Default solvers, with sleeping off.

use super::evidence::{median_fall, stalls};
use crate::level::{Level, Survey, gather};
use crate::race::{Evidence, Results, Setup};
use crate::random::Random;
use crate::stage::{self, Form, IN_3D, Prop, Scene};
use anyhow::Result;
use rapier3d::math::Vector as Vec3;
use rapier3d::prelude::Ball;

const COUNT: usize = 400;
const TICKS: usize = 120;
/// Every prop fits in a ball of this radius.
const REACH: f32 = 0.55;
const DROP: f32 = 1.0;
/// In radians a second, so that they land any way up.
const SPIN: f32 = 3.0;

pub fn boxes(setup: &Setup) -> Result<Results> {
    race(setup, |_| Form::Cuboid(Vec3::splat(0.3)))
}

pub fn hulls(setup: &Setup) -> Result<Results> {
    race(setup, |random| Form::Hull((0..16).map(|_| random.direction() * 0.45).collect()))
}

pub fn cylinders(setup: &Setup) -> Result<Results> {
    race(setup, |_| Form::Cylinder { radius: 0.3, height: 0.8 })
}

fn race(setup: &Setup, form: fn(&mut Random) -> Form) -> Result<Results> {
    let (level, mut random) = (setup.level.in_room(), Random(12));
    let mut scene = Scene { gravity: Vec3::new(0.0, -10.0, 0.0), friction: 0.6, ..Scene::default() };
    for position in places(&level, &mut random)? {
        scene.props.push(Prop { spin: random.direction() * SPIN, ..Prop::free(form(&mut random), position) });
    }
    scene.props.push(Prop::fixed(Form::Mesh(level), Vec3::ZERO));
    stage::race(setup, IN_3D, &scene, &|_, mut stage, watch| {
        let frame = stage.run(TICKS, watch)?;
        Ok(vec![Evidence::within("median fall", median_fall(&scene, &frame), 0.05), stalls(&stage)])
    })
}

/// Places that are clear of the level and of each other.
fn places(level: &Level, random: &mut Random) -> Result<Vec<Vec3>> {
    let (survey, ball, mut taken) = (Survey::of(level)?, Ball::new(REACH), Vec::<Vec3>::new());
    let down = Vec3::NEG_Y * (level.bounds().1 - level.bounds().0).y;
    gather(COUNT, || {
        let start = survey.try_place(&ball, random)?;
        let fall = survey.cast(&ball, start, down)? * down.length();
        let place = start - Vec3::Y * (fall - DROP);
        let is_free = fall > DROP && taken.iter().all(|other| other.distance(place) > 2.0 * REACH);
        taken.extend(is_free.then_some(place));
        is_free.then_some(place)
    })
}
