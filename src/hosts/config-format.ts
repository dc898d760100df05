export type Entry = Record<string, unknown>;

/** A configuration language, edited as text so that all but one entry stays as its owner wrote it. */
export interface ConfigFormat {
  /** Throws a `SyntaxError` whose message says where, and quotes nothing: these files hold other servers' secrets. */
  parse(text: string): Entry;
  /** Sets `section.name`, or removes it when there is no entry. */
  edit(text: string, section: string, name: string, entry: Entry | undefined): string;
}

export const isEntry = (value: unknown): value is Entry =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");
