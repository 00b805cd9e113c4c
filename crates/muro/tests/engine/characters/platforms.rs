//! Kinematic bodies that carry, push and crush.

use super::rig::*;
use muro::{BodyDef, ContactEdit, Controller, D3, EventKind, Hooks, Shape, Vector, WhenBlocked};

in_2d_and_3d!(
    a_floor_carries_it,
    it_stays_on_a_lift_that_turns_back_unless_snap_is_off,
    it_stays_on_a_tilting_plank,
    a_jump_keeps_the_platforms_velocity,
    a_belt_carries_it,
    it_steps_up_on_a_rising_lift,
    a_wall_pushes_it_at_any_speed,
    a_squeeze_is_reported_and_never_takes_it_through_the_wall,
    a_lift_crushes_it_against_the_ceiling,
    a_push_passes_down_a_row_of_characters,
    a_wall_wipes_it_off_a_platform,
    it_changes_from_platform_to_ledge_once,
    an_item_rides_up_to_a_ledge_without_jitter,
);

fn a_floor_carries_it<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::new(setup, 10.0);
        let raft = rig.add(rig.mover([-3.0, 3.0], [-0.1, 0.0], [3.0, 0.0]).friction(0.0));
        rig.spawn(0.0, 0.0);
        rig.run_grounded(10.0);
        near(rig.x(), 30.0, 1e-6);
        let ground = rig.state().ground().unwrap();
        assert_eq!(ground.body, raft);
        near((ground.velocity - rig.xy(3.0, 0.0)).length(), 0.0, 1e-9);
        rig.walk(-2.0, 0.0);
        rig.run_grounded(1.0);
        near(rig.x(), 31.0, 1e-6);
    }
}

fn it_stays_on_a_lift_that_turns_back_unless_snap_is_off<D: Space>() {
    for (setup, snap) in setups().flat_map(|setup| [(setup, 0.3), (setup, 0.0)]) {
        let mut rig = Rig::<D>::new(setup, 10.0);
        let lift = rig.add(rig.mover([-1.0, 1.0], [-0.1, 0.0], [0.0, 5.0]));
        rig.spawn(0.0, 0.0);
        rig.control(Controller::new().snap(snap * setup.metre));
        rig.run_grounded(1.0);
        near(rig.feet(), 5.0, 1e-6);
        rig.set_velocity(lift, 0.0, -20.0);
        rig.watch(0.5, |rig| assert_eq!(rig.grounded(), snap > 0.0));
        near(rig.feet(), if snap > 0.0 { -5.0 } else { 6.25 }, 1e-6);
    }
}

#[test]
fn a_turntable_carries_it_round() {
    for setup in setups() {
        let mut rig = Rig::<D3>::new(setup, 10.0);
        rig.add(rig.mover([-3.0, 3.0], [-0.1, 0.0], [0.0; 2]).angular_velocity([0.0, 90f64.to_radians(), 0.0]));
        rig.spawn(2.0, 0.0);
        rig.run_grounded(1.0);
        near((rig.at(rig.hero) - xyz::<D3>(0.0, rig.height() / 2.0, -2.0)).length(), 0.0, 1e-4);
    }
}

fn it_stays_on_a_tilting_plank<D: Space>() {
    for (setup, x) in setups().flat_map(|setup| [(setup, 2.0), (setup, -2.0)]) {
        let mut rig = Rig::<D>::new(setup, 10.0);
        let spin = D::lower_angular(xyz::<D3>(0.0, 0.0, 0.5));
        let plank = rig.add(rig.mover([-4.0, 4.0], [-0.1, 0.0], [0.0; 2]));
        rig.spawn(x, 0.0);
        rig.tick();
        rig.world.set_angular_velocity(plank, spin).unwrap();
        rig.run_grounded(1.0);
        near(rig.x(), x * libm::cos(0.5), 0.15);
        near(rig.feet(), rig.x() * libm::tan(0.5), 0.25);
    }
}

