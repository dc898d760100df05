import type { Command } from "commander";
import { clock } from "../../contract/dates.ts";
import { ProductError } from "../../contract/errors.ts";
import type { Comment, Segment, SessionRow } from "../../contract/fields.ts";
import type { SegmentSelection } from "../../contract/operations/sessions.ts";
import type { OutputOf } from "../../contract/operations.ts";
import { numberArgument, tagsArgument } from "../arguments.ts";
import { connect } from "../connect.ts";
import { print, type Reporting, remark, report, reportingCommand } from "../output.ts";
import { confirmOrStop } from "../prompts.ts";
import { type ListingOptions, remarkOnPage, sessionTable, withListingOptions } from "../session-listing.ts";

function describeSession(session: OutputOf<"get_session">, segments: Segment[]): string {
  const speakers = session.speakers.map(({ name, talkSeconds }) => `${name} (${clock(talkSeconds * 1000)})`);
  const line = ({ segment, startMs, speaker, text }: Segment): string =>
    `${segment}. [${clock(startMs)}] ${speaker}: ${text}`;
  const note = ({ commentId, author, byAgent, segment, text }: Comment): string =>
    `Comment ${commentId} by ${author}${byAgent ? " (AI app)" : ""}${segment ? `, at ${segment}` : ""}:\n${text}`;
  return [
    [sessionTable([session]), speakers.join(", ")].filter(Boolean).join("\n"),
    segments.map(line).join("\n") || "No speech.",
    ...session.comments.map(note),
  ].join("\n\n");
}

async function show(sessionId: string, { json, ...selection }: Reporting & SegmentSelection): Promise<void> {
  const client = await connect();
  if (json) return report({ json }, await client.call("read_transcript", { sessionId, ...selection }), String);
  const session = await client.call("get_session", { sessionId });
  const page = await client.call("get_segments", { sessionId, ...selection });
  print(describeSession(session, page.segments));
  if (page.hasMore) remark(`For more, add --since-segment ${page.nextSinceSegment}.`);
  if (session.isTranscribing) remark("Part of this session is still being transcribed.");
}

type EditOptions = Reporting & { title?: string; tags?: string[]; private?: boolean };

async function edit(sessionId: string, options: EditOptions): Promise<void> {
  const client = await connect();
  const { title, tags } = options;
  const mark = (isPrivate: boolean): Promise<SessionRow> =>
    client.call("set_private", { sessionId, private: isPrivate });
  // Hiding comes first and showing last, so that an edit that fails exposes nothing.
  let row = options.private ? await mark(true) : undefined;
  if (title !== undefined || tags) row = await client.call("update_session", { sessionId, title, tags });
  if (options.private === false) row = await mark(false);
  if (!row) throw new ProductError("invalid_arguments", "Give --title, --tags, --private or --no-private.");
  report(options, row, (edited) => sessionTable([edited]));
}

export function sessionCommands(program: Command): void {
  withListingOptions(reportingCommand(program, "list", "list sessions, newest first")).action(
    async ({ json, ...query }: Reporting & ListingOptions) => {
      const page = await (await connect()).call("list_sessions", query);
      report({ json }, page, ({ sessions }) => sessionTable(sessions) || "No sessions.");
      if (!json) remarkOnPage(page, query.offset);
    },
  );

  reportingCommand(program, "show <id>", "print a session's transcript and comments")
    .option("--limit <count>", "segments to show", numberArgument)
    .option("--since-segment <number>", "the first segment to show", numberArgument)
    .option("--from-seconds <seconds>", "from this point of the session", numberArgument)
    .option("--to-seconds <seconds>", "up to this point", numberArgument)
    .option("--speaker <name>", "only what this speaker said")
    .action(show);

  reportingCommand(program, "edit <id>", "change a session's title, tags or privacy")
    .option("--title <title>")
    .option("--tags <tags>", 'the whole list, with commas; "" removes all', tagsArgument)
    .option("--private", "hide it from every AI app")
    .option("--no-private", "let AI apps see it again")
    .action(edit);

  program
    .command("correct <id>")
    .description("replace one segment's text")
    .argument("<segment>", "its number in `show`", numberArgument)
    .argument("<text>")
    .action(async (sessionId: string, segment: number, text: string) => {
      await (await connect()).call("correct_segment", { sessionId, segment, text });
    });

  const comment = program.command("comment").description("add or delete a session's comments");
  reportingCommand(comment, "add <id> <text>", "add a comment")
    .option("--segment <number>", "attach it to this segment", numberArgument)
    .action(async (sessionId: string, text: string, options: Reporting & { segment?: number }) => {
      const added = await (await connect()).call("add_comment", { sessionId, text, segment: options.segment });
      report(options, added, ({ commentId }) => `Added comment ${commentId}.`);
    });
  comment
    .command("delete <id> <commentId>")
    .description("delete a comment")
    .option("-y, --yes", "do not ask")
    .action(async (sessionId: string, commentId: string, options: { yes?: boolean }) => {
      await confirmOrStop(options, "Delete the comment for good?");
      await (await connect()).call("delete_comment", { sessionId, commentId });
    });
}
