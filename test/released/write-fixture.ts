// `tsx test/released/write-fixture.ts NAME` keeps a small home and a backup as this version writes them.
// Add one with each release that changes a stored format, and never rewrite one that was released.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { testVoiceprintModel } from "../speakers/voiceprint-model.ts";
import { TestApp, until } from "../support/app.ts";
import { connectAgent } from "../support/mcp.ts";
import { demoMeeting } from "../support/programs.ts";
import { fixedZone, libraryContents } from "./contents.ts";

const folder = join(import.meta.dirname, process.argv[2]);
mkdirSync(folder);
const app = await TestApp.start({ ...fixedZone, PARROTSCRIBE_VOICEPRINT_MODEL: testVoiceprintModel() });
try {
  const { owner } = app;
  await owner.call("prepare_model", {});
  await owner.call("set_vocabulary", { terms: ["Kubernetes"] });
  await owner.call("update_settings", { languages: ["en"], silenceStopMinutes: 20 });
  const { sessionId } = await owner.call("play_files", { ...demoMeeting, title: "Website launch", speed: 3 });
  await until(async () => (await owner.call("get_status", {})).state === "paused");
  const [{ speaker }] = (await owner.call("get_segments", { sessionId })).segments;
  await owner.call("name_speaker", { sessionId, speaker, name: "Host" });
  await owner.call("update_session", { sessionId, tags: ["web"] });

  const captions = join(app.scratch, "Möte 会議.vtt");
  writeFileSync(captions, "WEBVTT\n\n00:01.000 --> 00:04.000\n<v Värd>Vår launch är på tisdag. 火曜日に公開します。\n");
  const [imported] = (await owner.call("import_files", { paths: [captions] })).sessions;
  await owner.call("set_private", { sessionId: imported.sessionId, private: true });

  const agent = await connectAgent(app, { name: "Recap agent", level: "simple", scope: { tags: ["web"] } });
  await agent.call("add_comment", { sessionId, segment: 2, text: "Decided: the site opens on Tuesday." });
  await agent.close();
  const { recoveryCode } = await owner.call("new_recovery_code", {});

  // The speaker pass may still relabel the recording.
  await app.stop();
  await app.serve();
  await until(() => app.withStore((store) => !store.sql("SELECT 1 FROM speaker_tasks").get()));
  await owner.call("back_up", { path: join(folder, "library.backup") });
  const expected = { token: agent.token, recoveryCode, contents: await libraryContents(app) };
  writeFileSync(join(folder, "expected.json"), `${JSON.stringify(expected, null, 2)}\n`);
  await app.stop();
  for (const name of ["library", "clients.json", "settings.json"])
    cpSync(join(app.home.root, name), join(folder, "home", name), { recursive: true });
} finally {
  await app.dispose();
}
