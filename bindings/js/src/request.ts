/** Checks the types of arguments, and turns them into the words that `bindings/core/src/wire.rs` describes. */

import type { Owned } from "./owned.js";
import type * as v from "./values.js";

const encoder = new TextEncoder();
const USUAL_WORDS = 1 << 12;
const KEPT_WORDS = 1 << 20;

function wrongType(field: string, wanted: string, value: unknown): never {
  const isPlain = value === null || (typeof value !== "object" && typeof value !== "function");
  const list = isList(value) ? `an array of ${value.length}` : `another ${typeof value}`;
  const found = typeof value === "string" ? JSON.stringify(value.slice(0, 40)) : isPlain ? String(value) : list;
  throw new TypeError(`\`${field}\` must be ${wanted}, not ${found}`);
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

class Request {
  words = new Float64Array(USUAL_WORDS);
  length = 0;

  /** Makes room for so many more words. */
  private reserve(count: number): void {
    if (this.length + count <= this.words.length) return;
    const words = new Float64Array(2 * this.length + count);
    words.set(this.words.subarray(0, this.length));
    this.words = words;
  }

  /** Gives back the room that a level has needed. */
  shrink(): void {
    if (this.words.length > KEPT_WORDS) this.words = new Float64Array(USUAL_WORDS);
  }

  word(word: number): void {
    if (this.length === this.words.length) this.reserve(1);
    this.words[this.length++] = word;
  }

  number(value: unknown, field: string): void {
    this.word(typeof value === "number" ? value : wrongType(field, "a number", value));
  }

  flag(value: boolean, field: string): void {
    this.word(value === true ? 1 : value === false ? 0 : wrongType(field, "true or false", value));
  }

  wide(value: v.U64, field: string): void {
    if (typeof value === "number" && value >= 0 && Number.isSafeInteger(value)) {
      this.word(0);
      this.word(value);
    } else if (typeof value === "bigint" && value === BigInt.asUintN(64, value)) {
      this.word(Number(value >> 32n));
      this.word(Number(value & 0xffffffffn));
    } else {
      wrongType(field, "a whole number from 0 to below 2⁵³, or a bigint from 0 to below 2⁶⁴", value);
    }
  }

  bytes(value: v.BytesLike, field: string): void {
    const view = value instanceof ArrayBuffer ? new Uint8Array(value) : value;
    if (!ArrayBuffer.isView(view)) wrongType(field, "an ArrayBuffer or a view of one", value);
    const words = Math.ceil(view.byteLength / 8);
    this.word(view.byteLength);
    this.reserve(words);
    new Uint8Array(this.words.buffer, 8 * this.length).set(
      new Uint8Array(view.buffer, view.byteOffset, view.byteLength),
    );
    this.length += words;
  }

  text(value: string, field: string): void {
    this.bytes(encoder.encode(typeof value === "string" ? value : wrongType(field, "a string", value)), field);
  }

  private numbers(value: unknown, count: number, field: string, wanted: string): void {
    if (!isList(value) || value.length !== count) wrongType(field, wanted, value);
    for (let place = 0; place < count; place++) this.number(value[place], field);
  }

  vec2(value: v.Vec2Like, field: string): void {
    if (isObject(value) && "x" in value) {
      this.number(value.x, field);
      this.number(value.y, field);
    } else {
      this.numbers(value, 2, field, "{x, y} or an array of 2 numbers");
    }
  }

  vec3(value: v.Vec3Like, field: string): void {
    if (isObject(value) && "z" in value) {
      this.number(value.x, field);
      this.number(value.y, field);
      this.number(value.z, field);
    } else {
      this.numbers(value, 3, field, "{x, y, z} or an array of 3 numbers");
    }
  }

  quat(value: v.QuatLike, field: string): void {
    if (isObject(value) && "w" in value) {
      this.vec3(value, field);
      this.number(value.w, field);
    } else {
      this.numbers(value, 4, field, "a quaternion: {x, y, z, w} or an array of 4 numbers");
    }
  }

  pose2(value: v.Pose2Like, field: string): void {
    const pose = isObject(value) && "position" in value ? value : { position: value };
    this.vec2(pose.position, field);
    this.number(pose.rotation ?? 0, "rotation");
  }

  pose3(value: v.Pose3Like, field: string): void {
    const pose = isObject(value) && "position" in value ? value : { position: value };
    this.vec3(pose.position, field);
    this.quat(pose.rotation ?? [0, 0, 0, 1], "rotation");
  }

  cell2(value: v.Cell2Like, field: string): void {
    this.vec2(value, field);
  }

  cell3(value: v.Cell3Like, field: string): void {
    this.vec3(value, field);
  }

  triangle(value: v.TriangleLike, field: string): void {
    this.numbers(value, 3, field, "an array of 3 numbers");
  }

  choice<T extends string>(value: T, all: readonly T[], field: string): void {
    const place = all.indexOf(value);
    this.word(place >= 0 ? place : wrongType(field, `one of "${all.join('", "')}"`, value));
  }

  /** A bundler may rename the class, so its name is given apart. */
  handle(value: Owned, type: { prototype: Owned }, name: string, field: string): void {
    const isOwn = value instanceof (type as typeof Owned);
    this.word(isOwn ? value.handle : wrongType(field, `a ${name} of the same dimension`, value));
  }

  /** Writes whether an optional argument is given, and returns that. */
  isGiven<T>(value: T | null | undefined): value is T {
    const isGiven = value !== undefined && value !== null;
    this.word(isGiven ? 1 : 0);
    return isGiven;
  }

  /** Refuses what is no object, or has a key that would be ignored. */
  object(value: object, keys: ReadonlySet<string>, field: string): void {
    if (!isObject(value) || isList(value)) wrongType(field, "an object", value);
    for (const key in value) {
      if (!keys.has(key)) throw new TypeError(`\`${field}\` has no \`${key}\`; it takes ${[...keys].join(", ")}`);
    }
  }

  pair<T>(value: readonly [T, T], field: string, put: (item: T) => void): void {
    if (!isList(value) || value.length !== 2) wrongType(field, "an array of 2", value);
    put(value[0]);
    put(value[1]);
  }

  list<T>(value: ArrayLike<T>, field: string, put: (item: T) => void): void {
    const length = isList(value) ? value.length : wrongType(field, "an array", value);
    this.word(length);
    for (let place = 0; place < length; place++) put(value[place] as T);
  }

  /** A list of vectors or the like, which may also come as their numbers in one row. */
  rows<T>(value: ArrayLike<number> | ArrayLike<T>, width: number, field: string, put: (item: T) => void): void {
    if (!isList(value) || typeof value[0] !== "number") {
      this.list(value as ArrayLike<T>, field, put);
    } else if (value.length % width === 0) {
      this.word(value.length / width);
      this.numbers(value, value.length, field, "an array");
    } else {
      wrongType(field, `an array of ${width} numbers for each item`, value);
    }
  }

  refuseArguments(method: string, most: number): never {
    throw new TypeError(
      `\`${method}\` takes ${most === 0 ? "no" : `at most ${most}`} argument${most === 1 ? "" : "s"}`,
    );
  }
}

/** The words of the call that is being made. */
export const request = new Request();
