// Prints the report of a WebAssembly build: node run-wasm.mjs muro-golden.wasm
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const start = instance.exports.muro_golden_report();
const bytes = new Uint8Array(instance.exports.memory.buffer, start);
process.stdout.write(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))));
