/** The sliders and the switches of the debug layers. */

import { byId, make, say, withUnit } from "./dom.js";
import type { About, Knob } from "./engine.js";

const ZOOM: Knob = {
  label: "Camera distance",
  unit: "%",
  min: 20,
  max: 400,
  step: 5,
  start: 100,
  stops: [],
  live: true,
};

export class Settings {
  knobs: number[] = [];
  layers = new Set<string>();
  zoom = 1;

  /** `restart` is called when a knob needs a new start, and `look` when only the picture changes. */
  constructor(
    private readonly restart: () => void,
    private readonly look: () => void,
  ) {}

  /** Goes back to an exhibit's defaults. */
  reset(about: About): void {
    this.knobs = about.knobs.map((knob) => knob.start);
    this.layers = new Set(about.layers_on);
    this.zoom = 1;
  }

  offer(about: About, zooms: boolean): void {
    const sliders = about.knobs.map((knob, index) =>
      slider(knob, (value) => {
        this.knobs[index] = value;
        if (knob.live) this.look();
        else this.restart();
      }),
    );
    const zoom = slider(ZOOM, (percent) => {
      this.zoom = percent / 100;
      this.look();
    });
    byId("knobs").replaceChildren(...sliders, ...(zooms ? [zoom] : []));
    byId("switches").replaceChildren(...[...about.layers, "position"].map((layer) => this.#switch(layer)));
  }

  #switch(layer: string): HTMLElement {
    const box = make("input", { type: "checkbox", checked: this.layers.has(layer) });
    box.addEventListener("change", () => {
      if (box.checked) this.layers.add(layer);
      else this.layers.delete(layer);
      this.look();
    });
    return make("label", {}, box, layer);
  }
}

function slider({ label, unit, min, max, step, start, stops }: Knob, change: (value: number) => void): HTMLElement {
  // With stops, the element's own value is a place in their list.
  const hasStops = stops.length > 0;
  const range = hasStops ? { min: "0", max: `${stops.length - 1}` } : { min: `${min}`, max: `${max}`, step: `${step}` };
  const input = make("input", { type: "range", ...range, ariaLabel: label });
  input.valueAsNumber = hasStops ? stops.indexOf(start) : start;
  if (hasStops) input.dataset.stops = stops.join(" ");
  const reading = make("b");
  const show = (value: number) => {
    const words = min === 0 && max === 1 ? (value ? "on" : "off") : withUnit(value.toLocaleString("en"), unit);
    say(reading, words);
    input.ariaValueText = words;
  };
  show(start);
  input.addEventListener("input", () => {
    const value = stops[input.valueAsNumber] ?? input.valueAsNumber;
    show(value);
    change(value);
  });
  return make("label", {}, label, reading, input);
}
