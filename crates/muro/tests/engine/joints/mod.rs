//! Joints, each test in both dimensions. Gaps are worked out from the bodies' poses.

mod company;
mod edits;
mod holding;
mod kinds;
mod ragdolls;

use crate::bodies::kit::*;

/// Something fixed to join to, which nothing meets.
fn post<D: Dim>(world: &mut World<D>) -> BodyId {
    world.add(BodyDef::fixed(ball(0.01)).layers(0)).unwrap()
}

/// A capsule between two points, which meets everything but its like.
fn link<D: Dim>(from: D::Vector, to: D::Vector, radius: f64) -> BodyDef<D> {
    let half = (to - from) * 0.5;
    BodyDef::dynamic(Shape::capsule_between(-half, half, radius).unwrap()).at(from + half).mass(1.0).group(1)
}

/// Links from one point to the next, the first of which hangs from `first`.
fn chain<D: Dim>(world: &mut World<D>, first: BodyId, points: &[D::Vector]) -> Vec<BodyId> {
    let mut links = vec![first];
    for ends in points.windows(2) {
        links.push(world.add(link(ends[0], ends[1], 0.1 * (ends[1] - ends[0]).length())).unwrap());
        world.add_joint(JointDef::ball(links[links.len() - 2], links[links.len() - 1], ends[0])).unwrap();
    }
    links.split_off(1)
}

/// How far apart a joint's anchors are.
fn gap<D: Dim>(world: &World<D>, joint: &Joint<D>) -> f64 {
    let [first, second] =
        [0, 1].map(|side| world.body(joint.bodies()[side]).unwrap().pose().apply(joint.frames()[side].position));
    (second - first).length()
}

fn widest<D: Dim>(world: &World<D>) -> f64 {
    world.joints().map(|joint| gap(world, joint)).fold(0.0, f64::max)
}

/// Steps, and calls `check` after every tick. Nothing may stall or strain.
#[track_caller]
fn watch<D: Dim>(world: &mut World<D>, ticks: u32, mut check: impl FnMut(&World<D>)) {
    for _ in 0..ticks {
        world.step();
        let trouble =
            world.events().iter().find(|event| matches!(event.kind, EventKind::Stall | EventKind::JointStrain { .. }));
        assert!(trouble.is_none(), "{trouble:?}");
        check(world);
    }
}

fn all_sleep<D: Dim>(world: &World<D>) -> bool {
    world.bodies().all(|body| body.kind() != BodyKind::Dynamic || body.is_sleeping())
}

/// A bar of 2 m and 10 kg along x, hinged at the origin.
fn arm<D: Dim>(gravity: f64, finish: impl FnOnce(JointDef<D>) -> JointDef<D>) -> (World<D>, BodyId, JointId) {
    let mut world = world(gravity);
    let post = post(&mut world);
    let bar = world.add(BodyDef::dynamic(brick(2.0, 0.1)).at(v::<D>(1.0, 0.0)).mass(10.0)).unwrap();
    let hinge = world.add_joint(finish(JointDef::hinge(post, bar, D::Vector::ZERO))).unwrap();
    (world, bar, hinge)
}

fn position<D: Dim>(world: &World<D>, joint: JointId) -> f64 {
    world.joint(joint).unwrap().position()
}
