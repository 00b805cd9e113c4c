/** The tests run in the folder that the script `check` makes, against the installed package. */

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import * as d2 from "muro/2d";
import * as d3 from "muro/3d";

export const levels = fileURLToPath(new URL("../../levels/", import.meta.url));
export const golden = fileURLToPath(new URL("../../golden/", import.meta.url));

/** Each dimension's module, with `v` to make a vector of its length. */
export const dimensions = [
  { ...d2, name: "2d", v: (x, y) => [x, y] },
  { ...d3, name: "3d", v: (x, y, z = 0) => [x, y, z] },
];

export function near(actual, wanted, tolerance = 0.011) {
  assert.ok(Math.abs(actual - wanted) <= tolerance, `${actual} is not within ${tolerance} of ${wanted}`);
}

/** Steps, and returns all the events. */
export function run(world, ticks) {
  return Array.from({ length: ticks }, () => {
    world.step();
    return world.events();
  }).flat();
}

/** A world with a floor whose top is at y = 0. */
export function withFloor({ World, Shape, v }, settings) {
  const world = new World(settings);
  return { world, floor: world.add("static", Shape.cuboid(v(100, 1, 100)), { position: v(0, -0.5) }) };
}
