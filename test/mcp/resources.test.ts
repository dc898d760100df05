import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { installedPath } from "../../src/platform/installation.ts";
import { TestApp, until } from "../support/app.ts";
import { type Seed, seedSession } from "../support/library.ts";
import { type Agent, type AgentOptions, connectAgent, transports } from "../support/mcp.ts";

const LIVE = "parrotscribe://live";
const uriOf = (sessionId: string) => `parrotscribe://sessions/${sessionId}`;

let app: TestApp;
beforeAll(async () => {
  app = await TestApp.start();
});
afterAll(() => app.dispose());

const seed = (fields: Seed) =>
  app.withStore(
    (store) =>
      seedSession(store, {
        lines: [
          ["Ana", "One."],
          ["Bo", "Two."],
        ],
        ...fields,
      }).id,
  );
const rename = (sessionId: string, title: string) => app.owner.call("update_session", { sessionId, title });
const read = async (agent: Agent, uri: string) =>
  JSON.parse((await agent.request("resources/read", { uri })).contents[0].text);
const heard = (agent: Agent) =>
  agent.notifications.map(({ method, params }) => params?.uri ?? method.split("/").at(-1));

async function watching(uris: string[], options: AgentOptions) {
  const agent = await connectAgent(app, options);
  onTestFinished(() => agent.close());
  if (options.era === "modern") await agent.client.listen({ resourcesListChanged: true, resourceSubscriptions: uris });
  else for (const uri of uris) await agent.request("resources/subscribe", { uri });
  return agent;
}

const everyWay = (uris: string[], terms: AgentOptions = {}) =>
  Promise.all(
    transports.flatMap((transport) =>
      (["modern", "sdk1"] as const).map((era) => watching(uris, { transport, era, ...terms })),
    ),
  );

test("A9 both eras hear of changes on both transports, and nothing of hidden sessions", async () => {
  const [shared, untagged, secret] = [
    await seed({ tags: ["work"] }),
    await seed({}),
    await seed({ tags: ["work"], private: 1 }),
  ];
  const agents = await everyWay([shared, untagged, secret].map(uriOf), { scope: { tags: ["work"] } });
  const disabled = await watching([uriOf(shared)], { era: "legacy", level: "disabled" });

  await rename(untagged, "Hidden");
  await app.owner.call("delete_session", { sessionId: secret });
  await rename(shared, "Shared");
  for (const agent of agents) await until(() => heard(agent).includes("list_changed"));
  for (const agent of agents) expect(heard(agent)).toEqual([uriOf(shared), "list_changed"]);

  // That it has gone is the last thing that they hear of it.
  await app.owner.call("set_private", { sessionId: shared, private: true });
  for (const agent of agents) await until(() => heard(agent).length === 4);
  await expect(read(agents[0], uriOf(shared))).rejects.toThrow("No session has that id");
  expect(heard(disabled)).toEqual([]);
});

test("the live resource is announced as speech is confirmed", async () => {
  const agents = await everyWay([LIVE]);
  const { sessionId } = await app.owner.call("play_files", {
    micFile: installedPath("assets", "sample.wav"),
    speed: 20,
  });
  for (const agent of agents) {
    // It reads only when told to, as a host that does not poll would.
    await until(async () => {
      if (!agent.notifications.splice(0).some(({ params }) => params?.uri === LIVE)) return false;
      const live = await read(agent, LIVE);
      return live.sessionId === sessionId && live.sinceSequence > 0;
    }, 150_000);
  }
});

test("T7 subscriptions survive a restart, which is itself announced", async () => {
  const sessionId = await seed({});
  const agents = await Promise.all((["modern", "legacy"] as const).map((era) => watching([uriOf(sessionId)], { era })));
  await app.stop();
  await app.serve();
  for (const agent of agents) {
    await until(() => heard(agent).includes("list_changed"));
    await agent.call("get_status");
    expect(heard(agent)).toEqual([uriOf(sessionId), "list_changed"]);
    agent.notifications.length = 0;
  }
  await rename(sessionId, "After");
  for (const agent of agents) await until(() => heard(agent).includes(uriOf(sessionId)));
});

test("A1 A9 A10 resources and completions page, obey the level and the scope, and are logged", async () => {
  const sessionId = await seed({ title: "Budget", tags: ["money"] });
  const hidden = await seed({ title: "Budget cuts" });
  const agent = await watching([], { era: "legacy", scope: { tags: ["money"] } });
  const { resources } = await agent.request("resources/list");
  expect(resources.map(({ uri }) => uri)).toEqual([LIVE, "parrotscribe://sessions", uriOf(sessionId)]);
  const asked = { ref: { type: "ref/prompt", name: "recap" }, argument: { name: "session", value: "bud" } };
  expect((await agent.request("completion/complete", asked)).completion.values).toEqual(["Budget"]);
  expect(await read(agent, `${uriOf(sessionId)}?sinceSegment=2`)).toMatchObject({ returnedCount: 1, totalCount: 2 });
  await expect(read(agent, uriOf(hidden))).rejects.toThrow("No session has that id");
  const { activity } = await app.owner.call("get_activity", { clientId: agent.clientId, sessionId });
  expect(activity).toMatchObject([{ tool: "read_transcript", outcome: "read" }]);

  await app.owner.call("update_client", { id: agent.clientId, level: "disabled" });
  await expect(read(agent, uriOf(sessionId))).rejects.toThrow("disabled");
  expect((await agent.request("resources/list")).resources).toHaveLength(2);
});
