import type { Command } from "commander";
import type { OutputOf } from "../../contract/operations.ts";
import { numberArgument } from "../arguments.ts";
import { connectToApp } from "../connect.ts";
import { type Reporting, report, reportingCommand } from "../output.ts";

function describeMcp({ enabled, httpUrl, problem }: OutputOf<"get_mcp">): string {
  if (!enabled) return "MCP is off: no AI app can connect. Turn it on with `parrotscribe mcp enable`.";
  return [`MCP is on. HTTP is ${httpUrl ? `at ${httpUrl}` : "off"}.`, problem].filter(Boolean).join("\n");
}

function mcpCommands(program: Command): void {
  const mcp = program.command("mcp").description("turn the MCP server on or off");
  reportingCommand(mcp, "enable", "let the AI apps that you have added connect")
    .option("--http <port>", "also serve HTTP on 127.0.0.1 at this port; 0 turns HTTP off", numberArgument)
    .action(async (options: Reporting & { http?: number }) => {
      const { client } = await connectToApp();
      report(options, await client.call("set_mcp", { enabled: true, httpPort: options.http }), describeMcp);
    });
  reportingCommand(mcp, "disable", "close the socket, the port and every connection").action(
    async (options: Reporting) => {
      const { client } = await connectToApp();
      report(options, await client.call("set_mcp", { enabled: false }), describeMcp);
    },
  );
  reportingCommand(mcp, "status", "say what is listening").action(async (options: Reporting) => {
    const { client } = await connectToApp();
    report(options, await client.call("get_mcp", {}), describeMcp);
  });
}

export function hostCommands(program: Command): void {
  mcpCommands(program);
}
