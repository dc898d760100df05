import { type Command, Option } from "commander";
import { clock } from "../../contract/dates.ts";
import type { Passage, SessionHit, SortOrder } from "../../contract/operations/search.ts";
import { connect } from "../connect.ts";
import { type Reporting, remark, report, reportingCommand } from "../output.ts";
import { withProgress } from "../progress.ts";
import { type ListingOptions, remarkOnPage, sessionTable, withListingOptions } from "../session-listing.ts";

interface SearchOptions extends Reporting, ListingOptions {
  sort?: SortOrder;
  passages?: boolean;
  session?: string;
}

const indented = (text: string): string => text.replace(/^/gm, "    ");

function describeHits(hits: SessionHit[]): string {
  const rows = sessionTable(hits).split("\n");
  return hits
    .map(({ matchedIn, segment, excerpt }, index) => {
      if (!excerpt || matchedIn === "title" || matchedIn === "id") return rows[index];
      return `${rows[index]}\n${indented(`${segment ? `segment ${segment}` : matchedIn}: ${excerpt}`)}`;
    })
    .join("\n");
}

function describePassage({ sessionId, title, at, firstSegment, lastSegment, text }: Passage): string {
  return `${sessionId}  ${clock(at * 1000)}  segments ${firstSegment}-${lastSegment}  ${title}\n${indented(text)}`;
}

function remarkOnCorrection({ correctedQuery }: { correctedQuery?: string }): void {
  if (correctedQuery) remark(`Nothing matched as written. Showing results for: ${correctedQuery}`);
}

async function search(words: string[], options: SearchOptions, command: Command): Promise<void> {
  const unknown = words.length > 1 && words.find((word) => /^--[^\s]+$/.test(word));
  if (unknown) command.error(`error: unknown option '${unknown}'`);
  const query = words.join(" ");
  const { json, passages, session, ...listing } = options;
  const client = await connect();

  if (passages) {
    const input = { query, limit: listing.limit, sessionId: session };
    const found = await withProgress((progress) => client.call("search_passages", input, progress));
    if (!json) remarkOnCorrection(found);
    report({ json }, found, () => found.passages.map(describePassage).join("\n\n") || "No passages match.");
    return;
  }
  const found = await withProgress((progress) => client.call("search_sessions", { query, ...listing }, progress));
  if (!json) remarkOnCorrection(found);
  report({ json }, found, () => describeHits(found.sessions) || "No sessions match.");
  if (!json) remarkOnPage(found, listing.offset);
}

export function searchCommands(program: Command): void {
  const sessionsOnly = ["offset", "speaker", "tag", "since", "until", "sort"];
  withListingOptions(reportingCommand(program, "search <query...>", "find sessions, or passages to cite"))
    .addOption(new Option("--sort <order>", "the order (default relevance)").choices(["relevance", "newest", "oldest"]))
    .addOption(new Option("--passages", "answer a question with passages (5 by default)").conflicts(sessionsOnly))
    .addOption(
      new Option("--session <id>", "passages from this session only")
        .implies({ passages: true })
        .conflicts(sessionsOnly),
    )
    // An excluded word looks like an option.
    .allowUnknownOption()
    .addHelpText(
      "after",
      `
Words may come in any order. "Quotes" match exactly, a trailing * matches a prefix, and a leading - excludes:
  parrotscribe search '"launch date" budg* -draft' --since 2027-01-01
  parrotscribe search --passages 'why did we move the launch?'`,
    )
    .action(search);
}
