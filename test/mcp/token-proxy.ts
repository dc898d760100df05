import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";

/** The conformance suite sends no token. This adds one, and passes everything else on as it came, Host included. */
export async function tokenProxy(target: string, token: string): Promise<{ url: string; close(): void }> {
  const server = createServer((incoming, outgoing) => {
    const headers = [...incoming.rawHeaders, "authorization", `Bearer ${token}`];
    const upstream = request(target, { method: incoming.method, headers: headers as never }, (answer) => {
      outgoing.writeHead(answer.statusCode as number, answer.rawHeaders).flushHeaders();
      answer.pipe(outgoing);
    });
    incoming.pipe(upstream.on("error", () => outgoing.destroy()));
    outgoing.on("close", () => outgoing.writableFinished || upstream.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    close: () => server.close().closeAllConnections(),
  };
}
