//! The static bodies of a moment, in a tree that shares whatever has not changed with the trees of other moments.

use crate::body::Body;
use muro_geometry::Dim;
use std::sync::Arc;

/// Each level of the tree takes this many bits of a slot.
const BITS: u32 = 4;
const WIDTH: usize = 1 << BITS;
const DEPTH: u32 = u32::BITS / BITS;

/// Bodies by slot. A clone costs nothing, and a change copies one path.
#[derive(Clone, Debug, Default)]
pub(super) enum Statics<D: Dim> {
    #[default]
    Empty,
    Leaf(Arc<Body<D>>),
    Branch(Arc<[Statics<D>; WIDTH]>),
}

fn digits(slot: u32) -> impl Iterator<Item = usize> {
    (0..DEPTH).rev().map(move |level| (slot >> (level * BITS)) as usize % WIDTH)
}

impl<D: Dim> Statics<D> {
    pub fn get(&self, slot: u32) -> Option<&Body<D>> {
        match digits(slot).try_fold(self, Self::child)? {
            Self::Leaf(body) => Some(body),
            _ => None,
        }
    }

    pub fn set(&mut self, slot: u32, body: Option<Body<D>>) {
        if body.is_some() || self.get(slot).is_some() {
            *digits(slot).fold(self, Self::own_child) = body.map_or(Self::Empty, |body| Self::Leaf(Arc::new(body)));
        }
    }

    /// Visits, in order, the slots that the two trees do not share. It looks at no others.
    pub fn differences(&self, other: &Self, visit: &mut dyn FnMut(u32)) {
        self.differences_below(other, 0, visit);
    }

    fn differences_below(&self, other: &Self, prefix: u32, visit: &mut dyn FnMut(u32)) {
        match (self, other) {
            (Self::Empty, Self::Empty) => {}
            (Self::Leaf(own), Self::Leaf(theirs)) if Arc::ptr_eq(own, theirs) => {}
            (Self::Branch(own), Self::Branch(theirs)) if Arc::ptr_eq(own, theirs) => {}
            (Self::Leaf(_), _) | (_, Self::Leaf(_)) => visit(prefix),
            _ => {
                let empty = Self::Empty;
                for digit in 0..WIDTH {
                    let [own, theirs] = [self, other].map(|tree| tree.child(digit).unwrap_or(&empty));
                    own.differences_below(theirs, prefix << BITS | digit as u32, visit);
                }
            }
        }
    }

    fn child(&self, digit: usize) -> Option<&Self> {
        if let Self::Branch(children) = self { Some(&children[digit]) } else { None }
    }

    fn own_child(&mut self, digit: usize) -> &mut Self {
        match self {
            Self::Branch(children) => &mut Arc::make_mut(children)[digit],
            _ => {
                *self = Self::Branch(Arc::default());
                self.own_child(digit)
            }
        }
    }
}
