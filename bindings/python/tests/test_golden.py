"""The scene of `bindings/core/examples/golden.rs` gives the bits that it gives in Rust."""

import pytest
from muro.levels import load_map, load_model

SNAPSHOT_TICK = 40


class Scene:
    def __init__(self, m, folder):
        self.m = m
        self.hashes = [int(line) for line in (folder / f"golden/{m.n}d.hashes").read_text().split()]
        self.snapshot = folder / f"golden/{m.n}d.snapshot"
        levels = folder / "levels"
        level = load_map(levels / "cave.tmx", scale=1 / 16) if m.n == 2 else load_model(levels / "yard.obj")
        self.world = m.World(history=4)
        self.world.add_level(level.bodies)
        self.level = self.world.save()

    def at(self, x, y, z=0):
        return (10 + x, -13 + y) if self.m.n == 2 else (x, y, z)

    def populate(self):
        world, at, v, shape = self.world, self.at, self.m.v, self.m.Shape
        cube = shape.cuboid(v(0.5, 0.5, 0.5))
        crates = [world.add("dynamic", cube, position=at(n / 16, 0.5 + n * 0.75), friction=0.75) for n in range(4)]
        flight = {"position": at(-7, 2, 0.125), "velocity": v(300, -9)}
        world.add("dynamic", shape.ball(0.0625), **flight, restitution=0.5, layers=1 << 63 | 1)
        post = world.add("static", cube, position=at(4, 2.5), sensor=True)
        blade = world.add("dynamic", shape.cuboid(v(2, 0.125, 0.5)), position=at(4, 2))
        world.add_hinge(post, blade, at(4, 2), motor=self.m.Motor(speed=3, max_force=5000))
        world.add_rope(crates[2], crates[3], at(0.125, 2), at(0.125, 2.75), length=1)
        hero = world.add("character", shape.capsule(0.25, 1.5), position=at(-2, 0.75), controller={"step_height": 0.25})
        keys = [{"seconds": 0}, {"seconds": 0.25, "position": v(1.5, 0)}]
        world.add_hitbox(hero, "hit", shape.ball(0.25), animation={"keys": keys, "repeating": 0.5})
        world.add_hitbox(crates[0], "hurt", shape.ball(0.5))
        world.add_ragdoll(humanoid=1.75, pose=at(7, 0.25))

    def play_until(self, last):
        world = self.world
        hero = next(body for body in world.bodies() if world.body(body).kind == "character")
        for tick in range(world.ticks() + 1, last + 1):
            world.walk(hero, self.m.v(2, 0, 0.25))
            if tick == 20:
                world.jump(hero, 4)
                world.explode({"centre": self.at(6, 0.5), "radius": 4, "impulse_per_area": 300})
            world.step()
            assert world.state_hash() == self.hashes[tick - 1], tick


@pytest.fixture
def scene(m, folder):
    return Scene(m, folder)


def test_the_scene_has_rusts_hashes_and_rusts_snapshot(scene):
    scene.populate()
    scene.play_until(SNAPSHOT_TICK)
    assert scene.world.save().to_snapshot(scene.level) == scene.snapshot.read_bytes()
    scene.play_until(len(scene.hashes))


def test_rusts_snapshot_opens_and_goes_on_as_in_rust(scene):
    scene.world.restore(scene.m.Checkpoint.read_snapshot(scene.snapshot, scene.level))
    assert scene.world.ticks() == SNAPSHOT_TICK < len(scene.hashes)
    scene.play_until(len(scene.hashes))
