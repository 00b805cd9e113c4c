/** What both examples need of a page: its canvas, a line of text, the keys, and a loop. */

export const canvas = document.querySelector("canvas") as HTMLCanvasElement;
export const status = document.querySelector("output") as HTMLOutputElement;

const held = new Set<string>();
const fresh = new Set<string>();

addEventListener("keydown", (event) => {
  if (event.code.startsWith("Arrow") || event.code === "Space") event.preventDefault();
  if (!event.repeat) fresh.add(event.code);
  held.add(event.code);
});
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => held.clear());

export function isHeld(key: string): boolean {
  return held.has(key);
}

/** Whether a key has gone down since this was last asked. */
export function wasPressed(key: string): boolean {
  return fresh.delete(key);
}

/** -1, 0 or 1, by which of two keys is held. */
export function axis(less: string, more: string): number {
  return Number(held.has(more)) - Number(held.has(less));
}

/** Calls `frame` for every frame, with the seconds since the one before. */
export function everyFrame(frame: (seconds: number) => void): void {
  let last: number | undefined;
  requestAnimationFrame(function next(now) {
    frame((now - (last ?? now)) / 1000);
    last = now;
    requestAnimationFrame(next);
  });
}
