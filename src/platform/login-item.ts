import { homedir } from "node:os";
import { join } from "node:path";

/** A file that makes the system start the app at login. */
export interface LoginItem {
  path: string;
  text: string;
  /** What `systemctl --user enable` would link to the file. */
  linkPath?: string;
}

export interface Launch {
  node: string;
  cli: string;
  /** A login has a bare environment, so the item carries what the app needs. */
  env: Record<string, string>;
}

function systemdUnit({ node, cli, env }: Launch): LoginItem {
  // systemd reads C-style escapes, and expands "%" everywhere and "$" in a command's arguments.
  const quote = (text: string): string => JSON.stringify(text).replaceAll("%", "%%");
  const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "systemd", "user");
  const lines = [
    "[Unit]",
    "Description=parrotscribe meeting recorder",
    "",
    "[Service]",
    `ExecStart=${quote(node)} ${quote(cli).replaceAll("$", "$$$$")} serve`,
    ...Object.entries(env).map(([name, value]) => `Environment=${quote(`${name}=${value}`)}`),
    "Restart=on-abnormal",
    // The app stops its own child processes, once they have handed over their last words.
    "KillMode=mixed",
    "",
    "[Install]",
    "WantedBy=default.target",
  ];
  return {
    path: join(folder, "parrotscribe.service"),
    linkPath: join(folder, "default.target.wants", "parrotscribe.service"),
    text: `${lines.join("\n")}\n`,
  };
}

function launchAgent({ node, cli, env }: Launch): LoginItem {
  const string = (text: string): string =>
    `<string>${text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)}</string>`;
  const variables = Object.entries(env).map(([name, value]) => `<key>${name}</key>${string(value)}`);
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
    '<plist version="1.0"><dict>',
    `<key>Label</key>${string("parrotscribe")}`,
    `<key>ProgramArguments</key><array>${[node, cli, "serve"].map(string).join("")}</array>`,
    `<key>EnvironmentVariables</key><dict>${variables.join("")}</dict>`,
    "<key>RunAtLoad</key><true/>",
    // Without this, launchd throttles the processor and the disk.
    `<key>ProcessType</key>${string("Interactive")}`,
    "</dict></plist>",
  ];
  return { path: join(homedir(), "Library", "LaunchAgents", "parrotscribe.plist"), text: `${lines.join("\n")}\n` };
}

function startupScript({ node, cli, env }: Launch): LoginItem {
  const quote = (text: string): string => `"${text.replaceAll("%", "%%")}"`;
  const appData = process.env.APPDATA ?? join(homedir(), "AppData", "Roaming");
  const lines = [
    "@echo off",
    "chcp 65001 >nul",
    ...Object.entries(env).flatMap(([name, value]) => (name === "PATH" ? [] : `set ${quote(`${name}=${value}`)}`)),
    `${quote(node)} ${quote(cli)} start`,
  ];
  return {
    path: join(appData, "Microsoft", "Windows", "Start Menu", "Programs", "Startup", "parrotscribe.cmd"),
    text: `${lines.join("\r\n")}\r\n`,
  };
}

export function loginItem(launch: Launch, platform: NodeJS.Platform = process.platform): LoginItem {
  if (platform === "darwin") return launchAgent(launch);
  return platform === "win32" ? startupScript(launch) : systemdUnit(launch);
}
