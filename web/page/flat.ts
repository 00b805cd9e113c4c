/** Paints a 2D panel. */

import { fit } from "./dom.js";
import type { Batch, FlatCamera, Sketch, Vec2 } from "./engine.js";

/** A batch that is ready to paint. */
interface Mark {
  colour: string;
  fill: Path2D;
  /** Whatever has no thickness. */
  stroke: Path2D;
}

interface Drawing {
  marks: Mark[];
  labels: Sketch["labels"];
}

const LINE_WIDTH = 1.5;

export class FlatPainter {
  readonly #context: CanvasRenderingContext2D;
  #scenery: Drawing = { marks: [], labels: [] };

  constructor(private readonly canvas: HTMLCanvasElement) {
    const context = canvas.getContext("2d");
    if (!context) throw new Error("This browser cannot draw on a canvas.");
    this.#context = context;
  }

  setScenery(sketch: Sketch, numbers: Float32Array): void {
    this.#scenery = prepare(sketch, numbers);
  }

  /** The world's point under a pointer. */
  locate(camera: FlatCamera, event: PointerEvent): Vec2 {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const { scale, x, y } = frame(camera, width, height);
    return [(event.clientX - left - x) / scale, (y - event.clientY + top) / scale];
  }

  paint(camera: FlatCamera, sketch: Sketch, numbers: Float32Array): void {
    const [context, density] = [this.#context, fit(this.canvas)];
    const { scale, x, y } = frame(camera, this.canvas.width, this.canvas.height);
    context.resetTransform();
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    context.lineCap = "round";
    context.lineWidth = (LINE_WIDTH * density) / scale;
    context.textAlign = "center";
    context.textBaseline = "middle";
    for (const { marks, labels } of [this.#scenery, prepare(sketch, numbers)]) {
      context.setTransform(scale, 0, 0, -scale, x, y);
      for (const { colour, fill, stroke } of marks) {
        context.fillStyle = context.strokeStyle = colour;
        context.fill(fill);
        context.stroke(stroke);
      }
      context.resetTransform();
      for (const { at, text, ink, height } of labels) {
        context.fillStyle = css(ink);
        context.font = `600 ${height * scale}px system-ui, sans-serif`;
        context.fillText(text, x + at[0] * scale, y - at[1] * scale);
      }
    }
  }
}

/** The pixels to a unit, and where the origin is, when the camera's rectangle is centred. */
function frame({ min, max }: FlatCamera, width: number, height: number): { scale: number; x: number; y: number } {
  const scale = Math.min(width / (max[0] - min[0]), height / (max[1] - min[1]));
  return { scale, x: (width - scale * (min[0] + max[0])) / 2, y: (height + scale * (min[1] + max[1])) / 2 };
}

function css(ink: number): string {
  return `#${ink.toString(16).padStart(8, "0")}`;
}

function prepare({ batches, labels }: Sketch, numbers: Float32Array): Drawing {
  return { marks: batches.map((batch) => trace(batch, numbers)), labels };
}

function trace({ kind, ink, start, end }: Batch, numbers: Float32Array): Mark {
  const [fill, stroke] = [new Path2D(), new Path2D()];
  const at = (index: number): Vec2 => [numbers[index] ?? 0, numbers[index + 1] ?? 0];
  for (let index = start; index < end; index += { triangles: 9, lines: 6, rounds: 7 }[kind]) {
    const [a, b] = [at(index), at(index + 3)];
    const radius = kind === "rounds" ? (numbers[index + 6] ?? 0) : 0;
    if (kind === "triangles") {
      // All wind the way that arcs do, or overlaps would cancel.
      const c = at(index + 6);
      const flipped = (b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0]);
      fill.moveTo(...a);
      fill.lineTo(...(flipped ? c : b));
      fill.lineTo(...(flipped ? b : c));
    } else if (radius > 0) {
      const side = Math.atan2(b[1] - a[1], b[0] - a[0]) + Math.PI / 2;
      fill.moveTo(a[0] + radius * Math.cos(side), a[1] + radius * Math.sin(side));
      fill.arc(...a, radius, side, side + Math.PI);
      fill.arc(...b, radius, side + Math.PI, side + 2 * Math.PI);
    } else {
      stroke.moveTo(...a);
      stroke.lineTo(...b);
    }
  }
  return { colour: css(ink), fill, stroke };
}
