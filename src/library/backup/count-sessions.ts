import type { Database } from "../../store/database.ts";
import { visibleTo } from "../visibility.ts";

export function countSessions(database: Database): number {
  const { sql, params } = visibleTo("owner");
  return database
    .sql<number>(`SELECT count(*) FROM sessions s WHERE ${sql}`)
    .pluck()
    .get(...params) as number;
}
