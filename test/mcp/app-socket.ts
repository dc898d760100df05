import { once } from "node:events";
import { connect } from "node:net";
import { greetApp } from "../../src/platform/handshake.ts";
import { LineReader } from "../../src/platform/lines.ts";
import { socketPath } from "../../src/platform/socket-path.ts";
import type { TestApp } from "../support/app.ts";

/** A connection to a test app's MCP socket with no shim in between, past the handshake if given a token. */
export async function appSocket(app: TestApp, token?: string) {
  const socket = connect(socketPath(app.home, "mcp")).on("error", () => {});
  await once(socket, "connect");
  const lines = new LineReader(socket, Number.POSITIVE_INFINITY);
  const greeting =
    token && (await greetApp(socket, lines, { clientId: token.split("_")[1], token: async () => token }));
  return {
    socket,
    greeting,
    send: (message: object) => socket.write(`${JSON.stringify(message)}\n`),
    /** Gives `undefined` once the app has closed the connection. */
    async receive() {
      const line = await lines.next();
      return line === undefined ? undefined : JSON.parse(line as string);
    },
  };
}

export const ping = (id: number | string) => ({ jsonrpc: "2.0", id, method: "ping" });
