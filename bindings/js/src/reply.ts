/** Turns the words of a result into plain values. */

import type * as v from "./values.js";

// A text that begins with a byte order mark keeps it.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Reply {
  /** All of the engine's memory. */
  words: Float64Array = new Float64Array(0);
  /** The place of the next word. */
  at = 0;

  number(): number {
    return this.words[this.at++] as number;
  }

  flag(): boolean {
    return this.number() === 1;
  }

  wide(): v.U64 {
    const high = this.number();
    return high === 0 ? this.number() : (BigInt(high) << 32n) + BigInt(this.number());
  }

  bytes(): Uint8Array {
    const length = this.number();
    const bytes = new Uint8Array(this.words.buffer, 8 * this.at, length).slice();
    this.at += Math.ceil(length / 8);
    return bytes;
  }

  text(): string {
    return decoder.decode(this.bytes());
  }

  vec2(): v.Vec2 {
    return { x: this.number(), y: this.number() };
  }

  vec3(): v.Vec3 {
    return { x: this.number(), y: this.number(), z: this.number() };
  }

  quat(): v.Quat {
    return { x: this.number(), y: this.number(), z: this.number(), w: this.number() };
  }

  pose2(): v.Pose2 {
    return { position: this.vec2(), rotation: this.number() };
  }

  pose3(): v.Pose3 {
    return { position: this.vec3(), rotation: this.quat() };
  }

  cell2(): v.Cell2 {
    return this.vec2();
  }

  cell3(): v.Cell3 {
    return this.vec3();
  }

  choice<T>(all: readonly T[]): T {
    return all[this.number()] as T;
  }

  list<T>(get: () => T): T[] {
    const items: T[] = [];
    for (let left = this.number(); left > 0; left--) items.push(get());
    return items;
  }

  /** A view of a list's numbers, to be copied before the next call. */
  rows(width: number): Float64Array {
    const length = width * this.number();
    this.at += length;
    return this.words.subarray(this.at - length, this.at);
  }
}
