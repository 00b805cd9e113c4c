/** The ragdoll and the car respond to input, and their joints stay closed. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, type Readings } from "../tools/visitor.js";
import { above, arrive, below, follow, last, near } from "./setup.js";

const { visitor } = await arrive(DESKTOP);
const { mouse, keyboard } = visitor.page;

/** In millimetres. */
const CLOSED = 2;
const BARS = 9;

/** Moves the pointer to a place in the ragdoll's room. The picture shows at least 11.3 by 4.9 m round its middle. */
async function pointAt(x: number, y: number): Promise<void> {
  const box = await visitor.page.locator("canvas").boundingBox();
  assert.ok(box);
  const scale = Math.min(box.width / 11.3, box.height / 4.9);
  await mouse.move(box.x + box.width / 2 + (x - 5.5) * scale, box.y + box.height / 2 - (y - 2.3) * scale);
}

async function takeByTheChest(): Promise<void> {
  await follow(visitor, "ragdoll");
  const [chest] = await visitor.step(0);
  await pointAt(chest.x, chest.y);
  await mouse.down();
  assert.equal((await visitor.step(1))[0].verdict, "Held");
}

function assertUntroubled(run: Readings[]): void {
  for (const [{ tone, verdict }] of run) assert.notEqual(tone, "bad", verdict);
}

test("the ragdoll hangs from the pointer, and falls on the stairs when it is let go", async () => {
  await takeByTheChest();
  await pointAt(2.8, 3.8);
  const [held] = await visitor.step(50);
  await mouse.up();
  near(held.x, 2.8, 0.03);
  near(held.y, 3.8, 0.03);
  const run = await visitor.watch(90);
  // No stair is lower than a line from the landing's edge to the floor.
  for (const [chest] of run) above(chest.y, Math.min(1.6, 1.6 - ((chest.x - 1.6) * 0.2) / 0.32));
  assert.equal(last(run)[0].verdict, "Loose");
  below(last(run)[0].y, 2);
  below(last(run)[0].figures["Widest so far"], CLOSED);
});

test("a pointer that is far from every bone takes hold of nothing", async () => {
  await follow(visitor, "ragdoll");
  await pointAt(7, 3);
  await mouse.down();
  const [chest] = await visitor.step(5);
  await mouse.up();
  assert.equal(chest.verdict, "Loose");
  near(chest.x, 1.3, 0.05);
});

test("the pointer cannot pull the ragdoll through the bars", async () => {
  await takeByTheChest();
  await pointAt(10.5, 2.5);
  const run = await visitor.watch(70);
  await mouse.up();
  assertUntroubled(run);
  for (const [chest] of run) below(chest.x, BARS - 0.1);
  above(last(run)[0].x, BARS - 0.7);
  below(last(run)[0].figures["Widest so far"], CLOSED);
});

for (const speed of [30, 200]) {
  test(`thrown at ${speed} m/s, the ragdoll stops at the bars in one piece`, async () => {
    await follow(visitor, "ragdoll", { "Throw speed": speed });
    await keyboard.press("Space");
    const run = await visitor.watch(30);
    assertUntroubled(run);
    near(run[1]?.[0].figures.Speed, speed, 0.1 * speed);
    near(Math.max(...run.map(([chest]) => chest.x)), BARS - 0.55, 0.45);
    below(last(run)[0].figures["Widest so far"], CLOSED);
  });
}

for (const Springs of [1.2, 3]) {
  test(`the car settles as far as springs of ${Springs} Hz let it`, async () => {
    await follow(visitor, "car", { Springs });
    const [{ figures }] = last(await visitor.hold(["Space"], 100));
    const sag = (100 * 9.81) / (2 * Math.PI * Springs) ** 2;
    near((Number(figures["Rear spring"]) + Number(figures["Front spring"])) / 2, sag, 0.03 * sag);
  });
}

test("the car reaches its top speed, feels no seam, brakes and backs up", async () => {
  await follow(visitor, "car", { "Top speed": 5 });
  const cruise = (await visitor.hold(["ArrowRight"], 220)).slice(160);
  for (const [car] of cruise) {
    assert.equal(car.verdict, "Separate slabs");
    near(car.figures.Speed, 5);
    near(car.y, last(cruise)[0].y, 0.001);
  }
  near(last(await visitor.hold(["Space"], 70))[0].figures.Speed, 0, 0.05);
  below(last(await visitor.hold(["ArrowLeft"], 30))[0].figures.Speed, -1.5);
});

test("left to itself, the car climbs the kerbs and crosses the bridge, whose ropes bear it", async () => {
  await follow(visitor, "car");
  const run = await visitor.watch(570);
  assertUntroubled(run);
  const on = (place: string) => run.map(([car]) => car).filter((car) => car.verdict === place);
  above(Math.max(...on("Kerbs").map((car) => car.y)), 0.85);
  const lowest = Math.min(...on("Rope bridge").map((car) => car.y));
  near(lowest, 0, 0.4);
  // The shallow bridge pulls with several times the car's weight of 12.6 kN.
  above(Math.max(...on("Rope bridge").map((car) => Number(car.figures["Rope tension"]))), 40);
  below(on("Separate slabs").at(-1)?.figures["Rope tension"], 10);
  for (const [{ figures }] of run) {
    for (const spring of [figures["Rear spring"], figures["Front spring"]])
      near(spring, (32 - 5) / 2, (32 + 5) / 2 + 0.2);
  }
  above(last(run)[0].x, 64);
  below(last(run)[0].figures["Widest gap so far"], CLOSED);
});
