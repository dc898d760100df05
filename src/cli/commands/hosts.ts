import { resolve } from "node:path";
import { Argument, type Command } from "commander";
import type { Client } from "../../contract/access.ts";
import { type HostId, hostIds, hostVariables } from "../../contract/hosts.ts";
import type { OutputOf } from "../../contract/operations.ts";
import { numberArgument } from "../arguments.ts";
import { describeScope, type TermsOptions, termsOf, withTermsOptions } from "../client-terms.ts";
import { connectIfPossible, connectToApp } from "../connect.ts";
import { type Reporting, report, reportingCommand, table } from "../output.ts";
import { confirmOrStop } from "../prompts.ts";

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

const hostEnvironment = (): Record<string, string> =>
  Object.fromEntries(hostVariables.flatMap((name) => (process.env[name] ? [[name, resolve(process.env[name])]] : [])));

function describeHosts({ hosts }: OutputOf<"list_hosts">): string {
  const rows = hosts.map(({ host, name, installed, clientId }) => [
    host,
    name,
    clientId ? `connected as client ${clientId}` : installed ? "not connected" : "not found",
  ]);
  return `${table(rows)}\n\nConnect one with \`parrotscribe connect HOST\`, or any other app with \`parrotscribe client add NAME\`.`;
}

async function connectHost(
  host: HostId | undefined,
  options: Reporting & TermsOptions & { configFile?: string },
): Promise<void> {
  const client = await connectIfPossible();
  const env = hostEnvironment();
  const list = await client.call("list_hosts", { env });
  const listed = list.hosts.find((candidate) => candidate.host === host);
  if (!listed) return report(options, list, describeHosts);

  const termsOfClient = async (id: string | undefined): Promise<Client | undefined> =>
    (await client.call("list_clients", {})).clients.find((candidate) => candidate.id === id);
  const terms = termsOf(options, (await termsOfClient(listed.clientId))?.scope);
  const configFile = options.configFile && resolve(options.configFile);
  const connected = await client.call("connect_host", { host: listed.host, env, configFile, ...terms });
  const { level, scope = {} } = (await termsOfClient(connected.clientId)) ?? {};
  report(options, connected, ({ configFile, notes }) =>
    [
      `${listed.name} is connected (level: ${level}; sees: ${describeScope(scope)}).`,
      `Its entry is in ${configFile}.`,
      ...notes,
    ].join("\n"),
  );
}

async function disconnectHost(host: HostId, options: Reporting & { yes?: boolean }): Promise<void> {
  // Taking access away loses nothing, so a script need not confirm it.
  if (process.stdin.isTTY) await confirmOrStop(options, `End ${host}'s access, and forget its level and scope?`);
  const client = await connectIfPossible();
  report(options, await client.call("disconnect_host", { host, env: hostEnvironment() }), ({ wasConnected, notes }) =>
    [`${host} ${wasConnected ? "is disconnected" : "was not connected"}.`, ...notes].join("\n"),
  );
}

export function hostCommands(program: Command): void {
  withTermsOptions(reportingCommand(program, "connect", "connect an AI app; with no host, list them"))
    .addArgument(new Argument("[host]", "the AI app").choices(hostIds))
    .option("--config-file <file>", "the host's configuration, when it is not in the usual place")
    .action(connectHost);
  reportingCommand(program, "disconnect", "end an AI app's access, and remove its entry")
    .addArgument(new Argument("<host>", "the AI app").choices(hostIds))
    .option("-y, --yes", "do not ask")
    .action(disconnectHost);
  mcpCommands(program);
}
