"""Why a call was refused. The world is then as it was before. A value of the wrong type raises `TypeError` instead."""

from typing import NoReturn

from ._get import Reader


class MuroError(Exception):
    """The base of Muro's exceptions. One of no narrower class means that Muro itself is at fault."""

    code: str
    """A name for the cause, such as `NO_SUCH_BODY`, which stays the same in later releases."""
    field: str | None
    """The option or argument at fault, such as `linear_damping`, if the fault lies with one."""


class InvalidError(MuroError, ValueError):
    """An argument is out of range, or the call does not suit the body."""


class NotFoundError(MuroError, LookupError):
    """An id names nothing, or no longer does."""


class NoRoomError(MuroError):
    """The change would put a body in a wall."""


class ClosedError(MuroError, ValueError):
    """The world, shape or other object has been closed."""


class SnapshotError(MuroError):
    """A snapshot could not be read or written."""


class LevelError(MuroError):
    """A level could not be loaded."""


_BY_STATUS = dict(enumerate([InvalidError, NotFoundError, NoRoomError, ClosedError, SnapshotError, LevelError], 1))


def _refuse(status: int, reply: bytearray) -> NoReturn:
    """Raises the exception for a failure. The extension calls it."""
    reader = Reader(reply)
    code, message, field = (reader.blob().decode() for _ in range(3))
    error = _BY_STATUS.get(status, MuroError)(message)
    error.code, error.field = code, field or None
    raise error
