/** The ways in which a scene or a level gets onto the page. Nothing is uploaded. */

import { byId, make } from "./dom.js";
import { download, type NamedBytes } from "./engine.js";
import { showProgress } from "./progress.js";

const MOST_BYTES = 128 * 2 ** 20;
const EXAMPLES = [
  ["bullets.toml", "hall.obj"],
  ["flipper.toml"],
  ["crusher.toml"],
  ["grenade.toml"],
  ["sprites.toml"],
  ["hall.obj"],
] as const;

/** Of a folder, only the files are read that can hold geometry: not its pictures, sounds and code. */
const USEFUL = /\.(toml|json|obj|gltf|glb|bin|tmx|tmj|tsx|tsj|tx|tj|xml|world|ldtk|ldtkl)$/i;
const SKIPPED_FOLDER = /(^|\/)(\.[^/]*|node_modules)\//;
const MOST_ENTRIES = 20_000;

type Found = [path: string, file: File];

function isWanted(path: string): boolean {
  return !path.includes("/") || (USEFUL.test(path) && !SKIPPED_FOLDER.test(path));
}

/** The files among some entries, and in all the folders among them. */
async function gather(tops: FileSystemEntry[]): Promise<Found[]> {
  const [entries, found]: [FileSystemEntry[], Found[]] = [[...tops], []];
  for (const entry of entries) {
    const path = entry.fullPath.slice(1);
    if (entry.isFile && isWanted(path)) {
      found.push([path, await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail))]);
    } else if (entry.isDirectory && !SKIPPED_FOLDER.test(`${path}/`)) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const next = () => new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
      // A reader gives its entries in batches, and an empty one at the end.
      for (let batch = await next(); batch.length > 0; batch = await next()) {
        if (entries.push(...batch) > MOST_ENTRIES) {
          throw new Error(`The playground looks through at most ${MOST_ENTRIES.toLocaleString("en")} files.`);
        }
      }
    }
  }
  return found;
}

async function read(found: Found[]): Promise<NamedBytes[]> {
  const size = found.reduce((sum, [, file]) => sum + file.size, 0);
  if (size > MOST_BYTES) {
    throw new Error(
      `These files come to ${Math.ceil(size / 2 ** 20)} MiB, and the playground takes ${MOST_BYTES / 2 ** 20}.`,
    );
  }
  const files: NamedBytes[] = [];
  for (const [name, file] of found) {
    const bytes = await file.arrayBuffer().catch(() => Promise.reject(new Error(`${name} cannot be read.`)));
    files.push({ name, bytes: new Uint8Array(bytes) });
    showProgress(`Reading ${name}`, files.length, found.length);
  }
  return files;
}

function named(files: FileList): Found[] {
  return [...files]
    .map((file): Found => [file.webkitRelativePath || file.name, file])
    .filter(([path]) => isWanted(path));
}

/** It must be called during the event, after which the browser empties the transfer. */
function readDrop(transfer: DataTransfer): Promise<NamedBytes[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some((entry) => entry.isDirectory) ? gather(entries).then(read) : read(named(transfer.files));
}

function fetchExample(names: readonly string[]): Promise<NamedBytes[]> {
  return Promise.all(names.map(async (name) => ({ name, bytes: new Uint8Array(await download(`scenes/${name}`)) })));
}

/** Calls `take` whenever files are dropped or chosen, or an example is picked. */
export function onFiles(take: (files: Promise<NamedBytes[]>) => void): void {
  for (const picker of ["picker", "folder-picker"].map((id) => byId<HTMLInputElement>(id))) {
    picker.addEventListener("change", () => {
      if (picker.files?.length) take(read(named(picker.files)));
      // So that the same file can be chosen again after an edit.
      picker.value = "";
    });
  }
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    if (event.dataTransfer?.files.length) take(readDrop(event.dataTransfer));
  });
  const button = (names: (typeof EXAMPLES)[number]) =>
    make("button", { type: "button", onclick: () => take(fetchExample(names)) }, names[0]);
  byId("examples").append(...EXAMPLES.map(button));
}
