//! Adding, changing and removing joints, and what is refused.

use super::*;

in_both!(
    removing_a_body_removes_its_joints_and_wakes_the_rest,
    joined_bodies_meet_only_if_asked_to,
    an_assembly_is_teleported_whole_or_not_at_all,
    a_body_that_is_teleported_alone_is_drawn_back_without_being_thrown,
    an_edit_that_changes_nothing_wakes_nothing,
    a_bad_joint_is_refused_by_name_and_changes_nothing,
    joints_are_drawn,
);

fn removing_a_body_removes_its_joints_and_wakes_the_rest<D: Space>() {
    let mut world = world::<D>(10.0);
    let post = post(&mut world);
    let links = chain(&mut world, post, &(0..=3).map(|index| v::<D>(0.0, -f64::from(index))).collect::<Vec<_>>());
    run(&mut world, 60);
    assert!(all_sleep(&world));
    assert_eq!(world.assembly(links[1]).unwrap(), links);
    world.remove(links[1]).unwrap();
    assert_eq!((world.joints().len(), world.joints_of(links[2]).unwrap().count()), (1, 0));
    run(&mut world, 60);
    near(at(&world, links[2]).at(1), -7.5, 0.1);
    world.set_enabled(post, false).unwrap();
    run(&mut world, 30);
    near(at(&world, links[0]).at(1), -1.75, 0.1);
    world.remove(post).unwrap();
    assert_eq!(world.joints().len(), 0);
}

fn joined_bodies_meet_only_if_asked_to<D: Space>() {
    let mut world = world::<D>(10.0);
    let floor = floor(&mut world);
    let load = world.add(free(ball(0.5), 0.0, 0.5)).unwrap();
    let rope = world.add_joint(JointDef::rope(floor, load, [v::<D>(0.0, 0.5); 2]).length(0.3).collide(true)).unwrap();
    run(&mut world, 60);
    near(at(&world, load).at(1), 0.5, 1e-3);
    world.edit_joint(rope, |rope| rope.collide(false)).unwrap();
    run(&mut world, 60);
    near(at(&world, load).at(1), 0.2, 1e-3);
    world.remove_joint(rope).unwrap();
    assert!(!only(&run(&mut world, 120), EventKind::Overlap).is_empty());
    near(at(&world, load).at(1), 0.5, 0.011);
}

fn an_assembly_is_teleported_whole_or_not_at_all<D: Space>() {
    let mut world = world::<D>(0.0);
    let wall = world.add(BodyDef::fixed(slab([9.0, 11.0], [2.0, 3.0]))).unwrap();
    let first = world.add(link(v::<D>(-1.0, 0.0), v::<D>(0.0, 0.0), 0.1).velocity(v::<D>(1.0, 0.0))).unwrap();
    let links = chain(&mut world, first, &[0.0, 1.0, 2.0].map(|x| v::<D>(x, 0.0)));
    let (hash, upright) =
        (world.state_hash(), |x: f64| Pose::new(v::<D>(x, 0.0), turned::<D>(std::f64::consts::FRAC_PI_2)));
    assert_eq!(crate::lack_of_room(world.teleport_assembly(first, upright(10.0)).unwrap_err()), [links[1], wall]);
    assert_eq!(world.state_hash(), hash);
    world.teleport_assembly(first, upright(5.0)).unwrap();
    near(at(&world, links[1]), v::<D>(5.0, 2.0), 1e-9);
    near(velocity(&world, first), v::<D>(0.0, 1.0), 1e-9);
    world.add_joint(JointDef::rope(wall, first, [v::<D>(9.0, 2.0), v::<D>(5.0, 0.0)])).unwrap();
    assert_eq!(world.teleport_assembly(first, upright(0.0)).unwrap_err().code(), "ASSEMBLY_IS_ANCHORED");
}

