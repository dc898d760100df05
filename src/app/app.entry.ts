import type { StartReport } from "../contract/start-report.ts";
import { explain } from "../platform/failures.ts";
import { findHome } from "../platform/home.ts";
import { logBug } from "../platform/log.ts";
import { type RunningApp, startApp } from "./app.ts";

const STOP_DEADLINE_MS = 30_000;

process.umask(0o077);
process.title = "parrotscribe";
// Child processes inherit the environment, and none of them needs this.
const passphrase = process.env.PARROTSCRIBE_PASSPHRASE || undefined;
delete process.env.PARROTSCRIBE_PASSPHRASE;

// A bug in one feature must not end a recording, and Node's own report could print speech.
process.on("uncaughtException", logBug);

let isStopping = false;
async function quit(): Promise<void> {
  if (isStopping) return;
  isStopping = true;
  setTimeout(() => process.exit(1), STOP_DEADLINE_MS).unref();
  await (await app).stop();
  process.exit(0);
}

function describe({ services: { vault, home } }: RunningApp): string {
  const running = `parrotscribe is running for ${home.root}. Stop it with Ctrl+C.`;
  if (vault.state === "setup_required")
    return `${running}\n${vault.problem ?? "To finish set-up, run `parrotscribe` in another terminal."}`;
  if (vault.keys?.recovery.shown === false)
    return `${running}\nRun \`parrotscribe recovery-code\`, and keep the code somewhere safe.`;
  return [running, vault.problem].filter(Boolean).join("\n");
}

function report(outcome: StartReport, text: string): Promise<unknown> {
  return new Promise((sent) => (process.send ? process.send(outcome, sent) : process.stderr.write(`${text}\n`, sent)));
}

const app = startApp(findHome(), passphrase, quit);
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, quit);
try {
  const running = await app;
  await report({ started: true }, describe(running));
} catch (error) {
  const failure = explain(error);
  await report({ error: failure.toJSON() }, failure.message);
  process.exit(1);
}
