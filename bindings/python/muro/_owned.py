"""The objects whose memory is the engine's."""

from collections.abc import Callable
from typing import NoReturn, Self

from ._native import release


class Owned:
    """A world, a shape or another object that lives in the engine. It is freed with its last reference."""

    __slots__ = ("__weakref__", "_handle")
    _handle: float

    def __init__(self) -> None:
        raise TypeError(f"a {type(self).__name__} is not made directly, but by a function that returns one")

    @classmethod
    def _adopt(cls, handle: float) -> Self:
        made = object.__new__(cls)
        made._handle = handle
        return made

    def close(self) -> None:
        """Frees it now. Closing it again does nothing, and any other use then raises `ClosedError`."""
        release(self._handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # The function is held here because the module's names may be gone when the interpreter ends.
    def __del__(self, release: Callable[[float], None] = release) -> None:
        release(getattr(self, "_handle", 0))

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied; a world has `clone`, and snapshots")
