/** Each glitch happens on the naive side, which works in an easy case. Muro's side holds, and gets as far as it may. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP } from "../tools/visitor.js";
import { above, arrive, below, follow, last, near } from "./setup.js";

const { visitor } = await arrive(DESKTOP);

/** Where the middle of a ball is when it touches the thin wall. */
const AT_THE_WALL = 5 - 0.14;

for (const [knobs, ticks] of [
  [{}, 12],
  [{ Speed: 600, Thickness: 1, "Tick rate": 10 }, 3],
  [{ Speed: 600, Thickness: 50, "Tick rate": 240 }, 6],
] as const) {
  test(`fast balls pass the naive wall and stop at Muro's, with ${JSON.stringify(knobs)}`, async () => {
    await follow(visitor, "wall", knobs);
    const run = await visitor.watch(ticks);
    for (const [, muro] of run) below(muro.x, AT_THE_WALL + 0.011);
    const [naive, muro] = last(run);
    above(naive.x, 6);
    above(naive.figures.Through, 2);
    near(muro.x, AT_THE_WALL);
    assert.deepEqual([naive.tone, muro.tone, muro.figures.Stopped, muro.figures.Through], ["bad", "good", 5, 0]);
  });
}

for (const [knobs, ticks] of [
  [{ Speed: 8 }, 40],
  [{ Thickness: 150 }, 12],
  [{ Speed: 30, "Tick rate": 240 }, 40],
] as const) {
  test(`the naive wall holds too, with ${JSON.stringify(knobs)}`, async () => {
    await follow(visitor, "wall", knobs);
    for (const side of await visitor.step(ticks))
      assert.deepEqual([side.figures.Stopped, side.figures.Through], [5, 0]);
  });
}

test("the space bar fires another volley", async () => {
  await follow(visitor, "wall");
  await visitor.step(10);
  await visitor.page.keyboard.press("Space");
  assert.equal((await visitor.step(12))[1].figures.Stopped, 10);
});

for (const [Angle, Speed] of [
  [24, 12],
  [14, 60],
] as const) {
  test(`a corner of ${Angle}° at ${Speed} m/s lets the naive runner out, and holds Muro's still`, async () => {
    await follow(visitor, "corner", { Angle, Speed });
    const run = await visitor.hold(["ArrowRight"], 70);
    const wedged = 7 - 0.3 / Math.sin((Angle * Math.PI) / 360);
    for (const [, muro] of run) below(muro.x, wedged + 0.011);
    const [naive, muro] = last(run);
    above(naive.x, 7);
    assert.deepEqual([naive.verdict, muro.verdict], ["Out of the level", "The corner holds"]);
    near(muro.x, wedged, 0.05);
    for (const [, earlier] of run.slice(-20)) assert.deepEqual([earlier.x, earlier.y], [muro.x, muro.y]);
    near(last(await visitor.hold(["ArrowLeft"], 1))[1].x, muro.x - Speed / 60, 0.001);
  });
}

test("the naive runner stays in a right-angled corner", async () => {
  await follow(visitor, "corner", { Angle: 90 });
  for (const side of last(await visitor.hold(["ArrowRight"], 50))) near(side.x, 7 - 0.3 * Math.SQRT2);
});

/** The wall, less the plate and the player's radius. The player nestles a little between two of the plate's pieces. */
const BEHIND_THE_PLATE = 5.3 - 0.16 - 0.35;

test("a plate that fills the buffer lets the naive player through the wall", async () => {
  await follow(visitor, "plate");
  const run = await visitor.hold(["ArrowRight"], 115);
  for (const [, muro] of run) below(muro.x, BEHIND_THE_PLATE + 0.025);
  assert.ok(run.some(([naive]) => Number(naive.figures.Dropped) > 0));
  above(last(run)[0].x, 5.7 + 0.35);
  near(last(run)[1].x, BEHIND_THE_PLATE, 0.025);
});

test("with a buffer that is large enough, the naive wall holds", async () => {
  await follow(visitor, "plate", { "Naive buffer": 64 });
  for (const side of last(await visitor.hold(["ArrowRight"], 100))) near(side.x, BEHIND_THE_PLATE, 0.025);
});

test("the plate's demo starts again even if the plate was left on the player's start", async () => {
  await follow(visitor, "plate");
  for (const [key, ticks] of Object.entries({ ArrowUp: 40, ArrowRight: 55, ArrowDown: 40, ArrowLeft: 42 })) {
    await visitor.hold([key], ticks);
  }
  await visitor.page.getByRole("button", { name: "Demo" }).click();
  for (const side of await visitor.step(231 - 177)) near(side.x, 1.8 + 2.5 / 60);
});

