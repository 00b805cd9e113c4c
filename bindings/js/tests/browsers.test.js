/** The examples, as Vite builds them, and a plain page, in Chromium and Firefox. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";
import { build, createServer, preview } from "vite";
import { golden } from "./setup.js";

const root = fileURLToPath(new URL("../examples/", import.meta.url));
const local = { host: "127.0.0.1", port: 0 };
const find = (...names) =>
  execFileSync("sh", ["-c", 'command -v "$1" || command -v "$2"', "-", ...names], { encoding: "utf8" }).trim();

await build({ root, logLevel: "error" });
// A page that no bundler has seen.
cpSync(`${root}../node_modules/muro/dist`, `${root}dist/muro`, { recursive: true });
cpSync(golden, `${root}dist/golden`, { recursive: true });
writeFileSync(`${root}dist/plain.html`, '<!doctype html><link rel="icon" href="data:,"><title>Plain</title>');
const built = await preview({ root, logLevel: "error", preview: local });
const live = await (await createServer({ root, logLevel: "error", server: local })).listen();
after(() => Promise.all([built.close(), live.close()]));

// Chromium starts a module of more than 8 MB at once only if asked to, and the unoptimised ones are that large.
const unlimited = process.env.MURO_QUICK === "true" ? ["--enable-features=WebAssemblyUnlimitedSyncCompilation"] : [];
const browsers = {
  chromium: {
    executablePath: find(process.env.CHROMIUM ?? "chromium", "chromium-browser"),
    args: [
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      ...unlimited,
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  },
  firefox: {
    browser: "firefox",
    executablePath: find(process.env.FIREFOX ?? "firefox-esr", "firefox"),
    // Without a graphics card, it has WebGL only on a display.
    headless: false,
    extraPrefsFirefox: { "webgl.force-enabled": true },
  },
};

for (const [name, options] of Object.entries(browsers)) {
  describe(name, () => {
    let browser;
    before(async () => {
      browser = await puppeteer.launch({ ...options, timeout: 0, protocolTimeout: 600_000 });
    });
    after(() => browser?.close());

    /** Opens a page whose frames come only when the test asks for them, each a tenth of a second after the last. */
    async function visit(context, server, path) {
      const page = await browser.newPage();
      context.after(() => page.close());
      page.setDefaultTimeout(300_000);
      await page.evaluateOnNewDocument(() => {
        const waiting = [];
        let now = 0;
        window.requestAnimationFrame = (callback) => waiting.push(callback);
        window.nextFrame = () => {
          now += 100;
          for (const callback of waiting.splice(0)) callback(now);
          return document.querySelector("output").value;
        };
      });
      const failed = new Promise((_, reject) => page.on("pageerror", reject));
      failed.catch(() => {});
      await page.goto(server.resolvedUrls.local[0] + path);
      if (path.endsWith("/")) await Promise.race([failed, page.waitForFunction("nextFrame()", { polling: 200 })]);
      return page;
    }

    /** Plays some frames with a key held, and returns the line of status and how many colours the canvas then has. */
    async function play(page, frames, key) {
      if (key) await page.keyboard.down(key);
      const seen = await page.evaluate((frames) => {
        const status = Array.from({ length: frames }, window.nextFrame).at(-1);
        const copy = new OffscreenCanvas(200, 100).getContext("2d");
        copy.drawImage(document.querySelector("canvas"), 0, 0, 200, 100);
        return { status, colours: new Set(new Uint32Array(copy.getImageData(0, 0, 200, 100).data.buffer)).size };
      }, frames);
      if (key) await page.keyboard.up(key);
      return seen;
    }

    const START = "Coins left: 8. Bullets: 0. x: 3.0, y: -12.3.";

    test("the platformer can be played, and rewound", async (context) => {
      const page = await visit(context, built, "platformer/");
      assert.equal((await play(page, 5)).status, START);
      assert.match((await play(page, 5, "ArrowRight")).status, /Coins left: 7.* x: 6\./);
      assert.match((await play(page, 1, "x")).status, /Bullets: 1/);
      const jump = await play(page, 3, " ");
      assert.match(jump.status, /y: -8\./);
      assert.ok(jump.colours > 5);
      assert.equal((await play(page, 10, "r")).status, START);
    });

    test("the yard can be played", async (context) => {
      const page = await visit(context, built, "yard/");
      assert.equal((await play(page, 1)).status, "The doll hangs. x: 0.0, y: 0.9, z: 4.0.");
      assert.match((await play(page, 2, "x")).status, /The doll is down/);
      const walk = await play(page, 2, "ArrowLeft");
      assert.match(walk.status, /x: -(0\.[89]|1\.0)/);
      assert.ok(walk.colours > 20);
    });

    test("Vite's development server runs the platformer", async (context) => {
      assert.equal((await play(await visit(context, live, "platformer/"), 5)).status, START);
    });

    test("a plain page goes on from Rust's snapshot to Rust's hash", async (context) => {
      const page = await visit(context, built, "plain.html");
      const hash = await page.evaluate(async () => {
        const [{ World, Checkpoint }, { loadModel }] = await Promise.all([
          import("/muro/3d.js"),
          import("/muro/levels.js"),
        ]);
        const world = new World();
        world.addLevel((await loadModel("yard.obj")).bodies);
        world.restore(Checkpoint.fromSnapshot(await (await fetch("golden/3d.snapshot")).arrayBuffer(), world.save()));
        while (world.ticks() < 60) world.step();
        return String(world.stateHash());
      });
      assert.equal(hash, readFileSync(`${golden}3d.hashes`, "utf8").trim().split("\n").at(-1));
    });
  });
}
