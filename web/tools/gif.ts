/** Films the museum for the README, into the file that is named. */

import { writeFile } from "node:fs/promises";
import gifenc from "gifenc";
import { PNG } from "pngjs";
import { Venue } from "./visitor.js";

const MOST_BYTES = 600_000;
const COLOURS = 127;
/** For each exhibit: ticks to skip, then frames, ticks in a frame, and milliseconds for which one shows. */
const TAKES = [
  { id: "wall", skip: 0, frames: 12, ticks: 1, delay: 150 },
  { id: "corner", skip: 40, frames: 26, ticks: 3, delay: 60 },
  { id: "plate", skip: 16, frames: 32, ticks: 5, delay: 70 },
  { id: "ceiling", skip: 0, frames: 25, ticks: 4, delay: 70 },
  { id: "lift", skip: 0, frames: 40, ticks: 3, delay: 60 },
];
const LAST_FRAME_DELAY = 1400;

async function film(): Promise<{ picture: PNG; delay: number }[]> {
  const venue = await Venue.open();
  try {
    const visitor = await venue.admit({ viewport: { width: 880, height: 700 }, bypassCSP: true });
    const bare =
      "aside, #story { display: none } body { display: block } main { padding: 10px 14px } h1 { margin-bottom: 8px }";
    await visitor.page.addStyleTag({ content: bare });
    const panels = await visitor.page.locator("#panels").boundingBox();
    if (!panels) throw new Error("the page shows no panels");
    const clip = { x: 0, y: 0, width: 880, height: Math.ceil(panels.y + panels.height) + 12 };
    const shots = [];
    for (const { id, skip, frames, ticks, delay } of TAKES) {
      await visitor.go(id);
      await visitor.step(skip);
      for (let frame = 1; frame <= frames; frame++) {
        await visitor.step(ticks);
        await visitor.painted();
        const picture = PNG.sync.read(await visitor.page.screenshot({ clip }));
        shots.push({ picture, delay: frame === frames ? LAST_FRAME_DELAY : delay });
      }
    }
    return shots;
  } finally {
    await venue.close();
  }
}

const [path = "museum.gif"] = process.argv.slice(2);
const shots = await film();
const samples = shots.filter(({ delay }) => delay === LAST_FRAME_DELAY).map(({ picture }) => picture.data);
const palette = gifenc.quantize(new Uint8Array(Buffer.concat(samples)), COLOURS);
const gif = gifenc.GIFEncoder();
let shown: Uint8Array | undefined;
for (const { picture, delay } of shots) {
  const indices = gifenc.applyPalette(new Uint8Array(picture.data), palette);
  // A pixel that has not changed is left transparent, which costs next to nothing.
  const changes = indices.map((index, pixel) => (index === shown?.[pixel] ? palette.length : index));
  const frame = { delay, transparent: true, transparentIndex: palette.length, dispose: 1 };
  gif.writeFrame(
    changes,
    picture.width,
    picture.height,
    shown ? frame : { ...frame, palette: [...palette, [0, 0, 0]] },
  );
  shown = indices;
}
gif.finish();
const bytes = gif.bytes();
if (bytes.length > MOST_BYTES) throw new Error(`the animation takes ${bytes.length} bytes, and may take ${MOST_BYTES}`);
await writeFile(path, bytes);
console.log(`${path}: ${shots.length} frames, ${bytes.length} bytes`);
