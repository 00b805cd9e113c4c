/** Loads the engine, and shows the exhibit that the address names. */

import { byId, isTyping, make, say } from "./dom.js";
import { type About, Engine, type NamedBytes } from "./engine.js";
import { onFiles } from "./files.js";
import { Player, showError } from "./player.js";
import { hideProgress, showProgress } from "./progress.js";
import { Workshop } from "./workshop.js";

const OWN = {
  id: "own",
  wing: "Workshop",
  title: "Your own file",
  story:
    "Play a Muro scene (TOML or JSON), or walk about a level (OBJ, glTF, GLB, Tiled or LDtk), given together with " +
    "any files that it refers to or as a folder. They are read in this page and sent nowhere.",
};

function showDownload(done: number, total: number | null): void {
  showProgress(`${(done / 1e6).toFixed(1)} MB`, done, total);
}

class Site {
  readonly #catalogue: About[];
  readonly #player: Player;
  readonly #workshop: Workshop;
  /** Counts what was asked for, so that a slow file cannot replace a later choice. */
  #asked = 0;

  constructor(private readonly engine: Engine) {
    const paused = new URLSearchParams(location.search).has("paused");
    this.#player = new Player(engine, !paused && !matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.#workshop = new Workshop(engine, this.#player);
    this.#catalogue = engine.catalogue();
    let lastWing = "";
    for (const { id, wing, title } of [...this.#catalogue, OWN]) {
      if (wing !== lastWing) byId("menu").append(make("h2", {}, wing));
      byId("menu").append(make("a", { href: `#${id}` }, title));
      lastWing = wing;
    }
    addEventListener("hashchange", () => this.follow().catch(showError));
    onFiles((files) => this.#openFiles(files).catch(showError));
  }

  async follow(): Promise<void> {
    const id = location.hash.slice(1);
    const about = this.#catalogue.find((about) => about.id === id) ?? (id === OWN.id ? undefined : this.#catalogue[0]);
    if (!(await this.#enter(about ?? OWN, null)) || !about) return;
    this.#player.open((knobs) => {
      this.engine.open(about.id, knobs ?? about.knobs.map((knob) => knob.start));
      return about;
    });
  }

  async #openFiles(reading: Promise<NamedBytes[]>): Promise<void> {
    if (location.hash !== `#${OWN.id}`) history.pushState(null, "", `#${OWN.id}`);
    showProgress("Reading the files");
    // This is the count that `#enter` is about to give to these files.
    const asked = this.#asked + 1;
    const prepare = async () => {
      await reading;
      await this.engine.use(
        await this.engine.fetchWorkshop("workshop.wasm", showDownload),
        () => asked === this.#asked,
      );
      // The engine holds up the page while it builds a level, so the words must be painted first.
      showProgress("Building the world");
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    };
    try {
      if (await this.#enter(OWN, prepare())) this.#workshop.take(await reading);
    } finally {
      hideProgress();
    }
  }

  /** Clears the page for an exhibit and waits for what it needs. Returns whether it is still wanted. */
  async #enter({ id, title, story }: typeof OWN, needs: Promise<unknown> | null): Promise<boolean> {
    const asked = ++this.#asked;
    this.#player.close();
    this.#workshop.clear();
    document.title = `${title} · Muro playground`;
    say(byId("title"), title);
    say(byId("story"), story);
    byId("files").hidden = id !== OWN.id;
    for (const link of byId("menu").querySelectorAll("a")) {
      link.ariaCurrent = link.hash === `#${id}` ? "page" : null;
      if (link.ariaCurrent) link.scrollIntoView({ block: "nearest", inline: "center" });
    }
    await Promise.all([needs, this.engine.revive()]);
    return asked === this.#asked;
  }
}

// After a click or a tap, the arrows and the space bar belong to the exhibit again.
addEventListener("click", (event) => {
  if (event.detail === 0) return;
  queueMicrotask(() => isTyping() || (document.activeElement instanceof HTMLElement && document.activeElement.blur()));
});

try {
  await new Site(await Engine.load("muro.wasm", showDownload)).follow();
} catch (error) {
  say(byId("title"), "The engine did not load");
  showError(error);
} finally {
  hideProgress();
}
