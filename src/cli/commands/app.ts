import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { findHome } from "../../platform/home.ts";
import { entryPath } from "../../platform/installation.ts";
import { quitApp, runningApp } from "../app-process.ts";
import { remark } from "../output.ts";
import { socketClient } from "../socket-client.ts";

export function appCommands(program: Command): void {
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
