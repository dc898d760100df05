import { createRequire } from "node:module";
import { limits } from "../../src/contract/limits.ts";
import { isEnough } from "../../src/recording/live-feed.ts";
import { agentToolPath } from "../../test/support/agent-tools.ts";
import { type Agent, connectAgent } from "../../test/support/mcp.ts";
import { dataPath } from "../../test/support/programs.ts";
import { type Meeting, readMeetings, seedMeetings } from "../search/qmsum.ts";
import { installPeer, type Phrase, printTable, scriptedApp, verdict } from "./support.ts";

const HOUR_MS = 3_600_000;
const WORD_MS = 400;
// The recogniser cuts live speech at 12 seconds.
const PHRASE_WORDS = 30;
/** What the listen workflow asks for. */
const MIN_WORDS = 60;
const MEETING_EXPORTS = ["zoom-vtt", "zoom-captions", "teams-docx", "teams-text", "otter"];
const POLL_MS = limits.minPollIntervalSeconds * 1000;

installPeer("tokenizer");
const { countTokens } = createRequire(agentToolPath("tokenizer", "."))(
  agentToolPath("tokenizer", "node_modules/gpt-tokenizer/cjs/encoding/o200k_base.js"),
);
const tokensOf = (value: unknown): number => countTokens(typeof value === "string" ? value : JSON.stringify(value));
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Real turns, spoken at 150 words a minute. */
function anHourOf({ turns }: Meeting): Phrase[] {
  const phrases: Phrase[] = [];
  for (const { speaker, text } of turns) {
    for (const words = text.replace(/ (?=[.,?!'])/g, "").split(" "); words.length > 0; ) {
      const spoken = words.splice(0, PHRASE_WORDS);
      const startMs = phrases.at(-1)?.endMs ?? 0;
      phrases.push({ startMs, endMs: startMs + spoken.length * WORD_MS, speaker, text: spoken.join(" ") });
    }
  }
  return (phrases.at(-1)?.endMs ?? 0) < HOUR_MS ? [] : phrases.filter(({ endMs }) => endMs <= HOUR_MS);
}

/** Calls the real tool at the moments when its answer would come, on a clock that skips the waiting. */
class Follower {
  tokens = 0;
  calls = 0;
  #cursor = { sinceSequence: 0 };
  #askedAtMs = 0;

  constructor(
    private readonly agent: Agent,
    private readonly wait?: { waitSeconds: number; minWords: number },
  ) {}

  async tick(atMs: number, spoken: Phrase[]): Promise<void> {
    const waitedMs = atMs - this.#askedAtMs;
    const fresh = spoken.slice(this.#cursor.sinceSequence) as never;
    const isDue = !this.wait || waitedMs >= this.wait.waitSeconds * 1000 || isEnough(fresh, this.wait);
    if (atMs < HOUR_MS && (waitedMs < POLL_MS || !isDue)) return;
    const result = await this.agent.call("live_transcript", this.#cursor);
    this.tokens +=
      tokensOf({ name: "live_transcript", arguments: { ...this.#cursor, ...this.wait } }) + tokensOf(result);
    const { sessionId, epoch, sinceSequence } = result;
    this.#cursor = { sessionId, epoch, sinceSequence } as never;
    this.#askedAtMs = atMs;
    this.calls++;
  }
}

const { app, speak, dispose } = await scriptedApp();
const agent = await connectAgent(app, { era: "raw", bulkGuarded: false });
const { tools } = await agent.request("tools/list");
const listTokens = tokensOf({ tools: tools.map(({ outputSchema: _left, ...tool }) => tool) });

/** The whole text block of `read_transcript`, against nothing but the rows as JSON objects. */
async function overheadOf(sessionIds: string[]): Promise<{ count: number; table: number; json: number }> {
  const total = { count: sessionIds.length, table: 0, json: 0 };
  for (const sessionId of sessionIds) {
    const { segments } = await app.owner.call("get_segments", { sessionId });
    const rows = segments.map(({ segment, startMs, source, speaker, text }) => ({
      segment,
      at: Math.floor(startMs / 1000),
      source,
      speaker,
      text,
    }));
    const spoken = sum(rows.map(({ text }) => tokensOf(text)));
    total.table += tokensOf(await agent.call("read_transcript", { sessionId })) - spoken;
    total.json += tokensOf(rows) - spoken;
  }
  return total;
}

const meetings = readMeetings();
const qmsum = await overheadOf(await app.withStore((store) => seedMeetings(store, meetings)));
const imported = await app.owner.call("import_files", {
  paths: MEETING_EXPORTS.map((file) => dataPath("transcripts", file)),
});
const exported = await overheadOf(imported.sessions.map(({ sessionId }) => sessionId));

const hour = meetings.map(anHourOf).find((phrases) => phrases.length > 0) as Phrase[];
const polling = new Follower(agent);
const waiting = new Follower(agent, { waitSeconds: limits.liveWaitSeconds, minWords: MIN_WORDS });
const spoken: Phrase[] = [];
for (let atMs = 0; atMs <= HOUR_MS; atMs += 200) {
  while (hour[spoken.length]?.endMs <= atMs) await speak(hour[spoken.push(hour[spoken.length]) - 1]);
  for (const follower of [polling, waiting]) await follower.tick(atMs, spoken);
}
await agent.close();
await dispose();

const count = (value: number) => value.toLocaleString("en");
const overheadRow = (what: string, { count: sessions, table, json }: typeof qmsum) => [
  ...[`Beyond the spoken words, ${sessions} ${what}`, count(table), `${count(json)} as compact JSON objects`],
  ...[(table / json).toFixed(2), `at most 0.65: ${verdict(table / json <= 0.65)}`],
];
printTable(
  ["Tokens (o200k_base)", "parrotscribe", "Compared with", "Ratio", "Target"],
  [
    overheadRow("QMSum meetings", qmsum),
    overheadRow("Zoom, Teams and Otter exports", exported),
    [
      ...[`Following an hour with \`minWords: ${MIN_WORDS}\``, `${count(waiting.tokens)} in ${waiting.calls} calls`],
      ...[
        `${count(polling.tokens)} in ${count(polling.calls)} polls, one every 3 s`,
        (waiting.tokens / polling.tokens).toFixed(2),
      ],
      `at most 0.5: ${verdict(waiting.tokens <= polling.tokens / 2)}`,
    ],
    [
      `\`tools/list\`, ${tools.length} tools, without output schemas`,
      count(listTokens),
      "",
      "",
      `at most 4,000: ${verdict(listTokens <= 4000)}`,
    ],
  ],
);
