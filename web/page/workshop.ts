/** What is shown with the visitor's own files: which of them is open, its warnings, and where the walker starts. */

import { byId, make } from "./dom.js";
import type { About, Engine, NamedBytes } from "./engine.js";
import type { Player } from "./player.js";

export class Workshop {
  readonly #choice = byId<HTMLSelectElement>("choice");
  readonly #field = byId<HTMLInputElement>("start-field");
  #start: string | null = null;

  constructor(
    private readonly engine: Engine,
    private readonly player: Player,
  ) {
    this.#choice.addEventListener("change", () => this.#open(this.#choice.value));
    byId("start").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#moveStart(this.#field.value.trim() || null);
    });
    byId("start-here").addEventListener("click", () => this.#moveStart(player.position()?.join(",") ?? null));
  }

  take(files: NamedBytes[]): void {
    this.engine.drop(files);
    this.#open(null);
  }

  clear(): void {
    this.#choice.hidden = byId("start").hidden = true;
    byId("warnings").replaceChildren();
  }

  #open(file: string | null): void {
    this.clear();
    this.#start = null;
    this.player.open((knobs) => this.#build(file, knobs));
    // Another file can be chosen even if this one has failed.
    const [files, chosen] = this.engine.choices();
    this.#choice.replaceChildren(
      ...files.map((path) => make("option", { value: path, selected: path === chosen }, path)),
    );
    this.#choice.hidden = files.length < 2;
  }

  #build(file: string | null, knobs: number[] | null): About {
    const { about, warnings, start } = this.engine.openFiles({ file, knobs, start: this.#start });
    byId("warnings").replaceChildren(...warnings.map((warning) => make("li", {}, `Warning: ${warning}`)));
    byId("start").hidden = !start;
    this.#field.value = start?.[0].map((part) => Number(part.toFixed(3))).join(", ") ?? "";
    byId("landmarks").replaceChildren(...(start?.[1] ?? []).map((value) => make("option", { value })));
    return about;
  }

  #moveStart(start: string | null): void {
    this.#start = start;
    this.#field.blur();
    this.player.restart();
  }
}
