/** Prints the gzipped size of each entry as Vite bundles it, and fails if one is over its budget. */

import { gzipSync } from "node:zlib";
import { build } from "vite";

/** In kilobytes. The engine is held below Rapier's bare WebAssembly files. */
const BUDGETS = { "2d": 908, "3d": 1171, levels: 908 };

for (const [entry, budget] of Object.entries(BUDGETS)) {
  const rolldownOptions = { input: `dist/${entry}.js`, preserveEntrySignatures: /** @type {const} */ ("strict") };
  const bundle = await build({ logLevel: "error", build: { write: false, rolldownOptions } });
  if (!("output" in bundle)) throw new Error("Vite gave no bundle");
  const size = gzipSync(bundle.output[0].code, { level: 9 }).length / 1000;
  console.log(`muro/${entry}: ${size.toFixed(0)} kB gzipped, of a budget of ${budget} kB`);
  if (size > budget) process.exitCode = 1;
}
