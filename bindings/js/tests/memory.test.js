/** Worlds that are closed or dropped leave nothing behind. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { dimensions } from "./setup.js";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

for (const { name, v, World, Shape, usage } of dimensions) {
  function makeWorld() {
    const [world, ball] = [new World(), Shape.ball(1)];
    world.add("dynamic", ball, { position: v(0, 1) });
    return [world, ball, world.save()];
  }

  async function dropThousand() {
    for (let count = 0; count < 1000; count++) makeWorld();
    for (let round = 0; round < 1000 && usage().handles > 0; round++) {
      collectGarbage();
      await setImmediate();
    }
  }

  test(`${name}: 10,000 worlds that are dropped leak nothing`, async () => {
    await dropThousand();
    await dropThousand();
    const { bytes } = usage();
    for (let batch = 0; batch < 8; batch++) await dropThousand();
    assert.deepEqual(usage(), { handles: 0, bytes });
  });

  test(`${name}: 10,000 worlds that are closed leak nothing`, () => {
    const before = usage();
    for (let count = 0; count < 10_000; count++) for (const object of makeWorld()) object.close();
    assert.deepEqual(usage(), before);
  });
}
