import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { OwnerClient } from "../client/owner-client.ts";
import { ProductError } from "../contract/errors.ts";
import type { OutputOf } from "../contract/operations.ts";
import type { StartReport } from "../contract/start-report.ts";
import type { Home } from "../platform/home.ts";
import { entryPath, version } from "../platform/installation.ts";
import { remark } from "./output.ts";

export type AppInfo = OutputOf<"get_app">;

const WAIT_MS = 40_000;

export async function runningApp(client: OwnerClient): Promise<AppInfo | undefined> {
  const signal = AbortSignal.timeout(WAIT_MS);
  return client.call("get_app", {}, { signal }).catch((error: ProductError) => {
    if (signal.aborted) {
      throw new ProductError(
        "not_running",
        "parrotscribe does not answer. If you suspended it with Ctrl+Z, resume it with `fg`; or else end its process.",
      );
    }
    if (error.code !== "not_running" && error.code !== "outcome_unknown") throw error;
    return undefined;
  });
}

function modelForThisRun(): string | undefined {
  const model = process.env.PARROTSCRIBE_MODEL || undefined;
  return model && existsSync(model) ? resolve(model) : model;
}

async function launch(home: Home): Promise<StartReport> {
  // The app leaves the caller's folder, which it would otherwise keep in use, so paths must be absolute.
  const env = {
    ...process.env,
    PARROTSCRIBE_HOME: home.isDefault ? undefined : home.root,
    PARROTSCRIBE_MODEL: modelForThisRun(),
  };
  const cwd = existsSync(homedir()) ? homedir() : "/";
  const app = spawn(process.execPath, [entryPath("app")], {
    cwd,
    env,
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const died = new ProductError(
    "not_running",
    "parrotscribe stopped while starting. Run `parrotscribe serve` to see why.",
  );
  const report = await new Promise<StartReport>((settle) => {
    app.once("message", settle).once("disconnect", () => settle({ error: died.toJSON() }));
  });
  if (app.connected) app.disconnect();
  app.unref();
  return report;
}

export async function quitApp(client: OwnerClient, { pid }: AppInfo): Promise<void> {
  const events = client.events(AbortSignal.timeout(WAIT_MS));
  await events.next();
  await client.call("quit", {}).catch(() => {});
  try {
    // The event stream is the last thing that the app closes.
    for await (const _event of events);
  } catch {
    if (await runningApp(client))
      throw new ProductError("internal", `parrotscribe did not stop. End process ${pid} yourself.`);
  }
}

/** An upgrade replaces the files under a running app, which then serves the old code until it restarts. */
async function isReplaceable(client: OwnerClient, app: AppInfo): Promise<boolean> {
  if (app.version.localeCompare(version, "en", { numeric: true }) >= 0) return false;
  const isRecording = (await client.call("get_status", {})).sessionId !== undefined;
  remark(
    `Version ${app.version} is running, and ${version} is installed. ${isRecording ? "It restarts after this recording, at your next command." : "Restarting."}`,
  );
  return !isRecording;
}

/** Starts the app in the background unless it runs already. */
export async function ensureApp(home: Home, client: OwnerClient): Promise<AppInfo> {
  const found = await runningApp(client);
  if (found && !(await isReplaceable(client, found))) {
    if (![undefined, found.modelForThisRun].includes(modelForThisRun())) {
      remark("The running app started without this PARROTSCRIBE_MODEL. To use it, run `parrotscribe quit` first.");
    }
    return found;
  }
  if (found) await quitApp(client, found);

  for (const deadlineMs = performance.now() + WAIT_MS; ; await sleep(100)) {
    const report = await launch(home);
    const app = await runningApp(client);
    if (app) return app;
    // The home is locked while another app is still starting or stopping.
    const isContended = "error" in report && report.error.code === "not_permitted";
    if ("error" in report && (!isContended || performance.now() > deadlineMs)) throw ProductError.from(report.error);
    if (!isContended) return client.call("get_app", {});
  }
}
