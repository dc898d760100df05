import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { ProductError } from "../../contract/errors.ts";
import { findHome } from "../../platform/home.ts";
import { entryPath } from "../../platform/installation.ts";
import { quitApp, runningApp } from "../app-process.ts";
import { hasDesktop, openInBrowser } from "../browser.ts";
import { connectToApp, openLibrary } from "../connect.ts";
import { walkThroughSetUp } from "../first-run.ts";
import { print, remark } from "../output.ts";
import { withProgress } from "../progress.ts";
import { isInteractive } from "../prompts.ts";
import { socketClient } from "../socket-client.ts";

/** The page can finish any step that fails here, so a failure is reported and the link still follows. */
function carryOn(error: unknown): void {
  if (!(error instanceof ProductError) || error.code === "approval_denied") throw error;
  remark(error.message);
  process.exitCode = 1;
}

async function open(options: { browser: boolean }): Promise<void> {
  const { client, app } = await connectToApp();
  // A locked library with nobody to ask is no failure: the page unlocks it.
  const canOpen = !app.hasPassphrase || isInteractive() || process.env.PARROTSCRIBE_PASSPHRASE;
  if (canOpen) await openLibrary(client, app).catch(carryOn);
  await walkThroughSetUp(client, await client.call("get_app", {})).catch(carryOn);
  const model = await withProgress((progress) => client.call("prepare_model", {}, progress)).catch(carryOn);
  if (model) remark([`Speech model: ${model.model}`, model.note].filter(Boolean).join(". "));

  const isReady = model && (await client.call("get_app", {})).library === "ready";
  remark(`parrotscribe is running${isReady ? ", ready to record" : ""}. This link opens its page, once:`);
  const { url } = await client.call("new_page_link", {});
  print(url);
  if (options.browser && isInteractive() && hasDesktop()) await openInBrowser(url);
}

export function appCommands(program: Command): void {
  program
    .command("open")
    .description("start the app, finish set-up and open the page (the default)")
    .option("--no-browser", "only print the page's link")
    .action(open);

  program
    .command("start")
    .description("start the app in the background, and nothing else")
    .action(async () => {
      const { app } = await connectToApp();
      remark(`parrotscribe is running. ${app.libraryProblem ?? ""}`.trim());
    });

  program
    .command("serve")
    .description("run the app in the foreground")
    .action(() => import(pathToFileURL(entryPath("app")).href));

  program
    .command("quit")
    .description("stop the app; a recording is stopped and kept")
    .action(async () => {
      const client = socketClient(findHome());
      const app = await runningApp(client);
      if (app) await quitApp(client, app);
      remark(app ? "parrotscribe has stopped." : "parrotscribe is not running.");
    });
}
