/** A line without the Markdown that transcripts use: headings, bullets before turns, bold names and escapes. */
export function fromMarkdown(line: string): string {
  return line.replace(/^#{1,6} |^[-*] (?=\*\*|\[\d)/, "").replace(/\\([!-/:-@[-`{-~])|\*\*/g, "$1");
}
