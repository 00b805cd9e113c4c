//! Who is who in a scene: names and ids.

use std::collections::BTreeMap;
use std::ops::Range;

use muro::{BodyId, Dim, HitboxId};

use crate::build::hitbox::Named;
use crate::mistake::{Mistake, Result};

/// One named body of the scene.
#[derive(Debug)]
pub(crate) struct Actor<D: Dim> {
    pub name: String,
    /// The engine's bodies that it consists of, each with the offset of its origin. Only a static 2D level has more
    /// than one, or an offset.
    pub members: Vec<(BodyId, D::Vector)>,
    /// By number.
    pub hitboxes: Vec<Named<D>>,
}

/// Ids count up from zero in the order of the names.
#[derive(Debug, Default)]
pub(crate) struct Cast<D: Dim> {
    pub actors: Vec<Actor<D>>,
    /// By id.
    pub owners: Vec<usize>,
    /// The actors that a name stands for: one, or all the copies of a body.
    pub by_name: BTreeMap<String, Range<usize>>,
    /// The names of the joints, by id and so in order.
    pub joints: Vec<String>,
}

impl<D: Dim> Cast<D> {
    /// `None` for a body that was added from outside the scene.
    pub fn owner_of(&self, id: BodyId) -> Option<usize> {
        self.owners.get(usize::try_from(id.0).ok()?).copied()
    }

    pub fn name_of(&self, id: BodyId) -> Option<&str> {
        Some(&self.actors[self.owner_of(id)?].name)
    }

    pub fn name_of_hitbox(&self, id: HitboxId) -> Option<&str> {
        let actor = &self.actors[*self.owners.get(usize::try_from(id.body.0).ok()?)?];
        Some(&actor.hitboxes.get(id.number as usize)?.name)
    }

    pub fn name_of_joint(&self, id: muro::JointId) -> Option<&str> {
        Some(self.joints.get(usize::try_from(id.0).ok()?)?)
    }

    pub fn find(&self, name: &str) -> Result<Range<usize>> {
        self.by_name.get(name).cloned().ok_or_else(|| Mistake::new("", format!("there is no body named `{name}`")))
    }

    pub fn claim(&mut self, name: &str, actors: Range<usize>) -> Result<()> {
        match self.by_name.insert(name.into(), actors) {
            Some(_) => Err(Mistake::new("name", format!("another body is named `{name}` too"))),
            None => Ok(()),
        }
    }

    pub fn add(&mut self, name: String, offsets: impl Iterator<Item = D::Vector>) -> Result<()> {
        let index = self.actors.len();
        self.claim(&name, index..index + 1)?;
        let members: Vec<_> = (self.owners.len() as u64..).map(BodyId).zip(offsets).collect();
        self.owners.extend(members.iter().map(|_| index));
        self.actors.push(Actor { name, members, hitboxes: Vec::new() });
        Ok(())
    }
}