test("standing up in the crawlway pops the naive player through its ceiling, and Muro's waits for room", async () => {
  await follow(visitor, "ceiling");
  for (const side of last(await visitor.hold(["ArrowRight", "Space"], 72))) {
    near(side.x, 1.5 + (72 * 2.2) / 60);
    near(side.y, 0.5);
  }
  const [naive, muro] = await visitor.step(5);
  near(naive.y, 0.5 + 0.75 + 0.1);
  assert.deepEqual([naive.verdict, muro.verdict], ["Through the ceiling", "No room: stays down"]);
  const run = await visitor.hold(["ArrowRight"], 60);
  for (const [, { x, y, figures }] of run) {
    near(y, 0.5);
    if (x < 5.9) assert.equal(figures.Height, 0.7);
  }
  assert.equal(last(run)[1].figures.Height, 1.8);
});

test("under a high ceiling both stand up", async () => {
  await follow(visitor, "ceiling", { Headroom: 190 });
  await visitor.hold(["ArrowRight", "Space"], 72);
  for (const side of await visitor.step(5)) assert.equal(side.verdict, "Standing");
});

for (const speed of [7, 40]) {
  test(`crates fall through the naive platform at ${speed} m/s, and ride Muro's`, async () => {
    await follow(visitor, "lift", { "Platform speed": speed });
    const run = await visitor.watch(180);
    for (const [, muro] of run) above(muro.y, Number(muro.figures["Platform at"]) + 0.03 + 0.14 - 0.02);
    const heights = run.map(([, muro]) => Number(muro.figures["Platform at"]));
    assert.deepEqual([Math.min(...heights), Math.max(...heights.slice(-40))], [1.1, 2.3]);
    assert.ok(run.some(([, muro]) => muro.y < Number(muro.figures["Platform at"]) + 0.2));
    above(last(run)[0].figures["Fell through"], 2);
    below(last(run)[0].y, 1);
  });
}

test("a slow platform carries the crates on both sides", async () => {
  await follow(visitor, "lift", { "Platform speed": 1 });
  await visitor.hold(["ArrowDown"], 60);
  for (const side of last(await visitor.hold(["ArrowUp"], 60))) near(side.y, 1.1 + 1 + 0.03 + 0.14, 0.02);
});

const CHAIN = 15;

for (const Weight of [300, 100_000]) {
  test(`${Weight} kg stretch the naive chain by metres, and Muro's by under 2 mm as it swings`, async () => {
    await follow(visitor, "chain", { Weight });
    const run = await visitor.watch(130);
    for (const [, muro] of run) near(Math.hypot(muro.x, muro.y), CHAIN, 0.005);
    const [naive, muro] = last(run);
    below(muro.figures.Greatest, 2);
    above(naive.figures.Greatest, 1500);
    // The weight is as far out as the figure says, less what the links take up by zigzagging.
    const stretch = Number(naive.figures.Stretch) / 1000;
    near(Math.hypot(naive.x, naive.y) - CHAIN, stretch, 0.15 * stretch);
    // A quarter of the period of a pendulum of 15 m that swings by 35° is 119 ticks.
    near(
      run.findIndex(([, muro]) => muro.x < 0),
      119,
      2,
    );
  });
}

for (const knobs of [
  { Weight: 10, "Naive substeps": 4 },
  { Weight: 1000, "Naive substeps": 32 },
]) {
  test(`the naive chain keeps its length too, and swings as Muro's does, with ${JSON.stringify(knobs)}`, async () => {
    await follow(visitor, "chain", knobs);
    for (const [naive, muro] of await visitor.watch(130)) {
      assert.deepEqual([naive.tone, muro.tone], ["good", "good"]);
      below(Math.hypot(naive.x - muro.x, naive.y - muro.y), 0.3);
    }
  });
}

test("the keys push both weights alike", async () => {
  const after = async (keys: string[]) => {
    await follow(visitor, "chain", { Weight: 100, "Naive substeps": 32 });
    return last(await visitor.hold(keys, 30));
  };
  const [[free], [naive, muro]] = [await after([]), await after(["ArrowLeft"])];
  below(muro.x, free.x - 0.2);
  near(naive.x, muro.x, 0.06);
});

for (const [id, ticks] of Object.entries({ wall: 40, corner: 150, plate: 170, ceiling: 110, lift: 120, chain: 60 })) {
  test(`left to itself, the ${id} exhibit shows its glitch on the naive side alone`, async () => {
    await visitor.go(id);
    const run = await visitor.watch(ticks);
    assert.ok(run.every(([, muro]) => muro.tone !== "bad"));
    assert.ok(run.some(([naive, muro]) => naive.tone === "bad" && muro.tone === "good"));
  });
}
