//! Why something in a level is solid.

use std::fmt;

/// Why a tile, an object or a part of a model is solid, or is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Reason {
    /// An option of the [`Loader`](crate::Loader) names it.
    Chosen,
    /// A custom property such as `solid` says so.
    Property,
    /// Its name or its layer's says so, as `Walls` and `Ladder` do.
    Name,
    /// Its tile has collision shapes.
    TileShapes,
    /// Nothing in the map is marked as solid, so the likeliest layers were taken.
    Guess,
    /// Its layer scrolls at another speed than the level.
    Parallax,
    /// Its LDtk level is in another world or at another depth than the first one loaded.
    Elsewhere,
    /// Nothing says whether it is solid. In a map it is then passable, and in a model solid.
    Unmarked,
    /// A [`Convention`](crate::Convention) that is followed says so.
    Convention,
    /// It is a collider or a trigger of a glTF physics extension.
    Physics,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Chosen => "by option",
            Self::Property => "by property",
            Self::Name => "by name",
            Self::TileShapes => "by tile shapes",
            Self::Guess => "by guess",
            Self::Parallax => "parallax",
            Self::Elsewhere => "other world or depth",
            Self::Unmarked => "unmarked",
            Self::Convention => "by convention",
            Self::Physics => "by glTF physics",
        })
    }
}
