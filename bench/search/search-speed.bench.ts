import { spawnSync } from "node:child_process";
import { connectAgent } from "../../test/support/mcp.ts";
import { findProgram } from "../../test/support/programs.ts";
import { printTable } from "../speech/table.ts";
import { appWithLibrary, largeLibrary } from "../support/large-library.ts";
import { drawQueries, hardQueries, type Query } from "./queries.ts";
import { median, sessionCountOption, timed } from "./timing.ts";

const QUERIES_OF_A_KIND = 40;

if (!findProgram("rg")) throw new Error("Install ripgrep, the peer of this benchmark.");
const sessionCount = sessionCountOption();
const { text: textFolder } = await largeLibrary(sessionCount);
const app = await appWithLibrary(sessionCount);

/** Gives the number of files that match. */
function ripgrep({ patterns }: Query): number {
  const args = [
    "--no-config",
    "--count",
    "--ignore-case",
    "--word-regexp",
    ...patterns.flatMap((text) => ["-e", text]),
  ];
  const { stdout, status } = spawnSync("rg", [...args, "."], { cwd: textFolder, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (status !== 0 && status !== 1) throw new Error("ripgrep failed");
  return stdout.split("\n").length - 1;
}

try {
  await app.serve();
  const agent = await connectAgent(app, { bulkGuarded: false });
  const ours = (kind: string, { text }: Query) =>
    timed(() => agent.call(kind === "Passages" ? "search_passages" : "search_sessions", { query: text }));
  const cold = await ours("Word", { text: "hello", patterns: [] });
  // Both sides warm up on other queries than the measured ones.
  for (const [kind, queries] of Object.entries(drawQueries(1, 15, sessionCount))) {
    for (const query of queries) await ours(kind, query);
    ripgrep(queries[0]);
  }

  const ratios: { text: string; oursMs: number; peerMs: number }[] = [];
  const compare = async (kind: string, query: Query) => {
    const { ms: oursMs, result } = await ours(kind, query);
    const { ms: peerMs, result: files } = await timed(() => ripgrep(query));
    // A title or a speaker's name is one word, so a phrase of speech has the same count on both sides.
    if (kind === "Phrase" && result.totalCount !== files) {
      throw new Error(`${query.text}: ${result.totalCount} sessions, but ${files} files`);
    }
    if (kind !== "Passages") ratios.push({ text: query.text, oursMs, peerMs });
    return { oursMs, peerMs };
  };
  const rows: (string | number)[][] = [];
  for (const [kind, queries] of Object.entries(drawQueries(2, QUERIES_OF_A_KIND, sessionCount))) {
    const times = [];
    for (const query of queries) times.push(await compare(kind, query));
    const [oursMs, peerMs] = [median(times.map((time) => time.oursMs)), median(times.map((time) => time.peerMs))];
    rows.push([`${kind}, p50`, oursMs, peerMs, peerMs / oursMs, kind === "Passages" ? "3" : "10"]);
  }
  for (const query of hardQueries) await compare("Hard", query);
  const [closest] = ratios.toSorted((a, b) => a.peerMs / a.oursMs - b.peerMs / b.oursMs);
  const [slowest] = ratios.toSorted((a, b) => b.oursMs - a.oursMs);
  for (const [label, { text, oursMs, peerMs }] of Object.entries({ "Worst ratio": closest, Slowest: slowest })) {
    rows.push([`${label}: \`${text}\``, oursMs, peerMs, peerMs / oursMs, "2"]);
  }
  console.log(`${sessionCount} one-hour sessions, through the MCP shim.\n`);
  printTable(["Query", "parrotscribe, ms", "ripgrep, ms", "Times faster", "Target"], rows);
  console.log(`The first search after a start or a long pause also opens the index: ${Math.round(cold.ms)} ms.`);
  await agent.close();
} finally {
  await app.dispose();
}
