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

    /** Opens a page. Its `until` waits for a line of status that passes a test, and fails at the page's first error. */
    async function visit(context, server, path) {
      const page = await browser.newPage();
      context.after(() => page.close());
      const failed = new Promise((_, reject) => page.on("pageerror", reject));
      failed.catch(() => {});
      page.setDefaultTimeout(300_000);
      await page.goto(server.resolvedUrls.local[0] + path);
      const read = (text, word) => `Number(/${word}: (-?[0-9]+(\\.[0-9])?)/.exec(${text})?.[1])`;
      const until = (condition) => {
        const text = 'document.querySelector("output").value';
        const script = condition.replace(/\$(\w+)/g, (_, word) => (word === "text" ? text : read(text, word)));
        return Promise.race([failed, page.waitForFunction(script)]);
      };
      const hold = async (key, condition) => {
        await page.keyboard.down(key);
        await until(condition);
        await page.keyboard.up(key);
      };
      return { page, until, hold };
    }

    /** How many colours the canvas shows, in the frame that has just been drawn. */
    async function colours(page, picture) {
      if (process.env.PICTURES) await page.screenshot({ path: `${process.env.PICTURES}/${name}-${picture}.png` });
      return page.evaluate(async () => {
        await new Promise(requestAnimationFrame);
        const copy = new OffscreenCanvas(200, 100).getContext("2d");
        copy.drawImage(document.querySelector("canvas"), 0, 0, 200, 100);
        return new Set(new Uint32Array(copy.getImageData(0, 0, 200, 100).data.buffer)).size;
      });
    }

    test("the platformer can be played, and rewound", async (context) => {
      const { page, until, hold } = await visit(context, built, "platformer/");
      await until("$left === 8 && $y === -12.3");
      await hold("ArrowRight", "$left === 7");
      await hold("KeyX", "$Bullets === 1");
      assert.ok((await colours(page, "platformer")) > 5);
      await hold("KeyR", "$left === 8 && $Bullets === 0 && $x === 3");
      await until("$y === -12.3");
      await hold(" ", "$y > -11");
    });

    test("the yard can be played", async (context) => {
      const { page, until, hold } = await visit(context, built, "yard/");
      await until('$text.includes("hangs") && $z === 4');
      await hold("KeyX", '$text.includes("is down")');
      await hold("ArrowLeft", "$x < -0.5");
      assert.ok((await colours(page, "yard")) > 20);
    });

    test("Vite's development server runs the platformer", async (context) => {
      await (await visit(context, live, "platformer/")).until("$left === 8 && $y === -12.3");
    });

    test("a plain page goes on from Rust's snapshot to Rust's hash", async (context) => {
      const { page } = await visit(context, built, "plain.html");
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
