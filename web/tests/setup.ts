/** One browser and one page for the tests of a file. Any complaint on the console fails the test that caused it. */

import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import type { BrowserContextOptions } from "playwright-core";
import { type Readings, Venue, type Visitor } from "../tools/visitor.js";

export async function arrive(device: BrowserContextOptions): Promise<{ venue: Venue; visitor: Visitor }> {
  const venue = await Venue.open();
  const visitor = await venue.admit(device).catch(async (error) => {
    await venue.close();
    throw error;
  });
  after(() => venue.close());
  afterEach(() => assert.deepEqual(visitor.complaints.splice(0), []));
  return { venue, visitor };
}

/** Opens an exhibit with the layer that gives positions. */
export async function follow(visitor: Visitor, id: string, knobs: Record<string, number> = {}): Promise<void> {
  await visitor.go(id, knobs);
  await visitor.layer("position");
}

export function last(run: Readings[]): Readings {
  const readings = run.at(-1);
  assert.ok(readings);
  return readings;
}

export function near(actual: number | undefined, wanted: number, tolerance = 0.011): void {
  assert.ok(Math.abs(Number(actual) - wanted) <= tolerance, `${actual} is not within ${tolerance} of ${wanted}`);
}

export function above(actual: number | undefined, least: number): void {
  assert.ok(Number(actual) > least, `${actual} is not above ${least}`);
}

export function below(actual: number | undefined, most: number): void {
  assert.ok(Number(actual) < most, `${actual} is not below ${most}`);
}

/** A digest of each panel's pixels, and how many colours it has. */
export function pictures(visitor: Visitor): Promise<{ digest: number; colours: number }[]> {
  return visitor.page.evaluate(async () => {
    // WebGL's pixels can be read only in the frame that painted them. Switching a layer off and on repaints.
    const layer = document.querySelector<HTMLElement>("#switches label:last-child input");
    layer?.click();
    layer?.click();
    await new Promise(requestAnimationFrame);
    return [...document.querySelectorAll("canvas")].map((canvas) => {
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy?.drawImage(canvas, 0, 0);
      const pixels = new Uint32Array(copy?.getImageData(0, 0, canvas.width, canvas.height).data.buffer ?? []);
      const digest = pixels.reduce((digest, pixel) => (Math.imul(digest, 31) + pixel) | 0, 0);
      return { digest, colours: new Set(pixels).size };
    });
  });
}

/** Where on the screen a share of the way across and down an element is. */
export async function spot(
  visitor: Visitor,
  selector: string,
  across: number,
  down: number,
): Promise<[number, number]> {
  const element = visitor.page.locator(selector).first();
  await element.scrollIntoViewIfNeeded();
  const box = await element.boundingBox();
  assert.ok(box);
  return [box.x + across * box.width, box.y + down * box.height];
}
