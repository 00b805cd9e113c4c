/** Paints a 3D panel, with WebGL 2. */

import { fit } from "./dom.js";
import type { Batch, EyeCamera, Sketch } from "./engine.js";

const SKY = [0.87, 0.91, 0.96] as const;

/** Triangles and lines give `place`. A round is an instance of a ball whose upper half sits on `end`. */
const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 place;
layout(location = 1) in vec3 start;
layout(location = 2) in vec4 end;
layout(location = 3) in vec4 onBall;
uniform highp int kind;
uniform vec3 eye, target;
uniform vec2 lens, range;
out vec3 world, roundNormal;
void main() {
  world = place;
  roundNormal = vec3(0);
  if (kind == 2) {
    vec3 up = end.xyz == start ? vec3(0, 1, 0) : normalize(end.xyz - start);
    vec3 side = normalize(cross(up, abs(up.x) < 0.9 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    roundNormal = mat3(side, up, cross(side, up)) * onBall.xyz;
    world = mix(start, end.xyz, onBall.w) + roundNormal * end.w;
  }
  vec3 ahead = normalize(target - eye), right = normalize(cross(ahead, vec3(0, 1, 0)));
  // Lines are drawn a little nearer than the faces that they lie on.
  vec3 seen = (world - eye) * mat3(right, cross(right, ahead), ahead) * (kind == 1 ? 0.99 : 1.0);
  float depth = (seen.z * (range.y + range.x) - 2.0 * range.x * range.y) / (range.y - range.x);
  gl_Position = vec4(seen.xy * lens, depth, seen.z);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform highp int kind;
uniform vec4 ink;
uniform float ruling;
in vec3 world, roundNormal;
out vec4 colour;
void main() {
  colour = ink;
  if (kind == 1) return;
  vec3 normal = normalize(kind == 2 ? roundNormal : cross(dFdx(world), dFdy(world)));
  colour.rgb *= 0.74 + 0.28 * dot(normal, vec3(0.42, 0.85, 0.25));
  if (ruling > 0.0 && kind == 0) {
    vec3 cell = world / ruling, pixel = fwidth(cell) + 1e-6;
    vec3 line = 1.0 - min(abs(fract(cell + 0.5) - 0.5) / pixel, 1.0);
    line *= step(abs(normal), vec3(0.9)) * clamp(1.0 - 4.0 * pixel, 0.0, 1.0);
    colour.rgb *= 1.0 - 0.13 * max(line.x, max(line.y, line.z));
  }
}`;

interface Drawing {
  buffer: WebGLBuffer;
  batches: Batch[];
}

export class DeepPainter {
  readonly #gl: WebGL2RenderingContext;
  readonly #uniform: (name: string) => WebGLUniformLocation | null;
  readonly #ball: { buffer: WebGLBuffer; corners: number };
  readonly #scenery: Drawing;
  readonly #moving: Drawing;

  constructor(private readonly canvas: HTMLCanvasElement) {
    const gl = canvas.getContext("webgl2", { alpha: false });
    if (!gl) throw new Error("3D exhibits need WebGL 2, which this browser lacks or has turned off.");
    const program = link(gl);
    const places = new Map<string, WebGLUniformLocation | null>();
    this.#uniform = (name) =>
      places.get(name) ?? places.set(name, gl.getUniformLocation(program, name)).get(name) ?? null;
    this.#gl = gl;
    const ball = ballCorners();
    this.#ball = { buffer: gl.createBuffer(), corners: ball.length / 4 };
    this.#upload(this.#ball.buffer, ball);
    this.#scenery = { buffer: gl.createBuffer(), batches: [] };
    this.#moving = { buffer: gl.createBuffer(), batches: [] };
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.vertexAttribDivisor(1, 1);
    gl.vertexAttribDivisor(2, 1);
  }

  setScenery(sketch: Sketch, numbers: Float32Array): void {
    this.#scenery.batches = sketch.batches;
    this.#upload(this.#scenery.buffer, numbers);
  }

  /** A browser allows only a few contexts at once. */
  dispose(): void {
    this.#gl.getExtension("WEBGL_lose_context")?.loseContext();
  }

  paint(camera: EyeCamera, sketch: Sketch, numbers: Float32Array): void {
    fit(this.canvas);
    const [gl, { width, height }] = [this.#gl, this.canvas];
    this.#moving.batches = sketch.batches;
    this.#upload(this.#moving.buffer, numbers);
    gl.viewport(0, 0, width, height);
    gl.depthMask(true);
    gl.clearColor(...SKY, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    const focus = Math.min(2.2 * height, 1.45 * width);
    const distance = Math.hypot(...camera.from.map((from, axis) => from - (camera.to[axis] ?? 0)));
    gl.uniform3fv(this.#uniform("eye"), camera.from);
    gl.uniform3fv(this.#uniform("target"), camera.to);
    gl.uniform2f(this.#uniform("lens"), focus / width, focus / height);
    gl.uniform2f(this.#uniform("range"), distance / 50, camera.far);
    for (const opaque of [true, false]) {
      gl.depthMask(opaque);
      for (const drawing of [this.#scenery, this.#moving]) {
        gl.uniform1f(this.#uniform("ruling"), drawing === this.#scenery ? camera.ruling : 0);
        for (const batch of drawing.batches) {
          const opacity = batch.ink & 0xff;
          // The debug lines of what moves lie mostly inside it, so they go last and over everything.
          const onTop = drawing === this.#moving && batch.kind === "lines";
          gl.depthFunc(onTop ? gl.ALWAYS : gl.LESS);
          if (opacity > 0 && (opacity === 0xff && !onTop) === opaque) this.#draw(drawing.buffer, batch);
        }
      }
    }
  }

  #upload(buffer: WebGLBuffer, numbers: Float32Array): void {
    this.#gl.bindBuffer(this.#gl.ARRAY_BUFFER, buffer);
    this.#gl.bufferData(this.#gl.ARRAY_BUFFER, numbers, this.#gl.DYNAMIC_DRAW);
  }

  #draw(buffer: WebGLBuffer, { kind, ink, start, end }: Batch): void {
    const gl = this.#gl;
    const feed = (attribute: number, from: WebGLBuffer, size: number, stride: number, offset: number) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, from);
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, size, gl.FLOAT, false, 4 * stride, 4 * offset);
    };
    for (const attribute of [0, 1, 2, 3]) gl.disableVertexAttribArray(attribute);
    gl.uniform1i(this.#uniform("kind"), ["triangles", "lines", "rounds"].indexOf(kind));
    gl.uniform4fv(
      this.#uniform("ink"),
      [24, 16, 8, 0].map((shift) => ((ink >>> shift) & 0xff) / 255),
    );
    if (kind === "rounds") {
      feed(1, buffer, 3, 7, start);
      feed(2, buffer, 4, 7, start + 3);
      feed(3, this.#ball.buffer, 4, 4, 0);
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, this.#ball.corners, (end - start) / 7);
    } else {
      feed(0, buffer, 3, 3, start);
      gl.drawArrays(kind === "lines" ? gl.LINES : gl.TRIANGLES, 0, (end - start) / 3);
    }
  }
}

function link(gl: WebGL2RenderingContext): WebGLProgram {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ] as const) {
    const shader = gl.createShader(type);
    if (!shader) throw new Error("The browser has taken WebGL away from this page.");
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    throw new Error(`The 3D shaders did not link: ${gl.getProgramInfoLog(program)}`);
  }
  gl.useProgram(program);
  return program;
}

/** A unit ball as one strip. Its equator is doubled, and the fourth number says which half a corner is in. */
function ballCorners(): Float32Array {
  const [sides, rings] = [14, 3];
  const corner = (ring: number, side: number) => {
    const upper = ring > rings ? 1 : 0;
    const [latitude, longitude] = [(((ring - upper) / rings - 1) * Math.PI) / 2, (2 * Math.PI * side) / sides];
    return [
      Math.cos(latitude) * Math.cos(longitude),
      Math.sin(latitude),
      Math.cos(latitude) * Math.sin(longitude),
      upper,
    ];
  };
  const corners = [];
  for (let ring = 0; ring <= 2 * rings; ring++) {
    for (let side = 0; side <= sides; side++) corners.push(...corner(ring, side), ...corner(ring + 1, side));
  }
  return new Float32Array(corners);
}
