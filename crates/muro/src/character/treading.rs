//! Whether a character stands on a loose body, steps onto it or kicks it aside.

use muro_geometry::raw::separation;
use muro_geometry::{Dim, Pose, Vector};

use crate::base::StepContext;
use crate::base::tolerance::{LITTER, UPRIGHT};
use crate::body::{Body, BodyKind, WalkRules};
use crate::contact::for_part_pairs;

/// What a character makes of a dynamic body that it touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tread {
    /// It stands on it.
    On,
    /// It is about to step onto it.
    Onto,
    Against,
}

/// How a character takes a dynamic body that lies along `normal` from it, and the direction in which the two then push each
/// other. Below its waist that is level or upright: a slanted force would squirt a can out, and make a ramp of it.
pub(crate) fn tread<D: Dim>(
    context: &StepContext<D>,
    bodies: [&Body<D>; 2],
    poses: [&Pose<D>; 2],
    normal: D::Vector,
    is_walking: bool,
) -> (Tread, D::Vector) {
    let [walker, thing] = bodies;
    let Some(character) = walker.character().filter(|own| !own.controller.flying) else {
        return (Tread::Against, normal);
    };
    let rules = character.controller.rules(context);
    let up = rules.up;
    let is_below = -normal.dot(up) > UPRIGHT;
    let is_ground = character.stance.ground.is_some_and(|ground| ground.body == thing.id);
    let is_flat = rules.is_walkable(-normal);
    let level = normal.across(up).unit().filter(|_| is_below).unwrap_or(normal);
    if !is_walking {
        // A fall slides off a steep side, unless that is of litter.
        let side = if is_litter(walker, thing) { level } else { normal };
        return if is_flat { (Tread::On, -up) } else { (Tread::Against, side) };
    }
    // A heavy blow on the head would else squirt the character out.
    let is_falling = (thing.velocity.linear - walker.velocity.linear).dot(up) < -context.tolerances.push_out();
    if rules.is_ceiling(-normal) && is_falling && thing.inertia.mass > walker.inertia.mass {
        return (Tread::Against, up);
    }
    let is_level_with_feet = || thing.top(poses[1], up) <= walker.feet(poses[0], up) + walker.form.skin;
    let grip = thing.material.friction * (context.gravity * thing.gravity_scale).length();
    let is_heavy = thing.inertia.mass * grip >= character.thrust(context, walker) * walker.inertia.mass;
    let is_firm = is_ground || is_heavy || thing.is_tied || thing.form.extent > 2.0 * walker.form.inradius;
    let is_on_edge = is_ground && is_below && character.stance.ground.is_some_and(|ground| ground.normal == up);
    if (is_flat && is_firm)
        || (up != Vector::ZERO && is_level_with_feet())
        || (is_on_edge && is_low(context, &rules, bodies, poses))
    {
        return (Tread::On, -up);
    }
    (if is_firm && is_low(context, &rules, bodies, poses) { Tread::Onto } else { Tread::Against }, level)
}

/// Whether a step's height would clear what is near of the second body.
pub(super) fn is_low<D: Dim>(
    context: &StepContext<D>,
    rules: &WalkRules<D>,
    bodies: [&Body<D>; 2],
    poses: [&Pose<D>; 2],
) -> bool {
    let touch = context.tolerances.touch();
    let limit = bodies[0].feet(poses[0], rules.up) + rules.step_height + touch;
    let mut is_clear = rules.up != Vector::ZERO && rules.step_height > 0.0;
    for_part_pairs(bodies, poses, bodies[0].form.skin, &mut |_, own, theirs| {
        // A plank that leans is low at one end only.
        let is_ramp = || {
            let raised = separation(&own.shifted(rules.up * rules.step_height), theirs);
            raised.distance > touch && rules.is_walkable(-raised.normal)
        };
        is_clear &=
            separation(own, theirs).distance > bodies[0].form.skin || theirs.reach(rules.up) <= limit || is_ramp();
    });
    is_clear
}

/// Whether a body is too light and too small to carry a character along. A can that rolls underfoot is nothing to go with.
pub(crate) fn is_litter<D: Dim>(walker: &Body<D>, thing: &Body<D>) -> bool {
    let is_light =
        thing.kind == BodyKind::Dynamic && !thing.is_tied && thing.inertia.mass < LITTER * walker.inertia.mass;
    is_light && thing.form.extent < walker.form.inradius
}
