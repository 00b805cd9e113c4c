//! What games need besides motion, each test in both dimensions.

mod colliders;
mod concave;
mod explosions;
mod queries;
mod reading;
mod room;
mod streaming;
mod tiles;
mod time;
mod watchers;

use crate::bodies::kit::*;
use crate::playground::{Random, cell};

fn prop<D: Dim>(shape: Shape<D>, x: f64, y: f64) -> BodyDef<D> {
    BodyDef::dynamic(shape).at(v::<D>(x, y))
}

fn person<D: Dim>(x: f64, feet: f64) -> BodyDef<D> {
    BodyDef::character(Shape::capsule(0.3, 1.8).unwrap()).at(v::<D>(x, feet + 0.9)).mass(80.0)
}

/// A grid of unit cells with these kinds in the row below y = 0, from x = 0 on. Kinds 2 and 3 fill their cells too.
fn strip<D: Dim>(kinds: &[u16]) -> Tiles<D> {
    let mut tiles = Tiles::<D>::new(D::Vector::splat(1.0)).unwrap();
    let full = tiles.kind_shape(TileKind::SOLID).unwrap();
    (0..2).for_each(|_| _ = tiles.add_kind(&full).unwrap());
    for (&kind, x) in kinds.iter().zip(0..) {
        (-2..2).for_each(|z| tiles.set(cell::<D>(x, -1, z), TileKind::from_index(kind)).unwrap());
    }
    tiles
}

/// The code of a refusal, which must leave the world as it was.
#[track_caller]
fn refusal<D: Dim, T>(world: &mut World<D>, call: impl FnOnce(&mut World<D>) -> Result<T, Error>) -> &'static str {
    let before = world.state_hash();
    let code = call(world).err().expect("the call was accepted").code();
    assert_eq!(world.state_hash(), before);
    code
}

#[track_caller]
fn assert_no_stall<D: Dim>(events: &[Event<D>]) {
    assert_eq!(only(events, EventKind::Stall), []);
}
