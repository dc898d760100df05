/** 4:05, 1:04:05 or 01:04:05,250. */
export const TIME = String.raw`\d{1,4}(?::\d{1,2}){1,2}(?:[.,]\d{1,9})?`;

/** Teams pads nothing, so there `2.90` is 2 s and 90 ms. */
export function timeMs(time: string, fraction: "decimal" | "milliseconds" = "decimal"): number {
  const [whole, digits = "0"] = time.split(/[.,]/);
  const seconds = whole.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  const isCount = fraction === "milliseconds" && digits.length <= 3;
  return seconds * 1000 + (isCount ? Number(digits) : Math.round(Number(`0.${digits}`) * 1000));
}

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
