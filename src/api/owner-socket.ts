import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import type { Gate } from "../operations/gate.ts";
import type { Core } from "../platform/core.ts";
import { listenPrivately } from "../platform/listen.ts";
import { ownerRoutes } from "./owner-routes.ts";

/** Serves the CLI. Being able to reach this socket is what proves that a caller is the owner. Returns the stop. */
export async function serveOwnerSocket({ home, events }: Core, gate: Gate): Promise<() => void> {
  const server = createServer(getRequestListener(ownerRoutes(gate, events).fetch, { overrideGlobalObjects: false }));
  await listenPrivately(server, home, "owner");
  return () => {
    server.close();
    server.closeAllConnections();
  };
}
