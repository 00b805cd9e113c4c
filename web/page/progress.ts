/** The bar that shows while something loads. */

import { byId, say } from "./dom.js";

/** Without a total, the bar only shows that work is going on. */
export function showProgress(words: string, done = 0, total: number | null = null): void {
  const bar = byId<HTMLProgressElement>("bar");
  if (total === null) bar.removeAttribute("value");
  else bar.value = done / total;
  say(byId("doing"), words);
  byId("progress").hidden = false;
}

export function hideProgress(): void {
  byId("progress").hidden = true;
}
