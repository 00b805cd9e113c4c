//! Events, hooks and one-way surfaces.

use super::kit::*;
use EventKind::{ContactBegin, ContactEnd, Impulse};

fn a_contact_begins_once_outlasts_sleep_and_ends_once<D: Space>() {
    let mut world = world::<D>(10.0);
    let ground = floor(&mut world);
    let lower = world.add(free(brick(1.0, 1.0), 0.0, 0.7)).unwrap();
    let upper = world.add(free(brick(0.5, 0.5), 0.0, 2.0)).unwrap();
    let kinds = |events: Vec<Event<D>>| events.iter().map(|event| (event.kind, event.bodies)).collect::<Vec<_>>();
    assert_eq!(kinds(run(&mut world, 200)), [(ContactBegin, [lower, ground]), (ContactBegin, [lower, upper])]);
    assert!(world.body(upper).unwrap().is_sleeping());
    world.wake(upper).unwrap();
    assert_eq!(run(&mut world, 100), []);
    world.set_velocity(upper, v::<D>(0.0, 20.0)).unwrap();
    assert_eq!(kinds(run(&mut world, 10)), [(ContactEnd, [lower, upper])]);
    world.remove(lower).unwrap();
    assert_eq!(kinds(run(&mut world, 10)), [(ContactEnd, [lower, ground])]);
}

fn events_come_in_time_order_and_only_on_request<D: Space>() {
    for wanted in [true, false] {
        let mut world = world::<D>(0.0);
        world.add_bounds(D::Vector::splat(-3.0), D::Vector::splat(3.0)).unwrap();
        for i in 0..5 {
            let shot = free(ball(0.2), f64::from(i) - 2.0, 0.0).velocity(v::<D>(700.0, 100.0 * f64::from(i)));
            world.add(shot.restitution(1.0).report_contacts(wanted)).unwrap();
        }
        let events = run(&mut world, 10);
        assert!(events.is_sorted_by_key(|event| event.time));
        assert_eq!(events.len() > 100, wanted);
        assert_eq!(events.is_empty(), !wanted);
        assert_eq!(only(&events, ContactBegin).len(), only(&events, ContactEnd).len());
    }
}

fn impulses_add_up_to_the_weight_and_the_blow<D: Space>() {
    let mut world = World::<D>::with_settings(settings(10.0).sleeping(false)).unwrap();
    floor(&mut world);
    world.add(BodyDef::dynamic(brick(1.0, 1.0)).at(v::<D>(0.0, 3.0)).mass(3.0).report_impulses(true)).unwrap();
    let events = run(&mut world, 120);
    assert!(events.iter().all(|event| event.kind == Impulse));
    near(events.iter().map(|event| event.impulse).sum(), 3.0 * 10.0 * 2.0, 0.5);
    near(events.last().unwrap().impulse, 0.5, 1e-3);
}

fn any_number_of_simultaneous_contacts_is_reported<D: Space>() {
    let mut world = world::<D>(0.0);
    (0..500).for_each(|i| _ = world.add(BodyDef::fixed(slab([1.0, 1.01], [-1.0 - f64::from(i), 1.0]))).unwrap());
    let shot = world.add(free(brick(0.4, 0.4), 0.0, 0.0).velocity(v::<D>(100.0, 0.0))).unwrap();
    assert_eq!(only(&run(&mut world, 5), ContactBegin).len(), 500);
    near(at(&world, shot), v::<D>(0.8, 0.0), 1e-6);
}

/// Bodies with the same user data pass through each other; and a wall's user data says what it does to a contact.
struct Rules;

impl<D: Dim> Hooks<D> for Rules {
    fn meets(&self, first: &Body<D>, second: &Body<D>) -> bool {
        first.user_data() != second.user_data()
    }

    fn edit_contact(&self, contact: &mut ContactEdit<D>) {
        match contact.bodies()[1].user_data() {
            10 => contact.veto(),
            11 => contact.set_restitution(1.0),
            12 => contact.set_surface_velocity(v::<D>(2.0, 0.0)),
            _ => contact.set_friction(f64::NAN),
        }
    }
}

fn hooks_filter_veto_and_change_contacts<D: Space>() {
    for (kind, speed) in [BodyKind::Static, BodyKind::Dynamic].into_iter().flat_map(|kind| [(kind, 6.0), (kind, 600.0)])
    {
        for (data, after) in [(1, 1.0), (10, 1.0), (11, -1.0), (2, 0.0)] {
            let mut world = world::<D>(0.0);
            let shot =
                world.add(free(ball(0.1), 0.0, 0.0).velocity(v::<D>(speed, 0.0)).user_data(1).hooks(true)).unwrap();
            world.add(BodyDef::new(kind, slab([1.0, 1.5], [-1.0, 1.0])).mass(1e12).user_data(data)).unwrap();
            let events = run_with(&mut world, 30, &Rules);
            near(velocity(&world, shot), v::<D>(speed * after, 0.0), 1e-3);
            assert_eq!(only(&events, ContactBegin).is_empty(), after == 1.0);
            assert_eq!(at(&world, shot).at(0) > 2.0, after == 1.0);
        }
    }
}

fn a_hook_makes_a_conveyor_belt<D: Space>() {
    let mut world = world::<D>(10.0);
    world.add(BodyDef::fixed(slab([-50.0, 50.0], [-1.0, 0.0])).user_data(12).hooks(true)).unwrap();
    let parcel = world.add(BodyDef::dynamic(brick(1.0, 0.5)).at(v::<D>(0.0, 0.25))).unwrap();
    run_with(&mut world, 60, &Rules);
    near(velocity(&world, parcel), v::<D>(2.0, 0.0), 1e-3);
}

fn a_one_way_surface_holds_from_its_side_only<D: Space>() {
    for (shape, speed) in
        solids::<D>(0.2).into_iter().flat_map(|shape| [8.0, 600.0].map(|speed| (shape.clone(), speed)))
    {
        let mut world = world::<D>(10.0);
        world.add(BodyDef::fixed(slab([-2.0, 2.0], [-0.1, 0.0])).one_way(v::<D>(0.0, 1.0))).unwrap();
        let rising = world.add(free(shape.clone(), 0.0, -1.0).velocity(v::<D>(0.0, speed))).unwrap();
        let crossing = world
            .add(free(shape, -3.0, -0.05).velocity(v::<D>(speed, 0.0)).gravity_scale(0.0).layers(2).collides_with(1))
            .unwrap();
        world.set_layers(rising, 4, 1).unwrap();
        assert_eq!(run(&mut world, 45), []);
        assert!(at(&world, rising).at(1) > 1.0 && at(&world, crossing).at(0) > 2.5);
        world.set_velocity(rising, v::<D>(0.0, -speed)).unwrap();
        run(&mut world, 120);
        near(at(&world, rising), v::<D>(0.0, 0.2), 2e-3);
    }
}

in_both!(
    a_contact_begins_once_outlasts_sleep_and_ends_once,
    events_come_in_time_order_and_only_on_request,
    impulses_add_up_to_the_weight_and_the_blow,
    any_number_of_simultaneous_contacts_is_reported,
    hooks_filter_veto_and_change_contacts,
    a_hook_makes_a_conveyor_belt,
    a_one_way_surface_holds_from_its_side_only,
);
