/**
 * Turns a WebAssembly file into a JavaScript module whose string has one letter for each byte. So nothing is fetched, no
 * bundler needs a plugin, and it gzips better than Base64 does.
 */

import { readFileSync, writeFileSync } from "node:fs";

const [wasm, module, types] = process.argv.slice(2);
if (!wasm || !module || !types) throw new Error("usage: embed.js WASM MODULE TYPES");

/** @type {Record<string, string>} */
const escapes = { "\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r" };
const letters = readFileSync(wasm, "latin1").replace(/[\\"\n\r]/g, (letter) => escapes[letter] ?? letter);
writeFileSync(module, `export default "${letters}";\n`);
writeFileSync(types, "declare const code: string;\nexport default code;\n");
