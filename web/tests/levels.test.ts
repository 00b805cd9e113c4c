/** Levels as a stranger has them: in folders, with files missing, and without a spawn point. */

import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { drop, MAP, outcome, TILESET } from "./dropping.js";
import { above, arrive, below, last, near, pictures } from "./setup.js";

const { visitor } = await arrive({ viewport: { width: 900, height: 700 } });
const { page } = visitor;

/** A box of OBJ faces that look outwards or inwards. The first is its bottom, which may be left out. */
function box(name: string, min: number[], max: number[], inwards: boolean, skip = 0): string {
  const corner = (bits: number) => `v ${[0, 1, 2].map((axis) => ((bits >> axis) & 1 ? max : min)[axis]).join(" ")}`;
  const faces = ["0154", "2673", "0462", "1375", "0231", "4576"]
    .slice(skip)
    .map((face) => [...face].map((digit) => Number(digit) - 8));
  const lines = faces.map((face) => `f ${(inwards ? face.reverse() : face).join(" ")}`);
  return [`o ${name}`, ...[0, 1, 2, 3, 4, 5, 6, 7].map(corner), ...lines, ""].join("\n");
}

/** A closed hall, with masonry from floor to ceiling over its middle. Only the strip past x = 14 is open. */
const HALL = box("hall", [0, 0, 0], [20, 6, 20], true) + box("masonry", [0.1, 0, 0.1], [14, 5.9, 19.9], false, 1);

/** Writes a folder, and drops it as a file manager does. */
async function dropFolder(files: Record<string, string>): Promise<string | null> {
  const folder = await mkdtemp(join(tmpdir(), "muro-"));
  try {
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(folder, "game", path)), { recursive: true });
      await writeFile(join(folder, "game", path), text);
    }
    await visitor.go("own");
    const browser = await page.context().newCDPSession(page);
    const data = { items: [], files: [join(folder, "game")], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await browser.send("Input.dispatchDragEvent", { type, x: 600, y: 500, data });
    }
    return await outcome(visitor);
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function moveStart(text: string): Promise<void> {
  await page.locator("#start-field").fill(text);
  await page.locator("#start-field").press("Enter");
}

test("a folder is read with its paths, past files that have nothing to do with the level", async () => {
  const error = await dropFolder({
    "package.json": '{ "name": "game" }',
    "Cargo.toml": "[package]",
    "art/hero.png": "picture",
    "maps/cave.tmx": MAP,
    "old/rock.tsx": "<broken",
    "sets/rock.tsx": TILESET,
    "unused/rock.tsx": "<broken",
    "models/deep/hall.obj": HALL,
  });
  assert.deepEqual([error, await page.locator("h1").innerText()], [null, "game/maps/cave.tmx"]);
  near((await visitor.step(0))[0].x, 30);
  await page.locator("#choice").selectOption("game/models/deep/hall.obj");
  assert.equal(await page.locator("h1").innerText(), "game/models/deep/hall.obj");
});

test("in a closed level the walker starts on a floor that faces it, and not in masonry or on the roof", async () => {
  assert.equal(await drop(visitor, { "hall.obj": HALL }), null);
  const [walker] = await visitor.step(10);
  near(walker.y, 0.9);
  above(walker.x, 14.35);
  below(walker.x, 20);
  assert.deepEqual([walker.verdict, await page.locator("#warnings li").count()], ["On the ground", 0]);
});

test("the start can be moved, and one inside a solid gets a warning", async () => {
  assert.equal(await drop(visitor, { "hall.obj": HALL }), null);
  await moveStart("7, 1, 10");
  near((await visitor.step(0))[0].x, 7);
  assert.match(await page.locator("#warnings").innerText(), /inside the solid `masonry`/);
  await moveStart("nowhere");
  assert.match(await page.locator("#warnings").innerText(), /`nowhere` is neither/);
  const [there] = last(await visitor.hold(["ArrowUp"], 10));
  await page.locator("#start-here").click();
  await page.keyboard.press("r");
  near((await visitor.step(0))[0].z, there.z);
});

test("a second drop adds the file that was missing", async () => {
  assert.match((await drop(visitor, { "cave.tmx": MAP })) ?? "no error", /rock\.tsx.*Drop that file too/);
  assert.equal(await drop(visitor, { "rock.tsx": TILESET }), null);
  assert.equal(await page.locator("h1").innerText(), "cave.tmx");
});

test("a broken Tiled map in JSON gets the cause that its own reader gives", async () => {
  const error = await drop(visitor, { "a.json": "{}", "map.json": '{ "tilewidth": 16,\n"layers": [,] }' });
  assert.match(error ?? "no error", /map\.json, line 2: expected value/);
});

test("a map with a passable floor has no gravity, and its doubts are shown", async () => {
  const ground = `<layer name="Ground" width="1" height="1"><data encoding="csv">1</data></layer><objectgroup`;
  assert.equal(await drop(visitor, { "town.tmx": MAP.replace("<objectgroup", ground), "rock.tsx": TILESET }), null);
  near((await visitor.step(20))[0].y, -16);
  assert.match(await page.locator("#warnings").innerText(), /`Ground`.*`also_solid`/);
});

test("glTF is in metres however large it is", async () => {
  const collider = { OMI_physics_body: { collider: { shape: 0 } } };
  const shapes = [{ type: "box", box: { size: [2000, 2, 2000] } }];
  const file = { asset: {}, nodes: [{ extensions: collider }], extensions: { OMI_physics_shape: { shapes } } };
  assert.equal(await drop(visitor, { "plain.gltf": JSON.stringify(file) }), null);
  near((await visitor.step(10))[0].y, 1 + 0.9);
});

test("a scene on a huge floor is framed by its bodies, and a refused action shows from its tick on", async () => {
  const body = [
    { name: "floor", kind: "static", shape: { type: "box", size: [100000, 2] }, position: [0, -1] },
    { name: "ball", kind: "dynamic", shape: { type: "ball", radius: 0.5 }, position: [0, 3] },
  ];
  const action = [{ tick: 5, body: "ball", teleport: [0, -1] }];
  assert.equal(await drop(visitor, { "a.json": JSON.stringify({ dimensions: 2, body, action }) }), null);
  await visitor.layer("paths", false);
  const before = await pictures(visitor);
  const [ball] = await visitor.step(20);
  assert.notDeepEqual(await pictures(visitor), before);
  assert.deepEqual([ball.figures["Refused actions"], ball.verdict], [1, "Refused at tick 5: an action on ball"]);
  await visitor.slide("Time", 3);
  assert.equal((await visitor.step(0))[0].figures["Refused actions"], 0);
});
