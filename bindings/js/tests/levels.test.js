import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Shape, World } from "muro/2d";
import { loadMap, loadModel, MuroError, parseMap, parseModel, wantedFiles } from "muro/levels";
import { levels } from "./setup.js";

const file = (path) => ({ path, contents: readFileSync(levels + path) });

test("a map gives its objects, its tiles and its bodies", async () => {
  const map = await loadMap(pathToFileURL(`${levels}cave.tmx`), { scale: 1 / 16 });
  const lift = map.objects.find((object) => object.name === "Lift");
  assert.deepEqual([lift.position, lift.properties], [{ x: 37, y: -12.8 }, { rise: 8 }]);
  const { grid } = map.layers[0];
  assert.deepEqual([...grid.cells.subarray(0, 4), grid.tiles[grid.contents[0]].value], [0, 0, 1, 0, 1]);
  const world = new World();
  const [walls] = world.addLevel(map.bodies, { position: [100, 13], friction: 0.125 });
  assert.deepEqual([map.colliders[0].name, world.body(walls).friction], ["Walls", 0.125]);
  assert.equal(world.castRay([102, 1], [0, -1], 9).distance, 1);
});

test("a model gives its triangles and parts", async () => {
  const { triangles, vertices, parts, bounds } = await loadModel(`${levels}yard.obj`, { ignore: ["walls"] });
  assert.ok(triangles instanceof Uint32Array && Math.max(...triangles) === vertices.length / 3 - 1);
  assert.deepEqual([parts[0].name, parts[0].triangles, parts.at(-1).solid, bounds[1].y], ["floor", [0, 2], false, 3]);
});

test("a doubt is a warning, until an option settles it", () => {
  const text = "v 0 0 0\nv 1 0 0\nv 0 0 1\no floor\nf 1 3 2\no path-navmesh\nf 1 3 2\n";
  const level = { path: "hall.obj", contents: new TextEncoder().encode(text) };
  assert.match(parseModel(level).warnings[0], /godot/);
  const { warnings, parts } = parseModel(level, [], { follow: ["godot"] });
  assert.deepEqual([warnings, parts.map((part) => part.solid)], [[], [true, false]]);
});

test("a level in memory says which files it wants", () => {
  assert.deepEqual(wantedFiles(file("cave.tmx")), ["stone.tsx"]);
  assert.equal(parseMap(file("cave.tmx"), [file("stone.tsx")]).bounds[1].x, 640);
});

test("a level that a bundler has inlined is loaded", async () => {
  const inlined = await loadModel(`data:model/obj;base64,${file("yard.obj").contents.toString("base64")}`);
  assert.deepEqual(inlined.bodies, (await loadModel(`${levels}yard.obj`)).bodies);
});

test("odd letters in folders and references are found", async () => {
  const folder = `${levels}50% #1 é/`;
  mkdirSync(`${folder}tile sets`, { recursive: true });
  cpSync(`${levels}stone.tsx`, `${folder}tile sets/a#b.tsx`);
  writeFileSync(
    `${folder}map.tmx`,
    readFileSync(`${levels}cave.tmx`, "utf8").replace("stone.tsx", "tile sets\\a#b.tsx"),
  );
  assert.deepEqual((await loadMap(`${folder}map.tmx`)).bodies, (await loadMap(`${levels}cave.tmx`)).bodies);
});

test("a level that cannot be loaded says why", async () => {
  const refused = (code, message) => ({ constructor: MuroError, code, message });
  await assert.rejects(loadMap(`${levels}none.tmx`), refused("LEVEL_UNREADABLE", /none\.tmx/));
  await assert.rejects(loadMap(`${levels}yard.obj`), refused("WRONG_DIMENSIONS", /3D model/));
  await assert.rejects(loadMap(`${levels}cave.tmx`, { solid: ["lava"] }), refused("LEVEL_BAD_OPTION", /lava/));
  await assert.rejects(loadMap(`${levels}cave.tmx`, { scael: 2 }), TypeError);
  assert.throws(() => parseMap(file("cave.tmx")), refused("LEVEL_UNREADABLE", /stone\.tsx/));
});

test("a level that has no room adds nothing", async () => {
  const world = new World();
  world.add("dynamic", Shape.ball(4), { position: [8, -8] });
  const [hash, { bodies }] = [world.stateHash(), await loadMap(`${levels}cave.tmx`)];
  assert.throws(() => world.addLevel(bodies), { code: "NO_ROOM" });
  assert.equal(world.stateHash(), hash);
});
