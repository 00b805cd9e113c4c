/** What all exhibits share: pictures, layers, time and touch. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, PHONE } from "../tools/visitor.js";
import { above, arrive, below, follow, last, near, pictures, spot } from "./setup.js";

const { venue, visitor } = await arrive({ viewport: { width: 900, height: 700 } });
const { page } = visitor;

/** For each exhibit, a tick at which every layer has something to show. */
const BUSY = {
  wall: 6,
  corner: 62,
  plate: 60,
  ceiling: 20,
  lift: 30,
  chain: 20,
  slide: 40,
  sword: 30,
  sprites: 150,
  crowd: 8,
  pool: 1,
  ragdoll: 30,
  car: 30,
  level: 5,
};

test("the menu lists the exhibits that are tested here", async () => {
  const links = await page.locator("nav a").evaluateAll((links) => links.map((link) => link.getAttribute("href")));
  assert.deepEqual(
    links,
    [...Object.keys(BUSY), "own"].map((id) => `#${id}`),
  );
});

for (const [id, ticks] of Object.entries(BUSY)) {
  test(`the ${id} exhibit has two sentences, pictures, layers that show, and a past to go back to`, async () => {
    await follow(visitor, id);
    assert.equal((await page.locator("#story").innerText()).match(/\.( |$)/g)?.length, 2);
    const run = await visitor.watch(ticks);
    let before = await pictures(visitor);
    for (const { colours } of before) above(colours, 20);
    for (const label of await page.locator("#switches label:not(:last-child)").all()) {
      await label.evaluate((label: HTMLElement) => label.click());
      const now = await pictures(visitor);
      assert.notDeepEqual(now.at(-1), before.at(-1), `${await label.innerText()} changes nothing`);
      before = now;
    }
    const middle = Math.floor(ticks * 0.8);
    await visitor.slide("Time", middle);
    assert.deepEqual(await visitor.watch(ticks - middle), run.slice(middle));
  });
}

test("the past replays what was pressed, until a key starts another future", async () => {
  await follow(visitor, "slide");
  const run = [...(await visitor.hold(["ArrowUp"], 20)), ...(await visitor.hold(["ArrowRight"], 20)).slice(1)];
  await page.getByRole("button", { name: "One tick back" }).click();
  assert.deepEqual(await visitor.step(0), run[39]);
  await visitor.slide("Time", 7);
  assert.deepEqual(await visitor.watch(33), run.slice(7));

  await visitor.slide("Time", 20);
  const other = await visitor.hold(["ArrowLeft"], 3);
  near(last(other)[1].x, 0.8 - 3 * 0.05);
  assert.equal(await page.locator("#scrubber").getAttribute("max"), "23");
  await page.keyboard.press("r");
  assert.deepEqual(await visitor.step(0), run[0]);
});

test("in the past a slider and Demo take effect, and a key that was pressed during a pause does not", async () => {
  const lastTick = () => page.locator("#scrubber").getAttribute("max");
  await follow(visitor, "pool");
  await visitor.step(30);
  await page.keyboard.press("Space");
  await visitor.slide("Time", 10);
  await visitor.step(1);
  await page.keyboard.press("Space");
  assert.deepEqual([(await visitor.step(2))[0].verdict, await lastTick()], ["Aiming", "30"]);
  await visitor.slide("Cue speed", 2);
  await visitor.step(1);
  assert.equal(await lastTick(), "14");
  await visitor.slide("Time", 5);
  await visitor.slide("Cue speed", 5);
  await page.locator("#demo").click();
  await visitor.step(1);
  assert.equal(await lastTick(), "6");
});

test("pool's guide is the shot that is played, also while paused", async () => {
  await follow(visitor, "pool");
  const [first] = await visitor.step(1);
  await visitor.slide("Cue speed", 1.5);
  await page.mouse.click(...(await spot(visitor, "canvas", 0.7, 0.45)));
  const [guide] = await visitor.step(0);
  const [shot] = last(await visitor.hold(["ArrowLeft", "Space"], 1));
  const facts = ({ figures }: typeof shot) => [figures.Aim, figures["Events in this shot"]];
  assert.notDeepEqual(facts(guide), facts(first));
  assert.deepEqual([shot.verdict, facts(shot)], ["Rolling", facts(guide)]);
});

test("after a click on a slider the arrow keys steer, and a slider that was tabbed to keeps them", async () => {
  await follow(visitor, "corner");
  await page.mouse.click(...(await spot(visitor, "input[aria-label=Angle]", 0.5, 0.5)));
  near(last(await visitor.hold(["ArrowRight"], 2))[1].x, 1.1 + (2 * 12) / 60);
  const speed = page.locator("input[aria-label=Speed]");
  await speed.press("ArrowRight");
  assert.equal(await speed.inputValue(), "13");
});

