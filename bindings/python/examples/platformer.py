"""A platformer in pygame, on a Tiled map. Run it with the path of `bindings/levels/cave.tmx`.

The arrows walk, Space jumps, Down drops through a plank, and X shoots at 300 m/s.
"""

import sys
from collections import deque
from pathlib import Path

import pygame
from muro.d2 import Clock, Shape, World
from muro.levels import load_map

from muro import BodyId

PIXELS = 16
MOST_BULLETS = 8


class Game:
    """The world is in the editor's pixels, with y down, so that nothing needs converting."""

    def __init__(self, path: Path) -> None:
        level = load_map(path, y_down=True)
        self.world = World(units_per_metre=PIXELS, gravity=(0, 30 * PIXELS))
        self.world.add_level(level.bodies)
        self.coins: set[BodyId] = set()
        self.bullets: deque[BodyId] = deque()
        self.facing = 1
        for thing in level.objects:
            if thing.name == "Player":
                shape = Shape.capsule(6, 22)
                self.hero = self.world.add("character", shape, position=thing.position, controller={"max_slope": 0.9})
            elif thing.class_name == "crate":
                self.world.add("dynamic", Shape.cuboid((PIXELS, PIXELS)), position=thing.position, mass=20)
            elif thing.class_name == "coin":
                self.coins.add(self.world.add("static", Shape.ball(4), position=thing.position, sensor=True))

    def press(self, key: int) -> None:
        if key == pygame.K_SPACE and self.world.character(self.hero).is_grounded:
            self.world.jump(self.hero, 16.5 * PIXELS)
        elif key == pygame.K_DOWN:
            self.world.drop_through(self.hero)
        elif key == pygame.K_x:
            muzzle, velocity = self.world.position(self.hero), (300 * PIXELS * self.facing, 0)
            bullet = self.world.add("dynamic", Shape.ball(2), position=muzzle, velocity=velocity, ignore=[self.hero])
            self.bullets.append(bullet)
            if len(self.bullets) > MOST_BULLETS:
                self.world.remove(self.bullets.popleft())

    def tick(self, direction: int) -> None:
        self.facing = direction or self.facing
        self.world.walk(self.hero, (7 * PIXELS * direction, 0))
        self.world.step()
        for event in self.world.events():
            if event.kind == "sensor_enter" and event.bodies[0] == self.hero:
                self.coins.remove(event.bodies[1])
                self.world.remove(event.bodies[1])

    def draw(self, screen: pygame.Surface) -> None:
        screen.fill("#14161f")
        lines = self.world.debug_lines(layers=["walls", "bodies"])
        for place, (start, end) in enumerate(lines.ends.reshape(-1, 2, 2).tolist()):
            pygame.draw.line(screen, list(lines.colours[3 * place : 3 * place + 3]), start, end)
        pygame.display.set_caption(f"Coins left: {len(self.coins)}")


class Window:
    def __init__(self, game: Game) -> None:
        pygame.display.init()
        self.screen = pygame.display.set_mode((640, 240))
        self.game = game
        self.clock = Clock(game.world.tick_rate())
        self.held: set[int] = set()

    def frame(self, seconds: float) -> bool:
        """Plays one frame, and returns whether the window is still open."""
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return False
            if event.type == pygame.KEYDOWN:
                self.held.add(event.key)
                self.game.press(event.key)
            elif event.type == pygame.KEYUP:
                self.held.discard(event.key)
        for _ in range(self.clock.advance(seconds)):
            self.game.tick((pygame.K_RIGHT in self.held) - (pygame.K_LEFT in self.held))
        self.game.draw(self.screen)
        pygame.display.flip()
        return True


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: platformer.py MAP")
    window, timer = Window(Game(Path(sys.argv[1]))), pygame.time.Clock()
    while window.frame(timer.tick(60) / 1000):
        pass