fn a_body_that_is_teleported_alone_is_drawn_back_without_being_thrown<D: Space>() {
    let (mut world, bar, _) = arm::<D>(0.0, |hinge| hinge);
    world.teleport(bar, v::<D>(3.0, 1.0)).unwrap();
    run(&mut world, 120);
    assert!(widest(&world) < 1e-3 && velocity(&world, bar).length() < 0.01);
}

fn an_edit_that_changes_nothing_wakes_nothing<D: Space>() {
    let (mut world, _, hinge) = arm::<D>(10.0, |hinge| hinge);
    for _ in 0..120 {
        world.edit_joint(hinge, |hinge| hinge.motor(Motor::servo(0.0, 1e3))).unwrap();
        world.step();
    }
    assert!(all_sleep(&world));
}

fn a_bad_joint_is_refused_by_name_and_changes_nothing<D: Space>() {
    let (mut world, bar, hinge) = arm::<D>(10.0, |hinge| hinge);
    let (post, other, o, x) = (BodyId(0), post(&mut world), D::Vector::ZERO, v::<D>(1.0, 0.0));
    let (hash, plain) = (world.state_hash(), || JointDef::<D>::hinge(post, bar, o));
    let bad = [
        (JointDef::hinge(bar, bar, o), "JOINED_TO_ITSELF"),
        (JointDef::hinge(post, other, o), "JOINT_WITHOUT_MOVER"),
        (JointDef::hinge(post, BodyId(99), o), "NO_SUCH_BODY"),
        (JointDef::hinge(post, bar, x * f64::NAN), "OUT_OF_RANGE"),
        (JointDef::slider(post, bar, o, o), "ZERO"),
        (JointDef::rod(post, bar, [o, o]), "ROD_WITHOUT_LENGTH"),
        (JointDef::rope(post, bar, [o, x]).length(-1.0), "NEGATIVE"),
        (JointDef::spring(post, bar, [o, x], Spring::new(0.0, 1.0)), "NOT_POSITIVE"),
        (JointDef::weld(post, bar, o).motor(Motor::speed(1.0, 1.0)), "NO_AXIS_FOR_MOTOR"),
        (JointDef::ball(post, bar, o).cone(3.1), if D::N == 2 { "CONE_DOES_NOT_APPLY" } else { "CONE_OUT_OF_RANGE" }),
        (
            JointDef::wheel(post, bar, o, x).axle(x),
            if D::N == 2 { "AXLE_DOES_NOT_APPLY" } else { "AXLE_ALONG_SUSPENSION" },
        ),
        (JointDef::grab(bar, o, -1.0), "NEGATIVE"),
        (plain().limits(1.0, -1.0), "LIMITS_OUT_OF_ORDER"),
        (plain().limits(f64::NAN, 1.0), "LIMITS_OUT_OF_ORDER"),
        (plain().limits(0.0, 0.0).friction(1.0), "DRIVE_ON_LOCKED_AXIS"),
        (plain().motor(Motor::speed(f64::INFINITY, 1.0)), "OUT_OF_RANGE"),
        (plain().length(1.0), "LENGTH_DOES_NOT_APPLY"),
        (plain().target(x), "TARGET_DOES_NOT_APPLY"),
        (plain().id(hinge), "JOINT_ID_IN_USE"),
    ];
    for (def, code) in bad {
        assert_eq!(world.add_joint(def).map_err(|error| error.code()), Err(code));
    }
    assert_eq!(world.edit_joint(hinge, |_| JointDef::hinge(other, bar, o)).unwrap_err().code(), "JOINT_MOVED");
    assert_eq!(world.remove_joint(JointId(7)), Err(Error::NoSuchJoint(JointId(7))));
    assert_eq!(world.state_hash(), hash);
}

fn joints_are_drawn<D: Space>() {
    let (world, bar, _) = arm::<D>(0.0, |hinge| hinge);
    let lines = world.debug_lines(debug::Options::only([debug::Layer::Joints]));
    assert_eq!(lines.len(), D::N + 1);
    assert_eq!((lines[D::N].from, lines[D::N].to, lines[D::N].body), (v::<D>(1.0, 0.0), D::Vector::ZERO, Some(bar)));
}
