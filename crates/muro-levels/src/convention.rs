//! Ways of marking what is solid that a file may or may not mean.

use std::fmt;
use std::str::FromStr;

use crate::error::{ErrorKind, LevelError};
use crate::{Warning, WarningKind};

/// A way of marking what is solid, for [`Loader::follow`](crate::Loader::follow).
///
/// It prints and parses as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Convention {
    /// 2D: where a layer is named `collision`, tile layers such as `walls` are only its picture.
    Collision,
    /// 2D: properties such as `walkable`, `passable` and `blocked` say what is solid.
    Walkable,
    /// 2D: LDtk's tiles are solid if they have an enum tag such as `Solid` or `Wall`.
    Tags,
    /// 3D: Godot's suffixes, such as `-colonly`, `-convcol`, `-navmesh` and `-noimp`.
    Godot,
    /// 3D: Unreal's `UCX_`, `UBX_`, `USP_` and `UCP_` meshes replace those that they are named after, and `_LOD1` and up
    /// are passable.
    Unreal,
    /// 3D: glTF extras such as `solid` and `sensor` say what is solid.
    Extras,
    /// 3D: in a glTF file that has physics colliders, nothing else is solid.
    Colliders,
    /// 3D: skinned meshes stand as their joints are posed, and not in the bind pose.
    Skins,
}

impl Convention {
    /// All of them.
    pub const ALL: &[Self] = &[
        Self::Collision,
        Self::Walkable,
        Self::Tags,
        Self::Godot,
        Self::Unreal,
        Self::Extras,
        Self::Colliders,
        Self::Skins,
    ];

    pub(crate) fn is_for_maps(self) -> bool {
        matches!(self, Self::Collision | Self::Walkable | Self::Tags)
    }

    /// Says that a file shows `signs` of it, and that following it would change the things listed in `changed`.
    pub(crate) fn unfollowed(self, signs: &str, changed: &str) -> Warning {
        WarningKind::Convention.warning(format!(
            "{signs}, which would change {changed}: set the option `follow` to `{self}`, or choose with `solid`, \
             `also_solid` or `ignore`"
        ))
    }
}

impl fmt::Display for Convention {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Convention {
    type Err = LevelError;

    fn from_str(word: &str) -> Result<Self, LevelError> {
        Self::ALL.iter().copied().find(|own| own.to_string().eq_ignore_ascii_case(word)).ok_or_else(|| {
            let all: Vec<_> = Self::ALL.iter().map(Self::to_string).collect();
            ErrorKind::BadOption.error(format!("`{word}` is not one of: {}", all.join(", ")))
        })
    }
}
