/** Loads Tiled, LDtk, OBJ and glTF levels. A world's `addLevel` takes their `bodies`. */

import { MuroError } from "./error.js";
import type { File, LoadOptions, Model, TileMap } from "./generated/levels.js";
import { parseMap, parseModel, wantedFiles } from "./generated/levels.js";

export { MuroError } from "./error.js";
export * from "./generated/levels.js";
export type { Properties, Property } from "./values.js";

/** Loads a Tiled or LDtk level, and the files that it refers to, from an address or in Node from a path. */
export async function loadMap(source: string | URL, options: LoadOptions = {}): Promise<TileMap> {
  return parseMap(...(await gather(source, options)), options);
}

/** Loads an OBJ, glTF or GLB level, and the files that it refers to, from an address or in Node from a path. */
export async function loadModel(source: string | URL, options: LoadOptions = {}): Promise<Model> {
  return parseModel(...(await gather(source, options)), options);
}

/** Node's modules are asked for in a way that bundlers leave alone. */
const node = (globalThis as { process?: Partial<NodeJS.Process> }).process?.getBuiltinModule;

function locate(source: string | URL): URL {
  if (source instanceof URL) return source;
  if (typeof source !== "string") throw new TypeError("`source` must be a string or a URL");
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  const isPath = base === undefined && !/^[a-z][a-z0-9+.-]+:/i.test(source);
  return isPath && node ? node("node:url").pathToFileURL(source) : new URL(source, base);
}

async function read(url: URL): Promise<Uint8Array> {
  if (url.protocol === "file:" && node) return node("node:fs/promises").readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  // A development server answers for a missing file with its start page.
  if (response.headers.get("content-type")?.startsWith("text/html")) throw new Error("the server sent a web page");
  return new Uint8Array(await response.arrayBuffer());
}

async function gather(source: string | URL, options: LoadOptions): Promise<[File, File[]]> {
  const url = locate(source);
  // A bundler turns a small file into a `data:` address, which has no name and no folder.
  const hasPath = url.pathname.startsWith("/");
  const path = hasPath
    ? decodeURIComponent(url.pathname)
    : url.pathname.startsWith("model/obj")
      ? "level.obj"
      : "level";
  const contents = await read(url).catch((cause: Error) => {
    throw new MuroError("LEVEL_UNREADABLE", `${path}: cannot be read: ${cause.message}`, null, { cause });
  });
  const level = { path, contents };
  const others: File[] = [];
  const asked = new Set<string>();
  while (hasPath) {
    const wanted = wantedFiles(level, others, options).filter((path) => !asked.has(path));
    if (wanted.length === 0) break;
    const fetchOne = async (path: string): Promise<void> => {
      asked.add(path);
      // Only the path is replaced, so a level cannot send the game to another server.
      const other = new URL(url);
      other.pathname = path.replaceAll("%", "%25");
      others.push({ path, contents: await read(other) });
    };
    // The loader itself names a file that is missing.
    await Promise.allSettled(wanted.map(fetchOne));
  }
  return [level, others];
}
