//! The description of the level loaders.
//!
//! A level's shapes reach a world as the snapshot of another that holds nothing else. So JavaScript can keep the loaders in a
//! module of their own, and a game can store those bytes and ship without the loaders.

mod loading;
mod maps;
mod models;

include!(concat!(env!("OUT_DIR"), "/levels.rs"));
