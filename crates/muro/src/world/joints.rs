//! What a game does with joints.

use std::collections::BTreeSet;

use muro_geometry::raw::check;
use muro_geometry::{Pose, Rotation};

use super::World;
use super::dim::Dim;
use super::entry::Landing;
use crate::base::{BodyId, Error, JointId, Twist};
use crate::guard::{Entrant, Entry};
use crate::joint::{Joint, JointDef, JointKind, seen_from};

impl<D: Dim> World<D> {
    /// Joins two bodies, and wakes them.
    pub fn add_joint(&mut self, def: JointDef<D>) -> Result<JointId, Error> {
        let id = def.id.or(self.state.joints.next_id.map(JointId)).ok_or(Error::IDS_USED_UP)?;
        if self.state.joints.get(id).is_some() {
            return Err(Error::JOINT_ID_IN_USE);
        }
        let (joint, slots) = self.build_joint(def, id)?;
        if !slots.iter().any(|&slot| self.bodies[slot as usize].is_mover()) {
            return Err(Error::JOINT_WITHOUT_MOVER);
        }
        self.access().tie(joint, slots);
        Ok(id)
    }

    /// Removes a joint, and wakes its bodies. One that it had let into its wall reports [`Overlap`](crate::EventKind::Overlap)
    /// until it is clear.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.joint(id)?;
        self.access().untie(id);
        Ok(())
    }

    /// The joint with this id.
    pub fn joint(&self, id: JointId) -> Result<&Joint<D>, Error> {
        self.state.joints.get(id).ok_or(Error::NoSuchJoint(id))
    }

    /// Where a joint's two frames are in the world, to draw it. A grab's first is its target.
    pub fn joint_frames(&self, id: JointId) -> Result<[Pose<D>; 2], Error> {
        let joint = self.joint(id)?;
        Ok(joint.frames_at([&self.body(joint.bodies[0])?.pose, &self.body(joint.bodies[1])?.pose]).0)
    }

    /// Every joint, in order of id.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = &Joint<D>> {
        self.state.joints.list.iter()
    }

    /// The joints of one body, in order of id.
    pub fn joints_of(&self, body: BodyId) -> Result<impl Iterator<Item = &Joint<D>>, Error> {
        Ok(self.body(body)?.ties().iter().filter_map(|tie| self.state.joints.get(tie.joint)))
    }

    /// Changes anything about a joint but its bodies, through its [`definition`](Joint::definition). It keeps its position, whole
    /// turns included. Its bodies are woken unless nothing has changed, so this may be called in every tick.
    ///
    /// ```
    /// use muro::d2::{BodyDef, JointDef, Shape, World};
    ///
    /// let mut world = World::new();
    /// let load = world.add(BodyDef::dynamic(Shape::ball(0.2)?).mass(2.0))?;
    /// let hand = world.add_joint(JointDef::grab(load, [0.0, 0.0], 200.0))?;
    /// world.edit_joint(hand, |hand| hand.target([3.0, 1.0]))?;
    /// (0..60).for_each(|_| world.step());
    /// assert!(world.body(load)?.position().distance([3.0, 1.0].into()) < 0.01);
    /// # Ok::<(), muro::Error>(())
    /// ```
    #[doc(alias("set_motor", "set_limits"))]
    pub fn edit_joint(&mut self, id: JointId, edit: impl FnOnce(JointDef<D>) -> JointDef<D>) -> Result<(), Error> {
        let old = self.joint(id)?;
        let def = edit(old.definition());
        if def.bodies != old.bodies || def.id.is_some_and(|other| other != id) {
            return Err(Error::JOINT_MOVED);
        }
        let (mut joint, slots) = self.build_joint(def, id)?;
        let is_same = joint.rules == old.rules && joint.frames == old.frames;
        if joint.rules == old.rules {
            joint.rules = old.rules.clone();
        }
        if joint.frames[1] == old.frames[1] && joint.frames[0].rotation == old.frames[0].rotation {
            (joint.positions, joint.forces, joint.reaction) = (old.positions, old.forces, old.reaction);
        }
        if is_same {
            self.state.joints.insert(joint)
        } else {
            self.access().tie(joint, slots)
        }
        Ok(())
    }

    /// A mover, and every mover that joints connect it to, in order of id. Walls do not connect.
    pub fn assembly(&self, body: BodyId) -> Result<Vec<BodyId>, Error> {
        let mut found = BTreeSet::from([body]);
        let mut open = vec![self.body(body)?];
        while let Some(body) = open.pop() {
            let others = body.ties().iter().map(|tie| &self.bodies[tie.other_slot as usize]);
            open.extend(others.filter(|other| other.is_mover() && found.insert(other.id)));
        }
        Ok(found.into_iter().collect())
    }

    /// Puts a mover at a pose, and its whole [`assembly`](Self::assembly) with it, if there is room for all. Their velocities
    /// turn with them. An assembly that is joined to a wall is refused.
    pub fn teleport_assembly(&mut self, body: BodyId, pose: Pose<D>) -> Result<(), Error> {
        let own = self.body(body)?;
        if !own.is_mover() {
            return Err(Error::WrongKind { body, needed: "a dynamic body or a character" });
        }
        let [from, to] = [own.pose(), check::pose(pose)?];
        let turn = to.rotation.after(from.rotation.inverse());
        let mut moves = Vec::new();
        for id in self.assembly(body)? {
            let member = self.body(id)?;
            if member.ties().iter().any(|tie| !self.bodies[tie.other_slot as usize].is_mover()) {
                return Err(Error::ASSEMBLY_IS_ANCHORED);
            }
            let pose = check::pose(if id == body { to } else { to.compose(&seen_from(&from, &member.pose)) })?;
            let mut entrant = Entrant::copy_of(member);
            entrant.place(pose);
            self.room(&self.context()).check_other_characters(&entrant, Entry::Checked)?;
            self.admit(entrant, Entry::Checked)?;
            moves.push((id, pose));
        }
        for (id, pose) in moves {
            // Each has room among the walls, and a character may stand where one of the others still is.
            self.place(id, pose, Landing::FORCED)?;
            let slot = self.slot(id)?;
            let member = &mut self.bodies[slot as usize];
            let Twist { linear, angular } =
                member.character().map_or(member.velocity, |own| Twist::straight(own.free_velocity()));
            let angular = if D::N == 2 {
                angular
            } else {
                D::lower_angular(D::lift(turn.apply(D::lower(D::lift_angular(angular)))))
            };
            member.set_velocity(Twist { linear: turn.apply(linear), angular });
        }
        Ok(())
    }

    fn build_joint(&self, def: JointDef<D>, id: JointId) -> Result<(Joint<D>, [u32; 2]), Error> {
        let slots = [self.slot(def.bodies[0])?, self.slot(def.bodies[1])?];
        if slots.iter().any(|&slot| self.bodies[slot as usize].streamed) {
            return Err(Error::STREAMED_WITH_ATTACHMENTS);
        }
        let joint = def.build(id, slots.map(|slot| &*self.bodies[slot as usize].pose))?;
        if slots[0] == slots[1] && joint.kind() != JointKind::Grab {
            return Err(Error::JOINED_TO_ITSELF);
        }
        Ok((joint, slots))
    }
}
