import type { Command } from "commander";
import { clock } from "../contract/dates.ts";
import type { SessionRow } from "../contract/fields.ts";
import { numberArgument, tagArgument } from "./arguments.ts";
import { plural, remark, shortTime, table } from "./output.ts";

export interface ListingOptions {
  limit?: number;
  offset?: number;
  speaker?: string;
  tag?: string;
  since?: string;
  until?: string;
}

export function withListingOptions(command: Command): Command {
  return command
    .option("--limit <count>", "sessions to show (default 20)", numberArgument)
    .option("--offset <count>", "sessions to skip", numberArgument)
    .option("--speaker <name>", "only sessions in which this person speaks")
    .option("--tag <tag>", "only sessions with this tag", tagArgument)
    .option("--since <date>", "from this day, as YYYY-MM-DD")
    .option("--until <date>", "up to this day");
}

export function sessionTable(rows: SessionRow[]): string {
  return table(
    rows.map((row) => [
      row.sessionId,
      shortTime(row.startedAt),
      row.isActive ? "live" : clock(row.durationSeconds * 1000),
      [row.title, ...row.tags.map((tag) => `#${tag}`), ...(row.private ? ["(private)"] : [])].join("  "),
    ]),
  );
}

/** Says on stderr what a page of sessions leaves out. */
export function remarkOnPage(
  page: { sessions: unknown[]; totalCount: number; hasMore: boolean; unavailableSessionCount: number },
  offset = 0,
): void {
  const shown = offset + page.sessions.length;
  if (page.hasMore) remark(`${shown} of ${page.totalCount}. For the next ones, add --offset ${shown}.`);
  if (page.unavailableSessionCount > 0) {
    remark(`${plural(page.unavailableSessionCount, "session")} could not be read. Run \`parrotscribe doctor\`.`);
  }
}
