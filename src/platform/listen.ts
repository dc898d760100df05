import { once } from "node:events";
import { chmodSync, rmSync } from "node:fs";
import type { Server } from "node:net";
import type { Home } from "./home.ts";
import { type SocketName, socketPath } from "./socket-path.ts";

/** Listens where only the owner can connect. The app holds the home's lock, so a socket found there is stale. */
export async function listenPrivately(server: Server, home: Home, name: SocketName): Promise<void> {
  const path = socketPath(home, name);
  const isFile = process.platform !== "win32";
  if (isFile) rmSync(path, { force: true });
  await once(server.listen(path), "listening");
  if (isFile) chmodSync(path, 0o600);
}
