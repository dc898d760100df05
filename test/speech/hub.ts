import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

/** A model hub on loopback, with the routes that downloads use. It refuses any repository that it lacks. */
export async function startHub(repositories: Record<string, Record<string, Buffer>>) {
  const requests: { path: string; range?: string }[] = [];
  const server = createServer(({ url = "", headers: { range } }, response) => {
    const path = url.split("?")[0];
    requests.push({ path, range });
    const [, repository, route, file] = path.match(/([^/]+\/[^/]+)\/(tree|resolve)\/main\/?(.*)/) ?? [];
    const files = repositories[repository];
    if (!files) return response.writeHead(403).end();
    if (route === "tree") {
      const listing = Object.entries(files).map(([name, bytes]) => {
        const lfs = { oid: createHash("sha256").update(bytes).digest("hex") };
        return { type: "file", path: name, size: bytes.length, lfs };
      });
      return response.setHeader("content-type", "application/json").end(JSON.stringify(listing));
    }
    const from = hub.honoursRanges ? Number(range?.match(/\d+/)?.[0] ?? 0) : 0;
    const bytes = files[file].subarray(from);
    return hub.send(response.writeHead(from > 0 ? 206 : 200, { "content-length": bytes.length }), bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const hub = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    honoursRanges: true,
    send: (response: ServerResponse, bytes: Buffer): unknown => response.end(bytes),
    close: () => server.close().closeAllConnections(),
  };
  return hub;
}
