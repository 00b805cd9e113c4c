//! Ragdolls.

use super::bodies::BodyDef;
use super::prelude::*;
use muro::Ragdoll;

definition! {
    /// A capsule of a ragdoll, as the figure stands at rest. Its body has its origin at `start`, which is also where it is
    /// joined to its parent. It is stiff against its parent until it is given limits.
    Bone {
        /// Where it begins.
        start: Vector,
        /// Where it ends.
        end: Vector,
        /// The capsule's radius.
        radius: f64,
    }
    for engine::Bone as bone {
        parent: usize,
        shape: Shape,
        bend: [f64; 2] => bone.bend(bend[0], bend[1]),
        axis: Vector,
        sideways: [f64; 2] => bone.sideways(sideways[0], sideways[1]),
        twist: [f64; 2] => bone.twist(twist[0], twist[1]),
    }
}

definition! {
    /// The poses that a ragdoll's bones had a moment ago.
    EarlierPoses {
        /// One for each bone, in the world.
        poses: Bulk<Pose>,
        /// How long ago that was.
        seconds: f64,
    }
}

definition! {
    /// What a ragdoll is like. It needs `bones` or a `humanoid` height.
    RagdollDef {
        /// Its bones, at rest at the origin.
        bones: Option<Vec<Bone>>,
        /// Makes it a person of this height, with the feet at the origin and the arms down. It faces +z in 3D, and +x in 2D. Its
        /// bones are the pelvis, the chest, the head, the left upper arm and forearm, the right ones, the left thigh and shin,
        /// and the right ones.
        humanoid: Option<f64>,
        in_place_of: Option<BodyId>,
        /// Layers, materials and the like for every bone's body. The bodies have an angular damping of 1 otherwise.
        body: Option<BodyDef>,
    }
    for engine::RagdollDef as def {
        pose: Pose,
        velocity: Vector,
        posed: Bulk<Pose> => def.posed(&posed),
        /// Gives each bone the velocity that has brought it from an earlier pose.
        moving_from: EarlierPoses => def.moving_from(&moving_from.poses, moving_from.seconds),
        mass: f64,
        joint_friction: f64,
        meets_itself: bool,
        forced: bool,
    }
}

/// Adds all the bones and joints of a ragdoll, or none.
pub fn add_ragdoll(world: &mut World, ragdoll: RagdollDef) -> Result<Ragdoll> {
    let bone = |(place, bone): (usize, &Bone)| {
        bone.apply(engine::Bone::new(place.to_string(), bone.start, bone.end, bone.radius))
    };
    let mut def = match (&ragdoll.bones, ragdoll.humanoid) {
        (Some(bones), None) => engine::RagdollDef::new(bones.iter().enumerate().map(bone).collect::<Result<Vec<_>>>()?),
        (None, Some(height)) => engine::RagdollDef::humanoid(height),
        _ => return Err(Failure::in_field("BONES_OR_HUMANOID", "bones", "or `humanoid` must be given, but not both")),
    };
    if let Some(id) = ragdoll.in_place_of {
        def = def.in_place_of(world.body(id)?);
    }
    let finish = |body: engine::BodyDef| ragdoll.body.iter().try_fold(body, |body, options| options.apply(body));
    // Whether options can be applied does not depend on the body, so one trial serves for every bone.
    _ = finish(engine::BodyDef::shapeless(BodyKind::Dynamic))?;
    Ok(world.add_ragdoll(&ragdoll.apply(def)?, |_, body| finish(body.clone()).unwrap_or(body))?)
}

pub fn drive_ragdoll(world: &mut World, ragdoll: &Ragdoll, poses: Bulk<Pose>, max_torque: f64) -> Result<(), Error> {
    world.drive_ragdoll(ragdoll, &poses, max_torque)
}

/// One body for each bone, in order.
pub fn bodies(ragdoll: &Ragdoll) -> &[BodyId] {
    &ragdoll.bodies
}

/// One joint for each bone but the first, in order.
pub fn joints(ragdoll: &Ragdoll) -> &[JointId] {
    &ragdoll.joints
}
