"""Turns the words of a result into plain values."""

import json
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .values import Cell2, Cell3, Pose2, Pose3, Quat, Vec2, Vec3

Next: TypeAlias = Callable[[], float]
"""Gives the next word."""

# It skips the Python code of a named tuple's own constructor.
_new = tuple.__new__


class Reader:
    """Reads a result that has bytes or arrays in it. The arrays are views of the result's own memory."""

    __slots__ = ("_at", "_words")

    def __init__(self, reply: bytearray) -> None:
        self._words = memoryview(reply).cast("d")
        self._at = 0

    def __call__(self) -> float:
        self._at += 1
        return self._words[self._at - 1]

    def _take(self, count: int) -> "memoryview[float]":
        self._at += count
        return self._words[self._at - count : self._at]

    def blob(self) -> bytes:
        length = int(self())
        return self._take((length + 7) // 8).tobytes()[:length]

    def json(self) -> dict[str, Any]:
        properties: dict[str, Any] = json.loads(self.blob())
        return properties

    def rows(self, width: int) -> NDArray[np.float64]:
        count = int(self())
        return np.asarray(self._take(count * width)).reshape((count, width) if width > 1 else count)

    def wides(self) -> NDArray[np.uint64]:
        halves = self.rows(2).astype(np.uint64)
        return (halves[:, 0] << np.uint64(32)) + halves[:, 1]


def vec2(r: Next) -> Vec2:
    return _new(Vec2, (r(), r()))


def vec3(r: Next) -> Vec3:
    return _new(Vec3, (r(), r(), r()))


def quat(r: Next) -> Quat:
    return _new(Quat, (r(), r(), r(), r()))


def pose2(r: Next) -> Pose2:
    return _new(Pose2, (vec2(r), r()))


def pose3(r: Next) -> Pose3:
    return _new(Pose3, (vec3(r), quat(r)))


def cell2(r: Next) -> Cell2:
    return Cell2(int(r()), int(r()))


def cell3(r: Next) -> Cell3:
    return Cell3(int(r()), int(r()), int(r()))
