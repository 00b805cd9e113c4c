/** One WebAssembly module, and the calls into it. */

import { MuroError } from "./error.js";
import { Reply } from "./reply.js";
import { request } from "./request.js";

/** What `wasm/src/lib.rs` exports. */
interface Exports {
  memory: { buffer: ArrayBuffer };
  __stack_pointer: { value: number };
  start(): void;
  panic_message(): number;
  reserve(words: number): number;
  call(fn: number, words: number): number;
  release(handle: number): void;
  open_handles(): number;
}

/** Up to so many words are copied one by one, which is quicker than making a view. */
const FEW_WORDS = 64;
const LEAST_ROOM = 1 << 12;

function camelCase(name: string): string {
  return name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

export class Engine {
  readonly reply = new Reply();
  /** Frees what the program has dropped. */
  readonly collected = new FinalizationRegistry<number>((handle) => this.release(handle));
  private readonly exports: Exports;
  private readonly stackTop: number;
  /** Where a request goes, and how many words fit there. */
  private requestAt = 0;
  private room = 0;

  /** Starts the module at once. `tools/embed.js` describes its `code`. */
  constructor(code: string) {
    const bytes = new Uint8Array(code.length - 256);
    for (let place = 0; place < bytes.length; place++) bytes[place] = code.charCodeAt(code.charCodeAt(256 + place));
    this.exports = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports as unknown as Exports;
    this.stackTop = this.exports.__stack_pointer.value;
    this.exports.start();
  }

  /** Calls a function with the request's words from `start` on, and readies the reply. */
  call(fn: number, start: number): void {
    const count = request.length - start;
    if (count >= this.room) this.reserve(count);
    const source = request.words;
    const memory = this.memory();
    if (count <= FEW_WORDS) {
      for (let place = 0; place < count; place++) memory[this.requestAt + place] = source[start + place] as number;
    } else {
      memory.set(source.subarray(start, start + count), this.requestAt);
      if (start === 0) request.shrink();
    }
    let address: number;
    try {
      address = this.exports.call(fn, count);
    } catch (trap) {
      throw this.recover(trap);
    }
    this.memory();
    this.reply.at = address >>> 3;
    if (address & 1) throw this.refusal();
  }

  release(handle: number): void {
    this.exports.release(handle);
  }

  usage(): { handles: number; bytes: number } {
    return { handles: this.exports.open_handles(), bytes: this.exports.memory.buffer.byteLength };
  }

  /** A view of the memory. An older one is emptied when the memory grows. */
  private memory(): Float64Array {
    if (this.reply.words.length === 0) this.reply.words = new Float64Array(this.exports.memory.buffer);
    return this.reply.words;
  }

  private reserve(count: number): void {
    const room = count + LEAST_ROOM;
    const address = this.exports.reserve(room);
    if (address === 0) throw new MuroError("OUT_OF_MEMORY", "the arguments do not fit in WebAssembly's memory");
    this.requestAt = address >>> 3;
    this.room = room;
  }

  private refusal(): MuroError {
    const [code, message, field] = [this.reply.text(), this.reply.text(), this.reply.text()];
    // A level's message quotes the names in its file, which stay as they are.
    const own = code.startsWith("LEVEL") ? message : message.replace(/`[a-z_]+`/g, camelCase);
    return new MuroError(code, own, field === "" ? null : camelCase(field));
  }

  /** After a trap, which unwinds nothing, makes the module fit for calls about other objects. */
  private recover(trap: unknown): MuroError {
    this.exports.__stack_pointer.value = this.stackTop;
    this.room = 0;
    this.memory();
    this.reply.at = this.exports.panic_message() >>> 3;
    const cause = this.reply.at === 0 ? `${trap}; memory may have run out` : this.reply.text();
    return new MuroError("INTERNAL", `Muro has a fault: ${cause}`, null, { cause: trap });
  }
}
