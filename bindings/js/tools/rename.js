/**
 * Renames the functions of a WebAssembly file in place, so that sorting them by name puts the most alike side by side, where
 * they gzip best. The copies of a generic function differ only in a hash, which is replaced by their size and their number.
 */

import { readFileSync, writeFileSync } from "node:fs";

const [file] = process.argv.slice(2);
if (!file) throw new Error("usage: rename.js WASM");

const [CUSTOM_SECTION, CODE_SECTION, FUNCTION_NAMES, HEADER] = [0, 10, 1, 8];
const bytes = readFileSync(file);
const module = new WebAssembly.Module(bytes);
const imported = WebAssembly.Module.imports(module).filter(({ kind }) => kind === "function").length;
let at = HEADER;

/** Reads an unsigned LEB128 number. */
function number() {
  let value = 0;
  for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
    byte = bytes.readUInt8(at++);
    value += (byte % 128) * scale;
  }
  return value;
}

/** Reads a length, and passes over that many bytes. */
function block() {
  const length = number();
  at += length;
  return bytes.subarray(at - length, at);
}

/** Calls `visit` with the id and the end of each section up to `end`, at the start of its contents. */
function sections(/** @type {number} */ end, /** @type {(id: number, end: number) => void} */ visit) {
  while (at < end) {
    const [id, length] = [number(), number()];
    const next = at + length;
    visit(id, next);
    at = next;
  }
}

/** @type {number[]} */
const sizes = [];

function renameFunctions() {
  for (let left = number(); left > 0; left--) {
    const [index, name] = [number(), block()];
    const key = [sizes[index - imported] ?? 0, index].map((part) => part.toString(16).padStart(8, "0")).join("");
    name.write(name.toString("latin1").replace(/17h[0-9a-f]{16}E/, `17h${key}E`), "latin1");
  }
}

sections(bytes.length, (id, end) => {
  if (id === CODE_SECTION) {
    for (let left = number(); left > 0; left--) sizes.push(block().length);
  } else if (id === CUSTOM_SECTION && block().toString() === "name") {
    sections(end, (part) => part === FUNCTION_NAMES && renameFunctions());
  }
});
writeFileSync(file, bytes);
