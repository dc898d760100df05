import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { HostId } from "../contract/hosts.ts";

export type Environment = Record<string, string | undefined>;

export interface Host {
  /** Hosts that share a file share this, and so are one client. */
  key: HostId;
  clientName: string;
  /** The key that holds the servers. */
  section: string;
  /** What the host wants in an entry besides the command. */
  fields?: { type: "stdio" };
  /** Safely below the size at which the host cuts a result, or writes it to a file in the clear. */
  resultBudgetBytes: number;
  /** Where it may keep its servers, best first. */
  files(env: Environment): string[];
  afterwards: string;
}

// Gemini CLI cuts at 40,000 characters and Codex at 10,000 tokens. It also serves where the cap is not published.
const MODEST_BUDGET_BYTES = 32_000;

function settingsFolder(env: Environment): string {
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  if (process.platform === "win32") return env.APPDATA || join(homedir(), "AppData", "Roaming");
  return env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

/** A packaged Windows app reads a private copy of %APPDATA%. */
function packagedClaudeFolders(env: Environment): string[] {
  const packages = join(env.LOCALAPPDATA || join(homedir(), "AppData", "Local"), "Packages");
  if (process.platform !== "win32" || !existsSync(packages)) return [];
  return readdirSync(packages)
    .filter((name) => name.startsWith("Claude_"))
    .map((name) => join(packages, name, "LocalCache", "Roaming"));
}

const codex: Host = {
  key: "codex",
  clientName: "ChatGPT and Codex",
  section: "mcp_servers",
  resultBudgetBytes: MODEST_BUDGET_BYTES,
  files: (env) => [join(env.CODEX_HOME || join(homedir(), ".codex"), "config.toml")],
  afterwards: "Restart ChatGPT or Codex. They share one file, so both are connected.",
};

export const hosts: Record<HostId, Host & { name: string }> = {
  "claude-desktop": {
    key: "claude-desktop",
    name: "Claude Desktop",
    clientName: "Claude Desktop",
    section: "mcpServers",
    resultBudgetBytes: 100_000,
    files: (env) =>
      [...packagedClaudeFolders(env), settingsFolder(env)].map((folder) =>
        join(folder, "Claude", "claude_desktop_config.json"),
      ),
    afterwards: "Quit Claude Desktop completely, and start it again.",
  },
  chatgpt: { ...codex, name: "ChatGPT" },
  cursor: {
    key: "cursor",
    name: "Cursor",
    clientName: "Cursor",
    section: "mcpServers",
    fields: { type: "stdio" },
    resultBudgetBytes: MODEST_BUDGET_BYTES,
    files: () => [join(homedir(), ".cursor", "mcp.json")],
    afterwards: "Restart Cursor.",
  },
  "claude-code": {
    key: "claude-code",
    name: "Claude Code",
    clientName: "Claude Code",
    section: "mcpServers",
    fields: { type: "stdio" },
    resultBudgetBytes: 45_000,
    files: (env) => [join(env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json")],
    afterwards: "Start a new Claude Code session.",
  },
  codex: { ...codex, name: "Codex" },
  vscode: {
    key: "vscode",
    name: "VS Code",
    clientName: "VS Code",
    section: "servers",
    fields: { type: "stdio" },
    resultBudgetBytes: MODEST_BUDGET_BYTES,
    files: (env) => ["Code", "Code - Insiders"].map((name) => join(settingsFolder(env), name, "User", "mcp.json")),
    afterwards: "VS Code asks whether you trust the server when a chat first uses it.",
  },
  gemini: {
    key: "gemini",
    name: "Gemini CLI",
    clientName: "Gemini CLI",
    section: "mcpServers",
    resultBudgetBytes: MODEST_BUDGET_BYTES,
    files: (env) => [join(env.GEMINI_CLI_HOME || homedir(), ".gemini", "settings.json")],
    afterwards: "Restart Gemini CLI. It starts servers only in folders that you trust.",
  },
};

/** A host that has run has made its folder. The user's own folder proves nothing. */
const showsHost = (file: string): boolean =>
  existsSync(file) || (dirname(file) !== homedir() && existsSync(dirname(file)));

export function locate(host: Host, env: Environment): { file: string; installed: boolean } {
  const files = host.files(env);
  const found = files.find(showsHost);
  return { file: found ?? files[0], installed: found !== undefined };
}
