// Times every tool and every command that needs no device, on a small and a large library.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { connectAgent } from "../../test/support/mcp.ts";
import { median, sessionCountOption, timed } from "../search/timing.ts";
import { printTable } from "../speech/table.ts";
import { appWithLibrary } from "../support/large-library.ts";

const ROUNDS = 3;

interface Target {
  sessionId: string;
  speaker: string;
  /** Words from the middle of the session, so that no query was chosen by hand. */
  words: string[];
  round: number;
}

const tools: Record<string, (target: Target) => object> = {
  get_status: () => ({}),
  live_transcript: () => ({}),
  list_sessions: () => ({}),
  search_sessions: ({ words }) => ({ query: words.slice(0, 2).join(" ") }),
  search_passages: ({ words }) => ({ query: words.join(" ") }),
  get_session: ({ sessionId }) => ({ sessionId }),
  read_transcript: ({ sessionId }) => ({ sessionId }),
  list_speakers: () => ({}),
  update_session: ({ sessionId }) => ({ sessionId, title: "Renamed" }),
  add_comment: ({ sessionId }) => ({ sessionId, text: "A recap" }),
  name_speaker: ({ sessionId, speaker, round }) => ({ sessionId, speaker, name: `Guest ${round}` }),
  forget_speaker: ({ round }) => ({ name: `Guest ${round}` }),
  delete_audio: ({ sessionId }) => ({ sessionId }),
  delete_session: ({ sessionId }) => ({ sessionId }),
};

const commands: Record<string, (target: Target) => string[]> = {
  status: () => [],
  list: () => [],
  search: ({ words }) => words.slice(0, 2),
  show: ({ sessionId }) => [sessionId],
  edit: ({ sessionId }) => [sessionId, "--tags", "kept"],
  correct: ({ sessionId }) => [sessionId, "1", "Corrected."],
  "comment add": ({ sessionId }) => [sessionId, "A note"],
  speakers: () => [],
  export: ({ sessionId }) => [sessionId, "--format", "md"],
  import: ({ round }) => [`${round}.txt`],
  delete: ({ sessionId }) => [sessionId, "--yes"],
  retention: () => [],
  config: () => [],
  vocabulary: () => [],
  models: () => [],
  devices: () => [],
  connect: () => ["cursor"],
  disconnect: () => ["cursor", "--yes"],
  "client add": () => ["Agent"],
  "client list": () => [],
  "approvals list": () => [],
  activity: () => [],
  audit: () => [],
};

async function measure(sessionCount: number): Promise<Map<string, number>> {
  const app = await (await appWithLibrary(sessionCount)).serve();
  const agent = await connectAgent(app, { level: "trusted" });
  const times = new Map<string, number[]>();
  const note = async (name: string, work: () => Promise<unknown>) =>
    times.set(name, [...(times.get(name) ?? []), (await timed(work)).ms]);
  const run = async (args: string[]) => {
    const { status, stderr } = await app.cli(args);
    if (status !== 0) throw new Error(`${args[0]} failed: ${stderr}`);
  };
  async function targetFor(round: number): Promise<Target> {
    const offset = Math.floor(((sessionCount - 2 * ROUNDS) * round) / ROUNDS);
    const [{ sessionId }] = (await app.owner.call("list_sessions", { offset, limit: 1 })).sessions;
    const { segments } = await app.owner.call("get_segments", { sessionId });
    writeFileSync(join(app.scratch, `${round}.txt`), segments.map((row) => `${row.speaker}: ${row.text}\n`).join(""));
    const middle = segments.slice(segments.length >> 1, (segments.length >> 1) + 5);
    const words = middle.flatMap((row) => row.text.match(/\p{L}{4,}/gu) ?? []).slice(0, 6);
    return { sessionId, speaker: segments[0].speaker, words, round };
  }
  try {
    for (let round = 0; round < ROUNDS; round++) {
      const first = await targetFor(round);
      for (const [name, input] of Object.entries(tools))
        await note(`Tool \`${name}\``, () => agent.call(name, input(first)));
      const second = await targetFor(round);
      for (const [name, args] of Object.entries(commands))
        await note(`\`${name}\``, () => run([...name.split(" "), ...args(second)]));
    }
    await note("`backup` (once)", () => run(["backup", "library.backup"]));
    await note("`restore` (once)", () => run(["restore", "library.backup", "--yes"]));
    await note("First search after it, which builds the index", () => run(["search", "the"]));
    await note("`doctor` (once)", () => app.owner.call("run_doctor", {}));
    return new Map([...times].map(([name, values]) => [name, median(values)]));
  } finally {
    await agent.close();
    await app.dispose();
  }
}

const counts = [100, sessionCountOption()];
const [small, large] = [await measure(counts[0]), await measure(counts[1])];
printTable(
  [`Median of ${ROUNDS}, ms`, ...counts.map((count) => `${count.toLocaleString("en")} sessions`)],
  [...small].map(([name, ms]) => [name, ms, large.get(name) as number]),
);
