/** Each part of the interface, against values that can be worked out by hand. */

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import * as d2 from "muro/2d";
import * as d3 from "muro/3d";
import { dimensions, near, run, withFloor } from "./setup.js";

for (const muro of dimensions) {
  const { name, v, World, Shape, Checkpoint, Clock } = muro;
  const n = v(0, 0).length;
  const cube = Shape.cuboid(v(1, 1, 1));

  describe(name, () => {
    test("a body reads back what it was given, and an edit keeps the rest", () => {
      const world = new World();
      const id = world.add("dynamic", cube, {
        position: { x: 1, y: 2, z: 3 },
        mass: 7,
        friction: 0.25,
        combineFriction: "max",
      });
      world.edit(id, { restitution: 0.75, userData: 9 });
      const body = world.body(id);
      assert.deepEqual(Object.values(body.position), v(1, 2, 3));
      assert.deepEqual(
        [body.kind, body.mass, body.friction, body.restitution, body.userData],
        ["dynamic", 7, 0.25, 0.75, 9],
      );
      assert.deepEqual([body.frictionRule, body.restitutionRule, body.collidesWith], ["max", null, 2n ** 64n - 1n]);
      assert.equal(world.body(world.addCopy(id, { position: v(9, 0) })).mass, 7);
      world.redefine(id, "kinematic", null);
      assert.deepEqual([world.body(id).isShapeless, world.body(id).friction], [true, 0.5]);
    });

    test("ids and user data keep all 64 bits, and are numbers wherever that is exact", () => {
      const world = new World();
      const ids = [5, 2 ** 53 - 1, 2n ** 53n, 2n ** 64n - 2n];
      for (const id of ids) assert.equal(world.add("static", cube, { id: BigInt(id), userData: id }), id);
      assert.deepEqual(world.bodies(), ids);
      assert.deepEqual(
        ids.map((id) => world.body(id).userData),
        ids,
      );
    });

    test("poses and velocities go in and out in bulk", () => {
      const world = new World({ gravity: v(0, 0) });
      const ids = [0, 5, 10].map((x) => world.add("dynamic", cube, { position: v(x, 0) }));
      world.setVelocities(ids.slice(1), new Float32Array([...v(0, 60), ...v(0, 120)]));
      world.step();
      const moved = world.movedBodies();
      assert.deepEqual(moved.ids, ids.slice(1));
      const unturned = n === 2 ? [0] : [0, 0, 0, 1];
      assert.deepEqual(moved.poses, new Float64Array([...v(5, 1), ...unturned, ...v(10, 2), ...unturned]));
      assert.deepEqual(world.velocities([ids[2]]), new Float64Array(v(0, 120)));
      near(world.poses([ids[2]], 0.25)[1], 0.5, 1e-9);
      world.setPoses([ids[0]], [{ position: v(-7, 3) }]);
      assert.deepEqual(world.positions(new Uint32Array([ids[0]])), new Float64Array(v(-7, 3)));
    });

    test("a character walks, jumps and is stopped by a wall", () => {
      const { world, floor } = withFloor(muro);
      const wall = world.add("static", Shape.cuboid(v(1, 9, 9)), { position: v(3, 0) });
      const hero = world.add("character", Shape.capsule(0.5, 2), { position: v(0, 1) });
      world.walk(hero, v(3, 0));
      run(world, 20);
      near(world.position(hero).x, 1);
      assert.equal(world.character(hero).ground.body, floor);
      assert.ok(world.moveCharacter(hero, v(5, 0)).some((hit) => hit.body === wall && hit.normal.x === -1));
      near(world.position(hero).x, 2);
      world.editController(hero, { maxFallSpeed: 2 });
      world.jump(hero, 4);
      run(world, 45);
      assert.equal(world.character(hero).ground, null);
      near(world.velocity(hero).y, -2);
    });

    test("a motor turns a hinge, a rope holds, and a weak joint breaks", () => {
      const { world, floor } = withFloor(muro);
      const [wheel, weight, loose] = [0, 5, 10].map((x) => world.add("dynamic", cube, { position: v(x, 5), mass: 10 }));
      const hinge = world.addHinge(floor, wheel, v(0, 5), { motor: { speed: 2, maxForce: 1e6 } });
      const rope = world.addRope(floor, weight, v(5, 6), v(5, 5));
      const weak = world.addWeld(floor, loose, v(10, 5), { breakForce: 50, userData: 4 });
      const broken = run(world, 30).find((event) => event.kind === "jointBreak");
      assert.deepEqual([broken.joint, broken.jointData], [weak, 4]);
      near(world.joint(hinge).position, 1, 0.05);
      near(world.joint(rope).force.y, 98.1, 0.1);
      world.editJoint(hinge, { motor: { target: 0, maxForce: 1e6 } });
      run(world, 30);
      near(world.joint(hinge).position, 0);
      assert.deepEqual(
        world.joints().map((joint) => joint.kind),
        ["hinge", "rope"],
      );
    });

    test("a sensor on a body reports a bullet that crosses it within a tick", () => {
      const world = new World({ gravity: v(0, 0) });
      const post = world.add("static", null, {
        colliders: [{ shape: cube, position: v(5, 0), sensor: true, userData: 8 }],
      });
      const bullet = world.add("dynamic", Shape.point(), { velocity: v(600, 0) });
      const [enter, exit] = run(world, 1);
      assert.deepEqual([enter.kind, exit.kind, enter.bodies], ["sensorEnter", "sensorExit", [bullet, post]]);
      assert.deepEqual([enter.colliders[1], enter.colliderData[1]], [{ body: post, number: 1 }, 8]);
      near(enter.time, 4.5 / 600, 1e-5);
      world.editCollider(enter.colliders[1], { userData: 3 });
      assert.deepEqual(
        world.colliders(post).map(({ sensor, userData }) => [sensor, userData]),
        [[true, 3]],
      );
    });

    test("a swing hits a hurtbox once", () => {
      const world = new World();
      const [knight, dummy] = [0, 3].map((x) => world.add("static", null, { position: v(x, 0) }));
      const keys = [{ seconds: 0 }, { seconds: 0.01, position: v(6, 0) }];
      const sword = world.addHitbox(knight, "hit", Shape.ball(0.1), { animation: { keys, active: [[0, 0.01]] } });
      const chest = world.addHitbox(dummy, "hurt", cube);
      assert.deepEqual(
        run(world, 3).map((event) => [event.kind, event.hitbox, event.struck]),
        [["hit", sword, chest]],
      );
      assert.deepEqual([world.hitbox(sword).active, world.hitbox(sword).pose.position.x], [false, 6]);
    });

    test("queries find what is there, and what was", () => {
      const { world, floor } = withFloor(muro, { history: 5 });
      const cart = world.add("kinematic", cube, { position: v(0, 2), velocity: v(120, 0), layers: 2 });
      const down = [v(0, 9), v(0, -1), Infinity];
      assert.deepEqual([world.castRay(...down).body, world.castRay(...down).distance], [cart, 6.5]);
      assert.equal(world.castRay(...down, { exclude: [cart] }).body, floor);
      assert.equal(world.castRay(...down, { layers: 4 }), null);
      assert.deepEqual(
        world.castRayAll(...down).map((hit) => hit.body),
        [cart, floor],
      );
      near(world.castShape(Shape.ball(1), ...down).distance, 5.5, 1e-6);
      assert.deepEqual(world.overlapping(cube, { position: v(0, 2.9) }), [cart]);
      assert.deepEqual([...world.castRays([v(0, 9), v(0, 9)], [v(0, -1), v(0, 1)], 99).distances], [6.5, Infinity]);
      run(world, 2);
      assert.deepEqual(world.historyRange(), [0, 2]);
      assert.deepEqual(
        [{}, { tick: 0 }].map((moment) => world.castRayAt(moment, ...down).body),
        [floor, cart],
      );
    });

    test("tiles can be read, hit and changed", () => {
      const world = new World();
      const plank = { shape: Shape.aabb(v(0, 0.75, 0), v(1, 1, 1)), oneWay: v(0, 1) };
      const grid = world.add("static", Shape.tiles(v(1, 1, 1), [v(-3, -2), v(4, 0)], [1, 2], [plank]));
      const hit = world.castRay(v(-2.5, 5, 0.5), v(0, -1), 99);
      const cell = world.cellOfPart(grid, hit.part);
      assert.deepEqual([hit.distance, Object.values(cell), world.tile(grid, v(4, 0))], [6, v(-3, -2), 2]);
      world.setTile(grid, cell, 0);
      assert.equal(world.castRay(v(-2.5, 5, 0.5), v(0, -1), 99), null);
    });

    test("a rollback, a clone and a snapshot all go on alike", () => {
      const { world } = withFloor(muro);
      world.add("dynamic", cube, { position: v(0, 1), velocity: v(3, 0) });
      const [saved, clone, other] = [world.save(), world.clone(), new World()];
      other.restore(Checkpoint.fromSnapshot(saved.toSnapshot()));
      const after = (own) => run(own, 30) && own.stateHash();
      const hash = after(world);
      assert.notEqual(hash, clone.stateHash());
      world.restore(saved);
      assert.deepEqual([world, clone, other].map(after), [hash, hash, hash]);
      world.saveInto(saved);
      assert.equal(saved.ticks(), 30);
    });

    test("a ragdoll's options reach every bone", () => {
      const { world } = withFloor(muro);
      const ragdoll = world.addRagdoll({ humanoid: 1.8, mass: 70, pose: v(0, 1), body: { userData: 6 } });
      const bones = ragdoll.bodies().map((id) => world.body(id));
      near(
        bones.reduce((sum, bone) => sum + bone.mass, 0),
        70,
        1e-9,
      );
      assert.deepEqual([bones.length, ragdoll.joints().length, bones[10].userData], [11, 10, 6]);
      world.driveRagdoll(ragdoll, world.poses(ragdoll.bodies()), 50);
    });

    test("debug lines outline a box", () => {
      const world = new World();
      world.add("static", cube);
      const { ends, colours, kinds } = world.debugLines({ layers: ["walls"] });
      const edges = n === 2 ? 4 : 12;
      assert.deepEqual([ends.length, colours.length, kinds], [2 * n * edges, 3 * edges, Array(edges).fill("wall")]);
      assert.ok(ends.every((coordinate) => Math.abs(coordinate) === 0.5));
    });

    test("shapes answer without a world, and a clock counts ticks", () => {
      const pair = Shape.compound([{ shape: cube }, { shape: cube, position: v(3, 0) }]);
      assert.deepEqual([pair.kind(), pair.volume(), pair.bounds().max.x], ["compound", 2, 3.5]);
      near(pair.proximity(v(0, 0), Shape.ball(1), v(9, 0)).distance, 4.5, 1e-9);
      const clock = new Clock(4);
      assert.deepEqual([clock.advance(0.625), clock.fraction()], [2, 0.5]);
    });

    test("an argument's getter may itself call the engine", () => {
      const world = new World();
      const leader = world.add("static", cube, { position: v(4, 0) });
      const follower = world.add("static", cube, {
        friction: 0.125,
        get position() {
          return v(world.position(leader).x, 9);
        },
      });
      assert.deepEqual([world.body(follower).friction, world.position(follower).x], [0.125, 4]);
    });
  });
}

test("the shapes of one dimension are where they should be", () => {
  const flat = d2.Shape.polygon([0, 0, 4, 0, 4, 1, 1, 1, 1, 3, 0, 3]);
  near(flat.volume(), 6, 1e-9);
  near(d2.Shape.sprite(2, 1, new Uint8ClampedArray([0, 0, 0, 255, 0, 0, 0, 0]), 0).volume(), 1, 1e-9);
  const size = 80;
  const hills = d3.Shape.heightField(new Float32Array(size * size).fill(2), size, [1, 1]);
  assert.equal(hills.castRay([0, 0, 0], [78.5, 5, 78.25], [0, -1, 0], 9).distance, 3);
  const sheet = d3.Shape.mesh(new Float32Array([0, 0, 0, 1, 0, 0, 0, 0, 1]), new Uint16Array([0, 1, 2]));
  assert.equal(sheet.kind(), "mesh");
});
