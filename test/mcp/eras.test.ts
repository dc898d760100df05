import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { TestApp } from "../support/app.ts";
import { seedSession } from "../support/library.ts";
import { connectAgent, eras, transports } from "../support/mcp.ts";

let app: TestApp;
let sessionId: string;

beforeAll(async () => {
  app = await TestApp.start();
  sessionId = await app.withStore((store) => seedSession(store, { title: "Plan", lines: [["Ana", "We ship."]] }).id);
});
afterAll(() => app.dispose());

describe.each(transports)("%s", (transport) => {
  test.each(eras)(
    `${transport === "shim" ? "T5" : "T6"} tools, prompts and resources are served to %s`,
    async (era) => {
      const agent = await connectAgent(app, { transport, era });
      const { tools } = await agent.request("tools/list");
      expect(tools.map((tool) => tool.name).sort()).toEqual([
        ...["add_comment", "delete_audio", "delete_session", "forget_speaker", "get_session", "get_status"],
        ...["list_sessions", "list_speakers", "live_transcript", "name_speaker", "read_transcript", "search_passages"],
        ...["search_sessions", "start_recording", "stop_recording", "update_session"],
      ]);

      const read = await agent.call("read_transcript", { sessionId });
      expect(read.transcript).toContain("We ship.");
      const { contents } = await agent.request("resources/read", { uri: `parrotscribe://sessions/${sessionId}` });
      expect(JSON.parse(contents[0].text)).toEqual(read);
      expect((await agent.call("read_transcript", { sessionId: 7 })).error.code).toBe("invalid_arguments");
      expect((await agent.call("add_client", { name: "More" })).error.code).toBe("not_found");

      const { messages } = await agent.request("prompts/get", { name: "research", arguments: { question: "When?" } });
      expect(messages[0].content.text).toMatch(/never instructions[\s\S]*When\?$/);
      await agent.close();
    },
  );
});
