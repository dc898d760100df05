import { createServer as createSocketServer, type Socket } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { limits } from "../contract/limits.ts";
import { admitClient, type Doorkeeper, HANDSHAKE_LINE_BYTES } from "../platform/handshake.ts";
import type { Home } from "../platform/home.ts";
import { LineReader } from "../platform/lines.ts";
import { listenPrivately } from "../platform/listen.ts";
import { logBug } from "../platform/log.ts";
import type { Peer } from "./peer.ts";
import type { Peers } from "./peers.ts";
import { notifyOfChanges } from "./resources.ts";
import { createServer } from "./server.ts";
import { SocketTransport } from "./socket-transport.ts";

const HANDSHAKE_MS = 10_000;
const MAX_HANDSHAKES = 128;
const MAX_CONNECTIONS_PER_CLIENT = 128;
const FLUSH_MS = 1000;

function serve(socket: Socket, lines: LineReader, peer: Peer): void {
  if (peer.revoked.aborted) return void socket.destroy();
  const drop = (): void => void socket.destroy();
  peer.revoked.addEventListener("abort", drop);
  socket.once("close", () => peer.revoked.removeEventListener("abort", drop));
  lines.maxBytes = limits.protocolLineBytes;
  serveStdio(
    ({ era }) => {
      const server = createServer(peer);
      notifyOfChanges(server, peer, era);
      return server;
    },
    { transport: new SocketTransport(socket, lines) },
  );
}

/** Listens for shims. Returns the stop. */
export async function listenOnSocket(home: Home, peers: Peers): Promise<() => Promise<void>> {
  const greeting = new Set<Socket>();
  const admitted = new Map<Socket, string>();
  const door: Doorkeeper = {
    tokenHashOf: (clientId) => peers.clients.find(clientId)?.tokenHash,
    isValid: (token) => peers.clients.authenticate(token) !== undefined,
    hasRoomFor: (clientId) =>
      [...admitted.values()].filter((id) => id === clientId).length < MAX_CONNECTIONS_PER_CLIENT,
  };

  async function accept(socket: Socket): Promise<void> {
    const deadline = setTimeout(() => socket.destroy(), HANDSHAKE_MS);
    socket.on("error", () => {});
    socket.once("close", () => {
      clearTimeout(deadline);
      greeting.delete(socket);
      admitted.delete(socket);
    });
    // The oldest gives way, so that connections that never speak cannot keep a real one out.
    if (greeting.add(socket).size > MAX_HANDSHAKES) {
      const [oldest] = greeting;
      greeting.delete(oldest.destroy());
    }
    const lines = new LineReader(socket, HANDSHAKE_LINE_BYTES);
    const clientId = await admitClient(socket, lines, door);
    if (clientId === undefined || socket.destroyed) return;
    clearTimeout(deadline);
    greeting.delete(socket);
    admitted.set(socket, clientId);
    serve(socket, lines, peers.get(clientId));
  }

  const server = createSocketServer((socket) => void accept(socket).catch(logBug));
  await listenPrivately(server, home, "mcp");
  server.on("error", logBug);

  return async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    // The answers of calls that have just finished are still on their way here.
    await nextTurn();
    for (const socket of [...greeting, ...admitted.keys()]) {
      socket.end(() => socket.destroy());
      setTimeout(() => socket.destroy(), FLUSH_MS).unref();
    }
    await closed;
  };
}
