import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, expect, test } from "vitest";
import { findHome } from "../../src/platform/home.ts";
import { installedPath } from "../../src/platform/installation.ts";
import { suitableModel } from "../../src/speech/models/catalogue.ts";
import { downloadModelFile } from "../../src/speech/models/download.ts";
import { install } from "../../src/speech/models/install.ts";
import { locateModel } from "../../src/speech/models/locate.ts";
import { Checkpoint, checkpointFiles } from "../../src/speech/whisper/checkpoint.ts";
import { convertToGgml } from "../../src/speech/whisper/to-ggml.ts";
import { TestApp, until } from "../support/app.ts";
import { dataPath, needData, needPrograms } from "../support/programs.ts";
import { startHub } from "./hub.ts";

const { cache } = findHome();
const sample = installedPath("assets", "sample.wav");
const tiny = locateModel(join(cache, "test-checkpoints"), "whisper-tiny");
const best = locateModel(cache, suitableModel(["en"]));
let app: TestApp;
let hub: Awaited<ReturnType<typeof startHub>>;

beforeAll(async () => {
  for (const file of tiny.downloads) await downloadModelFile(join(cache, "test-checkpoints"), file);
  await install(cache, locateModel(cache, "whisper-base"), {});
});

afterEach(async () => {
  hub.close();
  await app.dispose();
});

/** An app with an empty model cache, which knows no hub but this one. */
async function start(repositories = {}, env = {}) {
  hub = await startHub(repositories);
  app = new TestApp({ HF_ENDPOINT: hub.url, PARROTSCRIBE_MODEL: undefined, ...env });
  app.env.XDG_CACHE_HOME = join(app.scratch, "cache");
  await app.serve();
  await app.owner.call("update_settings", { languages: ["en"], speakerLabels: false });
}

function giveFallback() {
  const target = locateModel(join(app.scratch, "cache", "parrotscribe"), "whisper-base");
  cpSync(locateModel(cache, "whisper-base").folder, target.folder, { recursive: true });
}

async function transcribeSample() {
  const { sessions } = await app.json("import", sample);
  return (await app.cli(["export", sessions[0].sessionId, "--format", "txt"])).stdout;
}

test("a Whisper repository is downloaded, converted and used, then works offline, unloads and is removed", async () => {
  const files = checkpointFiles.map((file) => [file, readFileSync(join(tiny.source, file))]);
  await start({ "maker/tuned": Object.fromEntries(files) });
  const used = await app.cli(["models", "use", "maker/tuned"]);
  expect(used).toMatchObject({ status: 0, stderr: expect.stringContaining("Downloading maker/tuned") });
  hub.close();
  await app.stop();
  await app.serve();
  await app.owner.call("update_settings", { modelIdleMinutes: 0.03 });
  await app.json("import", sample);
  expect(await app.owner.call("list_models", {})).toMatchObject({
    model: "maker/tuned",
    state: "ready",
    backend: "cpu",
  });
  await until(async () => !(await app.owner.call("list_models", {})).backend);
  expect((await app.cli(["models", "remove", "maker/tuned", "--yes"])).status).toBe(0);
  expect(await app.json("models")).toMatchObject({ state: "missing" });
});

test("a default that is refused gives way to Whisper base, visibly, and is not asked for at the next start", async () => {
  await start();
  giveFallback();
  const note = expect.stringMatching(new RegExp(`in place of ${best.name}.*HTTP 403.*models download ${best.name}`));
  expect(await app.json("models", "download")).toEqual({ model: "whisper-base", note });
  await app.stop();
  hub.requests.length = 0;
  await app.serve();
  expect(await transcribeSample()).toMatch(/meeting starts at noon/i);
  expect(await app.owner.call("get_status", {})).toMatchObject({ model: "whisper-base", modelNote: note });
  expect(hub.requests).toEqual([]);
});

test("a default that arrives whole but fails its proof gives way too", async () => {
  await start({ [best.downloads[0].repository]: { [best.downloads[0].file]: Buffer.from("not a model") } });
  giveFallback();
  expect(await app.json("models", "download")).toMatchObject({ note: expect.stringContaining("does not work") });
});

test("a model with a flipped bit is noticed and installed afresh", async () => {
  await start();
  await app.json("models", "use", tiny.source);
  const { folder } = locateModel(join(app.scratch, "cache", "parrotscribe"), tiny.source);
  const weights = join(folder, "cpu", "encoder.onnx");
  const whole = readFileSync(weights);
  writeFileSync(weights, Uint8Array.from(whole).fill(whole[5e6] ^ 1, 5e6, 5e6 + 1));
  expect(await transcribeSample()).toMatch(/meeting starts at noon/i);
  expect(readFileSync(weights).equals(whole)).toBe(true);
});

test("a model file on disk runs in transcribe-cpp, and writes nothing for music", async (context) => {
  needData(context);
  needPrograms(context, "ffmpeg");
  await start();
  convertToGgml(new Checkpoint(tiny.source), join(app.scratch, "tiny.bin"));
  expect(await app.json("models", "use", "tiny.bin")).toMatchObject({ model: expect.stringMatching(/\/tiny\.bin$/) });
  const [{ sessionId }] = (await app.json("import", dataPath("noise", "music-jazz.flac"))).sessions;
  expect(await app.owner.call("read_transcript", { sessionId })).toMatchObject({ totalCount: 0 });
  expect(await transcribeSample()).toMatch(/meeting starts at noon/i);
});

test("a model that the owner chose is never swapped: a bad one gets its reason, and the setting stays", async () => {
  await start();
  giveFallback();
  const cut = join(app.scratch, "cut");
  mkdirSync(cut);
  for (const file of checkpointFiles) {
    const bytes = readFileSync(join(tiny.source, file));
    writeFileSync(join(cut, file), file.endsWith(".json") ? bytes : bytes.subarray(0, 1e6));
  }
  const refusals = {
    whispr: "There is no model",
    "maker/gated": "HTTP 403",
    "./cut": "cut short",
    "./tmp": "has no model",
  };
  for (const [name, reason] of Object.entries(refusals)) {
    expect(await app.cli(["models", "use", name])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(reason),
    });
  }
  expect(await app.owner.call("get_settings", {})).toMatchObject({ model: "auto" });
});
