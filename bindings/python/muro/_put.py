"""Checks the types of arguments, and turns them into the words that `bindings/core/src/wire.rs` describes.

Each function appends a value's words to `w`, and names `field` if the value is of another type.
"""

import operator
import os
import reprlib
from collections.abc import Callable, Collection, Mapping, Sequence
from numbers import Real
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._owned import Owned

Words: TypeAlias = list[float | bytes]
Put: TypeAlias = Callable[[Words, Any, str], None]
Fields: TypeAlias = dict[str, tuple[int, Put]]
"""The place of each of a definition's fields, and how to write it."""


def _wrong_type(field: str, wanted: str, value: object) -> NoReturn:
    raise TypeError(f"`{field}` must be {wanted}, not {reprlib.repr(value)}") from None


def number(w: Words, value: Any, field: str) -> None:
    if type(value) is float:
        w.append(value)
    elif type(value) is int or (isinstance(value, Real) and not isinstance(value, bool)):
        w.append(float(value))
    else:
        _wrong_type(field, "a number", value)


def flag(w: Words, value: Any, field: str) -> None:
    w.append(float(value) if isinstance(value, bool | np.bool_) else _wrong_type(field, "True or False", value))


def wide(w: Words, value: Any, field: str) -> None:
    try:
        integer = operator.index(value)
    except TypeError:
        _wrong_type(field, "an int", value)
    if not 0 <= integer <= 0xFFFF_FFFF_FFFF_FFFF:
        raise OverflowError(f"`{field}` must be from 0 to below 2**64, not {reprlib.repr(value)}")
    w += (integer >> 32, integer & 0xFFFF_FFFF)


def blob(w: Words, value: Any, field: str) -> None:
    try:
        contents = memoryview(value).tobytes()
    except TypeError:
        _wrong_type(field, "bytes", value)
    w += (len(contents), contents)


def text(w: Words, value: Any, field: str) -> None:
    blob(w, value.encode() if isinstance(value, str) else _wrong_type(field, "a str", value), field)


def path(w: Words, value: Any, field: str) -> None:
    text(w, os.fspath(value) if isinstance(value, os.PathLike) else value, field)


def _length(value: Any) -> int:
    """The length of a sequence, or -1 for anything else."""
    if type(value) is tuple:
        return len(value)
    is_sequence = hasattr(value, "__getitem__") and not isinstance(value, str | bytes | Mapping)
    try:
        return len(value) if is_sequence else -1
    except TypeError:
        return -1


def check_length(value: Any, length: int, field: str) -> None:
    if _length(value) != length:
        _wrong_type(field, f"a sequence of {length}", value)


def _numbers(count: int) -> Put:
    def put(w: Words, value: Any, field: str) -> None:
        if (len(value) if isinstance(value, tuple) else _length(value)) != count:
            _wrong_type(field, f"a sequence of {count} numbers", value)
        for part in value:
            if type(part) is float:
                w.append(part)
            else:
                number(w, part, field)

    return put


vec2 = cell2 = _numbers(2)
vec3 = cell3 = triangle = _numbers(3)
quat = _numbers(4)


def _pose(position: Put, rotation: Put, unturned: tuple[float, ...], width: int) -> Put:
    row = _numbers(width)

    def put(w: Words, value: Any, field: str) -> None:
        length = _length(value)
        if length == 2 and _length(value[0]) >= 0:
            position(w, value[0], field)
            rotation(w, value[1], "rotation")
        elif length == width:
            row(w, value, field)
        else:
            position(w, value, field)
            w += unturned

    return put


pose2 = _pose(vec2, number, (0.0,), 3)
pose3 = _pose(vec3, quat, (0.0, 0.0, 0.0, 1.0), 7)


def choice(w: Words, value: Any, field: str, values: Sequence[str]) -> None:
    if not isinstance(value, str):
        _wrong_type(field, f"one of {values}", value)
    if value not in values:
        raise ValueError(f"`{field}` must be one of {values}, not {reprlib.repr(value)}")
    w.append(values.index(value))


def handle(w: Words, value: Any, field: str, wanted: type[Owned]) -> None:
    if not isinstance(value, wanted):
        _wrong_type(field, f"a {wanted.__module__}.{wanted.__name__}", value)
    w.append(value._handle)


def optional(w: Words, value: Any, field: str, put: Put) -> None:
    w.append(0 if value is None else 1)
    if value is not None:
        put(w, value, field)


def pair(w: Words, value: Any, field: str, put: Put) -> None:
    check_length(value, 2, field)
    put(w, value[0], field)
    put(w, value[1], field)


def items(w: Words, value: Any, field: str, put: Put) -> None:
    if not isinstance(value, Collection) or isinstance(value, str | bytes | Mapping):
        _wrong_type(field, "a list", value)
    listed = list(value)
    w.append(len(listed))
    for item in listed:
        put(w, item, field)


def _array(value: Any, kinds: str) -> NDArray[Any] | None:
    """A value as an array, if it makes one whose type is of these kinds."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array if array.dtype.kind in kinds and array.ndim > 0 else None


def rows(w: Words, value: Any, field: str, width: int, put: Put) -> None:
    """Writes an array with a row for each item at once, and anything else item by item."""
    array = _array(value, "fiu")
    if array is not None and (width == 1 or array.shape[1:] == (width,)):
        w += (array.size // width, array.astype(np.float64, copy=False).tobytes())
    else:
        items(w, value, field, put)


def wides(w: Words, value: Any, field: str) -> None:
    array = _array(value, "iu")
    if array is not None and array.ndim == 1 and array.min(initial=0) >= 0:
        halves = np.empty((len(array), 2))
        halves[:, 0], halves[:, 1] = np.divmod(array.astype(np.uint64, copy=False), np.uint64(1 << 32))
        w += (len(array), halves.tobytes())
    else:
        items(w, value, field, wide)


def definition(w: Words, value: Any, field: str, fields: Fields) -> None:
    if type(value) is not dict and not isinstance(value, Mapping):
        _wrong_type(field, "a dict", value)
    for name, own in value.items():
        if name not in fields:
            raise TypeError(f"`{field}` has no {name!r}; it takes {', '.join(fields)}")
        if own is not None:
            place, put = fields[name]
            w.append(place)
            put(w, own, name)
    w.append(0)
