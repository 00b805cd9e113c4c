/** Runs the open exhibit: play, pause, step and scrub. */

import { Controls } from "./controls.js";
import { byId, isTyping, say } from "./dom.js";
import type { About, Engine, Frame } from "./engine.js";
import { PanelView } from "./panel.js";
import { Settings } from "./settings.js";

/** Opens an exhibit in the engine. Without knobs, each is at its start. */
export type Opener = (knobs: number[] | null) => About;

/** A frame stops simulating after this long, so a slow machine gets slow motion and not a frozen page. */
const FRAME_BUDGET_MS = 12;

export function showError(error: unknown): void {
  byId("error").hidden = false;
  say(byId("error"), error instanceof Error ? error.message : String(error));
}

export class Player {
  readonly #look = () => this.#run(() => {});
  readonly #controls = new Controls(this.#look);
  readonly #settings = new Settings(() => this.restart(), this.#look);
  #exhibit: { about: About; opener: Opener } | null = null;
  #views: PanelView[] = [];
  #frame: Frame | null = null;
  #playing = false;
  #unpainted = false;
  /** Ticks that are due, and when that was last worked out. */
  #due = 0;
  #then = 0;

  constructor(
    private readonly engine: Engine,
    playing: boolean,
  ) {
    this.#play(playing);
    const buttons: [id: string, key: string, act: () => void][] = [
      ["play", "KeyP", () => this.#play(!this.#playing)],
      ["step", "Period", () => this.#pauseAnd(() => this.#step())],
      ["back", "Comma", () => this.#pauseAnd(() => this.#seek((this.#frame?.tick ?? 0) - 1))],
      ["restart", "KeyR", () => this.restart()],
    ];
    for (const [id, key, act] of buttons) {
      byId(id).addEventListener("click", act);
      addEventListener(
        "keydown",
        (event) => event.code === key && !(event.ctrlKey || event.metaKey || event.altKey || isTyping()) && act(),
      );
    }
    const scrubber = byId<HTMLInputElement>("scrubber");
    scrubber.addEventListener("pointerdown", () => this.#play(false));
    scrubber.addEventListener("input", () => this.#pauseAnd(() => this.#seek(scrubber.valueAsNumber)));
    new ResizeObserver(() => {
      this.#unpainted = true;
    }).observe(byId("panels"));
    requestAnimationFrame((now) => this.#animate(now));
  }

  open(opener: Opener): void {
    this.close();
    try {
      const about = opener(null);
      this.#exhibit = { about, opener };
      say(byId("title"), about.title);
      say(byId("story"), about.story);
      this.#settings.reset(about);
      this.#controls.forget();
      const deep = this.#show().panels.some((panel) => panel.camera.kind === "eye");
      this.#controls.offer(about, deep);
      this.#settings.offer(about, deep || about.id === "own");
      byId("exhibit").hidden = false;
      this.#look();
    } catch (error) {
      this.#fail(error);
    }
  }

  close(): void {
    for (const view of this.#views.splice(0)) view.dispose();
    [this.#exhibit, this.#frame, this.#due] = [null, null, 0];
    byId("exhibit").hidden = byId("error").hidden = true;
  }

  #fail(error: unknown): void {
    this.close();
    showError(error);
  }

  /** Does something to the open exhibit, and shows the outcome. */
  #run(act: () => void): void {
    if (!this.#exhibit) return;
    try {
      act();
      this.#show();
    } catch (error) {
      this.#fail(error);
    }
  }

  restart(): void {
    this.#run(() => {
      this.#exhibit?.opener(this.#settings.knobs);
      this.#due = 0;
    });
  }

  /** Of the player or the main body. */
  position(): number[] | undefined {
    return this.#frame?.panels[0]?.position?.[1];
  }

  #seek(tick: number): void {
    this.#controls.forget();
    this.engine.seek(tick);
  }

  #play(playing: boolean): void {
    // In the past, a press that was made and ended during a pause would erase all that follows.
    if (!this.#playing && this.#frame && this.#frame.tick < this.#frame.last) this.#controls.forgetPress();
    this.#playing = playing;
    say(byId("play"), playing ? "Pause" : "Play");
  }

  #pauseAnd(act: () => void): void {
    this.#play(false);
    this.#run(act);
  }

  #step(): void {
    this.engine.step(this.#controls.take(this.#settings.knobs));
  }

  #show(): Frame {
    const { zoom, knobs, layers } = this.#settings;
    const frame = this.engine.draw({ ...this.#controls.orbit, zoom, knobs, pointer: this.#controls.pointer }, layers);
    frame.panels.forEach((panel, index) => {
      const view = this.#views[index] ?? new PanelView(panel, this.#controls, Boolean(this.#exhibit?.about.drag));
      if (!view.element.isConnected) byId("panels").append(view.element);
      this.#views[index] = view;
      view.update(panel, frame, this.#settings.layers.has("position"));
    });
    Object.assign(byId("scrubber"), { min: frame.first, max: frame.last, value: frame.tick });
    say(byId("tick"), `tick ${frame.tick}`);
    const slowing = frame.tickRate / frame.pace;
    say(byId("pace"), slowing > 1.05 ? `${slowing.toFixed(slowing < 10 ? 1 : 0)}× slower` : "");
    this.#frame = frame;
    this.#unpainted = true;
    return frame;
  }

  #animate(now: number): void {
    requestAnimationFrame((next) => this.#animate(next));
    const seconds = Math.min((now - this.#then) / 1000, 0.1);
    this.#then = now;
    if (this.#playing && this.#frame) this.#due += seconds * this.#frame.pace;
    // Rounding keeps one tick to a frame when the two rates agree, though frames come a little early or late.
    const ticks = Math.round(this.#due);
    if (ticks > 0) {
      this.#due -= ticks;
      const deadline = performance.now() + FRAME_BUDGET_MS;
      this.#run(() => {
        for (let done = 0; done < ticks && (done === 0 || performance.now() < deadline); done++) this.#step();
      });
    }
    if (this.#unpainted) for (const view of this.#views) view.paint();
    this.#unpainted = false;
  }
}
