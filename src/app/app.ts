import { chmodSync, mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Access } from "../access/access.ts";
import { serveOwnerSocket } from "../api/owner-socket.ts";
import { PageServer } from "../api/page/page-server.ts";
import { finishRestore } from "../library/backup/staging.ts";
import { McpListeners } from "../mcp/listeners.ts";
import type { Services } from "../operations/context.ts";
import { Gate } from "../operations/gate.ts";
import type { Core } from "../platform/core.ts";
import { Events } from "../platform/events.ts";
import type { Home } from "../platform/home.ts";
import { version } from "../platform/installation.ts";
import { log, logBug, logTo } from "../platform/log.ts";
import { notifyDesktop } from "../platform/notify.ts";
import { SettingsStore } from "../platform/settings-store.ts";
import { prepareSocketFolder } from "../platform/socket-path.ts";
import { Speech } from "../speech/speech.ts";
import { lockHome } from "../store/home-lock.ts";
import { Vault } from "../store/vault.ts";
import { openLibrary } from "./open-library.ts";

// Past this, unfinished work is left for the next start to resume.
const FINISH_CALLS_MS = 10_000;
// A keychain that shows a prompt answers only when the owner does.
const OPEN_WAIT_MS = 3000;

export interface RunningApp {
  services: Services;
  stop(): Promise<void>;
}

export async function startApp(home: Home, passphrase: string | undefined, quit: () => void): Promise<RunningApp> {
  if (mkdirSync(home.root, { recursive: true })) chmodSync(home.root, 0o700);
  const unlockHome = lockHome(home);
  logTo(home.logFile);
  prepareSocketFolder(home);
  finishRestore(home.library);

  const events = new Events();
  events.subscribe((event) => event.type === "notice" && notifyDesktop(event.message));
  const core: Core = { home, events, settings: new SettingsStore(home, events) };
  const access = new Access(core);
  // The listeners need the gate, and the gate's handlers control the listeners.
  const services = { ...core, access, quit, speech: new Speech(core) } as Services;
  const gate = new Gate(services);
  services.vault = new Vault(core, (store) => openLibrary(services, store));
  services.mcp = new McpListeners({ core, access, gate });
  services.page = new PageServer({ core, gate });

  const { vault, mcp, page, speech } = services;
  const isNew = vault.state === "setup_required";
  const opening = isNew ? passphrase !== undefined && vault.setUp(passphrase, false) : vault.unlock(passphrase);
  // A failure leaves the app up, with the reason in `vault.problem`, so that the owner can unlock or recover.
  const opened = Promise.resolve(opening).catch(() => {});
  await (passphrase === undefined ? Promise.race([opened, sleep(OPEN_WAIT_MS, undefined, { ref: false })]) : opened);
  await mcp.start();
  await page.start();
  const closeOwnerSocket = await serveOwnerSocket(core, gate);
  log("started", { version, library: vault.state });

  async function stop(): Promise<void> {
    await Promise.race([gate.close(), sleep(FINISH_CALLS_MS, undefined, { ref: false })]);
    for (const part of [mcp, page, vault, speech]) await part.close().catch(logBug);
    log("stopped");
    closeOwnerSocket();
    unlockHome();
  }
  return { services, stop };
}
