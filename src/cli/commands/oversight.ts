import type { Command } from "commander";
import type { Approval } from "../../contract/access.ts";
import type { OutputOf } from "../../contract/operations.ts";
import { numberArgument } from "../arguments.ts";
import { connect, connectToApp } from "../connect.ts";
import { type Reporting, remark, report, reportingCommand, shortTime, table } from "../output.ts";

type Paged = Reporting & { limit?: number; offset?: number };

function describeApproval({ id, client, action, target, expiresAt }: Approval): string {
  const secondsLeft = Math.max(0, Math.round((Date.parse(expiresAt) - Date.now()) / 1000));
  return `${id}  ${secondsLeft} s left  ${client} asks: ${action}: ${JSON.stringify(target)}`;
}

function describeFacts({ facts, unknownOperationIds }: OutputOf<"get_audit">): string {
  const rows = facts.map(({ operationId, tool, outcome }) => [
    operationId,
    tool,
    unknownOperationIds.includes(operationId) ? "started, outcome unknown" : outcome,
  ]);
  return table(rows) || "Nothing has been changed yet.";
}

function describeActivity({ activity }: OutputOf<"get_activity">): string {
  const rows = activity.map(({ at, client, tool, outcome, sessionId, title }) => [
    shortTime(at),
    client,
    tool,
    outcome,
    sessionId ? `${sessionId}  ${title ?? "(deleted)"}` : "",
  ]);
  return table(rows) || "No AI app has read or changed anything yet.";
}

function pagedCommand(program: Command, name: string, description: string): Command {
  return reportingCommand(program, name, description)
    .option("--limit <count>", "entries to show, from the newest (default 200)", numberArgument)
    .option("--offset <count>", "newest entries to skip", numberArgument);
}

function remarkOnMore({ hasMore }: { hasMore: boolean }): void {
  if (hasMore) remark("There are older entries. Raise --limit, or add --offset.");
}

export function oversightCommands(program: Command): void {
  const approvals = program.command("approvals").description("answer AI apps that ask to delete something");
  reportingCommand(approvals, "list", "show what waits for you", { isDefault: true }).action(
    async (options: Reporting) => {
      const waiting = await (await connectToApp()).client.call("list_approvals", {});
      report(
        options,
        waiting,
        () => waiting.approvals.map(describeApproval).join("\n") || "Nothing waits for approval.",
      );
    },
  );
  for (const [answer, allow] of [
    ["allow", true],
    ["deny", false],
  ] as const) {
    approvals
      .command(`${answer} <id>`)
      .description(`${answer} this one call`)
      .action(async (id: string) => {
        await (await connectToApp()).client.call("answer_approval", { id, allow });
        remark(allow ? "Allowed." : "Denied.");
      });
  }

  pagedCommand(program, "activity", "show which AI app read or changed which session, and when")
    .option("--client <id>", "only this client")
    .option("--session <id>", "only this session")
    .action(async ({ json, client, session, ...page }: Paged & { client?: string; session?: string }) => {
      const result = await (await connect()).call("get_activity", { ...page, clientId: client, sessionId: session });
      report({ json }, result, describeActivity);
      remarkOnMore(result);
    });

  pagedCommand(program, "audit", "show the start and the outcome of every change").action(
    async ({ json, ...page }: Paged) => {
      const result = await (await connect()).call("get_audit", page);
      report({ json }, result, describeFacts);
      remarkOnMore(result);
    },
  );
}
