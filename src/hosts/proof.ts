import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { ProductError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import { parseLine } from "../contract/mcp/wire.ts";
import type { Launch } from "../contract/operations/hosts.ts";
import { LineReader } from "../platform/lines.ts";

const PROOF_MS = 30_000;
// All that every host can be trusted to pass on.
const INHERITED = ["HOME", "PATH", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "SYSTEMROOT"];

const opening = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "connect", version: "1" } },
  },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/call", params: { name: "get_status" } },
];

/** Starts the shim as the host will, and resolves only if a call through it reaches the app. */
export async function proveConnection({ command, args, env }: Launch): Promise<void> {
  const bare = Object.fromEntries(INHERITED.map((name) => [name, process.env[name]]));
  const shim = spawn(command, args, { env: { ...bare, ...env }, timeout: PROOF_MS, windowsHide: true });
  const complaint = text(shim.stderr).catch(() => "");
  shim.on("error", () => {}).stdin.on("error", () => {});
  shim.stdin.write(opening.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join(""));

  const lines = new LineReader(shim.stdout, limits.protocolLineBytes);
  let problem: string | undefined;
  for (let line = await lines.next(); line !== undefined; line = await lines.next()) {
    const { id, result } = parseLine(line).message ?? {};
    if (id !== 2) continue;
    shim.stdin.end();
    const [block] = (result?.content ?? []) as { text: string }[];
    const { error } = JSON.parse(block?.text ?? "{}");
    // The app's refusal of a disabled client shows that it was reached; the shim's own refusals end the shim first.
    if (error?.code !== "not_running") return;
    problem = error.message;
  }
  problem ??= (await complaint).trim() || "The shim gave no answer. Check that Node starts, and try again.";
  throw new ProductError("not_running", `The test connection failed, so nothing was changed. ${problem}`);
}
