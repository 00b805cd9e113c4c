/** Each exhibit of the gallery responds to input, and shows what it says that it does. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP } from "../tools/visitor.js";
import { above, arrive, below, follow, last, near, spot } from "./setup.js";

const { visitor } = await arrive(DESKTOP);

test("one character stops at the ramp, and the other slides over it", async () => {
  await follow(visitor, "slide");
  const run = await visitor.hold(["KeyD"], 90);
  const [stop, slide] = last(run);
  // The ramp rises by 1.55 in 2.4 from (1.6, 0.15).
  near(stop.x, 1.6 + (0.55 * 2.4 - 0.3 * Math.hypot(2.4, 1.55)) / 1.55);
  near(stop.y, 0.7);
  above(slide.x, 4);
  above(slide.y, 1.9);
});

test("a quick swing passes through the naive head, hits Muro's, and misses one that ducks", async () => {
  await follow(visitor, "sword");
  const [naive, muro] = await visitor.step(40);
  assert.deepEqual([naive.figures.Hits, naive.verdict, muro.figures.Hits], [0, "Passed clean through", 1]);
  const [, ducking] = last(await visitor.hold(["Space"], 80));
  assert.deepEqual([ducking.figures.Swings, ducking.figures.Hits, ducking.verdict], [2, 1, "Dodged"]);
  assert.equal((await visitor.step(80))[1].figures.Hits, 2);
});

test("a slow swing hits on both sides", async () => {
  await follow(visitor, "sword", { Swing: 20 });
  for (const side of await visitor.step(50)) assert.equal(side.figures.Hits, 1);
});

test("boxes and circles hit in the moon's hollow, and masks only on the moon", async () => {
  await follow(visitor, "sprites");
  const verdictsAt = async (x: number) => {
    await visitor.page.mouse.click(...(await spot(visitor, "canvas", x / 88, 0.5)));
    const panels = await visitor.step(1);
    near(panels[0].x, x, 0.5);
    return panels.map((panel) => panel.verdict);
  };
  assert.deepEqual(await verdictsAt(75), ["Clear", "Clear", "Clear"]);
  assert.deepEqual(await verdictsAt(35), ["False hit", "False hit", "Clear"]);
  assert.deepEqual(await verdictsAt(22), ["Hit", "Hit", "Hit"]);
});

test("the grid saves most tests in a crowd, and agents come to the beacon when called", async () => {
  await follow(visitor, "crowd");
  const { figures } = (await visitor.step(1))[0];
  assert.equal(figures["Every pair"], (300 * 299) / 2);
  above(figures["With the grid"], 0);
  below(figures["With the grid"], 44_850 / 5);
  await visitor.slide("Cell size", 8);
  assert.equal((await visitor.step(0))[0].figures["Occupied cells"], (48 / 8) * (32 / 8));
  above(figures["Occupied cells"], 150);

  await follow(visitor, "crowd", { Agents: 100 });
  const [before] = await visitor.step(0);
  const [moved] = last(await visitor.hold(["ArrowLeft"], 5));
  near(Math.hypot(moved.x - before.x, moved.z - before.z), 1);
  const [called] = last(await visitor.hold(["Space"], 70));
  above(called.figures["Near the beacon"], Number(moved.figures["Near the beacon"]) + 2);
});

test("the cue ball goes where it is aimed, and spin changes where it ends", async () => {
  const afterBreak = async (spin: number) => {
    await follow(visitor, "pool", { "Draw or follow": spin });
    await visitor.page.keyboard.press("Space");
    const [table] = await visitor.step(50);
    assert.deepEqual([table.verdict, table.figures.Shots], ["Rolling", 1]);
    return table.x;
  };
  above(await afterBreak(40), (await afterBreak(-40)) + 0.2);

  await follow(visitor, "pool", { "Cue speed": 0.5 });
  await visitor.page.mouse.click(...(await spot(visitor, "canvas", 0.5, 0.2)));
  const [start] = await visitor.step(1);
  above(start.figures.Aim, 20);
  await visitor.page.getByRole("button", { name: "Shoot" }).click();
  const [end] = await visitor.step(30);
  near((Math.atan2(end.y - start.y, end.x - start.x) * 180) / Math.PI, Number(start.figures.Aim), 0.1);
  assert.equal((await visitor.step(400))[0].verdict, "Aiming");
});

test("the 3D walker climbs the stairs and jumps", async () => {
  await follow(visitor, "level");
  const [top] = await visitor.step(170);
  near(top.y, 2 + 0.9);
  await visitor.page.keyboard.press("Space");
  const heights = (await visitor.watch(75)).map(([walker]) => walker.y);
  near(Math.max(...heights), 2.9 + 1.5, 0.1);
  near(heights.at(-1), 2.9);
});

test("the 3D walker shoves crates out of its way, and is slowed by their mass", async () => {
  await follow(visitor, "level");
  // This drag turns the camera to face the crates.
  const [x, y] = await spot(visitor, "canvas", 0.3, 0.5);
  await visitor.page.mouse.move(x, y);
  await visitor.page.mouse.down();
  await visitor.page.mouse.move(x + 45, y);
  await visitor.page.mouse.up();
  const run = await visitor.hold(["ArrowUp"], 90);
  // The crates stand at z = 3.5, and the walker would go 7.5 m in the open.
  below(last(run)[0].z, 2);
  assert.ok(run.some(([walker]) => walker.verdict === "Pushing" && Number(walker.figures.Speed) < 4));
  for (const [walker] of run) below(walker.y, 1);
});

test("at 300 m/s the 3D walker reaches the wall and stays inside, whichever way the camera faces", async () => {
  await follow(visitor, "level", { Speed: 300 });
  const run = await visitor.hold(["ArrowDown"], 10);
  near(last(run)[0].z, 11.85 - 0.35);
  const [x, y] = await spot(visitor, "canvas", 0.3, 0.5);
  await visitor.page.mouse.move(x, y);
  await visitor.page.mouse.down();
  await visitor.page.mouse.move(x + 280, y);
  await visitor.page.mouse.up();
  run.push(...(await visitor.hold(["ArrowDown"], 10)));
  near(last(run)[0].x, 0.35 - 11.85);
  for (const [walker] of run) below(Math.max(Math.abs(walker.x), Math.abs(walker.z)), 11.52);
});
