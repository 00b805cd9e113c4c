//! Ragdolls: bodies and joints from a list of bones.

mod bone;
mod humanoid;

use muro_geometry::raw::check;
use muro_geometry::{IntoVector, Pose, Rotation, Shape, Vector};

pub use bone::Bone;

use crate::base::{BodyId, Error, JointId};
use crate::body::{Body, BodyDef};
use crate::joint::{JointDef, seen_from};
use crate::world::{Dim, World};

/// The groups of ragdolls have this bit.
const GROUPS: u32 = 1 << 31;

/// The description of a ragdoll, for [`World::add_ragdoll`], which checks it.
///
/// ```
/// use muro::d3::{BodyDef, RagdollDef, Shape, World};
///
/// let mut world = World::new();
/// world.add_bounds([-9.0, 0.0, -9.0], [9.0, 9.0, 9.0])?;
/// let guard = world.add(BodyDef::character(Shape::capsule(0.35, 1.8)?).at([0.0, 0.9, 0.0]).mass(80.0))?;
/// world.walk(guard, [0.0, 0.0, 3.0])?;
///
/// let def = RagdollDef::humanoid(1.8).in_place_of(world.body(guard)?);
/// world.remove(guard)?;
/// let ragdoll = world.add_ragdoll(&def, |_, body| body)?;
/// (0..180).for_each(|_| world.step());
/// let head = world.body(ragdoll.bodies[2])?.position();
/// assert!(head.y < 0.5 && head.z > 1.0);
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RagdollDef<D: Dim> {
    bones: Vec<Bone<D>>,
    pose: Pose<D>,
    velocity: D::Vector,
    /// Each bone's pose in the world: now, and some seconds ago.
    poses: Option<Vec<Pose<D>>>,
    earlier: Option<(Vec<Pose<D>>, f64)>,
    mass: Option<f64>,
    friction: f64,
    meets_itself: bool,
    forced: bool,
}

/// The parts of a ragdoll that has been added. They are ordinary bodies and joints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ragdoll {
    /// One for each bone, in order.
    pub bodies: Vec<BodyId>,
    /// One for each bone but the first, in order.
    pub joints: Vec<JointId>,
}

impl<D: Dim> RagdollDef<D> {
    /// A figure of these bones, at rest at the origin.
    pub fn new(bones: impl IntoIterator<Item = Bone<D>>) -> Self {
        Self {
            bones: bones.into_iter().collect(),
            pose: Pose::IDENTITY,
            velocity: Vector::ZERO,
            poses: None,
            earlier: None,
            mass: None,
            friction: 0.0,
            meets_itself: D::N == 3,
            forced: false,
        }
    }

    /// A person of this height, with the feet at the origin and the arms down. It faces +z in 3D, and +x in 2D. Its bones are
    /// the pelvis, the chest, the head, the left upper arm and forearm, the right ones, the left thigh and shin, and the right ones.
    pub fn humanoid(height: f64) -> Self {
        Self::new(humanoid::humanoid(height))
    }

    /// Its bones.
    pub fn bones(&self) -> &[Bone<D>] {
        &self.bones
    }

    /// Where the figure's origin is, and how it is turned.
    pub fn pose(self, pose: impl Into<Pose<D>>) -> Self {
        Self { pose: pose.into(), ..self }
    }

    /// The velocity of every bone, besides what an animation gives it.
    pub fn velocity(self, velocity: impl IntoVector<D::Vector>) -> Self {
        Self { velocity: velocity.into_vector(), ..self }
    }

    /// Stands it where a body's feet are, turned as that is, with its mass and its whole velocity: a character's walk included.
    pub fn in_place_of(self, body: &Body<D>) -> Self {
        let feet = D::Vector::axis(1) * body.shape().bounds().min.at(1);
        let velocity = body.character().map_or(body.velocity(), |own| own.free_velocity() + own.walk());
        let mass = body.is_mover().then(|| body.mass()).or(self.mass);
        Self { pose: Pose { position: body.pose.apply(feet), ..body.pose() }, velocity, mass, ..self }
    }

    /// Gives each bone a pose in the world, as an animation has it. A bone that is not turned stands as it does at rest.
    pub fn posed(self, poses: &[Pose<D>]) -> Self {
        Self { poses: Some(poses.to_vec()), ..self }
    }

    /// Gives each bone the velocity that has brought it from these poses in so many seconds.
    pub fn moving_from(self, poses: &[Pose<D>], seconds: f64) -> Self {
        Self { earlier: Some((poses.to_vec(), seconds)), ..self }
    }

    /// Its whole mass, which the bones share by their volumes. Otherwise they have the default density.
    pub fn mass(self, mass: f64) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// The torque with which each joint resists turning: none by default. About 1 N·m makes a person less floppy.
    pub fn joint_friction(self, torque: f64) -> Self {
        Self { friction: torque, ..self }
    }

    /// Whether bones meet that are not joined to each other. By default they do in 3D, and not in 2D, where the limbs overlap.
    pub fn meets_itself(self, meets_itself: bool) -> Self {
        Self { meets_itself, ..self }
    }

    /// Whether it is added even where a bone has no room, as by [`World::add_forced`].
    pub fn forced(self, forced: bool) -> Self {
        Self { forced, ..self }
    }

