import type { ReactNode } from "react";
import type { Range } from "./matches.ts";

export function Highlighted({ text, ranges }: { text: string; ranges: Range[] }): ReactNode {
  const marked = ranges.flatMap(({ start, end }, index) => [
    text.slice(ranges[index - 1]?.end ?? 0, start),
    <mark key={start}>{text.slice(start, end)}</mark>,
  ]);
  return [...marked, text.slice(ranges.at(-1)?.end ?? 0)];
}
