//! The colours.

use muro::debug::LineKind;
use serde::Serialize;

/// Red, green, blue and opacity, as `0xRRGGBBAA`.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Ink(pub u32);

pub const WALL: Ink = Ink(0x39445aff);
pub const STONE: Ink = Ink(0xaab4c6ff);
pub const FLOOR: Ink = Ink(0xe4e8efff);
pub const MOVER: Ink = Ink(0x7b52abff);
pub const HERO: Ink = Ink(0x1769d6ff);
pub const PROP: Ink = Ink(0xe8a020ff);
pub const GOOD: Ink = Ink(0x0a8f68ff);
pub const BAD: Ink = Ink(0xdb3a1cff);
pub const NOTE: Ink = Ink(0x66708aff);
pub const WHITE: Ink = Ink(0xffffffff);

impl Ink {
    pub fn faded(self, opacity: f64) -> Self {
        Self(self.0 & !0xff | (opacity * 255.0) as u32 & 0xff)
    }

    /// This colour, or the one for a glitch.
    pub fn unless(self, glitch: bool) -> Self {
        if glitch { BAD } else { self }
    }
}

impl From<LineKind> for Ink {
    fn from(kind: LineKind) -> Self {
        let [red, green, blue] = kind.colour();
        Self(u32::from_be_bytes([red, green, blue, 0xff]))
    }
}
