//! The heap that a world holds for each triangle and each body, once it has stepped.

use crate::box3d::b3GetByteCount;
use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, Work};
use crate::stage::{self, Form, Kind, Prop, Scene, Sleeping, Stage, Sweeping};
use anyhow::Result;
use rapier3d::math::Vector as Vec3;

const BODIES: usize = 10_000;
const TICKS: usize = 5;

pub fn run(setup: &Setup) -> Result<Results> {
    let level = Scene { props: vec![Prop::fixed(Form::Mesh(setup.level.clone()), Vec3::ZERO)], ..Scene::default() };
    let cell = |index: usize| Vec3::new((index % 50) as f32, (index / 2500) as f32, (index / 50 % 50) as f32);
    let ball = |index| Prop::new(Kind::Free, Form::Ball(0.05), cell(index), Vec3::X * 5.0);
    let flight = Scene { props: (0..BODIES).map(ball).collect(), ..Scene::default() };
    let place = |index| cell(index) * Vec3::new(1.5, 1.0, 1.5);
    let cube = |index| Prop::new(Kind::Free, Form::Cuboid(Vec3::splat(0.5)), place(index), Vec3::ZERO);
    let floor = Prop::fixed(Form::Cuboid(Vec3::new(100.0, 0.5, 100.0)), -Vec3::Y);
    let props = (0..BODIES).map(cube).chain([floor]).collect();
    let stacks = Scene { props, gravity: Vec3::Y * -9.81, friction: 0.5, ..Scene::default() };
    let scenes = [
        ("Bytes for a triangle of the level", level, setup.level.indices.len()),
        ("Bytes for a ball in flight, of 10,000", flight, BODIES),
        ("Bytes for a box in a stack of four, of 10,000, with its contacts", stacks, BODIES),
    ];
    let weigh = |engine: &dyn Fn(&Scene) -> Result<Stage>| -> Work {
        let each = |&(name, ref scene, count): &(_, Scene, usize)| {
            Ok(Evidence::shown(name, (bytes(|| engine(scene))? / count as f64).round()))
        };
        scenes.iter().map(each).collect()
    };
    setup.count(&[
        (MURO, &|_| weigh(&|scene| stage::muro::<muro::D3>(scene, Sleeping::Allowed))),
        ("Rapier", &|_| weigh(&|scene| stage::rapier(scene, Sweeping::Stock))),
        ("Box3D", &|_| weigh(&|scene| stage::box3d(scene, Sweeping::Stock))),
    ])
}

/// Rust's allocations are counted by the allocator, and Box3D's by Box3D.
fn bytes(build: impl FnOnce() -> Result<Stage>) -> Result<f64> {
    let (before, mut kept) = (unsafe { b3GetByteCount() }, None);
    let counted = allocation_counter::measure(|| {
        kept = Some(build().and_then(|mut step| {
            (0..TICKS).try_for_each(|_| step(&mut Stopwatch::default()).map(drop)).map(|()| step)
        }));
    });
    let bytes = counted.bytes_current as f64 + f64::from(unsafe { b3GetByteCount() } - before);
    kept.transpose().map(|_| bytes)
}
