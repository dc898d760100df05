import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { childrenOf } from "../recording/support.ts";
import { until } from "../support/app.ts";
import { scratchAgent, sharedApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import { demoMeeting } from "../support/programs.ts";

const app = sharedApp();

const newSession = async () =>
  (await app.withStore((store) => seedSession(store, { title: "Merger talks", lines: [["Speaker 1", "The budget."]] })))
    .id;
const facts = async () => (await app.owner.call("get_audit", {})).facts;

/** A stop waits for the last words, so with the recogniser suspended it stays in mid-mutation. */
async function slowStop(agent) {
  await app.owner.call("prepare_model", {});
  const before = (await facts()).length;
  const { sessionId } = await app.owner.call("play_files", { ...demoMeeting, speed: 6 });
  await until(async () => (await app.owner.call("get_status", {})).elapsedSeconds >= 10);
  const recogniser = await until(() => childrenOf(app, /recogniser/)[0]);
  process.kill(recogniser, "SIGSTOP");
  const resume = () => process.kill(recogniser, "SIGCONT");
  await until(async () => (await app.owner.call("get_status", {})).backlogSeconds >= 2);
  const answer = agent.call("stop_recording", { sessionId }).catch((error) => ({ error }));
  const started = await until(async () => (await facts())[before]);
  const outcomes = async () =>
    (await facts()).filter((fact) => fact.operationId === started.operationId).map((fact) => fact.outcome);
  expect(await outcomes()).toEqual(["started"]);
  return { sessionId, answer, resume, outcomes, operationId: started.operationId };
}

test("M1 M2 M4 a mutation answers when it is done, between two facts that hold nothing else", async () => {
  const sessionId = await newSession();
  const agent = await scratchAgent(app);
  expect((await agent.call("update_session", { sessionId, title: "Done" })).title).toBe("Done");
  expect((await agent.call("add_comment", { sessionId, text: "Recap", segment: 9 })).error.code).toBe("not_found");
  await agent.call("read_transcript", { sessionId });

  const all = (await app.json("audit")).facts;
  const [first, second] = [all[0].operationId, all[2].operationId];
  expect(first).not.toBe(second);
  expect(all).toEqual([
    { operationId: first, tool: "update_session", outcome: "started" },
    { operationId: first, tool: "update_session", outcome: "succeeded" },
    { operationId: second, tool: "add_comment", outcome: "started" },
    { operationId: second, tool: "add_comment", outcome: "failed" },
  ]);
});

test("M2 when the started fact cannot be stored, the work does not begin", async () => {
  const sessionId = await newSession();
  const agent = await scratchAgent(app, { level: "trusted" });
  const run = (sql) => app.withStore((store) => void store.connection.exec(sql));
  await run("CREATE TRIGGER refuse BEFORE INSERT ON audit BEGIN SELECT raise(ABORT, 'no room'); END");
  const answer = await agent.call("delete_session", { sessionId });
  await run("DROP TRIGGER refuse");
  expect(answer.error.code).toBe("internal");
  expect(answer.error.message).not.toContain("no room");
  expect((await agent.call("get_session", { sessionId })).title).toBe("Merger talks");
});

test("M3 work that has begun finishes after its caller is gone", async () => {
  const agent = await scratchAgent(app);
  const { sessionId, resume, outcomes } = await slowStop(agent);
  process.kill(agent.pid, "SIGKILL");
  await sleep(200);
  resume();
  await until(async () => (await outcomes()).length === 2);
  expect(await outcomes()).toEqual(["started", "succeeded"]);
  const session = await app.owner.call("get_session", { sessionId });
  expect(session).toMatchObject({ isActive: false, isTranscribing: false });
  expect(session.segmentCount).toBeGreaterThan(1);
});

test("M4 T7 kill -9 in mid-mutation leaves a lone start, shown as unknown and never retried", async () => {
  const agent = await scratchAgent(app);
  const { answer, resume, outcomes, operationId } = await slowStop(agent);
  await app.stop("SIGKILL");
  resume();
  expect((await answer).error.code).toBe("outcome_unknown");

  await app.serve();
  await until(async () => (await agent.call("get_status")).state);
  expect(await outcomes()).toEqual(["started"]);
  expect((await app.cli(["audit"])).stdout).toMatch(
    new RegExp(`${operationId} +stop_recording +started, outcome unknown`),
  );
  const { activity } = await app.json("activity", "--client", agent.clientId);
  expect(activity).toMatchObject([{ tool: "stop_recording", outcome: "unknown" }]);
});

test("A10 the owner sees which client read, changed or was refused which session, and when", async () => {
  const sessionId = await newSession();
  const reader = await scratchAgent(app, { name: "Reader", level: "simple" });
  const writer = await scratchAgent(app, { name: "Writer" });
  await reader.call("read_transcript", { sessionId });
  await reader.call("search_passages", { query: "budget", sessionId });
  await writer.call("add_comment", { sessionId, text: "Recap", segment: 1 });
  await reader.call("delete_session", { sessionId });
  await app.cli(["client", "revoke", reader.clientId, "--yes"]);

  const { activity } = await app.json("activity", "--session", sessionId);
  expect(activity.map(({ client, tool, outcome, title }) => [client, tool, outcome, title]).reverse()).toEqual([
    ["Reader", "read_transcript", "read", "Merger talks"],
    ["Reader", "search_passages", "read", "Merger talks"],
    ["Writer", "add_comment", "succeeded", "Merger talks"],
    ["Reader", "delete_session", "refused", "Merger talks"],
  ]);
  expect(Math.abs(Date.parse(activity[0].at) - Date.now())).toBeLessThan(120_000);
  expect((await writer.call("get_session", { sessionId })).comments).toMatchObject([
    { author: "Writer", byAgent: true, segment: 1, text: "Recap" },
  ]);
});
