//! Keeps static bodies out of the cost of hashing, saving and restoring.
//!
//! A change only leaves a mark, so a game that never asks pays next to nothing. Nothing here affects a result.

use super::hash::of_definition;
use super::statics::Statics;
use crate::body::{Bodies, Body, BodyKind};
use muro_geometry::Dim;
use std::collections::BTreeMap;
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
pub(crate) struct Ledger<D: Dim>(Mutex<Accounts<D>>);

#[derive(Debug, Default)]
pub(super) struct Accounts<D: Dim> {
    /// The slots of the bodies that are not static.
    movable: Marks,
    /// Those that may have joined or left them.
    unlisted: Marks,
    unhashed: Marks,
    /// By slot: a static body's hash, and otherwise zero.
    hashes: Vec<u64>,
    sum: u64,
    /// The static bodies as of the last save or restore, and the slots that have changed since.
    statics: Statics<D>,
    unsaved: Marks,
    /// The slots of the streamed bodies, which are in neither the hash nor the saves, each with a hash of its own.
    streamed: BTreeMap<u32, u64>,
    streamed_sum: u64,
    /// Kept for restoring, so that it need not allocate.
    pub suspects: Vec<u32>,
}

impl<D: Dim> Ledger<D> {
    /// Notes that a slot's body has come, gone or changed, other than by a step.
    pub fn changed(&mut self, slot: u32) {
        let accounts = self.own();
        accounts.unlisted.mark(slot);
        accounts.unhashed.mark(slot);
        accounts.unsaved.mark(slot);
    }

    pub(super) fn own(&mut self) -> &mut Accounts<D> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// The accounts, brought up to date.
    pub(super) fn accounts(&self, bodies: &Bodies<D>) -> MutexGuard<'_, Accounts<D>> {
        let mut accounts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_movable = |slot| bodies.occupant(slot).is_some_and(|body| body.kind != BodyKind::Static);
        let mut any_gone = false;
        while let Some(slot) = accounts.unlisted.pop() {
            accounts.list_streamed(slot, bodies.occupant(slot).filter(|body| body.streamed));
            match is_movable(slot) {
                true => accounts.movable.mark(slot),
                false => any_gone |= accounts.movable.contains(slot),
            }
        }
        if any_gone {
            accounts.movable.retain(is_movable);
        }
        accounts.movable.list.sort_unstable();
        accounts
    }
}

impl<D: Dim> Accounts<D> {
    /// The slots of the bodies that are not static, in order.
    pub fn movable(&self) -> &[u32] {
        &self.movable.list
    }

    pub fn streamed(&self) -> impl Iterator<Item = u32> {
        self.streamed.keys().copied()
    }

    /// What tells one set of streamed bodies from another.
    pub fn streamed_sum(&self) -> u64 {
        self.streamed_sum
    }

    fn list_streamed(&mut self, slot: u32, body: Option<&Body<D>>) {
        let new = body.map(|body| of_definition(body).finish());
        let old = match new {
            Some(hash) => self.streamed.insert(slot, hash),
            None => self.streamed.remove(&slot),
        };
        self.streamed_sum = self.streamed_sum.wrapping_sub(old.unwrap_or(0)).wrapping_add(new.unwrap_or(0));
    }

    /// The sum of the static bodies' hashes.
    pub fn static_sum(&mut self, bodies: &Bodies<D>) -> u64 {
        self.hashes.resize(bodies.len(), 0);
        while let Some(slot) = self.unhashed.pop() {
            let new = static_in(bodies, slot).map_or(0, |body| of_definition(body).finish());
            let old = std::mem::replace(&mut self.hashes[slot as usize], new);
            self.sum = self.sum.wrapping_sub(old).wrapping_add(new);
        }
        self.sum
    }

    /// The static bodies as they are now.
    pub fn statics(&mut self, bodies: &Bodies<D>) -> &Statics<D> {
        while let Some(slot) = self.unsaved.pop() {
            self.statics.set(slot, static_in(bodies, slot).cloned());
        }
        &self.statics
    }

    /// Lists every slot that does not surely hold the same static body as in `wanted`, or nothing in both. Some may
    /// be listed twice.
    pub fn list_suspects(&mut self, wanted: &Statics<D>, suspects: &mut Vec<u32>) {
        self.statics.differences(wanted, &mut |slot| self.unsaved.mark(slot));
        suspects.extend(self.unsaved.list.iter().chain(&self.movable.list));
    }

    /// Notes that the world's static bodies are now these.
    pub fn adopt(&mut self, statics: &Statics<D>) {
        self.statics = statics.clone();
        self.unsaved.retain(|_| false);
    }
}

fn static_in<D: Dim>(bodies: &Bodies<D>, slot: u32) -> Option<&Body<D>> {
    bodies.occupant(slot).filter(|body| body.kind == BodyKind::Static && !body.streamed)
}