    /// Where each bone is in the world.
    pub fn bone_poses(&self) -> Vec<Pose<D>> {
        self.poses
            .clone()
            .unwrap_or_else(|| self.bones.iter().map(|bone| self.pose.compose(&Pose::at(bone.from))).collect())
    }

    fn bodies(&self, group: u32) -> Result<Vec<BodyDef<D>>, Error> {
        let poses = self.bone_poses();
        let (earlier, seconds) = self.earlier.as_ref().map_or((&poses, 1.0), |(earlier, seconds)| (earlier, *seconds));
        if self.bones.is_empty() {
            return Err(Error::RAGDOLL_WITHOUT_BONES);
        }
        if poses.len() != self.bones.len() || earlier.len() != self.bones.len() {
            return Err(Error::POSES_DO_NOT_FIT);
        }
        let rate = 1.0 / check::positive("seconds", seconds)?;
        let shapes: Vec<_> = self.bones.iter().map(Bone::solid).collect::<Result<_, _>>()?;
        let volume: f64 = shapes.iter().map(Shape::volume).sum();
        let define = |((shape, now), then): ((Shape<D>, &Pose<D>), &Pose<D>)| {
            let [now, then] = [check::pose(*now)?, check::pose(*then)?];
            let centre = D::lower(shape.moments().centroid);
            let mass = self.mass.map(|mass| mass * shape.volume() / volume);
            let def =
                BodyDef::dynamic(shape).pose(now).group(if self.meets_itself { 0 } else { group }).angular_damping(1.0);
            let def = def.velocity(self.velocity + (now.apply(centre) - then.apply(centre)) * rate);
            let def = def.angular_velocity(now.rotation.after(then.rotation.inverse()).to_radians() * rate);
            Ok(mass.into_iter().fold(def, BodyDef::mass))
        };
        shapes.into_iter().zip(&poses).zip(earlier).map(define).collect()
    }

    fn joints(&self, bodies: &[BodyId]) -> Result<Vec<JointDef<D>>, Error> {
        if self.bones.iter().enumerate().any(|(index, bone)| bone.parent.map_or(index > 0, |parent| parent >= index)) {
            return Err(Error::PARENT_OUT_OF_ORDER);
        }
        let hanging = self.bones.iter().zip(bodies).filter_map(|(bone, &own)| Some((bone, own, bone.parent?)));
        hanging
            .map(|(bone, own, parent)| bone.joint([bodies[parent], own], self.bones[parent].from, self.friction))
            .collect()
    }
}

impl<D: Dim> World<D> {
    /// Adds all the bones and joints of a ragdoll, or none. `finish` is given each bone's place in the list and its body, to set
    /// layers, materials and the like. The bodies have an angular damping of 1.
    pub fn add_ragdoll(
        &mut self,
        def: &RagdollDef<D>,
        mut finish: impl FnMut(usize, BodyDef<D>) -> BodyDef<D>,
    ) -> Result<Ragdoll, Error> {
        let first = self.free_id()?.0;
        let mut bodies = Vec::new();
        let mut ids = Vec::new();
        let mut next = Some(first);
        for (index, body) in def.bodies(GROUPS | first as u32)?.into_iter().enumerate() {
            let body = finish(index, body);
            let id = body.id.or(next.map(BodyId)).ok_or(Error::IDS_USED_UP)?;
            next = next.and_then(|next| Some(next.max(id.0.checked_add(1)?)));
            if ids.contains(&id) {
                return Err(Error::IdInUse(id));
            }
            self.try_out(body.clone(), id, def.forced)?;
            bodies.push(body.id(id));
            ids.push(id);
        }
        let joints = def.joints(&ids)?;
        joints.iter().try_for_each(|joint| joint.clone().build(JointId(0), [&Pose::IDENTITY; 2]).map(drop))?;
        self.state.joints.next_id.and_then(|next| next.checked_add(joints.len() as u64)).ok_or(Error::IDS_USED_UP)?;
        bodies.into_iter().try_for_each(|body| self.add_forced(body).map(drop))?;
        Ok(Ragdoll {
            bodies: ids,
            joints: joints.into_iter().map(|joint| self.add_joint(joint)).collect::<Result<_, _>>()?,
        })
    }

    /// Has a ragdoll's joints hold it as in these poses of its bones, each with at most this torque about each axis. Only how the
    /// bones are turned against each other counts. A torque of zero lets go. Joints that have broken are passed over.
    pub fn drive_ragdoll(&mut self, ragdoll: &Ragdoll, poses: &[Pose<D>], max_torque: f64) -> Result<(), Error> {
        if poses.len() != ragdoll.bodies.len() {
            return Err(Error::POSES_DO_NOT_FIT);
        }
        check::not_negative("max torque", max_torque)?;
        let poses: Vec<_> = poses.iter().map(|&pose| check::pose(pose)).collect::<Result<_, _>>()?;
        for &id in &ragdoll.joints {
            let Ok(joint) = self.joint(id) else { continue };
            let pose_of = |body: BodyId| ragdoll.bodies.iter().position(|&own| own == body).map(|index| &poses[index]);
            let [Some(first), Some(second)] = joint.bodies.map(pose_of) else { continue };
            let [first, second] = joint.frames_at([first, second]).0;
            if joint.rules.can_turn::<D>() {
                self.edit_joint(id, |def| def.orientation(seen_from(&first, &second).rotation, max_torque))?;
            }
        }
        Ok(())
    }
}
