export const hostIds = ["claude-desktop", "chatgpt", "cursor", "claude-code", "codex", "vscode", "gemini"] as const;
export type HostId = (typeof hostIds)[number];

/** These move a host's file. The CLI passes its own, since the app may have been started from elsewhere. */
export const hostVariables = [
  "CODEX_HOME",
  "CLAUDE_CONFIG_DIR",
  "GEMINI_CLI_HOME",
  "XDG_CONFIG_HOME",
  "APPDATA",
  "LOCALAPPDATA",
] as const;
