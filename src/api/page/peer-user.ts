import { readFile } from "node:fs/promises";
import type { Socket } from "node:net";

const endpoint = (port = 0): string => `0100007F:${port.toString(16).toUpperCase().padStart(4, "0")}`;

/**
 * Whether Linux says that another user's program holds the far end. A browser's arguments, and so its link,
 * are public there. Root may connect: it can read everything anyway, and it relays for WSL.
 */
export async function belongsToAnotherUser({ remoteAddress, remotePort, localPort }: Socket): Promise<boolean> {
  if (process.platform !== "linux") return false;
  // A program can pick any address of 127.0.0.0/8 as its own, but no browser does.
  if (remoteAddress !== "127.0.0.1") return true;
  const tables = await Promise.all(
    ["tcp", "tcp6"].map((name) => readFile(`/proc/net/${name}`, "utf8").catch(() => "")),
  );
  return tables
    .flatMap((table) => table.split("\n"))
    .map((line) => line.trim().split(/\s+/))
    .filter(([, from, to]) => from?.endsWith(endpoint(remotePort)) && to.endsWith(endpoint(localPort)))
    .some((columns) => ![0, process.getuid?.()].includes(Number(columns[7])));
}