test("the scrubber forgets what is over 1,800 ticks old", async () => {
  await follow(visitor, "corner");
  const run = await visitor.watch(1840);
  assert.equal(await page.locator("#scrubber").getAttribute("min"), "30");
  await visitor.slide("Time", 31);
  assert.deepEqual(await visitor.watch(30), run.slice(31, 62));
});

test("it plays at the exhibit's pace, and stands still when paused", async () => {
  const timed = await venue.admit(DESKTOP, (page) => page.clock.install({ time: 0 }));
  await timed.page.clock.pauseAt(3_600_000);
  const tickAfterASecond = async () => {
    await timed.page.keyboard.press("p");
    await timed.page.clock.runFor(1000);
    return Number(await timed.page.locator("#scrubber").inputValue());
  };
  await timed.page.clock.runFor(100);
  assert.equal(await timed.page.locator("#pace").textContent(), "7.5× slower");
  const played = await tickAfterASecond();
  near(played, 8, 1);
  assert.equal(await tickAfterASecond(), played);
  assert.deepEqual(timed.complaints, []);
  await timed.page.close();
});

test("on a phone nothing is too wide, and two fingers crouch and walk", async () => {
  const phone = await venue.admit(PHONE);
  for (const id of [...Object.keys(BUSY), "own"]) {
    await phone.go(id);
    below(await phone.page.evaluate(() => document.documentElement.scrollWidth), 391);
  }
  await follow(phone, "ceiling");
  const fingers = [await spot(phone, "#stick", 0.95, 0.5), await spot(phone, "#action", 0.5, 0.5)];
  const screen = await phone.page.context().newCDPSession(phone.page);
  const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
  const [, crawling] = await phone.step(12);
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  const [, standing] = await phone.step(5);
  near(crawling.x, 1.5 + (12 * 2.2) / 60);
  assert.deepEqual([crawling.verdict, standing.verdict, standing.x], ["Crouching", "Standing", crawling.x]);

  await follow(phone, "sprites");
  await phone.page.touchscreen.tap(...(await spot(phone, "canvas", 0.5, 0.5)));
  near((await phone.step(1))[0].x, 44, 1);
  assert.deepEqual(phone.complaints, []);
  await phone.page.close();
});

test("a phone's first screen says what Muro is, and has each side and the controls clear of each other", async () => {
  const phone = await venue.admit(PHONE);
  for (const [width, height] of [
    [390, 844],
    [360, 640],
    [844, 390],
    [667, 375],
  ] as const) {
    await phone.page.setViewportSize({ width, height });
    for (const id of ["wall", "sprites", "car"]) {
      await phone.go(id);
      const boxes = await phone.page
        .locator("#about, #get, .panel, #dock")
        .evaluateAll((all) => all.map((one) => one.getBoundingClientRect()));
      boxes.forEach((box, index) => {
        const where = `${id} at ${width} by ${height}, box ${index}`;
        assert.ok(
          box.height > 10 && box.top >= 0 && box.bottom <= height && box.right <= width,
          `${where} is out of sight`,
        );
        const overlaps = (other: DOMRect) =>
          other.left < box.right && box.left < other.right && other.top < box.bottom - 1 && box.top < other.bottom - 1;
        assert.ok(!boxes.slice(index + 1).some(overlaps), `${where} is covered`);
      });
    }
  }
  assert.match(await phone.page.locator("header").innerText(), /collision engine.*cargo add/s);
  await phone.page.close();
});

test("a bar shows while the engine loads", async () => {
  let wasShown = false;
  const slow = await venue.admit(DESKTOP, (page) =>
    page.route("**/muro.wasm", async (route) => {
      wasShown = await page.locator("#bar").isVisible();
      await route.continue();
    }),
  );
  assert.deepEqual([wasShown, await slow.page.locator("#bar").isVisible()], [true, false]);
  assert.match((await slow.page.locator("#doing").textContent()) ?? "", /^\d+\.\d MB$/);
  await slow.page.close();
});

test("a missing engine is reported on the page", async () => {
  const broken = await venue.admit(DESKTOP, (page) =>
    page.route("**/muro.wasm", (route) => route.fulfill({ status: 404 })),
  );
  assert.equal(await broken.page.locator("#error").innerText(), "muro.wasm could not be fetched: status 404");
  await broken.page.close();
});

test("the server gives out the site alone", async () => {
  assert.match(venue.site.url, /^http:\/\/127\.0\.0\.1:/);
  const status = async (path: string) => (await fetch(venue.site.url + path)).status;
  assert.deepEqual(await Promise.all(["main.js", "none.js", "..%2Fpackage.json"].map(status)), [200, 404, 404]);
});
