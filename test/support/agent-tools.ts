import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { findHome } from "../../src/platform/home.ts";
import type { TestApp } from "./app.ts";
import { lacking } from "./programs.ts";

/** Where scripts/install-agent-tools.sh puts a tool. Tests run no other copy. */
export const agentToolPath = (tool: string, ...parts: string[]): string =>
  join(findHome().cache, "agent-tools", tool, ...parts);

export const agentProgram = (tool: string, program = tool): string =>
  agentToolPath(tool, "node_modules", ".bin", program);

/** The app's scratch home and its dead-end session bus, so that a tool finds none of the user's settings or secrets. */
export function agentToolEnvironment({ env }: TestApp): Record<string, string> {
  return {
    HOME: env.HOME as string,
    TMPDIR: env.TMPDIR as string,
    DBUS_SESSION_BUS_ADDRESS: env.DBUS_SESSION_BUS_ADDRESS as string,
    MCP_INSPECTOR_SECRET_STORE: "memory",
    PATH: [agentToolPath("node", "bin"), process.env.PATH].join(delimiter),
  };
}

export function needAgentTool({ skip }: { skip: (note?: string) => void }, tool: string): void {
  if (existsSync(agentToolPath(tool, "installed")) && existsSync(agentToolPath("node", "bin", "node"))) return;
  lacking(skip, `${tool} is not installed: run scripts/install-agent-tools.sh`);
}
