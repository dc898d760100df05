import type { OwnerClient } from "../client/owner-client.ts";
import { clock } from "../contract/dates.ts";
import { ProductError } from "../contract/errors.ts";
import { print, printable, type Reporting, remark } from "./output.ts";

/** The terminal's last line, for text that may still change. */
function showDraft(text: string): void {
  const { isTTY, columns } = process.stderr;
  // Half the width, since a character may take two columns and a wrapped line cannot be erased.
  const room = Math.floor((columns || 80) / (/[^\0-\u052f]/.test(text) ? 2 : 1)) - 1;
  if (isTTY) process.stderr.write(`\r\x1b[K\x1b[2m${printable(text).slice(-room)}\x1b[0m`);
}

/** Prints a recording's confirmed text from its start, and returns when its last words are out. */
export async function followLive(client: OwnerClient, { json, wait }: Reporting & { wait?: boolean }): Promise<void> {
  const leaving = new AbortController();
  let sessionId: string | undefined;
  let sinceSegment = 1;
  let toldProblem: string | undefined;

  async function printNew(id: string): Promise<void> {
    const page = await client.call("get_segments", { sessionId: id, sinceSegment });
    if (page.segments.length > 0) showDraft("");
    for (const segment of page.segments) {
      if (json) process.stdout.write(`${JSON.stringify({ sessionId: id, ...segment })}\n`);
      else print(`${clock(segment.startMs)}  ${segment.speaker}: ${segment.text}`);
    }
    sinceSegment = page.nextSinceSegment;
  }

  /** Resolves to whether the recording goes on. */
  async function catchUp(): Promise<boolean> {
    const status = await client.call("get_status", {});
    sessionId ??= wait ? status.sessionId : (await client.call("live_transcript", {})).sessionId;
    if (!sessionId && wait) return true;
    if (!sessionId)
      throw new ProductError("not_found", "Nothing has been recorded yet. Run `parrotscribe record start`.");
    const { isActive, isTranscribing } = await client.call("get_session", { sessionId });
    await printNew(sessionId);
    const problem = status.problem ?? status.stopReason;
    if (problem && problem !== toldProblem) remark(problem);
    toldProblem = problem;
    return isActive || isTranscribing;
  }

  try {
    for await (const event of client.events(leaving.signal)) {
      if (event.type === "unconfirmed" && event.sessionId === sessionId)
        showDraft(event.rows.map(({ text }) => text).join("  "));
      if (event.type === "segments" && event.sessionId === sessionId) await printNew(sessionId);
      if (event.type === "changed" && event.topic === "status" && !(await catchUp())) return;
    }
  } catch (error) {
    if (error instanceof ProductError) throw error;
  } finally {
    showDraft("");
    leaving.abort();
  }
  throw new ProductError(
    "not_running",
    "parrotscribe has stopped. What it recorded is kept; start it again with `parrotscribe`.",
  );
}
