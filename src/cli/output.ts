import type { Command, CommandOptions } from "commander";

/** Keeps a title or a spoken line from sending control codes to the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

export function print(text: string): void {
  if (text) process.stdout.write(`${printable(text)}\n`);
}

/** For everything that is not the command's result. */
export function remark(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export interface Reporting {
  json?: boolean;
}

/** Adds a command that reports, and so takes `--json`. */
export function reportingCommand(
  parent: Command,
  usage: string,
  description: string,
  options?: CommandOptions,
): Command {
  return parent.command(usage, options).description(description).option("--json", "print the result as JSON");
}

export function report<Result>(options: Reporting, result: Result, describe: (result: Result) => string): void {
  if (options.json) process.stdout.write(`${JSON.stringify(result, null, 2)}\n`);
  else print(describe(result));
}

/** Aligned columns. Put text of any width, such as a title, last. */
export function table(rows: (string | number)[][]): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, `${cell}`.length);
  return rows
    .map((row) =>
      row
        .map((cell, column) => `${cell}`.padEnd(widths[column]))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** 2027-01-02 09:30, from a result's local time. */
export function shortTime(iso: string): string {
  return iso.slice(0, 16).replace("T", " ");
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
