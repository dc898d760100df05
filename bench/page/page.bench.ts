import type { Page } from "playwright-core";
import { appendSegments, speakerKeyFor } from "../../src/library/segments.ts";
import { updateSession } from "../../src/library/sessions.ts";
import { createTracks, finishTrack } from "../../src/store/audio/tracks.ts";
import { TrackWriter } from "../../src/store/audio/writer.ts";
import type { Store } from "../../src/store/store.ts";
import { murmur } from "../../test/page/sample-library.ts";
import type { TestApp } from "../../test/support/app.ts";
import { launchBrowser, openPage } from "../../test/support/browser.ts";
import { seedSession } from "../../test/support/library.ts";
import { appWithLibrary } from "../support/large-library.ts";
import { meetingMaker } from "../support/made-up-speech.ts";
import { inPage } from "./in-page.ts";

// The page on a small library and on a large one, taking turns in one browser. `--sessions N` sizes the large one.

const sessionsAt = process.argv.indexOf("--sessions");
const LARGE_SESSIONS = sessionsAt < 0 ? 10_000 : Number(process.argv[sessionsAt + 1]);
const SMALL_SESSIONS = 20;
const LINE_MS = 3000;
const ROUNDS = 9;

async function addMeeting(store: Store, minutes: number): Promise<{ sessionId: string; lineCount: number }> {
  const lineCount = (minutes * 60_000) / LINE_MS;
  const make = meetingMaker();
  const lines: [string, string][] = [];
  for (let seed = 1; lines.length < lineCount; seed++) lines.push(...make(-seed).lines);
  const session = seedSession(store, { title: "The newest meeting", startedAtMs: Date.now() });
  const segments = lines.slice(0, lineCount).map(([, text], index) => ({
    startMs: index * LINE_MS,
    endMs: (index + 1) * LINE_MS - 200,
    source: "F" as const,
    speakerKey: speakerKeyFor(store, session, `Speaker ${(((index * index) >> 2) % 6) + 1}`),
    text,
  }));
  appendSegments(store, session, segments);
  const writer = await TrackWriter.open(createTracks(store, session, ["F"])[0]);
  const minute = murmur(60_000);
  for (let done = 0; done < minutes; done++) {
    writer.append(minute);
    await writer.flush();
  }
  finishTrack(store, session, await writer.finish());
  await writer.close();
  updateSession(store, session, { durationMs: minutes * 60_000, hasAudio: 1 });
  return { sessionId: session.id, lineCount };
}

interface Subject {
  page: Page;
  path: string;
  lineCount: number;
}

const timeLoad = async (page: Page, path: string, selector: string): Promise<number> => {
  await page.goto(path, { waitUntil: "commit" });
  return page.evaluate(`bench.shownAtMs(${JSON.stringify(selector)})`);
};

const timings: Record<string, (subject: Subject, round: number) => Promise<number>> = {
  "Open the library": ({ page }) => timeLoad(page, "/", ".entry"),
  "Open the session from the list": ({ page }) => page.evaluate(`bench.timeClick(".entry", "article")`),
  "Open a link to a line near its end": ({ page, path, lineCount }) =>
    timeLoad(page, `${path}?segment=${lineCount - 30}`, "article[data-target]"),
  "Seek until sound plays": ({ page }, round) => page.evaluate(`bench.timeSeek(${0.1 + ((round * 0.37) % 0.8)})`),
};

const quantile = (values: number[], share: number): number =>
  values.toSorted((one, other) => one - other)[Math.floor((values.length - 1) * share)];

const browser = await launchBrowser();
const apps: TestApp[] = [];

async function prepare(sessionCount: number, minutes: number): Promise<Subject> {
  const app = await appWithLibrary(sessionCount);
  apps.push(app);
  const { sessionId, lineCount } = await app.withStore((store) => addMeeting(store, minutes));
  await app.serve();
  await app.owner.call("new_recovery_code", {});
  const page = await openPage(browser, app);
  await page.addInitScript(`globalThis.__name = (value) => value; globalThis.bench = (${inPage})()`);
  return { page, path: `/sessions/${sessionId}`, lineCount };
}

try {
  const subjects = [await prepare(SMALL_SESSIONS, 10), await prepare(LARGE_SESSIONS, 240)];
  const samples = subjects.map(() => Object.keys(timings).map((): number[] => []));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [which, subject] of subjects.entries()) {
      for (const [index, measure] of Object.values(timings).entries()) {
        samples[which][index].push(await measure(subject, round));
        await subject.page.waitForTimeout(200);
      }
    }
  }
  console.log(
    `| Median of ${ROUNDS} | ${SMALL_SESSIONS} sessions, 10 min | ${LARGE_SESSIONS} sessions, 4 h | Ratio | Target |`,
  );
  console.log("|---|---|---|---|---|");
  Object.keys(timings).forEach((name, index) => {
    const [small, large] = samples.map((all) => quantile(all[index], 0.5));
    console.log(
      `| ${name} | ${small.toFixed(0)} ms | ${large.toFixed(0)} ms | ${(large / small).toFixed(2)} | under 2 |`,
    );
  });

  const { page, path } = subjects[1];
  await timeLoad(page, path, "article");
  const audioBytes: Promise<number>[] = [];
  page.on("response", (response) => {
    if (response.url().includes("/files/audio/")) audioBytes.push(response.headerValue("content-length").then(Number));
  });
  await page.evaluate("bench.timeSeek(0.75)");
  await page.waitForTimeout(2000);
  const loadedBytes = (await Promise.all(audioBytes)).reduce((sum, bytes) => sum + bytes, 0);
  const wholeBytes = 4 * 3600 * 32_000;

  console.log("\n| Large library | Measured | Target |\n|---|---|---|");
  console.log(
    `| Audio sent to play at 3:00:00 | ${(loadedBytes / 1e6).toFixed(1)} MB of ${(wholeBytes / 1e6).toFixed(0)} MB | under 2% |`,
  );
  for (const [name, list] of [
    ["library", ".sidebar"],
    ["transcript", ".transcript"],
  ]) {
    const { gapsMs, unreadyShare } = await page.evaluate<{ gapsMs: number[]; unreadyShare: number }>(
      `bench.scroll("${list}")`,
    );
    const perSecond = (1000 * gapsMs.length) / gapsMs.reduce((sum, gapMs) => sum + gapMs);
    console.log(
      `| Scrolling the ${name} | ${perSecond.toFixed(0)} frames/s; 95% within ${quantile(gapsMs, 0.95).toFixed(0)} ms | 55 frames/s |`,
    );
    console.log(`| Frames with a row of the ${name} not yet loaded | ${(100 * unreadyShare).toFixed(1)}% | under 2% |`);
  }
  console.log(
    `| Elements in the page | ${await page.evaluate(`document.querySelectorAll("*").length`)} | under 1,500 |`,
  );
} finally {
  await browser.close();
  for (const app of apps) await app.dispose();
}
