//! The heap that a world holds for each triangle and each body, once it has stepped.

use crate::box3d::b3GetByteCount;
use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, Work};
use crate::stage::{self, Builder, Form, Kind, Prop, Scene};
use anyhow::Result;
use rapier3d::math::Vector as Vec3;

const BODIES: usize = 10_000;
const TICKS: usize = 5;
const TRIANGLE: &str = "Bytes for a triangle of the level";

pub fn run(setup: &Setup) -> Result<Results> {
    let scene = |props| Scene { props, may_sleep: true, ..Scene::default() };
    let level = scene(vec![Prop::fixed(Form::Mesh(setup.level.clone()), Vec3::ZERO)]);
    let cell = |index: usize| Vec3::new((index % 50) as f32, (index / 2500) as f32, (index / 50 % 50) as f32);
    let ball = |index| Prop::new(Kind::Free, Form::Ball(0.05), cell(index), Vec3::X * 5.0);
    let flight = scene((0..BODIES).map(ball).collect());
    let place = |index| cell(index) * Vec3::new(1.5, 1.0, 1.5);
    let cube = |index| Prop::new(Kind::Free, Form::Cuboid(Vec3::splat(0.5)), place(index), Vec3::ZERO);
    let floor = Prop::fixed(Form::Cuboid(Vec3::new(100.0, 0.5, 100.0)), -Vec3::Y);
    let props = (0..BODIES).map(cube).chain([floor]).collect();
    let stacks = Scene { gravity: Vec3::Y * -9.81, friction: 0.5, ..scene(props) };
    let scenes = [
        (TRIANGLE, level, setup.level.indices.len()),
        ("Bytes for a ball in flight, of 10,000", flight, BODIES),
        ("Bytes for a box in a stack of four, of 10,000, with its contacts", stacks, BODIES),
    ];
    let weigh = |build: Builder| -> Work {
        let each = |&(name, ref scene, count): &(_, Scene, usize)| {
            Ok(Evidence::shown(name, (bytes(build, scene)? / count as f64).round()))
        };
        scenes.iter().map(each).collect()
    };
    setup.count(&[
        (MURO, &|_| weigh(stage::muro::<muro::D3>)),
        ("Rapier", &|_| weigh(stage::rapier)),
        ("Box3D", &|_| weigh(stage::box3d)),
        #[cfg(all(feature = "jolt", target_env = "gnu"))]
        (crate::race::JOLT, &|_| jolt(&setup.level)),
    ])
}

/// Rust's allocations are counted by the allocator, and Box3D's by Box3D.
fn bytes(build: Builder, scene: &Scene) -> Result<f64> {
    let (before, mut kept) = (unsafe { b3GetByteCount() }, None);
    let counted = allocation_counter::measure(|| {
        kept = Some(build(scene).and_then(|mut stage| stage.run(TICKS, &mut Stopwatch::default()).map(|_| stage)));
    });
    let bytes = counted.bytes_current as f64 + f64::from(unsafe { b3GetByteCount() } - before);
    kept.transpose().map(|_| bytes)
}

/// The level alone, by glibc's count. A world of Jolt's takes the room that it is told to, whatever it holds.
#[cfg(all(feature = "jolt", target_env = "gnu"))]
fn jolt(level: &crate::level::Level) -> Work {
    use crate::jolt::JoltShape;
    let in_use = || {
        let heap = unsafe { libc::mallinfo2() };
        (heap.uordblks + heap.hblkhd) as f64
    };
    // The first shape also sets Jolt itself up.
    JoltShape::empty()?;
    let before = in_use();
    let _mesh = JoltShape::mesh(level)?;
    Ok(vec![Evidence::shown(TRIANGLE, ((in_use() - before) / level.indices.len() as f64).round())])
}
