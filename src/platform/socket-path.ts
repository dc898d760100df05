import { createHash, randomUUID } from "node:crypto";
import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ProductError } from "../contract/errors.ts";
import type { Home } from "./home.ts";

export type SocketName = "owner" | "mcp";

// macOS allows 103 bytes, and Node 20 silently cuts a longer path.
const MAX_SOCKET_PATH_BYTES = 103;

const pipeIdFile = (home: Home): string => join(home.root, "pipe-id");

function socketFolder(home: Home): string {
  const root = existsSync(home.root) ? realpathSync(home.root) : home.root;
  if (Buffer.byteLength(join(root, "run", "owner.sock")) <= MAX_SOCKET_PATH_BYTES) return join(root, "run");
  // Not TMPDIR: hosts start the shim with a bare environment, and both sides must agree.
  return join("/tmp", `parrotscribe-${createHash("sha256").update(root).digest("hex").slice(0, 24)}`);
}

/** Where the app listens. It refuses a folder that another user could have prepared. */
export function socketPath(home: Home, name: SocketName): string {
  if (process.platform === "win32") {
    const id = existsSync(pipeIdFile(home)) ? readFileSync(pipeIdFile(home), "utf8") : "absent";
    return `\\\\.\\pipe\\parrotscribe-${id}-${name}`;
  }
  const folder = socketFolder(home);
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (found && (!found.isDirectory() || found.uid !== process.getuid?.())) {
    throw new ProductError(
      "not_running",
      `${folder} is not a folder of yours. Remove it, or set another PARROTSCRIBE_HOME.`,
    );
  }
  return join(folder, `${name}.sock`);
}

/** Makes a private place for the sockets. Only the holder of the home's lock may call it. */
export function prepareSocketFolder(home: Home): void {
  if (process.platform === "win32") {
    // Pipe names are global. A new random one at each start keeps another user from claiming it first.
    writeFileSync(pipeIdFile(home), randomUUID());
    return;
  }
  mkdirSync(socketFolder(home), { recursive: true, mode: 0o700 });
  socketPath(home, "owner");
  chmodSync(socketFolder(home), 0o700);
}
