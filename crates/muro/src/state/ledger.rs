//! Keeps static bodies out of the cost of hashing.
//!
//! A change only leaves a mark, so a game that never asks pays next to nothing. Nothing here affects a result.

use super::hash;
use crate::{BodyKind, Dim, World};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A set of slots.
#[derive(Debug, Default)]
struct Marks {
    list: Vec<u32>,
    is_marked: Vec<bool>,
}

impl Marks {
    fn mark(&mut self, slot: u32) {
        if self.is_marked.len() <= slot as usize {
            self.is_marked.resize(slot as usize + 1, false);
        }
        if !std::mem::replace(&mut self.is_marked[slot as usize], true) {
            self.list.push(slot);
        }
    }

    fn pop(&mut self) -> Option<u32> {
        self.list.pop().inspect(|&slot| self.is_marked[slot as usize] = false)
    }

    fn retain(&mut self, keep: impl Fn(u32) -> bool) {
        self.list.retain(|&slot| {
            self.is_marked[slot as usize] = keep(slot);
            self.is_marked[slot as usize]
        });
    }

    fn contains(&self, slot: u32) -> bool {
        self.is_marked.get(slot as usize) == Some(&true)
    }
}

/// Behind a lock, since it is brought up to date through a shared reference to the world.
#[derive(Debug, Default)]
pub(crate) struct Ledger(Mutex<Accounts>);

#[derive(Debug, Default)]
pub(super) struct Accounts {
    /// The slots of the bodies that are not static.
    movable: Marks,
    unsorted: Marks,
    unhashed: Marks,
    /// By slot: a static body's hash, and otherwise zero.
    hashes: Vec<u64>,
    sum: u64,
}

impl Ledger {
    /// Notes that a slot's body has come, gone or changed, other than by a step.
    pub fn changed(&mut self, slot: u32) {
        let accounts = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        accounts.unsorted.mark(slot);
        accounts.unhashed.mark(slot);
    }
}

impl<D: Dim> World<D> {
    pub(super) fn accounts(&self) -> MutexGuard<'_, Accounts> {
        let mut accounts = self.ledger.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_movable = |slot| self.occupant(slot).is_some_and(|body| body.kind != BodyKind::Static);
        let mut any_gone = false;
        while let Some(slot) = accounts.unsorted.pop() {
            match is_movable(slot) {
                true => accounts.movable.mark(slot),
                false => any_gone |= accounts.movable.contains(slot),
            }
        }
        if any_gone {
            accounts.movable.retain(is_movable);
        }
        accounts
    }
}

impl Accounts {
    /// The slots of the bodies that are not static, in no fixed order.
    pub fn movable(&self) -> &[u32] {
        &self.movable.list
    }

    /// The sum of the static bodies' hashes.
    pub fn static_sum<D: Dim>(&mut self, world: &World<D>) -> u64 {
        self.hashes.resize(world.bodies.len(), 0);
        while let Some(slot) = self.unhashed.pop() {
            let body = world.occupant(slot).filter(|body| body.kind == BodyKind::Static);
            let new = body.map_or(0, |body| hash::of_definition(body).finish());
            let old = std::mem::replace(&mut self.hashes[slot as usize], new);
            self.sum = self.sum.wrapping_sub(old).wrapping_add(new);
        }
        self.sum
    }
}
