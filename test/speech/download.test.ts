import { randomBytes } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { downloadModelFile, modelFilePath } from "../../src/speech/models/download.ts";
import { startHub } from "./hub.ts";

const bytes = randomBytes(300_000);
const wanted = { repository: "maker/model", file: "weights.bin" };
const fetches = () => hub.requests.filter(({ path }) => path.includes("resolve"));
const cutOff = (response, part) =>
  response.write(part.subarray(0, 100_000), () => setTimeout(() => response.destroy(), 200));
let hub: Awaited<ReturnType<typeof startHub>>;
let cache: string;

beforeEach(async () => {
  hub = await startHub({ "maker/model": { "weights.bin": bytes } });
  cache = mkdtempSync(join(tmpdir(), "ps-cache-"));
  vi.stubEnv("HF_ENDPOINT", hub.url);
});

afterEach(() => {
  hub.close();
  vi.unstubAllEnvs();
  rmSync(cache, { recursive: true });
});

test("two callers share one download, and a later one needs no network", async () => {
  const onProgress = vi.fn();
  const paths = await Promise.all([1, 2].map(() => downloadModelFile(cache, wanted, { onProgress })));
  expect(readFileSync(paths[1]).equals(bytes)).toBe(true);
  expect(fetches()).toHaveLength(1);
  expect(onProgress).toHaveBeenLastCalledWith(expect.objectContaining({ done: 300_000, total: 300_000 }));
  hub.close();
  expect(await downloadModelFile(cache, wanted)).toBe(paths[0]);
});

test("a connection that keeps dropping is resumed until the file is whole", async () => {
  hub.send = cutOff;
  expect(readFileSync(await downloadModelFile(cache, wanted)).equals(bytes)).toBe(true);
  expect(fetches()[1].range).toMatch(/^bytes=[1-9]\d*-$/);
});

test("a server that ignores ranges gives the file from its start", async () => {
  hub.honoursRanges = false;
  hub.send = (response, part) => (fetches().length === 1 ? cutOff(response, part) : response.end(part));
  expect(readFileSync(await downloadModelFile(cache, wanted)).equals(bytes)).toBe(true);
});

test("a download that was given up names the remedy, and the next one carries on", async () => {
  hub.send = (response, part) => (fetches().length === 1 ? cutOff(response, part) : response.destroy());
  await expect(downloadModelFile(cache, wanted)).rejects.toThrow(/download of maker\/model failed.*models download/);
  hub.send = (response, part) => response.end(part);
  expect(readFileSync(await downloadModelFile(cache, wanted)).equals(bytes)).toBe(true);
  expect(fetches().at(-1).range).toMatch(/^bytes=[1-9]/);
});

test("a file with the wrong hash is never kept", async () => {
  hub.send = (response, part) => response.end(Buffer.alloc(part.length));
  await expect(downloadModelFile(cache, wanted)).rejects.toThrow("does not match its published hash");
  expect(existsSync(modelFilePath(cache, wanted))).toBe(false);
});

test("a refusal or a missing file is final", async () => {
  await expect(downloadModelFile(cache, { ...wanted, repository: "maker/gated" })).rejects.toThrow("HTTP 403");
  await expect(downloadModelFile(cache, { ...wanted, file: "other.bin" })).rejects.toThrow("has no file other.bin");
  expect(hub.requests).toHaveLength(2);
});
