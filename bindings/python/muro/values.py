"""The plain values that cross the border. y is up, axes are right-handed, and angles are radians."""

from typing import Any, NamedTuple, Protocol, SupportsFloat, SupportsIndex, TypeAlias

from numpy.typing import NDArray


class Vec2(NamedTuple):
    """A point or a direction in the plane."""

    x: float
    y: float


class Vec3(NamedTuple):
    """A point or a direction in space."""

    x: float
    y: float
    z: float


class Quat(NamedTuple):
    """A rotation in space, as a unit quaternion."""

    x: float
    y: float
    z: float
    w: float


class Numbers(Protocol):
    """A tuple, a list, a NumPy array, a pygame vector or any other sequence of numbers."""

    def __len__(self) -> int: ...
    def __getitem__(self, place: int, /) -> SupportsFloat: ...


class Pose2(NamedTuple):
    """A position, and a rotation in radians anticlockwise. In an array it is a row of x, y and the angle."""

    position: Vec2
    rotation: float


class Pose3(NamedTuple):
    """A position and a rotation. In an array it is a row of x, y, z and the quaternion's x, y, z and w."""

    position: Vec3
    rotation: Quat


class Cell2(NamedTuple):
    """A cell of a grid in the plane."""

    x: int
    y: int


class Cell3(NamedTuple):
    """A cell of a grid in space."""

    x: int
    y: int
    z: int


BodyId: TypeAlias = int
"""The name of a body. A world never hands out the same one twice."""
JointId: TypeAlias = int
"""The name of a joint."""

Integer: TypeAlias = SupportsIndex
Vec2Like: TypeAlias = Numbers
Vec3Like: TypeAlias = Numbers
QuatLike: TypeAlias = Numbers
Cell2Like: TypeAlias = Numbers
Cell3Like: TypeAlias = Numbers
TriangleLike: TypeAlias = Numbers
Pose2Like: TypeAlias = tuple[Numbers, float] | Numbers
"""A position and a rotation, a position alone, or a row of an array of poses."""
Pose3Like: TypeAlias = tuple[Numbers, Numbers] | Numbers
"""A position and a rotation, a position alone, or a row of an array of poses."""
BytesLike: TypeAlias = bytes | bytearray | memoryview | NDArray[Any]
