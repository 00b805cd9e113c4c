"""Each form of argument and result crosses the border unharmed. JavaScript's tests cover what the languages share."""

import numpy as np
import pygame
from muro.levels import load_map, load_model, parse_map, wanted_files
from pytest import approx

from muro import Vec2, d2, d3


def test_a_body_reads_back_what_it_was_given(m):
    own = m.world.add("dynamic", m.cube, position=np.float32(m.v(1, 2, 3)), mass=7, combine_friction="geometric_mean")
    m.world.edit(own, user_data=2**64 - 1, can_sleep=np.False_, mass=None)
    body = m.world.body(own)
    assert (body.kind, body.position, body.mass, body.can_sleep) == ("dynamic", m.v(1, 2, 3), 7, False)
    assert (body.friction_rule, body.restitution_rule, body.user_data) == ("geometric_mean", None, 2**64 - 1)


def test_arrays_go_in_and_out(m):
    world = m.World(gravity=m.v(0, 0))
    chosen = [3, 2**53 + 1, 2**64 - 2]
    for x, own in enumerate(chosen):
        world.add("dynamic", m.cube, position=m.v(5 * x, 0), id=own)
    ids = world.bodies()
    assert ids.dtype == np.uint64 and ids.tolist() == chosen
    world.set_velocities(chosen, np.asfortranarray([m.v(0, 0), m.v(0, 60), m.v(0, 120)]))
    world.step()
    assert world.positions(ids[::-1]).tolist() == [list(m.v(10, 2)), list(m.v(5, 1)), list(m.v(0, 0))]
    moved = world.moved_bodies()
    assert moved.ids.tolist() == chosen[1:] and moved.poses.shape == (2, {2: 3, 3: 7}[m.n])
    moved.poses[:, 0] += 100
    world.set_poses(moved.ids, moved.poses)
    assert world.position(ids[2]).x == 110
    assert world.positions([]).shape == (0, m.n)


def test_a_pose_may_come_in_any_of_its_forms(m):
    own = m.world.add("kinematic", m.cube)
    turn = 0.5 if m.n == 2 else (0, 0.6, 0, 0.8)
    for pose in [(m.v(1, 2), turn), np.hstack([m.v(1, 2), turn])]:
        m.world.set_pose(own, m.v(9, 9))
        m.world.set_pose(own, pose)
        assert m.world.pose(own).position == m.v(1, 2) and m.world.pose(own).rotation == approx(turn)
    m.world.set_poses([own], [m.world.pose(m.floor)])
    assert m.world.pose(own) == m.world.pose(m.floor)


def test_events_and_queries_are_named_tuples(m):
    post = m.world.add("static", None, colliders=[{"shape": m.cube, "position": m.v(5, 3), "sensor": True}])
    bullet = m.world.add("dynamic", m.Shape.point(), position=m.v(0, 3), velocity=m.v(600, 0))
    m.world.step()
    enter, leave = m.world.events()
    assert (enter.kind, leave.kind, enter.bodies, enter.joint) == ("sensor_enter", "sensor_exit", (bullet, post), None)
    assert m.world.collider(enter.colliders[1]).id == (post, 1)
    down = m.v(5, 9), m.v(0, -1), np.inf
    assert m.world.cast_ray(*down, sensors=True).distance == 5.5
    assert m.world.cast_ray_at({"tick": 0}, *down).body == m.floor
    assert m.world.cast_ray(*down, exclude={m.floor}) is None
    hits = m.world.cast_rays([m.v(5, 9)] * 2, [m.v(0, -1), m.v(0, 1)], 99)
    assert hits.distances.tolist() == [9, np.inf] and hits.normals[0, 1] == 1


def test_shapes_take_arrays():
    assert d2.Shape.polygon([pygame.Vector2(0, 0), Vec2(4, 0), (0, 3)]).volume() == approx(6)
    assert d2.Shape.sprite(2, 1, np.uint8([[[0, 0, 0, 255], [0, 0, 0, 0]]]), 0).volume() == approx(1)
    hills = d3.Shape.height_field(np.full((3, 4), 2), 4, (1, 1))
    assert hills.cast_ray((0, 0, 0), (2.5, 5, 1.25), (0, -1, 0), 9).distance == 3
    world = d2.World()
    grid = world.add("static", d2.Shape.tiles((1, 1), np.argwhere(np.eye(3)) - 1, [1, 1, 1]))
    assert [world.tile(grid, cell) for cell in [(-1, -1), (-1, 0)]] == [1, 0]


def test_levels_give_plain_data(folder):
    cave = load_map(folder / "levels/cave.tmx", y_down=True)
    assert (cave.objects[-1].position, cave.objects[-1].properties) == ((592, 204.8), {"rise": 8})
    assert cave.layers[0].grid.cells[:2].tolist() == [[0, 0], [1, 0]]
    yard = load_model(str(folder / "levels/yard.obj"))
    assert yard.vertices[yard.triangles].shape[1:] == (3, 3)
    assert d3.Shape.mesh(yard.vertices, yard.triangles).bounds().max.y == approx(3, abs=1e-3)
    level, stone = (
        {"path": name, "contents": (folder / "levels" / name).read_bytes()} for name in ["cave.tmx", "stone.tsx"]
    )
    assert wanted_files(level) == ["stone.tsx"]
    assert parse_map(level, [stone], y_down=True).bodies == cave.bodies
