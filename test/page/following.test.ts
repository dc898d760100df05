import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readAudio } from "../../bench/support/meeting.ts";
import { bytesOf, joinPcm } from "../../src/audio/pcm.ts";
import { wavHeader } from "../../src/audio/wav-header.ts";
import { sharedApp } from "../support/fixtures.ts";
import { needData, needPrograms } from "../support/programs.ts";
import { button, entries, eventually, sharedBrowser } from "./fixtures.ts";

const app = sharedApp();
const open = sharedBrowser();

test("the transcript keeps up with a recording and with the player, unless the reader scrolls away", async (context) => {
  needPrograms(context, "ffmpeg");
  needData(context);
  const phrase = joinPcm([readAudio("speech/en/1089-134691-0001.flac"), new Int16Array(16_000)]);
  const samples = joinPcm(Array(60).fill(phrase));
  const micFile = join(app.scratch, "talk.wav");
  writeFileSync(micFile, Buffer.concat([wavHeader(samples.length), bytesOf(samples)]));
  const page = await open(app, { viewport: { width: 400, height: 520 } });
  const scroller = page.locator(".transcript [data-virtuoso-scroller]");
  const place = () =>
    scroller.evaluate(({ scrollTop, scrollHeight, clientHeight }) => ({
      top: scrollTop,
      below: scrollHeight - clientHeight - scrollTop,
    }));
  const isAtEndBeyond = (least: number) => place().then(({ top, below }) => top > least && below < 2);

  await app.owner.call("new_recovery_code", {});
  await app.owner.call("prepare_model", {});
  await app.owner.call("play_files", { micFile, speed: 6, language: "en" });
  await entries(page).first().click();
  await eventually(() => isAtEndBeyond(100)).toBe(true);
  await scroller.hover();
  await page.mouse.wheel(0, -2000);
  await eventually(async () => (await place()).top).toBe(0);
  const { below } = await place();
  await eventually(async () => (await place()).below).toBeGreaterThan(below + 60);
  expect((await place()).top).toBe(0);
  await button(page, "Jump to now").click();
  await eventually(() => isAtEndBeyond(below + 120)).toBe(true);
  await button(page.getByRole("main"), "Stop recording").click();

  const spokenIsInView = () =>
    scroller.evaluate((list) => {
      const line = list.querySelector("[aria-current]")?.getBoundingClientRect();
      return (
        line &&
        line.top >= list.getBoundingClientRect().top - 1 &&
        line.bottom <= list.getBoundingClientRect().bottom + 1
      );
    });
  await page.getByLabel("Speed").selectOption("2");
  await page.getByLabel("Position").fill("2000");
  await button(page, "Play").click();
  expect(await page.locator("audio").evaluate((audio: HTMLAudioElement) => audio.playbackRate)).toBe(2);
  await eventually(spokenIsInView).toBe(true);
  await scroller.hover();
  await page.mouse.wheel(0, 2000);
  await eventually(spokenIsInView).toBeFalsy();
  await button(page, "Follow the audio").click();
  await eventually(spokenIsInView).toBe(true);
});
