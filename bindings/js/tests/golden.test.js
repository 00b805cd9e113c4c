/** The scene of `bindings/core/examples/golden.rs` gives the bits that it gives in Rust. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadMap, loadModel } from "muro/levels";
import { dimensions, golden, levels } from "./setup.js";

const SNAPSHOT_TICK = 40;

for (const { name, v, World, Shape, Checkpoint } of dimensions) {
  const [left, floor] = name === "2d" ? [10, -13] : [0, 0];
  const at = (x, y, z) => v(left + x, floor + y, z);
  const hashes = readFileSync(`${golden}${name}.hashes`, "utf8").trim().split("\n").map(BigInt);
  const snapshot = readFileSync(`${golden}${name}.snapshot`);

  async function emptyLevel() {
    const level = name === "2d" ? loadMap(`${levels}cave.tmx`, { scale: 1 / 16 }) : loadModel(`${levels}yard.obj`);
    const world = new World({ history: 4 });
    world.addLevel((await level).bodies);
    return { world, level: world.save() };
  }

  function populate(world) {
    const cube = Shape.cuboid(v(0.5, 0.5, 0.5));
    const crates = [0, 1, 2, 3].map((n) =>
      world.add("dynamic", cube, { position: at(n / 16, 0.5 + n * 0.75), friction: 0.75 }),
    );
    const flight = { position: at(-7, 2, 0.125), velocity: v(300, -9) };
    world.add("dynamic", Shape.ball(0.0625), { ...flight, restitution: 0.5, layers: (1n << 63n) | 1n });
    const post = world.add("static", cube, { position: at(4, 2.5), sensor: true });
    const blade = world.add("dynamic", Shape.cuboid(v(2, 0.125, 0.5)), { position: at(4, 2) });
    world.addHinge(post, blade, at(4, 2), { motor: { speed: 3, maxForce: 5000 } });
    world.addRope(crates[2], crates[3], at(0.125, 2), at(0.125, 2.75), { length: 1 });
    const hero = world.add("character", Shape.capsule(0.25, 1.5), {
      position: at(-2, 0.75),
      controller: { stepHeight: 0.25 },
    });
    const animation = { keys: [{ seconds: 0 }, { seconds: 0.25, position: v(1.5, 0) }], repeating: 0.5 };
    world.addHitbox(hero, "hit", Shape.ball(0.25), { animation });
    world.addHitbox(crates[0], "hurt", Shape.ball(0.5));
    world.addRagdoll({ humanoid: 1.75, pose: at(7, 0.25) });
  }

  function playUntil(world, last) {
    const hero = world.bodies().find((id) => world.body(id).kind === "character");
    for (let tick = world.ticks() + 1; tick <= last; tick++) {
      world.walk(hero, v(2, 0, 0.25));
      if (tick === 20) {
        world.jump(hero, 4);
        world.explode({ centre: at(6, 0.5), radius: 4, impulsePerArea: 300 });
      }
      world.step();
      assert.equal(world.stateHash(), hashes[tick - 1], `tick ${tick}`);
    }
  }

  test(`${name}: the scene has Rust's hashes, and Rust's snapshot`, async () => {
    const { world, level } = await emptyLevel();
    populate(world);
    playUntil(world, SNAPSHOT_TICK);
    assert.deepEqual(Buffer.from(world.save().toSnapshot(level)), snapshot);
    playUntil(world, hashes.length);
  });

  test(`${name}: Rust's snapshot opens, and goes on as in Rust`, async () => {
    const { world, level } = await emptyLevel();
    world.restore(Checkpoint.fromSnapshot(snapshot, level));
    assert.equal(world.ticks(), SNAPSHOT_TICK);
    playUntil(world, hashes.length);
    assert.ok(world.ticks() > SNAPSHOT_TICK);
  });
}
