//! What sleeps, what does not, and what wakes a sleeper.

use super::kit::*;
use crate::playground::Random;

in_both! {
    a_bouncy_heap_of_every_shape_falls_asleep,
    a_ball_does_not_sleep_at_the_top_of_its_roll,
    a_sleeper_falls_once_it_is_told_that_a_hook_has_changed,
    a_plate_knows_its_load_awake_and_asleep,
}

fn a_bouncy_heap_of_every_shape_falls_asleep<D: Space>() {
    for count in [12, 60] {
        let mut world = world::<D>(9.81);
        let corner = |side: f64, y: f64| D::Vector::from_fn(|axis| if axis == 1 { y } else { side * 0.8 });
        world.add_bounds(corner(-1.0, 0.0), corner(1.0, 40.0)).unwrap();
        let mut random = Random(count);
        for (shape, level) in solids::<D>(0.2).into_iter().cycle().zip(0..count) {
            let height = 0.5 + 0.6 * level as f64;
            let place = D::Vector::from_fn(|axis| if axis == 1 { height } else { random.between(-0.4, 0.4) });
            world.add(BodyDef::dynamic(shape).at(place).restitution(0.6).rolling_resistance(0.005)).unwrap();
        }
        run(&mut world, 900);
        let awake = world.bodies().filter(|body| body.kind() == BodyKind::Dynamic && !body.is_sleeping()).count();
        assert_eq!(awake, 0, "of {count}");
        assert!(world.bodies().all(|body| body.kind() == BodyKind::Static || body.position().at(1) < 9.0));
    }
}

/// At the bottom of such a heap, balls are squeezed between boxes, where a force that lags would keep them rocking.
#[test]
fn no_ball_keeps_rocking_under_a_deep_heap() {
    for seed in 0..4 {
        let mut world = world::<muro::D2>(9.81);
        world.add_bounds([-4.1, 0.0], [4.1, 30.0]).unwrap();
        let mut random = Random(seed);
        for index in 0..300 {
            let shape = if random.between(0.0, 1.0) < 0.5 { brick(0.4, 0.4) } else { ball(0.2) };
            let [x, y] = [f64::from(index % 15) - 7.0, f64::from(index / 15)]
                .map(|cell| 0.46 * cell + random.between(-0.016, 0.016));
            world.add(free(shape, x, y + 1.2).friction(0.6).restitution(0.2)).unwrap();
        }
        run(&mut world, 720);
        assert!(world.bodies().all(|body| body.kind() == BodyKind::Static || body.is_sleeping()), "seed {seed}");
    }
}

fn a_ball_does_not_sleep_at_the_top_of_its_roll<D: Space>() {
    let pull = 0.02;
    let mut world = World::<D>::with_settings(Settings::new().gravity(v::<D>(-pull, -9.81))).unwrap();
    floor(&mut world);
    let ball = BodyDef::dynamic(ball(0.1)).at(v::<D>(0.0, 0.1)).velocity(v::<D>(0.1, 0.0));
    let ball = world.add(ball.angular_velocity(about_z::<D>(-1.0))).unwrap();
    run(&mut world, 1800);
    let share = if D::N == 2 { 2.0 / 3.0 } else { 5.0 / 7.0 };
    near(at(&world, ball).at(0), 3.0 - share * pull * 450.0, 0.02);
}

struct Trapdoor {
    is_open: bool,
}

impl<D: Dim> Hooks<D> for Trapdoor {
    fn meets(&self, _: &Body<D>, _: &Body<D>) -> bool {
        !self.is_open
    }
}

fn a_sleeper_falls_once_it_is_told_that_a_hook_has_changed<D: Space>() {
    let mut world = world::<D>(10.0);
    let door = world.add(BodyDef::fixed(slab([-1.0, 1.0], [-0.1, 0.0])).hooks(true)).unwrap();
    let load = world.add(BodyDef::dynamic(brick(0.5, 0.5)).at(v::<D>(0.0, 0.25))).unwrap();
    run_with(&mut world, 60, &Trapdoor { is_open: false });
    assert!(world.body(load).unwrap().is_sleeping());
    world.wake_around(door).unwrap();
    run_with(&mut world, 60, &Trapdoor { is_open: true });
    near(at(&world, load).at(1), 0.25 - 5.0, 0.1);
}

fn a_plate_knows_its_load_awake_and_asleep<D: Space>() {
    let mut world = world::<D>(10.0);
    let plate = world.add(BodyDef::fixed(slab([-1.0, 1.0], [-0.1, 0.0]))).unwrap();
    assert_eq!(world.load_on(plate).unwrap(), Vector::ZERO);
    let cube = |y: f64, mass: f64| BodyDef::dynamic(brick(0.5, 0.5)).at(v::<D>(0.0, y)).mass(mass);
    let [_, upper] = [cube(0.25, 3.0), cube(0.75, 20.0)].map(|cube| world.add(cube).unwrap());
    for (ticks, is_asleep) in [(10, false), (60, true)] {
        run(&mut world, ticks);
        assert_eq!(world.body(upper).unwrap().is_sleeping(), is_asleep);
        near(world.load_on(plate).unwrap(), v::<D>(0.0, -230.0), 0.5);
    }
    world.remove(upper).unwrap();
    run(&mut world, 60);
    near(world.load_on(plate).unwrap(), v::<D>(0.0, -30.0), 0.1);
}
