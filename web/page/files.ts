/** The ways in which a scene or a level gets onto the page. Nothing is uploaded. */

import { byId, make } from "./dom.js";
import { download, type NamedBytes } from "./engine.js";

const MOST_BYTES = 128 * 2 ** 20;
const EXAMPLES = [
  ["bullets.toml", "hall.obj"],
  ["flipper.toml"],
  ["crusher.toml"],
  ["grenade.toml"],
  ["sprites.toml"],
  ["hall.obj"],
] as const;

async function read(files: File[]): Promise<NamedBytes[]> {
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > MOST_BYTES) {
    throw new Error(
      `These files come to ${Math.ceil(size / 2 ** 20)} MiB, and the playground takes ${MOST_BYTES / 2 ** 20}.`,
    );
  }
  const one = async (file: File) => {
    try {
      return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
    } catch {
      throw new Error(`${file.name} cannot be read. If it is a folder, give the files in it.`);
    }
  };
  return Promise.all(files.map(one));
}

function fetchExample(names: readonly string[]): Promise<NamedBytes[]> {
  return Promise.all(names.map(async (name) => ({ name, bytes: new Uint8Array(await download(`scenes/${name}`)) })));
}

/** Calls `take` whenever files are dropped or chosen, or an example is picked. */
export function onFiles(take: (files: Promise<NamedBytes[]>) => void): void {
  const picker = byId<HTMLInputElement>("picker");
  picker.addEventListener("change", () => {
    if (picker.files?.length) take(read([...picker.files]));
    // So that the same file can be chosen again after an edit.
    picker.value = "";
  });
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    if (event.dataTransfer?.files.length) take(read([...event.dataTransfer.files]));
  });
  const button = (names: (typeof EXAMPLES)[number]) =>
    make("button", { type: "button", onclick: () => take(fetchExample(names)) }, names[0]);
  byId("examples").append(...EXAMPLES.map(button));
}
