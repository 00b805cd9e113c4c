/**
 * Turns a WebAssembly file into a JavaScript module, so that nothing is fetched and no bundler needs a plugin.
 *
 * Its string has one letter for each byte, and the commonest bytes get the letters that are shortest in a source file. That
 * gzips almost as well as the file itself, where Base64 would add a third. The first 256 letters are the key: the one at the
 * place of a letter's code has the code of its byte.
 */

import { readFileSync, writeFileSync } from "node:fs";

const [wasm, module, types] = process.argv.slice(2);
if (!wasm || !module || !types) throw new Error("usage: embed.js WASM MODULE TYPES");

const bytes = readFileSync(wasm);
const counts = new Uint32Array(256);
for (const byte of bytes) counts[byte] = Number(counts[byte]) + 1;

/** The letters that a minifier may escape. */
const ESCAPED = "\"'`$\\<\0\x07\b\t\n\v\f\r\x1b\x7f\xa0";
const cost = (/** @type {number} */ code) => (ESCAPED.includes(String.fromCharCode(code)) ? 3 : code < 128 ? 1 : 2);
const cheapest = [...counts.keys()].sort((a, b) => cost(a) - cost(b));
const commonest = [...counts.keys()].sort((a, b) => Number(counts[b]) - Number(counts[a]));
const letterOf = Buffer.from([...counts.keys()].map((byte) => Number(cheapest[commonest.indexOf(byte)])));
const key = letterOf.map((_, letter) => letterOf.indexOf(letter));

/** @type {Record<string, string>} */
const escapes = { "\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\0": "\\x00" };
const letters = Buffer.concat([key, bytes.map((byte) => Number(letterOf[byte]))]).toString("latin1");
writeFileSync(module, `export default "${letters.replace(/[\\"\n\r\0]/g, (letter) => String(escapes[letter]))}";\n`);
writeFileSync(types, "declare const code: string;\nexport default code;\n");
