import type { Database } from "../../store/database.ts";
import { carveRows } from "../../store/pages/carve.ts";
import type { PageFile } from "../../store/pages/page-file.ts";
import { unlessDamaged } from "./damage.ts";

interface Column {
  name: string;
  type: string;
  pk: number;
}

const SINGLE_STEPS = 1000;
const LAST_KEY = 2 ** 31;

const columnsOf = (database: Database, table: string): Column[] =>
  database.connection.pragma(`table_info(${table})`) as Column[];

/** Copies the rows that SQL can reach, from both sides of each damaged stretch. Returns whether that was all. */
export function copyRows(from: Database, to: Database, table: string): boolean {
  const columns = columnsOf(to, table);
  const names = columns.map(({ name }) => name);
  const order = columns
    .filter(({ pk }) => pk > 0)
    .sort((a, b) => a.pk - b.pk)
    .map(({ name }) => name);
  const lead = order[0] ?? "rowid";
  const insert = to.sql(`REPLACE INTO ${table} (${names}) VALUES (${names.map(() => "?")})`);
  let reached = -1;

  const scan = (where: string, direction: string, ...bounds: number[]): boolean | undefined =>
    unlessDamaged(() => {
      const sorted = [lead, ...order.slice(1)].map((name) => `${name} ${direction}`);
      const rows = from
        .sql<unknown[]>(`SELECT ${lead}, ${names} FROM ${table} WHERE ${where} ORDER BY ${sorted}`)
        .raw();
      for (const [key, ...values] of rows.iterate(...bounds)) {
        insert.run(values);
        if (direction === "ASC") reached = key as number;
      }
      return true;
    });

  if (scan("true", "ASC")) return true;
  for (let misses = 0, start = reached + 1; start < LAST_KEY; ) {
    const before = reached;
    const isAtEnd = scan(`${lead} >= ?`, "ASC", start);
    if (isAtEnd || reached > before) scan(`${lead} < ?`, "DESC", start);
    if (isAtEnd) break;
    misses = reached > before ? 0 : misses + 1;
    // Longer steps get past a long stretch, and the scan back finds what they overshot.
    start = Math.max(start, reached) + Math.ceil(1.05 ** Math.max(0, misses - SINGLE_STEPS));
  }
  return false;
}

/** Adds the segments on sound pages below a damaged one. No other row has their shape. */
export function carveSegments(pages: PageFile, to: Database): void {
  const columns = columnsOf(to, "segments");
  const insert = to.sql(`INSERT OR IGNORE INTO segments VALUES (${columns.map(() => "?")})`);
  const types: Record<string, string> = { string: "TEXT", number: "INTEGER" };
  for (const row of carveRows(pages)) {
    if (row.length === columns.length && columns.every(({ type }, index) => types[typeof row[index]] === type))
      insert.run(row);
  }
}
