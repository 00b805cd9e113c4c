/** Uses the page in headless Chromium, through the same controls as a person. Time passes only by the step button. */

import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { type Site, serve } from "./server.js";

export const DESKTOP: BrowserContextOptions = { viewport: { width: 1366, height: 800 } };
export const PHONE: BrowserContextOptions = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

/** What a panel says. */
export interface Reading {
  verdict: string;
  tone: string;
  figures: Record<string, number>;
  /** From the `position` layer, and NaN while that is off. */
  x: number;
  y: number;
  z: number;
}

/** The panels from left to right: in the museum, the naive one and then Muro's. */
export type Readings = [Reading, Reading, Reading];

export class Venue {
  private constructor(
    readonly site: Site,
    private readonly browser: Browser,
  ) {}

  static async open(): Promise<Venue> {
    const name = process.env.CHROMIUM ?? "chromium";
    const executablePath = (process.env.PATH ?? "")
      .split(delimiter)
      .map((folder) => resolve(folder, name))
      .find(existsSync);
    if (!executablePath) throw new Error(`${name} is not on the PATH; install it, or name a browser in $CHROMIUM`);
    const args = [
      "--disable-quic",
      "--disable-gpu-watchdog",
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-accelerated-2d-canvas",
      "--disable-gpu-compositing",
    ];
    const browser = await chromium.launch({ executablePath, args });
    return new Venue(await serve(0), browser);
  }

  /** A page that has loaded, and is paused. */
  async admit(device: BrowserContextOptions, prepare?: (page: Page) => Promise<unknown>): Promise<Visitor> {
    const page = await this.browser.newPage(device);
    page.setDefaultTimeout(120_000);
    const visitor = new Visitor(page);
    await prepare?.(page);
    await page.goto(`${this.site.url}?paused`);
    await page.locator("#exhibit:visible, #error:visible").waitFor();
    return visitor;
  }

  async close(): Promise<void> {
    await this.browser.close();
    this.site.close();
  }
}

export class Visitor {
  /** Errors on the console, and exceptions that nothing caught. */
  readonly complaints: string[] = [];

  constructor(readonly page: Page) {
    page.on("console", (message) => message.type() === "error" && this.complaints.push(message.text()));
    page.on("pageerror", (error) => this.complaints.push(error.message));
  }

  /** Opens an exhibit afresh, and moves the sliders with these labels. */
  async go(id: string, knobs: Record<string, number> = {}): Promise<void> {
    const visit = (hash: string) =>
      new Promise<void>((done) => {
        if (location.hash === hash) return done();
        addEventListener("hashchange", () => done(), { once: true });
        document.querySelector<HTMLElement>(`nav a[href="${hash}"]`)?.click();
      });
    for (const hash of [id === "own" ? "#wall" : "#own", `#${id}`]) await this.page.evaluate(visit, hash);
    for (const [label, value] of Object.entries(knobs)) await this.slide(label, value);
  }

  async slide(label: string, value: number): Promise<void> {
    const slider = this.page.locator(`input[aria-label="${label}"]`);
    const stops = (await slider.getAttribute("data-stops"))?.split(" ").map(Number);
    await slider.fill(String(stops ? stops.indexOf(value) : value));
    // A slider keeps the arrow keys for as long as it has the focus.
    await slider.blur();
  }

  async layer(name: string, on = true): Promise<void> {
    const set = (box: HTMLInputElement, on: boolean) => box.checked === on || box.click();
    await this.page.locator("#switches label", { hasText: name }).locator("input").evaluate(set, on);
  }

  /** Steps, and gives what the panels said at the start and after each tick. */
  watch(ticks: number): Promise<Readings[]> {
    return this.page.evaluate((ticks) => {
      const read = (panel: Element): Reading => {
        const verdict = panel.querySelector<HTMLElement>(".verdict");
        const number = (value: HTMLElement) => Number.parseFloat(value.textContent.replaceAll(",", ""));
        const figures = [...panel.querySelectorAll("b")].map((value) => [value.dataset.label, number(value)]);
        const [x, y, z] = panel.querySelector(".position")?.textContent.split(": ")[1]?.split(", ") ?? [];
        const words = { verdict: verdict?.textContent ?? "", tone: verdict?.dataset.tone ?? "" };
        return { ...words, figures: Object.fromEntries(figures), x: Number(x), y: Number(y), z: Number(z) };
      };
      return Array.from({ length: ticks + 1 }, (_, tick) => {
        if (tick > 0) document.getElementById("step")?.click();
        const error = document.getElementById("error");
        if (!error?.hidden) throw new Error(`after ${tick} ticks the page says: ${error?.textContent}`);
        return [...document.querySelectorAll(".panel")].map(read) as Readings;
      });
    }, ticks);
  }

  /** Steps, and gives what the panels say in the end. */
  async step(ticks: number): Promise<Readings> {
    return (await this.watch(ticks))[ticks] as Readings;
  }

  /** `watch`, with keys held down. */
  async hold(keys: string[], ticks: number): Promise<Readings[]> {
    for (const key of keys) await this.page.keyboard.down(key);
    const readings = await this.watch(ticks);
    for (const key of keys) await this.page.keyboard.up(key);
    return readings;
  }

  /** Waits until the last tick has been painted. */
  painted(): Promise<void> {
    return this.page.evaluate(() => new Promise<void>((done) => requestAnimationFrame(() => done())));
  }
}
