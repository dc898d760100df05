import { basename, dirname, extname } from "node:path";
import filenamify from "filenamify";
import { localIso } from "../contract/dates.ts";
import { limits } from "../contract/limits.ts";
import { tidy } from "./read/cue.ts";
import type { Transcript } from "./transcript.ts";

const STAMP =
  /(?<!\d)(GMT)?((?:19|20)\d\d)([-_.]?)(0[1-9]|1[0-2])\3(0[1-9]|[12]\d|3[01])(?:(?:[ T_-]| at )([01]\d|2[0-3])[-_.:h]?([0-5]\d)(?:[-_.:]?([0-5]\d))?)?(?!\d)/;
/** Zoom gives these to every meeting, and names the folder instead. */
const GENERIC_NAME = /^(meeting_saved_closed_caption|closed_caption|audio_only|audio\d{5,}|video\d{5,}|zoom_\d+)$/i;

export interface Dated {
  atMs: number;
  hasTime: boolean;
}

export const asTitle = (text: string): string =>
  tidy(text)
    .slice(0, limits.titleChars)
    .replace(/[\ud800-\udbff]$/, "");

/** The title and the date that a file's name gives. */
export function describedByName(path: string): { title: string; date?: Dated } {
  const stem = basename(path, extname(path));
  const name = GENERIC_NAME.test(stem) && STAMP.test(basename(dirname(path))) ? basename(dirname(path)) : stem;
  const stamp = STAMP.exec(name);
  if (!stamp) return { title: asTitle(name) || "Imported" };
  const [, utc, year, , month, day, hour, minute = "00", second = "00"] = stamp;
  const atMs = Date.parse(`${year}-${month}-${day}T${hour ?? "12"}:${minute}:${second}${utc ? "Z" : ""}`);
  const rest = stamp.index === 0 ? name.slice(stamp[0].length).replace(/^[ _-]+/, "") : name;
  return { title: asTitle(rest) || asTitle(name), date: { atMs, hasTime: hour !== undefined } };
}

/** Safe on every system, in order of date, and read back by `describedByName`. */
export function exportName({ title, startedAtMs }: Pick<Transcript, "title" | "startedAtMs">): string {
  const stamp = localIso(startedAtMs).slice(0, 16).replace("T", " ").replace(":", ".");
  // 70 units are at most 210 bytes, and a name may have 255.
  return filenamify(`${stamp} ${title}`, { replacement: "-", maxLength: 1000 })
    .slice(0, stamp.length + 70)
    .replace(/[\ud800-\udbff. ]+$/, "");
}
