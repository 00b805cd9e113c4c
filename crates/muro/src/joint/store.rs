//! The store of a world's joints.

use muro_geometry::Dim;

use super::Joint;
use crate::base::lists::reusing_clone;
use crate::base::{BodyId, JointId};
use crate::body::Tie;

reusing_clone! {
    #[derive(Debug)]
    pub(crate) struct Joints<D: Dim> {
        /// In order of id.
        pub list: Vec<Joint<D>>,
        /// One more than the highest id so far; `None` once the very last has been used.
        pub next_id: Option<u64>,
    }
}

impl<D: Dim> Default for Joints<D> {
    fn default() -> Self {
        Self { list: Vec::new(), next_id: Some(0) }
    }
}

impl<D: Dim> Joints<D> {
    /// A joint's place in the list.
    #[inline]
    pub fn index(&self, id: JointId) -> Option<usize> {
        // Until joints are removed or ids chosen, a joint's id is its place.
        let guess = id.0 as u32 as usize;
        match self.list.get(guess) {
            Some(joint) if joint.id == id => Some(guess),
            _ => self.list.binary_search_by_key(&id, |joint| joint.id).ok(),
        }
    }

    #[inline]
    pub fn get(&self, id: JointId) -> Option<&Joint<D>> {
        self.index(id).map(|index| &self.list[index])
    }

    /// Puts a joint in the place of the one with its id, or else in a new one.
    pub fn insert(&mut self, joint: Joint<D>) {
        self.next_id = self.next_id.and_then(|next| Some(next.max(joint.id.0.checked_add(1)?)));
        match self.list.binary_search_by_key(&joint.id, |joint| joint.id) {
            Ok(index) => self.list[index] = joint,
            Err(place) => self.list.insert(place, joint),
        }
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
