import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { ProductError } from "../contract/errors.ts";
import { type Greeting, greetApp, HANDSHAKE_LINE_BYTES } from "../platform/handshake.ts";
import type { Home } from "../platform/home.ts";
import { LineReader } from "../platform/lines.ts";
import { socketPath } from "../platform/socket-path.ts";
import type { Credential } from "./credential.ts";

const HANDSHAKE_MS = 10_000;

export interface AppLink {
  socket: Socket;
  lines: LineReader;
}

export const notRunning = (): ProductError =>
  new ProductError(
    "not_running",
    "parrotscribe is not running, or its MCP server is off. Ask the user to run `parrotscribe mcp enable`, which starts both, then call again.",
  );

function failureOf(greeting: Exclude<Greeting, "accepted">, { remedy }: Credential): ProductError {
  if (greeting === "closed") return notRunning();
  if (greeting === "busy") {
    return new ProductError("not_running", "This client has too many connections. Close some, then call again.");
  }
  const reasons = {
    token: `parrotscribe rejected the token: it was revoked, has expired or is for another home. ${remedy}`,
    unproven: `The token was not sent: it is wrong, or what answers on the socket is not parrotscribe. ${remedy}`,
    version: "The running parrotscribe is another version. Run `parrotscribe quit`, start it, and restart this app.",
  };
  return new ProductError("access_disabled", reasons[greeting]);
}

/** Rejects with `not_running` when trying again may help, and with `access_disabled` when it cannot. */
export async function openLink(
  home: Home,
  credential: Credential,
  beforeKeychain: () => Promise<unknown>,
): Promise<AppLink> {
  const socket = connect(socketPath(home, "mcp")).on("error", () => {});
  try {
    await once(socket, "connect").catch(() => Promise.reject(notRunning()));
    const identity = { clientId: credential.clientId, token: () => credential.token(beforeKeychain) };
    const lines = new LineReader(socket, HANDSHAKE_LINE_BYTES);
    const deadline = setTimeout(() => socket.destroy(), HANDSHAKE_MS);
    const greeting = await greetApp(socket, lines, identity).finally(() => clearTimeout(deadline));
    if (greeting !== "accepted") throw failureOf(greeting, credential);
    lines.maxBytes = Number.POSITIVE_INFINITY;
    return { socket, lines };
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