fn a_jump_keeps_the_platforms_velocity<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::new(setup, 10.0);
        rig.add(rig.mover([-1.0, 1.0], [-0.1, 0.0], [8.0, 2.0]));
        rig.spawn(0.0, 0.0);
        rig.run(0.5);
        rig.jump(5.0);
        rig.run(0.5);
        near(rig.feet(), 2.0 + 1.25, 1e-6);
        near((rig.world.body(rig.hero).unwrap().velocity() - rig.xy(8.0, 2.0)).length(), 0.0, 1e-6);
        rig.run(1.0);
        near(rig.x(), 16.0, 1e-6);
        assert!(rig.grounded());
    }
}

fn a_belt_carries_it<D: Space>() {
    struct Belt;
    impl<D: Space> Hooks<D> for Belt {
        fn edit_contact(&self, contact: &mut ContactEdit<D>) {
            contact.set_surface_velocity(xyz::<D>(2.0, 0.0, 0.0));
        }
    }
    let mut rig = Rig::<D>::new(USUAL, 10.0);
    rig.add(BodyDef::fixed(rig.slab([-9.0, 9.0], [-1.0, 0.0])).hooks(true));
    rig.spawn(0.0, 0.0);
    (0..60).for_each(|_| rig.world.step_with(&Belt));
    near(rig.x(), 2.0, 1e-6);
}

fn it_steps_up_on_a_rising_lift<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::new(setup, 10.0);
        for (x, top) in [(-9.0, 0.0), (1.0, 0.25)] {
            rig.add(rig.mover([x, 9.0], [-1.0, top], [-2.0, 6.0]));
        }
        rig.spawn(0.0, 0.0);
        rig.walk(3.0, 0.0);
        rig.run_grounded(1.0);
        near(rig.x(), 1.0, 5e-3);
        near(rig.feet(), 6.25, 1e-3);
    }
}

fn a_wall_pushes_it_at_any_speed<D: Space>() {
    for (ticks, gravity) in [(1.0, 0.0), (60.0, 0.0), (1.0, 10.0), (60.0, 10.0)] {
        let mut rig = Rig::<D>::new(BOX, gravity);
        rig.block([-9.0, 9.0], [-1.0, -0.5]);
        let wall = rig.add(rig.mover([-1.1, -1.0], [-3.0, 3.0], [180.0 / ticks, 0.0]));
        rig.spawn_shape(rig.cuboid(1.0, 1.0), 0.0, 0.0);
        rig.run(ticks / 60.0);
        near(rig.x(), 2.5, 1e-3);
        rig.set_velocity(wall, 0.0, 0.0);
        rig.watch(0.1, |rig| near(rig.x(), 2.5, 1e-3));
    }
}

fn a_squeeze_is_reported_and_never_takes_it_through_the_wall<D: Space>() {
    for policy in [WhenBlocked::Stop, WhenBlocked::Crush] {
        let mut rig = Rig::<D>::new(BOX, 0.0);
        let wall = rig.block([2.0, 2.1], [-5.0, 5.0]);
        let pusher = rig.add(rig.mover([-2.0, -1.0], [-5.0, 5.0], [6.0, 0.0]).when_blocked(policy));
        rig.spawn_shape(rig.cuboid(1.0, 1.0), 0.0, 0.0);
        rig.run(20.0 / 60.0);
        near(rig.x(), 1.5, 1e-9);
        rig.tick();
        let EventKind::Crush { against, shortfall, .. } = rig.troubles[0].kind else { panic!("{:?}", rig.troubles) };
        assert_eq!((rig.troubles[0].bodies, against), ([rig.hero, pusher], wall));
        near(shortfall, 0.1, 1e-3);
        for _ in 21..60 {
            rig.tick();
            near(rig.x(), 1.5, 2e-4);
        }
        assert_eq!(rig.world.body(rig.hero).unwrap().is_enabled(), policy == WhenBlocked::Stop);
        near(rig.at(pusher).at(0), if policy == WhenBlocked::Stop { 2.0 } else { 6.0 }, 1e-3);
    }
}

