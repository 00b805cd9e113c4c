import runpy

import pygame


def test_the_pygame_example_can_be_played(folder):
    example = runpy.run_path(folder / "examples/platformer.py")
    game = example["Game"](folder / "levels/cave.tmx")
    window = example["Window"](game)

    def press(key, frames):
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
        assert all(window.frame(1 / 20) for _ in range(frames))
        pygame.event.post(pygame.event.Event(pygame.KEYUP, key=key))

    press(pygame.K_RIGHT, 12)
    assert len(game.coins) == 7
    floor = game.world.position(game.hero).y
    press(pygame.K_SPACE, 3)
    assert game.world.position(game.hero).y < floor - 16
    press(pygame.K_x, 5)
    assert 16 < game.world.position(game.bullets[0]).x < 624
    assert len({tuple(pixel) for pixel in pygame.surfarray.array3d(window.screen)[:, 190:].reshape(-1, 3).tolist()}) > 2
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    assert not window.frame(0)
