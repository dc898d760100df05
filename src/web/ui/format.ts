import { clock } from "../../contract/dates.ts";
import type { Progress } from "../../contract/progress.ts";

const DAY_MS = 86_400_000;

const format = (options: Intl.DateTimeFormatOptions): ((date: Date) => string) =>
  new Intl.DateTimeFormat(undefined, options).format;
const time = format({ timeStyle: "short" });
const weekday = format({ weekday: "long" });
const dayOfMonth = format({ day: "numeric", month: "short" });
const fullDay = format({ dateStyle: "medium" });
const month = format({ month: "long", year: "numeric" });

// Rounded, because a day with a clock change is not 24 hours long.
const daysAgo = (iso: string): number =>
  Math.round((new Date().setHours(0, 0, 0, 0) - new Date(iso).setHours(0, 0, 0, 0)) / DAY_MS);

const isThisWeek = (iso: string): boolean => daysAgo(iso) >= 0 && daysAgo(iso) < 7;

/** The heading that a session is listed under. */
export function period(iso: string): string {
  return isThisWeek(iso) ? (["Today", "Yesterday"][daysAgo(iso)] ?? weekday(new Date(iso))) : month(new Date(iso));
}

/** As much of a date as its `period` leaves unsaid. */
export function withinPeriod(iso: string): string {
  return (isThisWeek(iso) ? time : dayOfMonth)(new Date(iso));
}

export function day(iso: string): string {
  return isThisWeek(iso) ? period(iso) : fullDay(new Date(iso));
}

export function moment(iso: string): string {
  return `${day(iso)}, ${time(new Date(iso))}`;
}

export function duration(seconds: number): string {
  if (seconds < 60) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

export function size(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

export function amount({ done, total, unit }: Progress): string {
  const show = { bytes: size, ms: clock, items: String }[unit];
  return total ? `${show(done)} of ${show(total)}` : done > 0 ? show(done) : "";
}
