/** The WebAssembly module, with the types of what `src/session.rs` takes and gives. */

export type Vec2 = [number, number];
export type Vec3 = [number, number, number];

export interface Knob {
  label: string;
  unit: string;
  min: number;
  max: number;
  step: number;
  start: number;
  /** If there are any, the slider offers these values alone. */
  stops: number[];
  live: boolean;
}

export interface About {
  id: string;
  wing: string;
  title: string;
  story: string;
  stick: string | null;
  action: string | null;
  drag: string | null;
  demo: boolean;
  knobs: Knob[];
  layers: string[];
  layers_on: string[];
}

export interface Input {
  demo: boolean;
  switched: boolean;
  stick: Vec2;
  held: boolean;
  pressed: boolean;
  pointer: Vec2 | null;
  yaw: number;
  knobs: number[];
}

export interface Orbit {
  yaw: number;
  pitch: number;
  zoom: number;
}

/** How the visitor looks at the exhibit, and what its next tick will get. */
export interface View extends Orbit {
  knobs: number[];
  pointer: Vec2 | null;
}

/** What the visitor has chosen for their own files. Whatever is null is at its default. */
export interface Wishes {
  knobs: number[] | null;
  file: string | null;
  start: string | null;
}

export interface Opened {
  about: About;
  warnings: string[];
  /** Only a level has one. */
  start: [position: number[], landmarks: string[]] | null;
}

export interface Batch {
  /** Each mark is 9, 6 or 7 numbers: places as x, y, z, and for a round its radius. */
  kind: "triangles" | "lines" | "rounds";
  /** 0xRRGGBBAA. */
  ink: number;
  start: number;
  end: number;
}

export interface Sketch {
  batches: Batch[];
  labels: { at: Vec2; text: string; ink: number; height: number }[];
}

export type FlatCamera = { kind: "flat"; min: Vec2; max: Vec2 };
export type EyeCamera = { kind: "eye"; from: Vec3; to: Vec3; far: number; ruling: number };

export interface Panel {
  side: "naive" | "muro" | "neither";
  title: string;
  camera: FlatCamera | EyeCamera;
  tone: "plain" | "good" | "bad";
  verdict: string;
  figures: { label: string; value: number; unit: string }[];
  position: [name: string, at: number[]] | null;
  sketch: Sketch;
}

export interface Frame {
  first: number;
  tick: number;
  last: number;
  tickRate: number;
  pace: number;
  /** Given only when it has changed. */
  scenery: Sketch | null;
  panels: Panel[];
  numbers: Float32Array;
}

export interface NamedBytes {
  /** With the folders that it was dropped in. */
  name: string;
  bytes: Uint8Array;
}

interface Exports {
  memory: WebAssembly.Memory;
  start(): void;
  reserve(length: number): number;
  call(jsonLength: number): void;
  reply_start(): number;
  reply_length(): number;
  numbers_start(): number;
}

export class Engine {
  /** After a trap the instance cannot be trusted, and only `revive` helps. */
  #trapped = false;
  #extending: Promise<WebAssembly.Module> | null = null;

  private constructor(
    private module: WebAssembly.Module,
    private wasm: Exports,
  ) {}

  static async load(url: string, progress: Progress): Promise<Engine> {
    const module = await WebAssembly.compile(await download(url, progress));
    return new Engine(module, await instantiate(module));
  }

  /** Fetches the module that also reads files, once. It takes over in `use`, since that ends the open exhibit. */
  fetchWorkshop(url: string, progress: Progress): Promise<WebAssembly.Module> {
    this.#extending ??= download(url, progress).then((bytes) => WebAssembly.compile(bytes));
    this.#extending.catch(() => {
      this.#extending = null;
    });
    return this.#extending;
  }

  /** `isWanted` is asked last of all, when nothing is left to wait for. */
  async use(module: WebAssembly.Module, isWanted: () => boolean): Promise<void> {
    if (module === this.module) return;
    const wasm = await instantiate(module);
    if (isWanted()) [this.module, this.wasm, this.#trapped] = [module, wasm, false];
  }

  async revive(): Promise<void> {
    if (!this.#trapped) return;
    this.wasm = await instantiate(this.module);
    this.#trapped = false;
  }

  catalogue(): About[] {
    return this.#call({ do: "catalogue" });
  }

  open(id: string, knobs: number[]): void {
    this.#call({ do: "open", id, knobs });
  }

  /** They are added to the earlier files if they may be what those lacked, and otherwise replace them. */
  drop(files: NamedBytes[]): void {
    this.#ask({ do: "begin_drop" });
    for (const { name, bytes } of files) this.#ask({ do: "add_file", name }, bytes);
    this.#ask({ do: "end_drop" });
  }

  openFiles(wishes: Wishes): Opened {
    return this.#ask({ do: "open_files", wishes });
  }

  choices(): [files: string[], chosen: string | null] {
    return this.#trapped ? [[], null] : this.#ask({ do: "choices" });
  }

  step(input: Input): void {
    this.#call({ do: "step", input });
  }

  seek(tick: number): void {
    this.#call({ do: "seek", tick: Math.max(tick, 0) });
  }

  draw(look: View, layers: Set<string>): Frame {
    const view = { ...look, layers: Object.fromEntries([...layers].map((layer) => [layer, true])) };
    const frame = this.#call<Frame & { numberCount: number }>({ do: "draw", view });
    const numbers = new Float32Array(this.wasm.memory.buffer, this.wasm.numbers_start() >>> 0, frame.numberCount);
    return { ...frame, numbers: numbers.slice() };
  }

  #ask<Reply>(request: object, contents?: Uint8Array): Reply {
    return this.#call({ do: "files", request }, contents);
  }

  #call<Reply>(request: object, contents: Uint8Array = new Uint8Array()): Reply {
    const json = new TextEncoder().encode(JSON.stringify(request));
    try {
      const start = this.wasm.reserve(json.length + contents.length) >>> 0;
      const room = new Uint8Array(this.wasm.memory.buffer, start);
      room.set(json);
      room.set(contents, json.length);
      this.wasm.call(json.length);
    } catch (error) {
      this.#trapped = true;
      throw new Error(`The engine stopped: ${this.#reply() || `${error}. It may have run out of memory.`}`);
    }
    const reply = JSON.parse(this.#reply());
    if (typeof reply.error === "string") throw new Error(reply.error);
    return reply;
  }

  #reply(): string {
    const { memory, reply_start, reply_length } = this.wasm;
    return new TextDecoder().decode(new Uint8Array(memory.buffer, reply_start() >>> 0, reply_length()));
  }
}

async function instantiate(module: WebAssembly.Module): Promise<Exports> {
  const wasm = (await WebAssembly.instantiate(module)).exports as unknown as Exports;
  wasm.start();
  return wasm;
}

/** Told how many bytes have come, and of how many, if that is known. */
export type Progress = (done: number, total: number | null) => void;

export async function download(url: string, progress: Progress = () => {}): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be fetched: status ${response.status}`);
  // The length of a compressed response is not that of the bytes that are counted.
  const total = response.headers.has("Content-Encoding")
    ? null
    : Number(response.headers.get("Content-Length")) || null;
  let done = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      done += chunk.length;
      progress(done, total);
      output.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter)).arrayBuffer();
}
