import { clock } from "../../contract/dates.ts";
import type { Finding } from "../../contract/operations/keeping.ts";
import type { Store } from "../../store/store.ts";
import { sessionByKey } from "../sessions.ts";
import type { AudioReport } from "./check-jobs.ts";
import type { Examined } from "./examine.ts";
import type { Losses } from "./salvage-job.ts";

export type Remark = Omit<Finding, "area">;

const MAX_LISTED = 20;
/** Losing rows of any other table costs the owner nothing that they would miss. */
const contents: Record<string, string | undefined> = {
  comments: "comments",
  tags: "tags",
  session_speakers: "speakers' names",
  people: "remembered voices",
  voiceprints: "remembered voices",
  audio_keys: "recordings' audio",
  vocabulary: "vocabulary",
  audit: "audit facts",
  activity: "activity entries",
};

function listed(items: string[]): string {
  const more = items.length > MAX_LISTED ? `; and ${items.length - MAX_LISTED} more` : "";
  return items.slice(0, MAX_LISTED).join("; ") + more;
}

function describeLosses({ tables, sessions, untitledCount }: Losses): string {
  const kinds = [...new Set(tables.flatMap((table) => contents[table] ?? []))];
  const lost = [
    sessions.length > 0 &&
      `Segments lost: ${listed(sessions.map(({ id, title, lostSegments }) => `${lostSegments} of "${title}" (${id})`))}.`,
    untitledCount > 0 &&
      `Sessions that lost their title and date, and are now private and called "Salvaged session": ${untitledCount}.`,
    kinds.length > 0 && `Some of these may be lost: ${kinds.join(", ")}.`,
  ].filter(Boolean);
  return lost.length > 0 ? `${lost.join(" ")} A backup would have them.` : "Nothing was lost.";
}

export function libraryRemarks({ mendedPages, isSound, unreadableKeys, losses }: Examined): Remark[] {
  const remarks: Remark[] = [];
  if (mendedPages > 0) {
    remarks.push({
      status: "repaired",
      message: `Flipped bits put right, with nothing lost: ${mendedPages}. The disk may be failing, so make a backup.`,
    });
  }
  if (losses) remarks.push({ status: "repaired", message: `The library was salvaged. ${describeLosses(losses)}` });
  else if (isSound) remarks.push({ status: "ok", message: "The database is sound." });
  else {
    const unreadable = unreadableKeys.length > 0 ? ` Sessions that cannot be read: ${unreadableKeys.length}.` : "";
    remarks.push({
      status: "problem",
      message: `The database is damaged.${unreadable} Restore a backup, or run \`parrotscribe doctor --repair\` to keep all that is readable.`,
    });
  }
  return remarks;
}

export function audioRemark(store: Store, { checkedCount, damaged }: AudioReport): Remark {
  const lines = damaged.flatMap(({ key, damagedMs }) => {
    const session = sessionByKey(store, key);
    // It may have been deleted during the check.
    return session?.hasAudio
      ? `${damagedMs < 60_000 ? `${damagedMs / 1000} s` : clock(damagedMs)} of "${session.title}" (${session.id})`
      : [];
  });
  if (lines.length === 0) return { status: "ok", message: `Recordings checked and sound: ${checkedCount}.` };
  return {
    status: "problem",
    message: `Audio is damaged or missing: ${listed(lines)}. The rest plays, and the transcripts are whole. A backup may have it.`,
  };
}
