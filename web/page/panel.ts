/** One panel on the page: its caption, picture and figures. */

import type { Controls } from "./controls.js";
import { DeepPainter } from "./deep.js";
import { make, onDrag, say, withUnit } from "./dom.js";
import type { Frame, Panel } from "./engine.js";
import { FlatPainter } from "./flat.js";

const WHOLE = new Intl.NumberFormat("en");
const BROKEN = new Intl.NumberFormat("en", {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
  signDisplay: "negative",
});

export class PanelView {
  readonly element: HTMLElement;
  readonly #painter: FlatPainter | DeepPainter;
  readonly #verdict = make("span", { className: "verdict" });
  readonly #position = make("span", { className: "position" });
  readonly #values: HTMLElement[] = [];
  #panel: Panel;
  #numbers: Float32Array = new Float32Array();

  constructor(panel: Panel, controls: Controls, takesPointer: boolean) {
    const canvas = make("canvas", { role: "img", ariaLabel: panel.title });
    const painter = panel.camera.kind === "flat" ? new FlatPainter(canvas) : new DeepPainter(canvas);
    this.#painter = painter;
    this.#panel = panel;
    const figures = panel.figures.map(({ label }) => {
      const value = make("b");
      value.dataset.label = label;
      this.#values.push(value);
      return make("span", { className: "figure" }, value, make("small", {}, label));
    });
    const side = make(
      "span",
      { className: "side" },
      { naive: "Naive", muro: "Muro", neither: panel.title }[panel.side],
    );
    const caption = make("h2", {}, side, panel.side === "neither" ? "" : panel.title);
    const results = make("div", { className: "results" }, this.#verdict, ...figures);
    this.element = make("section", { className: "panel" }, caption, canvas, this.#position, results);
    this.element.dataset.side = panel.side;
    this.element.dataset.camera = panel.camera.kind;

    canvas.classList.toggle("draggable", takesPointer || painter instanceof DeepPainter);
    if (painter instanceof DeepPainter) {
      controls.orbitBy(canvas);
    } else if (takesPointer) {
      const point = (event: PointerEvent) => {
        if (this.#panel.camera.kind === "flat") controls.point(painter.locate(this.#panel.camera, event));
      };
      onDrag(canvas, point, () => controls.point(null));
    }
  }

  /** Shows the text now, and keeps the picture for the next `paint`. */
  update(panel: Panel, frame: Frame, showPosition: boolean): void {
    [this.#panel, this.#numbers] = [panel, frame.numbers];
    if (frame.scenery) this.#painter.setScenery(frame.scenery, frame.numbers);
    say(this.#verdict, panel.verdict);
    this.#verdict.dataset.tone = panel.tone;
    panel.figures.forEach(({ value, unit }, index) => {
      const element = this.#values[index];
      if (element) say(element, withUnit((unit ? BROKEN : WHOLE).format(value), unit));
    });
    const position = showPosition ? panel.position : null;
    say(this.#position, position ? `${position[0]}: ${position[1].map((part) => part.toFixed(4)).join(", ")}` : "");
  }

  paint(): void {
    const [painter, { camera, sketch }] = [this.#painter, this.#panel];
    if (painter instanceof FlatPainter && camera.kind === "flat") painter.paint(camera, sketch, this.#numbers);
    if (painter instanceof DeepPainter && camera.kind === "eye") painter.paint(camera, sketch, this.#numbers);
  }

  dispose(): void {
    if (this.#painter instanceof DeepPainter) this.#painter.dispose();
    this.element.remove();
  }
}
