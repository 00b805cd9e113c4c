//! Small, fast, perfectly elastic balls in the closed level, without gravity.
//!
//! Every peer sweeps them against the level. When the balls meet they also get the flag for continuous collision,
//! though of the peers only Jolt sweeps one bullet against another.

use crate::level::{Level, Survey, gather};
use crate::load::Load;
use crate::race::{Evidence, Results, Setup, Stopwatch, TICK, Work};
use crate::random::Random;
use crate::stage::{self, Form, IN_3D, Kind, Prop, Scene, Stage, Sweeping};
use anyhow::Result;
use rapier3d::math::Vector as Vec3;
use rapier3d::prelude::Ball;
use std::collections::HashSet;

const COUNT: usize = 10_000;
const WARM_UP: usize = 3;
const TICKS: usize = 8;
const RADIUS: f32 = 0.05;
const SPEED: f32 = 60.0;

pub struct Bullets {
    room: Level,
    scene: Scene,
}

pub fn level_only(setup: &Setup) -> Result<Results> {
    Bullets::new(&setup.level, false)?.race(setup)
}

pub fn with_sensor(setup: &Setup) -> Result<Results> {
    let mut bullets = Bullets::new(&setup.level, false)?;
    let far_away = bullets.room.bounds().1 + 100.0;
    bullets.scene.props.push(Prop::new(Kind::Sensor, Form::Ball(1.0), far_away, Vec3::ZERO));
    bullets.race(setup)
}

pub fn meeting(setup: &Setup) -> Result<Results> {
    Bullets::new(&setup.level, true)?.race(setup)
}

impl Bullets {
    pub fn new(level: &Level, meeting: bool) -> Result<Self> {
        let room = level.in_room();
        let (survey, mut random) = (Survey::of(&room)?, Random(6));
        // No two balls start in overlap: a ball keeps the others out of its cell and the 26 around it.
        let mut taken = HashSet::new();
        let bullets = gather(COUNT, || {
            let position = survey.try_place(&Ball::new(2.0 * RADIUS), &mut random)?;
            let cell = (position / (2.0 * RADIUS)).floor().to_array().map(|coordinate| coordinate as i32);
            let neighbour =
                |index: i32| [cell[0] + index % 3 - 1, cell[1] + index / 3 % 3 - 1, cell[2] + index / 9 - 1];
            if (0..27).any(|index| taken.contains(&neighbour(index))) {
                return None;
            }
            taken.insert(cell);
            let bullet = Prop::new(Kind::Free, Form::Ball(RADIUS), position, random.direction() * SPEED);
            Some(Prop { is_solitary: !meeting, ..bullet })
        })?;
        let scene = Scene {
            props: [Prop::fixed(Form::Mesh(room.clone()), Vec3::ZERO)].into_iter().chain(bullets).collect(),
            restitution: 1.0,
            sweeping: if meeting { Sweeping::Flagged } else { Sweeping::Walls },
            shares_shapes: true,
            ..Scene::default()
        };
        Ok(Self { room, scene })
    }

    fn race(&self, setup: &Setup) -> Result<Results> {
        stage::race(setup, IN_3D, &self.scene, &|_, stage, watch| self.play(stage, watch))
    }

    pub fn muro(&self, load: Load, watch: &mut Stopwatch) -> Work {
        let (low, high) = self.room.bounds();
        self.play(stage::muro_under(&self.scene, load, high.x - low.x)?, watch)
    }

    /// An exact engine keeps all the energy, and covers all the distance but for the corners that a bounce cuts off
    /// a tick's straight line.
    fn play(&self, mut stage: Stage, watch: &mut Stopwatch) -> Work {
        let mut positions = self.scene.free_positions(&stage.run(WARM_UP, &mut Stopwatch::default())?);
        let mut distance = 0.0;
        for _ in 0..TICKS {
            let before = std::mem::replace(&mut positions, self.scene.free_positions(&stage.run(1, watch)?));
            distance += positions.iter().zip(before).map(|(a, b)| f64::from(a.distance(b))).sum::<f64>();
        }
        let count = positions.len() as f64;
        let energies = self.scene.of_free(stage.velocities()).map(|velocity| (velocity / SPEED).length_squared());
        Ok(vec![
            Evidence::within("share of the distance", distance / (f64::from(SPEED * TICK) * count * TICKS as f64), 0.1),
            Evidence::shown("share of the energy", energies.map(f64::from).sum::<f64>() / count),
            Evidence::escaped(self.room.count_outside(positions.into_iter())),
        ])
    }
}
