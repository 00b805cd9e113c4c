"""A collision engine for 2D and 3D games. Take `World` and `Shape` from `muro.d2` or `muro.d3`."""

from . import d2, d3, levels
from .errors import ClosedError, InvalidError, LevelError, MuroError, NoRoomError, NotFoundError, SnapshotError
from .values import BodyId, Cell2, Cell3, JointId, Pose2, Pose3, Quat, Vec2, Vec3

__all__ = [
    "BodyId",
    "Cell2",
    "Cell3",
    "ClosedError",
    "InvalidError",
    "JointId",
    "LevelError",
    "MuroError",
    "NoRoomError",
    "NotFoundError",
    "Pose2",
    "Pose3",
    "Quat",
    "SnapshotError",
    "Vec2",
    "Vec3",
    "d2",
    "d3",
    "levels",
]
