import { readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { samplesOf } from "../../src/audio/pcm.ts";
import { correlation, seedAudio, tone } from "../support/audio.ts";
import { filesHolding, scratchApp, sharedApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import { dataPath, demoMeeting, needData } from "../support/programs.ts";
import { importWord, put, transcriptWith } from "./helpers.ts";

describe("one library", () => {
  const app = sharedApp();

  test("a folder imports past its bad files, and the command then fails", async () => {
    put(app, "mixed/a.srt", "Access denied");
    put(app, "mixed/b.txt", transcriptWith("alpha"));
    put(app, "mixed/inner/c.txt", transcriptWith("beta"));
    put(app, "mixed/notes.pdf", "%PDF");
    put(app, "mixed/.hidden.txt", "Not a meeting.");
    const { stdout, stderr, status } = await app.cli(["import", "files/mixed", "missing.vtt", "--json"]);
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      sessions: [{ title: "Meeting on alpha" }, { title: "Meeting on beta" }],
      failures: [{ file: expect.stringMatching(/a\.srt$/) }, { message: expect.stringMatching(/no such file/) }],
      notes: [{ file: expect.stringMatching(/notes\.pdf$/) }],
    });
    expect(stderr).toMatch(/0 of 4 +Importing[\s\S]*2 files could not be imported/);
    expect(filesHolding(app, "alpha")).toEqual([]);
  });

  test("the same file makes one session: at once, later and under another name", async () => {
    const text = transcriptWith("gamma", 3000);
    const imports = ["1.txt", "2.txt", "3.txt"].map((name) =>
      app.owner.call("import_files", { paths: [put(app, name, text)] }),
    );
    const ids = (await Promise.all(imports)).map(({ sessions }) => sessions[0].sessionId);
    const again = await app.json("import", put(app, "three.txt", text), "--date", "2020-02-03T04:05");
    expect(new Set([...ids, again.sessions[0].sessionId]).size).toBe(1);
    expect(again).toMatchObject({
      sessions: [{ startedAt: expect.stringMatching(/^2020-02-03T04:05/) }],
      notes: [{ message: "Imported before." }],
    });

    await app.owner.call("delete_session", { sessionId: ids[0] });
    expect((await app.json("import", put(app, "four.txt", text))).notes).toEqual([]);
  });

  test("JSON has the contract's segments, and round-trips whole", async () => {
    const sessionId = await importWord(app, "delta", 3);
    await app.owner.call("update_session", { sessionId, tags: ["x"] });
    await app.owner.call("set_private", { sessionId, private: true });
    await app.owner.call("add_comment", { sessionId, text: "Two\nlines", segment: 2 });
    const exported = (await app.cli(["export", sessionId, "--format", "json"])).stdout;
    expect(JSON.parse(exported)).toMatchObject({
      private: true,
      tags: ["x"],
      comments: [{ segment: 2, text: "Two\nlines" }],
    });
    expect(Object.keys(JSON.parse(exported).segments[0])).toEqual([
      "segment",
      "startMs",
      "endMs",
      "source",
      "speaker",
      "text",
    ]);
    const [copy] = (await app.json("import", put(app, "delta.json", exported))).sessions;
    expect(copy.sessionId).not.toBe(sessionId);
    expect((await app.cli(["export", copy.sessionId, "--format", "json"])).stdout).toBe(exported);
  });

  test("an export goes to a private file, and overwrites nothing unasked", async () => {
    const sessionId = await importWord(app, "epsilon", 3);
    const path = put(app, "out.vtt", "mine");
    expect(await app.cli(["export", sessionId, "-o", path])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("--overwrite"),
    });
    expect(readFileSync(path, "utf8")).toBe("mine");
    expect(await app.json("export", sessionId, "-o", path, "--overwrite")).toEqual({ files: [path], failures: [] });
    expect(readFileSync(path, "utf8")).toMatch(/^WEBVTT/);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect((await app.cli(["export", sessionId, "--format", "wav"])).stderr).toMatch(/no audio/);
  });

  test("a recording is transcribed, dated by its name, and imported once", async () => {
    const path = put(app, `2025-06-07 08.09 Standup${extname(demoMeeting.micFile)}`, readFileSync(demoMeeting.micFile));
    const { sessions } = await app.json("import", path, path);
    expect(sessions).toMatchObject([
      { title: "Standup", hasAudio: true, startedAt: expect.stringMatching(/^2025-06-07T08:09/) },
    ]);
    expect((await app.owner.call("get_segments", { sessionId: sessions[0].sessionId })).totalCount).toBeGreaterThan(0);
  });
});

test("every sample imports, and all of them go through JSON into another library unchanged", async (context) => {
  needData(context);
  const [from, to] = await Promise.all([scratchApp().serve(), scratchApp().serve()]);
  const samples = readFileSync(dataPath("transcripts/index.tsv"), "utf8").trim().split("\n").slice(1);
  const { sessions } = await from.json("import", ...samples.map((row) => dataPath("transcripts", row.split("\t")[0])));
  expect(sessions).toHaveLength(15);

  const exportAll = async (app: typeof from) => {
    const { files } = await app.json("export", "--all", "--format", "json", "-o", "all");
    return files.map((file: string) => readFileSync(file, "utf8")).sort();
  };
  const exported = await exportAll(from);
  await to.json("import", join(from.scratch, "all"));
  expect(await exportAll(to)).toEqual(exported);
  expect(exported).toHaveLength(15);
});

test("audio is exported as the mix of its sources, and equal titles get names of their own", async () => {
  const app = await scratchApp().serve();
  await app.withStore(async (store) => {
    const fields = { title: "../a: b", startedAtMs: Date.now() };
    await seedAudio(store, seedSession(store, fields), { M: tone(2, 300), S: tone(1, 500) });
    await seedAudio(store, seedSession(store, fields), { F: tone(1) });
    seedSession(store, fields);
  });
  const { files } = await app.json("export", "--all", "--format", "wav", "-o", "sound");
  expect(readdirSync(join(app.scratch, "sound"))).toHaveLength(2);
  const samples = samplesOf(readFileSync(files[0]).subarray(44));
  const second = tone(1, 500);
  expect(samples).toHaveLength(32_000);
  expect(
    correlation(
      samples,
      tone(2, 300).map((sample, index) => sample + (second[index] ?? 0)),
    ),
  ).toBeGreaterThan(0.9);
});
