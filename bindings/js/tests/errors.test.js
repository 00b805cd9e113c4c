/** Bad input gives an ordinary error, and leaves the world as it was. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { dimensions, withFloor } from "./setup.js";

for (const [place, muro] of dimensions.entries()) {
  const { name, v, World, Shape, Checkpoint, MuroError } = muro;
  const other = dimensions[1 - place];
  const ball = Shape.ball(0.5);

  test(`${name}: each mistake is named, and changes nothing`, () => {
    const { world, floor } = withFloor(muro);
    const [id, gone] = [0, 3].map((x) => world.add("dynamic", ball, { position: v(x, 2), lockRotation: true }));
    world.remove(gone);
    const closed = Shape.ball(1);
    closed.close();
    const hash = world.stateHash();
    const refused = [
      [() => world.position(gone), "NO_SUCH_BODY", null],
      [() => world.joint(7), "NO_SUCH_JOINT", null],
      [() => world.rearm({ body: id, number: 0 }), "NO_SUCH_HITBOX", null],
      [() => world.setVelocity(id, v(NaN, 0)), "OUT_OF_RANGE", "velocity"],
      [() => world.pose(id, NaN), "OUT_OF_RANGE", "fraction"],
      [() => world.add("dynamic", ball, { position: v(0, 9), linearDamping: -1 }), "NEGATIVE", "linearDamping"],
      [() => world.add("dynamic", ball, { controller: { stepHeight: NaN } }), "OUT_OF_RANGE", "stepHeight"],
      [() => world.add("dynamic", ball, { group: 1.5 }), "OUT_OF_RANGE", "group"],
      [() => world.add("dynamic", ball, { position: v(0, -0.5) }), "NO_ROOM", null],
      [() => world.add("dynamic", closed), "CLOSED", "shape"],
      [() => world.edit(id, { lockRotation: false }), "LOCK_STAYS", "lockRotation"],
      [() => world.character(floor), "WRONG_KIND", null],
      [() => world.addHinge(floor, id, v(0, 2), { motor: { speed: 1 } }), "MISSING", "maxForce"],
      [() => world.setVelocities([id, gone], [v(1, 0), v(1, 0)]), "NO_SUCH_BODY", null],
      [() => world.setVelocities([id], []), "WRONG_LENGTH", "velocities"],
      [() => world.debugLines({ markerSize: -1 }), "OUT_OF_RANGE", "markerSize"],
      [() => Shape.ball(0), "NOT_POSITIVE", "radius"],
      [() => new World({ threads: 4 }), "NO_THREADS", "threads"],
      [() => Checkpoint.fromSnapshot(new Uint8Array(99)), "NOT_A_SNAPSHOT", null],
      [() => Checkpoint.fromSnapshot(new other.World().save().toSnapshot()), "WRONG_DIMENSIONS", null],
    ];
    for (const [call, code, field] of refused) assert.throws(call, { constructor: MuroError, code, field }, `${call}`);
    const mistyped = [
      [() => world.position("1"), /`id` must be a whole number.* not "1"/],
      [() => world.position(-1), /`id` must be a whole number/],
      [() => world.position(), /not undefined/],
      [() => world.setVelocity(id, [1, 2, 3, 4]), /`velocity` must be .* not an array of 4/],
      [() => world.add("dinamic", ball), /`kind` must be one of "static"/],
      [() => world.add("dynamic", ball, { frction: 1 }), /`options` has no `frction`/],
      [() => world.add("dynamic", ball, { sensor: 1 }), /`sensor` must be true or false/],
      [() => world.add("dynamic", other.Shape.ball(1)), /`shape` must be a Shape of the same dimension/],
      [() => world.add("dynamic", { position: v(0, 1) }), /`shape` must be a Shape/],
      [() => world.restore(world), /`checkpoint` must be a Checkpoint/],
      [() => world.step(1 / 60), /`step` takes no arguments/],
      [() => Shape.hull([1, 2, 3, 4, 5]), /`points` must be an array of . numbers for each/],
      [() => new Shape(), /not made with new/],
    ];
    for (const [call, message] of mistyped) assert.throws(call, { constructor: TypeError, message }, `${call}`);
    assert.equal(world.stateHash(), hash);
    world.step();
    assert.ok(world.velocity(id).y < 0);
  });

  test(`${name}: a closed world refuses every call, and others go on`, () => {
    const [world, neighbour] = [new World(), new World()];
    world.close();
    world.close();
    assert.throws(() => world.step(), { code: "CLOSED", message: /`world` is closed/ });
    neighbour.step();
    assert.equal(neighbour.ticks(), 1);
  });

  test(`${name}: a trap is an ordinary error, and the module goes on`, () => {
    const world = new World();
    const { exports } = world.engine;
    // No argument makes the engine panic, so its request is said to be longer than it is.
    world.engine.exports = { ...exports, call: (number) => exports.call(number, 1e9) };
    const top = exports.__stack_pointer.value;
    assert.throws(() => world.step(), { constructor: MuroError, code: "INTERNAL", message: /out of range/ });
    world.engine.exports = exports;
    assert.equal(exports.__stack_pointer.value, top);
    world.step();
    assert.equal(world.ticks(), 1);
  });

  test(`${name}: no method crashes, whatever it is given`, () => {
    let seed = 1;
    const pick = (list) => {
      seed = (seed * 48271) % 2147483647;
      return list[seed % list.length];
    };
    const { world: first } = withFloor(muro);
    const ids = ["dynamic", "character", "kinematic"].map((kind, x) =>
      first.add(kind, ball, { position: v(3 * x, 2) }),
    );
    first.addHitbox(ids[0], "hit", ball);
    first.addRope(ids[0], 0, v(0, 2), v(0, 5));
    const numbers = [0, 1, 2, 3, -1, 0.5, 1e300, Infinity, NaN, 2 ** 32 - 1];
    const vectors = numbers.map((number) => v(number, 1));
    const rest = [
      null,
      undefined,
      "dynamic",
      "x",
      true,
      {},
      [],
      ids,
      ball,
      first.save(),
      { body: 1, number: 0 },
      2n ** 64n - 1n,
    ];
    const values = [...numbers, ...vectors, ...rest];
    const methods = Object.getOwnPropertyNames(World.prototype).filter((method) => method !== "constructor");
    let reached = 0;
    for (const method of methods) {
      const world = first.clone();
      for (let trial = 0; trial < 300; trial++) {
        const count = method === "step" ? 1 : world[method].length;
        try {
          world[method](...Array.from({ length: count }, (_, place) => pick(place === 0 && trial % 2 ? ids : values)));
          reached++;
        } catch (error) {
          const isOrdinary = error instanceof MuroError ? error.code !== "INTERNAL" : /^`\w+` /.test(error.message);
          assert.ok(isOrdinary, `${method}: ${error.stack}`);
        }
      }
      world.step();
      assert.ok(world.poses(world.bodies()).every(Number.isFinite), method);
    }
    assert.ok(reached > 5000, `only ${reached} calls were accepted`);
  });
}
