//! The exhibits, in the order of the menu.

mod car;
mod ceiling;
mod chain;
mod corner;
mod crowd;
mod level;
mod lift;
mod plate;
mod pool;
mod ragdoll;
mod slide;
mod sprites;
mod sword;
mod wall;

use crate::Result;
use crate::exhibit::{About, Exhibit};

type Open = fn(knobs: &[f64]) -> Result<Box<dyn Exhibit>>;

pub static ALL: [(&About, Open); 14] = [
    (&wall::ABOUT, wall::open),
    (&corner::ABOUT, corner::open),
    (&plate::ABOUT, plate::open),
    (&ceiling::ABOUT, ceiling::open),
    (&lift::ABOUT, lift::open),
    (&chain::ABOUT, chain::open),
    (&slide::ABOUT, slide::open),
    (&sword::ABOUT, sword::open),
    (&sprites::ABOUT, sprites::open),
    (&crowd::ABOUT, crowd::open),
    (&pool::ABOUT, pool::open),
    (&ragdoll::ABOUT, ragdoll::open),
    (&car::ABOUT, car::open),
    (&level::ABOUT, level::open),
];
