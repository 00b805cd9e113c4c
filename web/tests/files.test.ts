/** Scenes and levels of the visitor's own. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP } from "../tools/visitor.js";
import { drop, MAP, outcome, TILESET } from "./dropping.js";
import { above, arrive, below, last, near, pictures } from "./setup.js";

const { visitor } = await arrive(DESKTOP);
const { page } = visitor;

const FLOOR_AND_WALL = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nv -9 4 -9\nv 9 4 -9\nf 1 2 3 4\nf 1 4 6 5\n";
const SHOT = {
  dimensions: 2,
  world: { gravity: [0, 0] },
  body: [
    { name: "pane", kind: "static", shape: { type: "box", size: [0.01, 4] }, position: [10, 0] },
    { name: "shot", kind: "dynamic", shape: { type: "ball", radius: 0.05 }, velocity: [240, 0] },
  ],
};
const PENDULUM = {
  dimensions: 2,
  body: [
    { name: "post", kind: "static", shape: { type: "ball", radius: 0.1 } },
    { name: "bob", kind: "dynamic", shape: { type: "ball", radius: 0.2 }, position: [3, 0], mass: 1 },
  ],
  joint: [
    {
      name: "line",
      type: "rope",
      bodies: ["post", "bob"],
      anchors: [
        [0, 0],
        [3, 0],
      ],
    },
  ],
};
const DROP = `dimensions = 3
[[body]]
name = "room"
kind = "static"
shape = { type = "level", path = "levels/room.obj" }
[[body]]
name = "ball"
kind = "dynamic"
shape = { type = "ball", radius = 0.5 }
position = [0, 1, 0]
`;

test("a scene that is dropped on any exhibit plays, and can be scrubbed", async () => {
  assert.equal(await drop(visitor, { "shot.json": JSON.stringify(SHOT) }), null);
  const run = await visitor.watch(20);
  near(run[2]?.[0].x, 8);
  near(last(run)[0].x, 9.945);
  await visitor.slide("Time", 1);
  assert.deepEqual(await visitor.watch(19), run.slice(1));
});

for (const dimensions of [2, 3]) {
  test(`the joints of a scene in ${dimensions}D hold, are drawn, and stay in the picture as they swing`, async () => {
    const flat = JSON.stringify({ ...PENDULUM, dimensions });
    assert.equal(
      await drop(visitor, { "swing.json": dimensions === 2 ? flat : flat.replaceAll(",0]", ",0,0]") }),
      null,
    );
    await visitor.layer("paths", false);
    const run = await visitor.watch(100);
    for (const [bob] of run) near(Math.hypot(bob.x, bob.y), 3);
    below(last(run)[0].x, -2);
    const drawn = await pictures(visitor);
    await visitor.layer("joints", false);
    const bare = await pictures(visitor);
    assert.notDeepEqual(bare, drawn);
    // Only the bob is left to move, so the picture changes only if it is in sight.
    await visitor.step(5);
    assert.notDeepEqual(await pictures(visitor), bare);
  });
}

test("a joint that breaks is counted no more, and is back when the scene is scrubbed", async () => {
  const joint = PENDULUM.joint.map((rope) => ({ ...rope, break_force: 15 }));
  assert.equal(await drop(visitor, { "snap.json": JSON.stringify({ ...PENDULUM, joint }) }), null);
  const run = await visitor.watch(60);
  // The rope bears 3 m g sin θ, so it breaks when the bob is 15 / (3 × 9.81) of its length down.
  near(run.find(([bob]) => bob.figures.Joints === 0)?.[0].y, (-3 * 15) / (3 * 9.81), 0.2);
  await visitor.slide("Time", 5);
  assert.deepEqual(await visitor.watch(55), run.slice(5));
});

test("a body that consists of a collider is drawn, and lands on it", async () => {
  const collider = [{ name: "hull", shape: { type: "ball", radius: 1 }, position: [0, -1] }];
  const body = [{ name: "pod", kind: "dynamic", position: [0, 6], collider }];
  const bounds = [
    [-5, 0],
    [5, 8],
  ];
  assert.equal(await drop(visitor, { "pod.json": JSON.stringify({ dimensions: 2, world: { bounds }, body }) }), null);
  await visitor.layer("paths", false);
  await visitor.layer("position", false);
  await visitor.step(1);
  const before = await pictures(visitor);
  await visitor.step(20);
  assert.notDeepEqual(await pictures(visitor), before);
  await visitor.layer("position");
  near((await visitor.step(60))[0].y, 2);
});

test("a scene finds its level among the chosen files", async () => {
  await visitor.go("own");
  const files = Object.entries({ "room.obj": FLOOR_AND_WALL, "drop.toml": DROP });
  await page.setInputFiles(
    "#picker",
    files.map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })),
  );
  assert.equal(await outcome(visitor), null);
  near((await visitor.step(40))[0].y, 0.5);
});

test("a 3D level gets a walker, whom its wall stops and who starts again after a fall", async () => {
  assert.equal(await drop(visitor, { "room.obj": FLOOR_AND_WALL }), null);
  const [walker] = last(await visitor.hold(["ArrowUp"], 80));
  near(walker.z, 0.35 - 9);
  near(walker.y, 0.9);
  await visitor.slide("Speed", 50);
  assert.equal(last(await visitor.hold(["ArrowDown"], 125))[0].figures["Falls off the edge"], 1);
});

test("a Tiled map finds its tileset, and its walker starts at the marked place", async () => {
  assert.equal(await drop(visitor, { "rock.tsx": TILESET, "cave.tmx": MAP }), null);
  const run = await visitor.hold(["ArrowRight"], 60);
  assert.deepEqual([run[0]?.[0].x, run[0]?.[0].y], [30, -16]);
  near(last(run)[0].x, 80 - 0.35 * 8, 0.1);
  near(last(run)[0].y, -32 + 0.9 * 8, 0.1);
  await visitor.slide("Gravity", 0);
  above(last(await visitor.hold(["ArrowUp"], 10))[0].y, -10);
});

test("every example opens and plays", async () => {
  const buttons = await page.locator("#examples button").all();
  above(buttons.length, 3);
  for (const button of buttons) {
    await button.evaluate((button: HTMLElement) => button.click());
    assert.equal(await outcome(visitor), null);
    assert.equal(await page.locator("h1").innerText(), await button.innerText());
    below((await visitor.step(2))[0].y, Number.POSITIVE_INFINITY);
  }
});

for (const [what, files, message] of [
  ["a misspelt key", { "a.toml": "dimensions = 2\ntiks = 3\n" }, /a\.toml, line 2.*tiks/s],
  ["broken JSON", { "a.json": '{"dimensions": ' }, /a\.json/],
  ["a scene without bodies", { "a.toml": "dimensions = 2" }, /no bodies/],
  ["a missing level", { "drop.toml": DROP }, /room\.obj was not given/],
  ["a missing tileset", { "cave.tmx": MAP }, /rock\.tsx/],
  ["an empty level", { "a.glb": "" }, /a\.glb.*empty/],
  ["a face without its corners", { "a.obj": "v 0 0 0\nf 1 2 3\n" }, /a\.obj.*2/],
  ["another kind of file", { "cat.png": "\x89PNG" }, /cat\.png is neither a scene/],
] as const) {
  test(`${what} is an error on the page, which then goes on working`, async () => {
    assert.match((await drop(visitor, files)) ?? "no error", message);
    assert.equal(await drop(visitor, { "shot.json": JSON.stringify(SHOT) }), null);
  });
}

test("files that are too large are refused unread", async () => {
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    const mebibyte = new Blob([new Uint8Array(2 ** 20)]);
    dataTransfer.items.add(new File(Array(129).fill(mebibyte), "huge.glb"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  assert.match((await outcome(visitor)) ?? "no error", /129 MiB.*128/);
});

test("markup in a file or its name is shown as text", async () => {
  const markup = "<i id=planted>x";
  assert.equal(await drop(visitor, { [`${markup}.json`]: JSON.stringify({ ...SHOT, description: markup }) }), null);
  assert.deepEqual(await page.locator("h1, #story").allInnerTexts(), [`${markup}.json`, markup]);
  assert.equal(await page.locator("#planted").count(), 0);
  assert.ok((await drop(visitor, { "a.json": JSON.stringify({ ...SHOT, [markup]: 1 }) }))?.includes(markup));
  assert.equal(await page.locator("#planted").count(), 0);
});
