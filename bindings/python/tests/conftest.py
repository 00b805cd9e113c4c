"""The tests run in the folder that the script `check` makes, against the installed wheel."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from muro import d2, d3


@pytest.fixture
def folder():
    return Path(__file__).parent.parent


@pytest.fixture(params=[2, 3], ids=["2d", "3d"])
def m(request):
    """A dimension's names, with `v` to make a vector of its length, and a world with a floor whose top is at y = 0."""
    n = request.param
    module, other = (d2, d3) if n == 2 else (d3, d2)

    def v(x, y, z=0):
        return (x, y, z)[:n]

    world = module.World(history=5)
    floor = world.add("static", module.Shape.cuboid(v(100, 1, 100)), position=v(0, -0.5))
    names = {name: getattr(module, name) for name in module.__all__}
    return SimpleNamespace(
        **names, n=n, v=v, other=other, world=world, floor=floor, cube=module.Shape.cuboid(v(1, 1, 1))
    )
