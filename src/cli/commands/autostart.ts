import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import { findHome } from "../../platform/home.ts";
import { entryPath } from "../../platform/installation.ts";
import { type LoginItem, loginItem } from "../../platform/login-item.ts";
import { type Reporting, report, reportingCommand } from "../output.ts";

function currentItem(): LoginItem {
  // PATH is how the app finds ffmpeg, and XDG_CACHE_HOME how it finds the models.
  const { PATH = "", XDG_CACHE_HOME } = process.env;
  const env = { PARROTSCRIBE_HOME: findHome().root, PATH, ...(XDG_CACHE_HOME && { XDG_CACHE_HOME }) };
  return loginItem({ node: process.execPath, cli: entryPath("parrotscribe"), env });
}

function remove({ path, linkPath }: LoginItem): void {
  if (linkPath) rmSync(linkPath, { force: true });
  rmSync(path, { force: true });
}

function install(item: LoginItem): void {
  remove(item);
  mkdirSync(dirname(item.linkPath ?? item.path), { recursive: true });
  writeFileSync(item.path, item.text);
  if (item.linkPath) symlinkSync(item.path, item.linkPath);
}

const andReport =
  (change?: (item: LoginItem) => void) =>
  (options: Reporting): void => {
    const item = currentItem();
    change?.(item);
    report(options, { enabled: existsSync(item.path), file: item.path }, ({ enabled, file }) =>
      enabled ? `parrotscribe starts at login, without recording (${file}).` : "parrotscribe does not start at login.",
    );
  };

export function autostartCommands(program: Command): void {
  const autostart = program.command("autostart").description("start the app at login");
  reportingCommand(autostart, "status", "say whether it starts at login", { isDefault: true }).action(andReport());
  reportingCommand(autostart, "enable", "start it from the next login on").action(andReport(install));
  reportingCommand(autostart, "disable", "stop starting it").action(andReport(remove));
}