fn a_lift_crushes_it_against_the_ceiling<D: Space>() {
    for (setup, policy) in setups().flat_map(|setup| [(setup, WhenBlocked::Stop), (setup, WhenBlocked::Crush)]) {
        let mut rig = Rig::<D>::new(setup, 10.0);
        rig.block([-1.0, 1.0], [rig.height() + 1.01, 5.0]);
        let lift = rig.add(rig.mover([-9.0, 9.0], [-0.1, 0.0], [0.0, 2.0]).when_blocked(policy));
        rig.spawn(0.0, 0.0);
        (0..setup.rate as u32).for_each(|_| rig.tick());
        near(rig.feet(), 1.01, 1e-3);
        assert!(!rig.troubles.is_empty() && rig.troubles.iter().all(|event| event.kind != EventKind::Stall));
        if policy == WhenBlocked::Stop {
            rig.walk(3.0, 0.0);
            (0..setup.rate as u32).for_each(|_| rig.tick());
            assert!(rig.x() > 2.9 && rig.at(lift).at(1) > 2.0, "it walks out, and the lift goes on: {}", rig.x());
        } else {
            assert!(!rig.world.body(rig.hero).unwrap().is_enabled());
        }
    }
}

fn a_push_passes_down_a_row_of_characters<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        rig.block([6.0, 7.0], [0.0, 3.0]);
        let pusher = rig.add(rig.mover([-2.0, -1.0], [0.0, 3.0], [4.0, 0.0]));
        let row = [0.0, 1.0, 2.0].map(|x| rig.add(rig.person(x, 0.0)));
        rig.run(1.0);
        (0..setup.rate as u32).for_each(|_| rig.tick());
        row.iter().zip([4.0, 4.8, 5.6]).for_each(|(&id, x)| near(rig.at(id).at(0), x, 5e-3));
        near(rig.at(pusher).at(0), 4.6, 5e-3);
        assert!(!rig.troubles.is_empty() && rig.troubles.iter().all(|event| event.kind != EventKind::Stall));
    }
}

fn a_wall_wipes_it_off_a_platform<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::new(setup, 10.0);
        rig.block([2.0, 3.0], [-9.0, 3.0]);
        rig.add(rig.mover([-1.0, 1.0], [-0.1, 0.0], [2.0, 0.0]));
        rig.spawn(0.0, 0.0);
        rig.run_grounded(1.2);
        near(rig.x(), 1.6, 1e-3);
        rig.run(1.0);
        assert!(rig.feet() < -1.0);
    }
}

fn it_changes_from_platform_to_ledge_once<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::new(setup, 10.0);
        rig.add(rig.mover([-9.0, 1.0], [-0.1, 0.0], [1.0, 0.0]));
        let ledge = rig.block([1.5, 9.0], [-1.0, 0.0]);
        rig.spawn(0.0, 0.0);
        let (mut last, mut changes) = ((0.0, None), 0);
        rig.watch(3.0, |rig| {
            assert!(rig.grounded() && rig.x() >= last.0);
            changes += u32::from(last.1.is_some_and(|ground| Some(ground) != rig.ground()));
            last = (rig.x(), rig.ground());
        });
        assert_eq!((changes, rig.ground()), (1, Some(ledge)));
        near(rig.x(), 1.5, 0.05);
    }
}

/// The platform ends level with a ledge, or wipes the item off against a higher one.
fn an_item_rides_up_to_a_ledge_without_jitter<D: Space>() {
    for (top, round) in [(0.0, false), (0.5, false), (0.5, true)] {
        let mut rig = Rig::<D>::new(BOX, 10.0);
        rig.add(rig.mover([-9.0, 1.0], [-0.1, 0.0], [1.0, 0.0]));
        rig.block([1.5, 9.0], [-1.0, top]);
        let shape = if round { Shape::ball(0.2).unwrap() } else { rig.cuboid(0.4, 0.4) };
        let item = rig.add(BodyDef::dynamic(shape).at(rig.xy(0.0, 0.2)).velocity(rig.xy(1.0, 0.0)));
        let (mut last, mut backward, mut again) = (0.0, 0.0, 0.0);
        rig.watch(4.0, |rig| {
            near(rig.at(item).at(1), 0.2, 0.01);
            let moved = rig.at(item).at(0) - last;
            (last, backward) = (last + moved, backward + f64::max(-moved, 0.0));
            again += if backward > 0.0 { moved.max(0.0) } else { 0.0 };
        });
        assert!(last > 1.25 && f64::min(backward, again) < 1e-3, "it went back by {backward}, and on by {again}");
    }
}
