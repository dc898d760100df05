import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/app.ts";
import { filesHolding, scratchAgent, sharedApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import { demoMeeting } from "../support/programs.ts";

const app = sharedApp();

// No desktop runs here, so a script in its notifier's place records what the app asks it to show.
const notices = join(app.scratch, "notices.txt");
mkdirSync(join(app.scratch, "bin"));
for (const notifier of ["notify-send", "osascript"]) {
  writeFileSync(join(app.scratch, "bin", notifier), `#!/bin/sh\necho "$@" >> '${notices}'\n`);
  chmodSync(join(app.scratch, "bin", notifier), 0o700);
}
app.env.PATH = `${join(app.scratch, "bin")}${delimiter}${app.env.PATH}`;

const newSession = async () => (await app.withStore((store) => seedSession(store, { title: "Merger talks" }))).id;
const waiting = async () => (await app.owner.call("list_approvals", {})).approvals;
const firstApproval = () => until(async () => (await waiting())[0]);
const exists = (sessionId) => app.owner.call("get_session", { sessionId }).then(Boolean, () => false);

test("A2 an approval names the client, the action and the target, and covers one call", async () => {
  const [first, second] = [await newSession(), await newSession()];
  const agent = await scratchAgent(app, { name: "Tidy bot" });

  const allowed = agent.call("delete_session", { sessionId: first });
  await firstApproval();
  const { approvals } = await app.json("approvals", "list");
  expect(approvals).toMatchObject([{ client: "Tidy bot", action: "Delete a session", target: "Merger talks" }]);
  expect((Date.parse(approvals[0].expiresAt) - Date.now()) / 1000).toBeLessThanOrEqual(50);
  expect(await exists(first)).toBe(true);
  expect((await app.cli(["approvals", "allow", approvals[0].id])).status).toBe(0);
  expect(await allowed).toEqual({ sessionId: first, deleted: true });
  expect((await app.cli(["approvals", "allow", approvals[0].id])).status).toBe(1);

  const denied = agent.call("delete_session", { sessionId: second });
  await app.cli(["approvals", "deny", (await firstApproval()).id]);
  expect((await denied).error.code).toBe("approval_denied");
  expect([await exists(first), await exists(second)]).toEqual([false, true]);

  const shown = await until(() => existsSync(notices) && readFileSync(notices, "utf8"));
  expect(shown).toMatch(/asks for approval: Delete a session/);
  expect(shown).not.toContain("Merger");
});

test.each([
  ["shim", "cancels"],
  ["shim", "disconnects"],
  ["http", "disconnects"],
])("A2 a request over %s is withdrawn when its caller %s", async (transport, how) => {
  const sessionId = await newSession();
  const agent = await scratchAgent(app, { transport });
  const cancel = new AbortController();
  const call = agent.call("delete_session", { sessionId }, cancel.signal).catch(() => {});
  const { id } = await firstApproval();
  if (how === "cancels") cancel.abort();
  else if (transport === "shim") process.kill(agent.pid, "SIGKILL");
  else await agent.close();
  await call;
  await until(async () => (await waiting()).length === 0, 20_000);
  await expect(app.owner.call("answer_approval", { id, allow: true })).rejects.toMatchObject({ code: "not_found" });
  expect(await exists(sessionId)).toBe(true);
});

test("A1 a level lowered during an approval holds against the owner's earlier prompt", async () => {
  const sessionId = await newSession();
  const agent = await scratchAgent(app);
  const call = agent.call("delete_session", { sessionId });
  const { id } = await firstApproval();
  await app.json("client", "set", agent.clientId, "--level", "simple");
  await app.owner.call("answer_approval", { id, allow: true });
  expect((await call).error.code).toBe("not_permitted");
  expect(await exists(sessionId)).toBe(true);
});

test("A3 a token is shown once, and no file holds it or the client's name", async () => {
  const added = await app.json("client", "add", "Zanzibar desk", "--tags", "quokka");
  expect(Object.keys(added)).toEqual(["id", "name", "token"]);
  const secret = added.token.slice(-64);
  expect(JSON.stringify(await app.json("client", "list"))).not.toContain(secret);
  expect([secret, "Zanzibar", "quokka"].flatMap((text) => filesHolding(app, text))).toEqual([]);
});

test.each(["shim", "http"])("A4 revoking over %s ends a waiting poll and a pending approval", async (transport) => {
  const sessionId = await newSession();
  const agent = await scratchAgent(app, { transport });
  // Played this slowly, the meeting says nothing while the poll waits.
  await app.owner.call("play_files", { micFile: demoMeeting.micFile, speed: 0.01 });
  const { sessionId: liveId, epoch, sinceSequence } = await agent.call("live_transcript");
  const failure = (call) => call.catch((error) => ({ error }));
  const poll = failure(agent.call("live_transcript", { sessionId: liveId, epoch, sinceSequence, waitSeconds: 20 }));
  const deletion = failure(agent.call("delete_session", { sessionId }));
  await firstApproval();

  expect((await app.cli(["client", "revoke", agent.clientId, "--yes"])).status).toBe(0);
  expect(await waiting()).toEqual([]);
  for (const answer of [await poll, await deletion, await failure(agent.call("get_status"))]) {
    expect(Object.keys(answer)).toEqual(["error"]);
  }
  expect(await exists(sessionId)).toBe(true);
  await app.owner.call("stop_recording", {});
});
