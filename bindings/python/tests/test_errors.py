"""Bad input raises an ordinary exception, and leaves the world as it was."""

import copy
from math import nan

import pytest
from muro.levels import load_map

from muro import ClosedError, InvalidError, LevelError, NoRoomError, NotFoundError, SnapshotError


def test_each_mistake_is_named_and_changes_nothing(m):
    world, v = m.world, m.v
    own, gone = (world.add("dynamic", m.cube, position=v(x, 2)) for x in (0, 3))
    world.remove(gone)
    before = world.state_hash()
    for call, kind, code, field in [
        (lambda: world.position(gone), NotFoundError, "NO_SUCH_BODY", None),
        (lambda: world.set_velocity(own, v(nan, 0)), InvalidError, "OUT_OF_RANGE", "velocity"),
        (lambda: world.set_velocities([own], [v(nan, 0)]), InvalidError, "OUT_OF_RANGE", "velocities"),
        (lambda: world.edit(own, linear_damping=-1), InvalidError, "NEGATIVE", "linear_damping"),
        (lambda: world.teleport(own, v(0, -0.5)), NoRoomError, "NO_ROOM", None),
        (lambda: world.add_hinge(m.floor, own, v(0, 2), motor={}), InvalidError, "MISSING", "max_force"),
        (lambda: m.Checkpoint.from_snapshot(b"?" * 99), SnapshotError, "NOT_A_SNAPSHOT", None),
        (lambda: load_map("none.tmx"), LevelError, "LEVEL_UNREADABLE", None),
    ]:
        with pytest.raises(kind) as caught:
            call()
        assert (caught.value.code, caught.value.field) == (code, field)
    for call, kind, message in [
        (lambda: world.position(1.0), TypeError, "`id` must be an int"),
        (lambda: world.position(-1), OverflowError, "`id` must be from 0"),
        (lambda: world.positions([own, -1]), OverflowError, "`ids` must be from 0"),
        (lambda: world.positions([1.5]), TypeError, "`ids` must be an int"),
        (lambda: world.set_velocity(own, "ab"), TypeError, "`velocity` must be a sequence"),
        (lambda: world.set_velocity(own, v("1", 2)), TypeError, "`velocity` must be a number"),
        (lambda: world.set_velocities([own], [(1, 2, 3, 4)]), TypeError, "`velocities` must be a sequence"),
        (lambda: world.add("dinamic", m.cube), ValueError, "`kind` must be one of"),
        (lambda: world.add("dynamic", m.cube, frction=1), TypeError, "has no 'frction'"),
        (lambda: world.add("dynamic", m.cube, sensor=1), TypeError, "`sensor` must be True or False"),
        (lambda: world.add("dynamic", m.other.Shape.ball(1)), TypeError, f"`shape` must be a muro.d{m.n}.Shape"),
        (lambda: load_map("cave.tmx", solid="walls"), TypeError, "`solid` must be a list"),
        (lambda: m.Shape(), TypeError, "not made directly"),
        (lambda: copy.copy(world), TypeError, "cannot be pickled or copied"),
    ]:
        with pytest.raises(kind, match=message):
            call()
    assert world.state_hash() == before
    world.step()
    assert world.velocity(own).y < 0


def test_a_closed_world_refuses_every_call_and_others_go_on(m):
    with m.World() as world:
        world.step()
    world.close()
    with pytest.raises(ClosedError, match="`world` is closed"):
        world.step()
    m.world.step()
    assert m.world.ticks() == 1
