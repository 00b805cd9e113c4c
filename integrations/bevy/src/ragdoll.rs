//! Ragdolls as entities.

use crate::dim::lift_rotation;
use crate::{
    AngularDamping, AngularVelocity, Collider, CollisionGroup, Convert, Dim, Forced, Joint, LinearVelocity, Mass,
    MuroWorld, RigidBody,
};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use muro::{Body, Error, JointAxis, JointKind, Pose, RagdollDef, World};

/// The groups of these ragdolls have both bits. Those of the engine's own have only the higher.
const GROUPS: u32 = 0b11 << 30;

/// The cone that the engine gives a bone that is not a hinge, rounded down. A joint's cone cannot be read.
const GREATEST_SWING: f32 = 2.967;

impl<D: Dim> MuroWorld<D> {
    /// Spawns an entity for each bone of a ragdoll and returns them in order, or spawns none if it is not valid.
    ///
    /// Each is a dynamic body with the bone's `Name`, and each but the first has the [`Joint`] to its parent. They are
    /// [`Forced`], so that a figure which dies against a wall enters whole.
    pub fn spawn_ragdoll(&self, commands: &mut Commands, def: &RagdollDef<D>) -> Result<Vec<Entity>, Error> {
        // The engine builds the figure in an empty world, and the entities copy it.
        let mut model = World::with_settings(self.engine.settings().threads(1))?;
        let ragdoll = model.add_ragdoll(def, |_, body| body)?;
        let bones: Vec<_> = ragdoll.bodies.iter().map(|_| commands.spawn_empty().id()).collect();
        for ((&entity, body), bone) in bones.iter().zip(model.bodies()).zip(def.bones()) {
            let mut entity = commands.entity(entity);
            entity.insert((Name::new(bone.name().to_owned()), copy_body(body)));
            if body.group() != 0 {
                entity.insert(CollisionGroup(GROUPS | bones[0].index_u32()));
            }
        }
        for joint in model.joints() {
            // A new world numbers its bodies from zero.
            let bodies = joint.bodies().map(|id| bones[id.0 as usize]);
            commands.entity(bodies[1]).insert(copy_joint(joint, bodies));
        }
        Ok(bones)
    }
}

fn copy_body<D: Dim>(body: &Body<D>) -> impl Bundle + use<D> {
    let place = Transform::from_translation(Vec3::from_engine(D::lift(body.position())));
    (
        RigidBody::Dynamic,
        Forced,
        Collider::from(body.shape().clone()),
        place.with_rotation(Quat::from_engine(lift_rotation::<D>(body.rotation()))),
        Mass(body.mass() as f32),
        AngularDamping(body.angular_damping() as f32),
        LinearVelocity::<D>(Convert::from_engine(body.velocity())),
        AngularVelocity::<D>(Convert::from_engine(body.angular_velocity())),
    )
}

fn copy_joint<D: Dim>(joint: &muro::Joint<D>, bodies: [Entity; 2]) -> Joint<D> {
    let frame = |own: Pose<D>| (D::Vec::from_engine(own.position), Quat::from_engine(lift_rotation::<D>(own.rotation)));
    let [first, second] = joint.frames().map(frame);
    let mut copy = Joint::new(joint.kind(), bodies).with_local_frames(first, second);
    copy.swing_limit = (joint.kind() == JointKind::General).then_some(GREATEST_SWING);
    for axis in [JointAxis::AboutX, JointAxis::AboutY, JointAxis::AboutZ] {
        copy.set_freedom(axis, joint.freedom(axis));
    }
    copy
}
