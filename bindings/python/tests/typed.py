"""The installed package's types accept what is right. mypy fails if it has nothing to say about an ignored line."""

import numpy as np
import pygame
from muro.d2 import Shape, World

from muro import Vec2, d3

world = World(gravity=pygame.Vector2(0, -10))
body = world.add("dynamic", Shape.ball(1), position=np.zeros(2), controller={"response": "stop"})
position: Vec2 = world.position(world.bodies()[0])
world.set_poses([body], [world.pose(body)])

world.add("dinamic", Shape.ball(1))  # type: ignore[arg-type]
world.add("dynamic", Shape.ball(1), frction=1)  # type: ignore[call-arg]
world.add("dynamic", d3.Shape.ball(1))  # type: ignore[arg-type]
world.add_hinge(body, body, position, motor={"speed": 1})  # type: ignore[arg-type]
print(world.cast_ray(position, (0, 1), 9).distance)  # type: ignore[union-attr]
