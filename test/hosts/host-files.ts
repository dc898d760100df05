import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import type { TestApp } from "../support/app.ts";
import type { Json } from "../support/mcp.ts";

const settings = process.platform === "darwin" ? "Library/Application Support" : ".config";

/** Each host's file under the user's folder, and the key that holds its servers. */
export const hostFiles = {
  "claude-desktop": [`${settings}/Claude/claude_desktop_config.json`, "mcpServers"],
  chatgpt: [".codex/config.toml", "mcp_servers"],
  cursor: [".cursor/mcp.json", "mcpServers"],
  "claude-code": [".claude.json", "mcpServers"],
  codex: [".codex/config.toml", "mcp_servers"],
  vscode: [`${settings}/Code/User/mcp.json`, "servers"],
  gemini: [".gemini/settings.json", "mcpServers"],
};

export function hostFile(app: TestApp, host: keyof typeof hostFiles) {
  const [file, section] = hostFiles[host];
  const path = join(app.env.HOME as string, file);
  const text = () => readFileSync(path, "utf8");
  const parsed = (): Json => (path.endsWith(".toml") ? getStaticTOMLValue(parseTOML(text())) : JSON.parse(text()));
  function save(content: string) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  return { path, section, text, save, entry: () => parsed()[section]?.parrotscribe };
}
