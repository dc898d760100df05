import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import { samplesOf } from "../../src/audio/pcm.ts";
import { correlation } from "../support/audio.ts";
import { filesHolding, scratchApp, sharedApp } from "../support/fixtures.ts";
import { murmur, withSampleLibrary } from "./sample-library.ts";

const app = sharedApp();
let sessionId: string;
let origin: string;
let pass: { token: string; urlKey: string };
let cookie: string;

// Unlike `fetch`, this can set Host.
function send(path: string, headers: Record<string, string> = {}, body?: string) {
  return new Promise<{ status?: number; headers: Record<string, unknown>; bytes: Buffer }>((resolve, reject) => {
    request(origin, { path, headers, method: body === undefined ? "GET" : "POST", agent: false }, async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, bytes: await buffer(response) }),
    )
      .on("error", reject)
      .end(body);
  });
}

const newCode = async () => new URL((await app.owner.call("new_page_link", {})).url).hash.slice(1);
const signedIn = () => ({ cookie, authorization: `Bearer ${pass.token}` });
const list = (headers: Record<string, string>) => send("/api/call/list_sessions", headers, "{}");
const audio = (range?: string) =>
  send(`/files/audio/${sessionId}?key=${pass.urlKey}`, { cookie, ...(range && { range }) });

beforeAll(async () => {
  sessionId = await withSampleLibrary(app);
  origin = new URL((await app.owner.call("new_page_link", {})).url).origin;
  const answer = await send("/sign-in/link", {}, `code=${await newCode()}`);
  pass = JSON.parse(`${answer.bytes}`);
  [cookie] = String(answer.headers["set-cookie"]).split(";");
});

test("a link signs in once, with a cookie that scripts and other sites cannot use", async () => {
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const code = await newCode();
  const first = await send("/sign-in/link", {}, `code=${code}`);
  expect(String(first.headers["set-cookie"])).toMatch(/HttpOnly; SameSite=Strict/);
  for (const body of [`code=${code}`, "code=", "", "x".repeat(5000)])
    expect((await send("/sign-in/link", {}, body)).status).toBe(401);
});

test("only the cookie and the pass together open the API, and an MCP token opens nothing", async () => {
  expect(`${(await list(signedIn())).bytes}`).toContain("Launch planning");
  const { token } = await app.owner.call("add_client", { name: "Agent", level: "trusted" });
  const attempts = [
    {},
    { cookie },
    { authorization: `Bearer ${pass.token}` },
    { cookie: `${cookie}0`, authorization: `Bearer ${pass.token}` },
    { cookie, authorization: `Bearer ${pass.urlKey}` },
    { cookie, authorization: `Bearer ${token}` },
  ];
  for (const headers of attempts) {
    expect((await list(headers)).status).toBe(401);
    expect((await send("/api/events", headers)).status).toBe(401);
    expect((await send("/api/uploads/1", headers, "text")).status).toBe(401);
    expect((await send("/sign-in/resume-key", headers, "")).status).toBe(401);
  }
  expect((await send("/sign-in/link", {}, `code=${token}`)).status).toBe(401);
  for (const path of [`/files/audio/${sessionId}`, `/files/export/md/${sessionId}`, "/files/export/md"]) {
    expect((await send(path, { cookie })).status).toBe(401);
    expect((await send(`${path}?key=${pass.urlKey}`)).status).toBe(401);
    expect((await send(`${path}?key=${token}`, { cookie })).status).toBe(401);
  }
});

test.each([
  { host: "rebound.example" },
  { host: "127.0.0.1:1" },
  { origin: "https://other.example" },
  { origin: "http://127.0.0.1:1" },
  { origin: "null" },
  { "sec-fetch-site": "same-site" },
  { "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" },
])("a call with %j is refused even when signed in", async (headers) => {
  expect((await list({ ...signedIn(), ...headers })).status).toBe(403);
});

test("another local user cannot redeem a link that they have seen", async ({ skip }) => {
  if (process.platform !== "linux" || process.getuid?.() !== 0) skip("only root on Linux can act as another user");
  const code = await newCode();
  const script = `process.setuid(65534);
    fetch("${origin}/sign-in/link", { method: "POST", body: "code=${code}" }).then(({ status }) => console.log(status))`;
  expect(`${spawnSync(process.execPath, { input: script }).stdout}`.trim()).toBe("401");
  expect((await send("/sign-in/link", {}, `code=${code}`)).status).toBe(200);
});

test("nothing is cached or framed, and the policy allows only the page's own files", async () => {
  const exported = await send(`/files/export/md/${sessionId}?key=${pass.urlKey}`, { cookie });
  expect(exported.headers["content-disposition"]).toMatch(/^attachment; filename=".*Launch planning.*\.md"/);
  for (const { status, headers } of [await send("/"), await list(signedIn()), await audio("bytes=0-99"), exported]) {
    expect(status).toBeLessThan(300);
    expect(headers).toMatchObject({
      "cache-control": "no-store",
      "x-frame-options": "DENY",
      "x-content-type-options": "nosniff",
      "referrer-policy": "no-referrer",
      "cross-origin-resource-policy": "same-origin",
    });
    expect(headers["content-security-policy"]).toMatch(
      /default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
    expect(headers["content-security-policy"]).not.toMatch(/unsafe|\*|data:/);
    expect(headers["access-control-allow-origin"]).toBeUndefined();
  }
});

test("only the page's own files are served", async () => {
  for (const path of ["/assets/../../app.js", "/assets/..%2f..%2fapp.js", "/assets/%2e%2e/%2e%2e/app.js", "/app.js"])
    expect((await send(path)).status).toBeOneOf([400, 404]);
});

test("audio comes in ranges of any alignment, and a long range is cut short", async () => {
  const whole = (await audio()).bytes;
  expect(whole.toString("latin1", 0, 4)).toBe("RIFF");
  expect(correlation(samplesOf(whole.subarray(44)), murmur(20_000))).toBeGreaterThan(0.9);

  for (const [from, to] of [
    [0, 1],
    [3, 43],
    [41, 1000],
    [45, 45],
    [4001, 9000],
  ]) {
    const part = await audio(`bytes=${from}-${to}`);
    expect(part.headers["content-range"]).toBe(`bytes ${from}-${to}/${whole.length}`);
    expect(part.bytes).toEqual(whole.subarray(from, to + 1));
  }
  const later = (await audio("bytes=1000044-")).bytes;
  expect(later).toHaveLength(512 * 1024);
  expect(correlation(samplesOf(later), samplesOf(whole.subarray(1_000_044)))).toBeGreaterThan(0.99);
  expect((await audio("bytes=-101")).bytes).toHaveLength(101);
  expect((await audio(`bytes=${whole.length}-`)).status).toBe(416);
  expect((await send(`/files/audio/none?key=${pass.urlKey}`, { cookie })).status).toBe(404);
});

test("the app stores no link, cookie, pass or resume key", async () => {
  const { secret } = JSON.parse(`${(await send("/sign-in/resume-key", signedIn(), "")).bytes}`);
  for (const text of [await newCode(), cookie.split("=")[1], pass.token, pass.urlKey, secret])
    expect(filesHolding(app, text)).toEqual([]);
});

test("a damaged page file costs only a new link", async () => {
  const other = await scratchApp().serve();
  await other.stop();
  const file = join(other.home.root, "page.json");
  writeFileSync(file, "{");
  await other.serve();
  const { url } = await other.owner.call("new_page_link", {});
  expect((await fetch(url)).status).toBe(200);
  expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({ version: 1, port: Number(new URL(url).port) });
});
