import { type Command, Option } from "commander";
import type { ClientTerms, Scope } from "../contract/access.ts";
import { numberArgument, tagsArgument } from "./arguments.ts";

export interface TermsOptions {
  level?: ClientTerms["level"];
  rateLimit?: boolean;
  bulkGuard?: boolean;
  resultBudget?: number;
  liveOnly?: boolean;
  tags?: string[];
  since?: string;
  allSessions?: boolean;
}

/** The options that say what a client may do and see. */
export function withTermsOptions(command: Command): Command {
  const level = new Option(
    "--level <level>",
    "simple never deletes, enabled asks you first (default), trusted does not ask",
  );
  return command
    .addOption(level.choices(["disabled", "simple", "enabled", "trusted"]))
    .option("--live-only", "scope: only the live recording")
    .option("--tags <tags>", "scope: only sessions with one of these tags, separated by commas", tagsArgument)
    .option("--since <date>", "scope: only sessions from this day on, as YYYY-MM-DD")
    .addOption(
      new Option("--all-sessions", "scope: every session that is not private").conflicts(["liveOnly", "tags", "since"]),
    )
    .option("--rate-limit", "limit its calls a minute (default)")
    .option("--no-rate-limit", "lift the limits on calls")
    .option("--bulk-guard", "limit how many sessions it reads in ten minutes (default)")
    .option("--no-bulk-guard", "lift the bulk guard")
    .option("--result-budget <bytes>", "the largest result; 0 for no limit", numberArgument);
}

/** Scope options add to `current`, so that narrowing one part never widens another. */
export function termsOf(options: TermsOptions, current: Scope = {}): Partial<ClientTerms> {
  const { level, rateLimit, bulkGuard, resultBudget, liveOnly, tags, since, allSessions } = options;
  const isScoped = liveOnly || tags || since !== undefined;
  const narrowed = {
    liveOnly: liveOnly ?? current.liveOnly,
    tags: tags ?? current.tags,
    since: since ?? current.since,
  };
  const scope = allSessions ? {} : isScoped ? narrowed : undefined;
  return { level, scope, rateLimited: rateLimit, bulkGuarded: bulkGuard, resultBudgetBytes: resultBudget };
}

export function describeScope({ liveOnly, tags, since }: Scope): string {
  const parts = [liveOnly && "live recording", tags && `tags ${tags.join(", ")}`, since && `since ${since}`];
  return parts.filter(Boolean).join("; ") || "all sessions";
}
