"""Times Muro beside pymunk, in two of the scenes of the JavaScript benchmark and on single calls. See docs/python.md.

A tick steps and reads every position, in bulk. Times are this process's CPU time; the engines take turns, and the best
round counts.
"""

import math
import random
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pymunk
import pymunk.batch
from muro.d2 import Shape, World
from numpy.typing import NDArray

ROUNDS = 3
Pair = tuple[float, float]


class Muro:
    def __init__(self, gravity: float) -> None:
        self.world = World(gravity=(0, gravity), sleeping=False)
        self.ids: NDArray[np.uint64] = np.empty(0, np.uint64)

    def add_wall(self, size: Pair, at: Pair) -> None:
        self.world.add("static", Shape.cuboid(size), position=at)

    def _add(self, shape: Shape, **options: Any) -> None:
        self.ids = np.append(self.ids, np.uint64(self.world.add("dynamic", shape, **options)))

    def add_prop(self, is_ball: bool, at: Pair) -> None:
        self._add(Shape.ball(0.5) if is_ball else Shape.cuboid((1, 1)), position=at)

    def add_bullet(self, at: Pair, velocity: Pair) -> None:
        self._add(
            Shape.ball(0.05), position=at, velocity=velocity, restitution=1, friction=0, layers=2, collides_with=1
        )

    def tick(self) -> NDArray[np.float64]:
        self.world.step()
        return self.world.positions(self.ids)

    def position(self) -> object:
        return self.world.position(30)

    def cast_ray(self, x: float) -> object:
        return self.world.cast_ray((x, 29.0), (0.0, -1.0), 40.0)


class Pymunk:
    def __init__(self, gravity: float) -> None:
        self.space = pymunk.Space()
        self.space.gravity = (0, gravity)
        # Its default of 0.1 is meant for pixels.
        self.space.collision_slop = 0.01
        self.buffer = pymunk.batch.Buffer()
        self.everything = pymunk.ShapeFilter()

    def add_wall(self, size: Pair, at: Pair) -> None:
        bounds = pymunk.BB(at[0] - size[0] / 2, at[1] - size[1] / 2, at[0] + size[0] / 2, at[1] + size[1] / 2)
        wall = pymunk.Poly.create_box_bb(self.space.static_body, bounds)
        # A pair's numbers are the products of its shapes'.
        wall.friction, wall.elasticity = math.sqrt(0.5), 1
        self.space.add(wall)

    def _add(self, radius: float | None, at: Pair) -> pymunk.Shape:
        self.body = pymunk.Body()
        self.body.position = at
        shape = pymunk.Circle(self.body, radius) if radius else pymunk.Poly.create_box(self.body, (1, 1))
        shape.density = 1000
        self.space.add(self.body, shape)
        return shape

    def add_prop(self, is_ball: bool, at: Pair) -> None:
        self._add(0.5 if is_ball else None, at).friction = math.sqrt(0.5)

    def add_bullet(self, at: Pair, velocity: Pair) -> None:
        shape = self._add(0.05, at)
        shape.elasticity, shape.filter, self.body.velocity = 1, pymunk.ShapeFilter(group=1), velocity

    def tick(self) -> NDArray[np.float64]:
        self.space.step(1 / 60)
        self.buffer.clear()
        pymunk.batch.get_space_bodies(self.space, pymunk.batch.BodyFields.POSITION, self.buffer)
        return np.frombuffer(self.buffer.float_buf()).reshape(-1, 2)

    def position(self) -> object:
        return self.body.position

    def cast_ray(self, x: float) -> object:
        return self.space.segment_query_first((x, 29.0), (x, -11.0), 0, self.everything)


Stage = Muro | Pymunk


def enclose(stage: Stage, width: float, height: float) -> None:
    for side in (-1, 1):
        stage.add_wall((width + 1, 0.1), (0, height / 2 + side * (height / 2 + 0.05)))
        stage.add_wall((0.1, height + 1), (side * (width / 2 + 0.05), height / 2))


def seconds_each(count: int, work: Callable[[int], object]) -> float:
    start = time.process_time()
    for place in range(count):
        work(place)
    return (time.process_time() - start) / count


def measure(engine: type[Stage]) -> dict[str, float]:
    between = random.Random(1).uniform
    hall = engine(0)
    enclose(hall, 40, 20)
    for block in range(20):
        hall.add_wall((1, 2), (1.9 * block - 18, between(1, 8)))
    for _ in range(1000):
        angle = between(0, math.tau)
        hall.add_bullet((between(-19, 19), between(10, 19)), (100 * math.cos(angle), 100 * math.sin(angle)))
    pile = engine(-9.81)
    enclose(pile, 62.5, 30)
    for prop in range(1000):
        pile.add_prop(between(0, 1) < 0.5, (1.2 * (prop % 50 - 24.5) + between(-0.09, 0.09), 0.7 + 1.2 * (prop // 50)))
    return {
        "1,000 bullets, ms a tick": 1e3 * seconds_each(120, lambda _: hall.tick()),
        "bullets lost": int((np.abs(hall.tick() - (0, 10)) > (20.1, 10.1)).any(axis=1).sum()),
        "a pile of 1,000, ms a tick": 1e3 * seconds_each(300, lambda _: pile.tick()),
        "one position, µs": 1e6 * seconds_each(50_000, lambda _: pile.position()),
        "one ray, µs": 1e6 * seconds_each(10_000, lambda place: pile.cast_ray(place % 60 - 29.5)),
    }


if __name__ == "__main__":
    rounds = [(measure(Muro), measure(Pymunk)) for _ in range(ROUNDS)]
    for row in rounds[0][0]:
        muro, other = (min(results[side][row] for results in rounds) for side in (0, 1))
        print(f"{row}: Muro {muro:.3g}, pymunk {pymunk.version} {other:.3g}")
