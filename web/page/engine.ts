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

  private constructor(
    private readonly module: WebAssembly.Module,
    private wasm: Exports,
  ) {}

  static async load(url: string): Promise<Engine> {
    const module = await WebAssembly.compile(await download(url));
    return new Engine(module, await instantiate(module));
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

  /** Without `knobs`, each is at its start. */
  openFiles(files: NamedBytes[], knobs: number[] | null): About {
    this.#call({ do: "forget_files" });
    for (const { name, bytes } of files) this.#call({ do: "add_file", name }, bytes);
    return this.#call({ do: "open_files", knobs });
  }

  step(input: Input): void {
    this.#call({ do: "step", input });
  }

  seek(tick: number): void {
    this.#call({ do: "seek", tick: Math.max(tick, 0) });
  }

  draw(orbit: Orbit, layers: Set<string>): Frame {
    const view = { ...orbit, layers: Object.fromEntries([...layers].map((layer) => [layer, true])) };
    const frame = this.#call<Frame & { numberCount: number }>({ do: "draw", view });
    const numbers = new Float32Array(this.wasm.memory.buffer, this.wasm.numbers_start() >>> 0, frame.numberCount);
    return { ...frame, numbers: numbers.slice() };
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

export async function download(url: string): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be fetched: status ${response.status}`);
  return response.arrayBuffer();
}
