//! The store of a world's joints.

use crate::base::tolerance::ALIKE_JOINTS;
use muro_geometry::Dim;

use super::Joint;
use crate::base::lists::reusing_clone;
use crate::base::{BodyId, JointId, Keyed, Registry};
use crate::body::Tie;

reusing_clone! {
    #[derive(Debug)]
    pub(crate) struct Joints<D: Dim> {
        /// It is tidy during a step.
        pub list: Registry<Joint<D>>,
        /// One more than the highest id so far; `None` once the very last has been used.
        pub next_id: Option<u64>,
    }
}

impl<D: Dim> Default for Joints<D> {
    fn default() -> Self {
        Self { list: Registry::default(), next_id: Some(0) }
    }
}

impl<D: Dim> Joints<D> {
    /// A joint's place in the list, during a step.
    #[inline]
    pub fn index(&self, id: JointId) -> Option<usize> {
        // Until joints are removed or ids chosen, a joint's id is its place.
        let guess = id.0 as u32 as usize;
        let list = self.list.as_slice();
        match list.get(guess) {
            Some(joint) if joint.id == id => Some(guess),
            _ => list.binary_search_by_key(&id, |joint| joint.id).ok(),
        }
    }

    #[inline]
    pub fn get(&self, id: JointId) -> Option<&Joint<D>> {
        self.list.get(id)
    }

    /// Puts a joint in the place of the one with its id, or else in a new one.
    pub fn insert(&mut self, mut joint: Joint<D>) {
        // A step reads every joint's rules, which are large, so the links of a chain or the knees of a crowd share theirs.
        if let Some(alike) = self.list.latest(ALIKE_JOINTS).find(|other| other.rules.is_identical(&joint.rules)) {
            joint.rules = alike.rules.clone();
        }
        self.next_id = self.next_id.and_then(|next| Some(next.max(joint.id.0.checked_add(1)?)));
        self.list.insert(joint);
    }
}

impl<D: Dim> Keyed for Joint<D> {
    type Key = JointId;

    fn key(&self) -> JointId {
        self.id
    }
}

impl<D: Dim> Joint<D> {
    /// What each of its bodies is to know of it, given their slots.
    pub(crate) fn ties(&self, slots: [u32; 2]) -> [Tie; 2] {
        let tie =
            |other: BodyId, other_slot: u32| Tie { joint: self.id, other, other_slot, spares: !self.rules.collide };
        [tie(self.bodies[1], slots[1]), tie(self.bodies[0], slots[0])]
    }
}
