/** The keyboard, the stick, the action button and drags, gathered into the input of a tick. */

import { byId, isTyping, make, onDrag } from "./dom.js";
import type { About, Input, Orbit, Vec2 } from "./engine.js";

const DIRECTIONS: Record<string, Vec2> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
  KeyW: [0, 1],
  KeyS: [0, -1],
};
const FIRST_ORBIT: Orbit = { yaw: 0.3, pitch: 0.62, zoom: 1 };
/** The share of the stick's reach that does nothing. */
const DEAD_ZONE = 0.12;

const clamp = (value: number, min: number, max: number) => Math.min(Math.max(value, min), max);

export class Controls {
  orbit = { ...FIRST_ORBIT };
  #about: About | null = null;
  #demo = false;
  readonly #keys = new Set<string>();
  #stick: Vec2 = [0, 0];
  #buttonHeld = false;
  #pointer: Vec2 | null = null;
  /** A press or a tap that ends between two ticks still counts in the second. */
  #pressed = false;
  #tapped: Vec2 | null = null;
  #switched = false;

  /** `look` is called when the camera or the pointer has moved. */
  constructor(private readonly look: () => void) {
    addEventListener("keydown", (event) => this.#keyDown(event));
    addEventListener("keyup", (event) => this.#keys.delete(event.code));
    addEventListener("blur", () => this.#keys.clear());
    byId("demo").addEventListener("click", () => {
      this.#setDemo(!this.#demo);
      this.#switched = true;
    });
    onDrag(
      byId("stick"),
      (event) => this.#lean(event),
      () => this.#lean(null),
    );
    const action = byId("action");
    onDrag(
      action,
      (_, first) => this.#hold(true, first),
      () => this.#hold(false, false),
    );
    // A click without a pointer comes from the keyboard or a screen reader.
    action.addEventListener("click", (event) => event.detail === 0 && this.#hold(false, true));
    action.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** Shows the controls that an exhibit has. */
  offer(about: About, deep: boolean): void {
    this.#about = about;
    this.orbit = { ...FIRST_ORBIT };
    this.#pointer = null;
    this.forget();
    this.#setDemo(about.demo);
    byId("demo").hidden = !about.demo;
    byId("stick").hidden = !about.stick;
    byId("action").hidden = !about.action;
    byId("action").textContent = about.action;
    const drag = deep ? "look around" : about.drag;
    const keys = (key: string, does: string) => make("span", { className: "keys" }, make("kbd", {}, key), does);
    const hints = [
      about.stick && keys("← ↑ ↓ →", about.stick),
      about.stick && make("span", { className: "touch" }, `${about.stick}.`),
      about.action && keys("Space", about.action),
      drag && make("span", {}, `Drag the picture to ${drag}.`),
    ];
    byId("hint").replaceChildren(...hints.flatMap((hint) => (hint ? [hint] : [])));
  }

  /** The input for one tick. */
  take(knobs: number[]): Input {
    const stick: Vec2 = [...this.#stick];
    for (const [x, y] of [...this.#keys].map((code): Vec2 => DIRECTIONS[code] ?? [0, 0])) {
      stick[0] += x;
      stick[1] += y;
    }
    const [pressed, pointer, switched] = [this.#pressed, this.pointer, this.#switched];
    const held = pressed || this.#buttonHeld || this.#keys.has("Space");
    this.forget();
    return { demo: this.#demo, switched, stick, held, pressed, pointer, yaw: this.orbit.yaw, knobs };
  }

  /** The touch that the next tick will get. */
  get pointer(): Vec2 | null {
    return this.#pointer ?? this.#tapped;
  }

  /** Drops all that is waiting for the next tick. */
  forget(): void {
    [this.#pressed, this.#tapped, this.#switched] = [false, null, false];
  }

  /** Drops a press that is already over. */
  forgetPress(): void {
    this.#pressed &&= this.#buttonHeld || this.#keys.has("Space");
  }

  point(at: Vec2 | null): void {
    this.#pointer = at;
    if (!at) return;
    this.#tapped = at;
    this.#setDemo(false);
    this.look();
  }

  /** Lets drags over an element turn the camera. */
  orbitBy(element: HTMLElement): void {
    let last: Vec2 = [0, 0];
    const turn = ({ clientX, clientY }: PointerEvent, first: boolean) => {
      if (!first) {
        this.orbit.yaw -= (clientX - last[0]) / 150;
        this.orbit.pitch = clamp(this.orbit.pitch + (clientY - last[1]) / 200, 0.02, 1.5);
        this.look();
      }
      last = [clientX, clientY];
    };
    onDrag(element, turn, () => {});
  }

  #setDemo(demo: boolean): void {
    this.#demo = demo;
    byId("demo").ariaPressed = String(demo);
  }

  #hold(held: boolean, pressed: boolean): void {
    this.#buttonHeld = held;
    this.#pressed ||= pressed;
    if (pressed) this.#setDemo(false);
  }

  #lean(event: PointerEvent | null): void {
    const { left, top, width } = byId("stick").getBoundingClientRect();
    const [x, y] = event ? [(2 * (event.clientX - left)) / width - 1, 1 - (2 * (event.clientY - top)) / width] : [0, 0];
    const length = Math.hypot(x, y);
    const scale = length < DEAD_ZONE ? 0 : 1 / Math.max(length, 0.8);
    this.#stick = [x * scale, y * scale];
    byId("thumb").style.translate = `${60 * x * scale}% ${-60 * y * scale}%`;
    if (event) this.#setDemo(false);
  }

  #keyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || isTyping()) return;
    const isAction = event.code === "Space";
    if (!(isAction ? this.#about?.action : event.code in DIRECTIONS && this.#about?.stick)) return;
    // Whoever has tabbed to a control needs these keys for it. After a click, `main.ts` takes the focus away.
    const owner = isAction ? "button:not(#action), input:not([type=range])" : "input[type=range]";
    if (!event.code.startsWith("Key") && document.activeElement?.matches(owner)) return;
    event.preventDefault();
    this.#keys.add(event.code);
    this.#pressed ||= isAction && !event.repeat;
    this.#setDemo(false);
  }
}
