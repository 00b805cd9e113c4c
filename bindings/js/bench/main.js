/**
 * Times each scene on each engine, and prints a table. See docs/javascript.md.
 *
 * Every run has a process of its own and is measured in that process's CPU time. The engines take turns, and the best round
 * counts. Arguments choose some scenes.
 */

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { scenes } from "./scenes.js";

const ROUNDS = 3;
const ENGINES = { 2: ["muro", "rapier", "box2d", "matter"], 3: ["muro", "rapier", "jolt"] };

/** @param {string} scene @param {number} n @param {string} name */
async function measure(scene, n, name) {
  const engine = await (await import(`./engines/${name}.js`)).load(n);
  let result = null;
  // The first run is cut short, and only warms the compilers up.
  for (const share of [0.2, 1]) {
    const made = scenes[scene]?.(engine, n);
    if (!made) break;
    const { stage, ticks, control, room } = made;
    const start = process.cpuUsage();
    for (let tick = 0; tick < share * ticks; tick++) {
      control?.(tick);
      stage.step();
      stage.positions();
    }
    const { user, system } = process.cpuUsage(start);
    const isOutside = (/** @type {number} */ value, /** @type {number} */ axis) =>
      !(Math.abs(value - (axis === 1 ? room[1] / 2 : 0)) <= (room[axis] ?? 0) / 2 + 0.1);
    const lost = Array.from(stage.positions()).flatMap((value, at) =>
      isOutside(value, at % n) ? Math.floor(at / n) : [],
    );
    result = { milliseconds: (user + system) / 1000 / ticks, lost: new Set(lost).size };
  }
  console.log(JSON.stringify(result));
  process.exit();
}

/** @param {string} scene @param {string} n @param {string[]} names */
function compare(scene, n, names) {
  const best = new Map();
  for (let round = 0; round < ROUNDS; round++) {
    for (const name of names) {
      // The optimising compiler alone is used, so that no engine is timed in its first, slow code.
      const command = ["--no-liftoff", fileURLToPath(import.meta.url), "--one", scene, n, name];
      const result = JSON.parse(
        execFileSync(process.execPath, command, { encoding: "utf8" }).trim().split("\n").at(-1) ?? "",
      );
      if (result && !(best.get(name)?.milliseconds < result.milliseconds)) best.set(name, result);
    }
  }
  const cells = [...best].map(
    ([name, { milliseconds, lost }]) => `${name} ${milliseconds.toFixed(2)} ms, ${lost} lost`,
  );
  console.log(`${scene} in ${n}D: ${cells.join(" | ")}`);
}

const chosen = process.argv.slice(2);
if (chosen[0] === "--one") await measure(String(chosen[1]), Number(chosen[2]), String(chosen[3]));
for (const scene of chosen.length > 0 ? chosen : Object.keys(scenes)) {
  if (!(scene in scenes)) throw new Error(`The scenes are ${Object.keys(scenes).join(", ")}.`);
  for (const [n, names] of Object.entries(ENGINES)) compare(scene, n, names);
}
