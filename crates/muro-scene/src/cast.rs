//! Who is who in a scene: names and ids.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use muro::{BodyId, Dim, HitboxId};

use crate::build::hitbox::Named;
use crate::build::shape::Kind;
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
    /// The names of all colliders, in order. A collider's user data is its name's place here, from 1, so that the name
    /// survives a snapshot.
    pub colliders: Vec<String>,
    /// The named kinds of tile of each body that has any.
    pub kinds: BTreeMap<BodyId, Arc<[Kind]>>,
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

    pub fn name_of_collider(&self, user_data: u64) -> Option<&str> {
        Some(self.colliders.get(usize::try_from(user_data.checked_sub(1)?).ok()?)?)
    }

    pub fn collider_data(&self, name: &str) -> Option<u64> {
        Some(self.colliders.binary_search_by(|own| own.as_str().cmp(name)).ok()? as u64 + 1)
    }

    /// The ids of all the bodies that some names stand for, in order.
    pub fn ids_of(&self, names: &[String]) -> Result<Vec<BodyId>> {
        let mut ids = BTreeSet::new();
        for name in names.iter().collect::<BTreeSet<_>>() {
            ids.extend(self.actors[self.find(name)?].iter().flat_map(|actor| &actor.members).map(|member| member.0));
        }
        Ok(ids.into_iter().collect())
    }

    pub fn kinds_of(&self, id: BodyId) -> Arc<[Kind]> {
        self.kinds.get(&id).cloned().unwrap_or_default()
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
