import { ProductError } from "../contract/errors.ts";
import type { Database } from "./database.ts";
import { accessSchema } from "./schema/access.ts";
import { audioSchema } from "./schema/audio.ts";
import { keepingSchema } from "./schema/keeping.ts";
import { searchSchema } from "./schema/search.ts";
import { sessionsSchema } from "./schema/sessions.ts";
import { speakersSchema } from "./schema/speakers.ts";

/** Entry N takes a library from format N to N + 1. A released entry never changes: add another. */
const migrations: string[] = [
  [sessionsSchema, speakersSchema, audioSchema, keepingSchema, searchSchema, accessSchema].join("\n"),
];

export function migrate(database: Database, steps: string[] = migrations): void {
  const format = database.connection.pragma("user_version", { simple: true }) as number;
  if (format > steps.length) {
    throw new ProductError(
      "library_unavailable",
      `A newer parrotscribe wrote this library (format ${format}; this one reads up to ${steps.length}). Upgrade to open it.`,
    );
  }
  if (format === steps.length) return;
  database.transaction(() => {
    for (const step of steps.slice(format)) database.connection.exec(step);
    database.connection.pragma(`user_version = ${steps.length}`);
  });
}
