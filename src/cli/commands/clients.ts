import type { Command } from "commander";
import type { Client } from "../../contract/access.ts";
import { describeScope, type TermsOptions, termsOf, withTermsOptions } from "../client-terms.ts";
import { connectIfPossible } from "../connect.ts";
import { type Reporting, remark, report, reportingCommand, shortTime, table } from "../output.ts";
import { confirmOrStop } from "../prompts.ts";

function clientTable(clients: Client[]): string {
  if (clients.length === 0)
    return "No clients. Add one with `parrotscribe connect HOST` or `parrotscribe client add NAME`.";
  const lifted = (client: Client): string =>
    [!client.rateLimited && "rate limits", !client.bulkGuarded && "bulk guard"].filter(Boolean).join(", ") || "-";
  const lastUse = ({ listening, lastUsedAt }: Client): string =>
    listening ? "listening" : lastUsedAt ? shortTime(lastUsedAt) : "never";
  const rows = clients.map((client) => [
    client.id,
    client.level,
    describeScope(client.scope),
    lifted(client),
    lastUse(client),
    client.name,
  ]);
  return table([["ID", "LEVEL", "SCOPE", "LIFTED", "LAST USE", "NAME"], ...rows]);
}

async function add(name: string, options: Reporting & TermsOptions): Promise<void> {
  const owner = await connectIfPossible();
  const added = await owner.call("add_client", { name, ...termsOf(options) });
  const { mcpServers, enabled, httpUrl } = await owner.call("get_client_config", { token: added.token });
  if (!options.json)
    remark(`Added client ${added.id}. Its token is shown only this once. Put this in the host's configuration:`);
  report(options, added, () => JSON.stringify({ mcpServers }, null, 2));
  if (httpUrl && !options.json) remark(`Or use ${httpUrl}, with the token as the bearer token.`);
  if (!enabled) remark("MCP is off. Turn it on with `parrotscribe mcp enable`.");
}

async function set(id: string, options: Reporting & TermsOptions & { name?: string }): Promise<void> {
  const owner = await connectIfPossible();
  const current = (await owner.call("list_clients", {})).clients.find((client) => client.id === id);
  const changed = await owner.call("update_client", { id, name: options.name, ...termsOf(options, current?.scope) });
  report(options, changed, () => clientTable([changed]));
}

export function clientCommands(program: Command): void {
  const client = program.command("client").description("tokens, levels and scopes of AI apps");
  withTermsOptions(
    reportingCommand(client, "add <name>", "make a token for a host that `connect` does not know"),
  ).action(add);
  reportingCommand(client, "list", "list the clients", { isDefault: true }).action(async (options: Reporting) => {
    const owner = await connectIfPossible();
    report(options, await owner.call("list_clients", {}), ({ clients }) => clientTable(clients));
  });
  withTermsOptions(reportingCommand(client, "set <id>", "change what a client may do; it applies to its next call"))
    .option("--name <name>")
    .action(set);
  client
    .command("revoke <id>")
    .description("end a client's access at once")
    .option("-y, --yes", "do not ask")
    .action(async (id: string, options: { yes?: boolean }) => {
      // Taking access away loses nothing, so a script need not confirm it.
      if (process.stdin.isTTY) await confirmOrStop(options, "Revoke this client's token for good?");
      await (await connectIfPossible()).call("revoke_client", { id });
      remark("The client's access has ended.");
    });
}
