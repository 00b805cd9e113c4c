/** Serves `dist` on the loopback address. */

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** This file runs from `target/node/tools`. */
const SITE = new URL("../../../dist/", import.meta.url);
const TYPES: Record<string, string> = {
  css: "text/css",
  html: "text/html; charset=utf-8",
  js: "text/javascript",
  svg: "image/svg+xml",
  wasm: "application/wasm",
};
/** Plain names only, so no path leaves the site. */
const FILE = /^\/((?:[\w-]+\/)*[\w-]+\.(\w+))$/;

export interface Site {
  url: string;
  close(): void;
}

/** Port 0 is any free one. */
export async function serve(port: number): Promise<Site> {
  const server = createServer(async (request, response) => {
    const path = request.url?.split("?")[0];
    const [, file, ending = ""] = FILE.exec(path === "/" ? "/index.html" : (path ?? "")) ?? [];
    const contents = file ? await readFile(new URL(file, SITE)).catch(() => null) : null;
    const type = (contents && TYPES[ending]) ?? "text/plain";
    const body = contents ?? Buffer.from("Not found\n");
    response.writeHead(contents ? 200 : 404, {
      "Content-Type": type,
      "Content-Length": body.length,
      "Cache-Control": "no-store",
    });
    response.end(body);
  });
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(port, "127.0.0.1", resolve));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, close: () => server.close() };
}
