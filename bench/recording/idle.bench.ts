// The app at rest, with MCP on and a client connected: when new, and after a recording and a search.
import { setTimeout as sleep } from "node:timers/promises";
import { TestApp, until } from "../../test/support/app.ts";
import { connectAgent } from "../../test/support/mcp.ts";
import { demoMeeting } from "../../test/support/programs.ts";
import { printTable } from "../speech/table.ts";
import { usageOf } from "./usage.ts";

const SETTLE_SECONDS = 25;
const WATCH_SECONDS = 20;

const app = await TestApp.start();
try {
  await app.owner.call("prepare_model", {});
  await app.owner.call("update_settings", { modelIdleMinutes: 0.05 });
  await app.stop();
  await app.serve();
  const agent = await connectAgent(app);
  async function atRest(name: string) {
    await sleep(SETTLE_SECONDS * 1000);
    const before = usageOf(app);
    await sleep(WATCH_SECONDS * 1000);
    const after = usageOf(app);
    return [name, after.totalMb, (100 * (after.cpuSeconds - before.cpuSeconds)) / WATCH_SECONDS];
  }

  const fresh = await atRest("After the start");
  await app.owner.call("play_files", { ...demoMeeting, speed: 10 });
  await until(async () => (await agent.call("get_status")).state === "paused");
  await agent.call("search_sessions", { query: "morning" });
  const used = await atRest("After a recording and a search, with the model unloaded");
  printTable(["The idle app", "Resident MB (target under 150)", "% of a core (target under 1)"], [fresh, used]);
  await agent.close();
} finally {
  await app.dispose();
}
