// Stands in for the lab's browser/program.js: a plain file server for the folder in LAB_FOLDER, which knows nothing of
// the lab. It serves under a path, as a host of many sites does.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";

const PREFIX = "/some/where/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export const hasServer = false;

export async function serve(folder) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const file = path.join(folder, pathname.slice(PREFIX.length) || "index.html");
    const contents = pathname.startsWith(PREFIX) && (await readFile(file).catch(() => undefined));
    response.writeHead(contents ? 200 : 404, {
      "content-type": TYPES[path.extname(file)] ?? "application/octet-stream",
    });
    response.end(contents || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: `http://127.0.0.1:${server.address().port}${PREFIX}`,
    stop: () => (server.close(), server.closeAllConnections()),
  };
}

export const startLab = () => serve(process.env.LAB_FOLDER);
