//! Dynamic bodies of several parts.

use super::*;

in_both!(
    a_blade_does_not_slip_between_flush_parts,
    flush_parts_weigh_and_slide_as_one_box,
    a_thin_part_does_not_set_the_skin_of_a_thick_one,
);

fn two_halves<D: Dim>() -> Shape<D> {
    Shape::compound([-0.25, 0.25].map(|x| (brick::<D>(0.5, 0.5), Pose::at(v::<D>(x, 0.0))))).unwrap()
}

fn a_blade_does_not_slip_between_flush_parts<D: Space>() {
    for (speed, offset) in [(0.0, 0.0), (300.0, 0.0), (5.0, 1e-5), (300.0, -3e-3)] {
        let mut world = world::<D>(9.81);
        world.add(BodyDef::fixed(D::sheet(&[[offset, -9.0], [offset, 0.0]]))).unwrap();
        let block = world.add(prop(two_halves(), 0.0, 0.3).velocity(v::<D>(0.0, -speed)).lock_rotation()).unwrap();
        assert_no_stall(&run(&mut world, 90));
        near(at(&world, block).at(1), 0.25, 0.01);
        assert!(world.body(block).unwrap().is_sleeping());
    }
}

fn flush_parts_weigh_and_slide_as_one_box<D: Space>() {
    let ends = [two_halves::<D>(), brick(1.0, 0.5)].map(|shape| {
        let mut world = world::<D>(9.81);
        world.add(BodyDef::fixed(strip(&[1; 12]).into())).unwrap();
        let block = world.add(prop(shape, 1.0, 0.25).velocity(v::<D>(8.0, 0.0)).report_contacts(true)).unwrap();
        assert!(run(&mut world, 150).iter().all(|event| event.parts[0] < 2));
        let own = world.body(block).unwrap();
        (own.mass(), own.inertia(), own.position())
    });
    near(ends[0].0, ends[1].0, 1e-9);
    near(ends[0].1, ends[1].1, 1e-9);
    near(ends[0].2, ends[1].2, 0.02);
}

fn a_thin_part_does_not_set_the_skin_of_a_thick_one<D: Space>() {
    let aerial = (
        slab::<D>([-5e-4, 5e-4], [0.5, 1.0]).scaled_by(D::lower(glam::DVec3::new(1.0, 1.0, 0.002))).unwrap(),
        Pose::IDENTITY,
    );
    let radio = Shape::compound([(brick(1.0, 1.0), Pose::IDENTITY), aerial]).unwrap();
    let mut world = world::<D>(9.81);
    floor(&mut world);
    world.add(BodyDef::fixed(slab([9.0, 10.0], [1.2, 2.0]))).unwrap();
    // Its box may be 5 mm deep in a wall, and its aerial may not be half a millimetre.
    world.add(prop(radio.clone(), 0.0, 0.495)).unwrap();
    assert_eq!(refusal(&mut world, |world| world.add(prop(radio.clone(), 9.0, 0.5))), "NO_ROOM");
    let thrown = prop(radio, 3.0, 3.0).velocity(v::<D>(-1.0, -30.0)).angular_velocity(about_z::<D>(2.0));
    world.add(thrown).unwrap();
    assert_no_stall(&run(&mut world, 400));
    assert!(world.bodies().skip(2).all(Body::is_sleeping));
}

#[test]
fn concave_polygons_fall_into_a_heap_that_rests_and_a_cup_holds_a_ball() {
    let mut world = world::<D2>(9.81);
    world.add_bounds([-2.0, 0.0], [2.0, 30.0]).unwrap();
    let random = &mut Random(4);
    for index in 0..12 {
        let corner = |step: u32| glam::DVec2::from_angle(0.628 * f64::from(step)) * random.between(0.15, 0.55);
        let star = Shape::polygon((0..10).map(corner)).unwrap();
        world.add(prop(star, f64::from(index % 3) * 1.2 - 1.2, 0.6 + f64::from(index / 3) * 1.2)).unwrap();
    }
    world.add(BodyDef::fixed(slab([5.0, 9.0], [-1.0, 0.0]))).unwrap();
    let cup = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.95, 1.0], [0.95, 0.05], [0.05, 0.05], [0.05, 1.0], [0.0, 1.0]];
    world.add(prop(Shape::polygon(cup).unwrap(), 6.0, 0.0)).unwrap();
    let pea = world.add(prop(ball(0.02), 6.3, 3.0).velocity([0.0, -200.0])).unwrap();
    assert_no_stall(&run(&mut world, 600));
    near(at(&world, pea).y, 0.07, 0.01);
    assert!(world.bodies().filter(|body| body.position().x < 3.0).all(|body| body.mass() == 0.0 || body.is_sleeping()));
}
