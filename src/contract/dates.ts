const isDay = (date: string): boolean => !date.includes("T");

/** The first moment of a `date` field. A bare day is read in local time, as people mean it. */
export function firstMs(date: string): number {
  return Date.parse(isDay(date) ? `${date}T00:00:00` : date);
}

export function lastMs(date: string): number {
  return Date.parse(isDay(date) ? `${date}T23:59:59.999` : date);
}

/** ISO 8601 with the local offset, so that an agent knows which day "yesterday" was. */
export function localIso(epochMs: number): string {
  const offsetMinutes = -new Date(epochMs).getTimezoneOffset();
  const wallClock = new Date(epochMs + offsetMinutes * 60_000).toISOString().slice(0, 19);
  const offset = new Date(Math.abs(offsetMinutes) * 60_000).toISOString().slice(11, 16);
  return `${wallClock}${offsetMinutes < 0 ? "-" : "+"}${offset}`;
}

/** A position in a recording: 4:05, or 1:04:05. */
export function clock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const pad = (value: number): string => String(value).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  const minutes = Math.floor(seconds / 60) % 60;
  return `${hours > 0 ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds % 60)}`;
}
