import { afterEach, expect, test, vi } from "vitest";
import { until } from "../../../test/support/app.ts";
import { openDevices } from "./device-capture.ts";

const machine = vi.hoisted(() => ({ sleptSeconds: 0, system: "ok" }));

vi.mock("node:os", () => ({ uptime: () => performance.now() / 1000 + machine.sleptSeconds }));
vi.mock("./worker.ts", () => ({
  startWorker({ source }, onNews, onAudio) {
    if (source === "S" && machine.system === "unavailable") {
      onNews({ kind: "unavailable", problem: "System audio needs a newer system." });
      return { ended: Promise.resolve(), kill() {} };
    }
    let sentMs = performance.now();
    const timer = setInterval(() => {
      for (; sentMs + 20 <= performance.now(); sentMs += 20) onAudio(new Int16Array(320).fill(5000));
    }, 10);
    let kill = () => {};
    const ended = new Promise((resolve) => {
      kill = () => resolve(clearInterval(timer));
    });
    return { ended, kill };
  },
}));

afterEach(() => {
  Object.assign(machine, { sleptSeconds: 0, system: "ok" });
  vi.useRealTimers();
});

async function capturing(chosen = { M: "default" }) {
  const capture = await openDevices(chosen);
  const stopping = new AbortController();
  const heard = { seconds: 0 };
  const running = capture.run((_source, samples) => {
    heard.seconds += samples.length / 16_000;
  }, stopping.signal);
  const stop = () => Promise.all([running, stopping.abort()]);
  return { capture, heard, running, stop };
}

test.runIf(process.platform === "linux")(
  "a short sleep joins the time line, and a long one ends the capture",
  async () => {
    const { heard, running } = await capturing();
    machine.sleptSeconds = 120;
    await until(() => heard.seconds > 120);
    machine.sleptSeconds += 8 * 3600;
    await expect(running).rejects.toThrow("the computer slept");
    expect(heard.seconds).toBeLessThan(150);
  },
);

test("setting the date changes nothing", async () => {
  const { heard, stop } = await capturing();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 86_400_000 });
  await until(() => heard.seconds > 0.8);
  await stop();
  expect(heard.seconds).toBeLessThan(30);
});

test("a system without system audio says so, and records the microphone", async () => {
  machine.system = "unavailable";
  const { capture, stop } = await capturing({ M: "default", S: "default" });
  expect(capture.sources).toEqual(["M"]);
  expect(capture.report("S")).toMatchObject({ health: "unavailable", problem: "System audio needs a newer system." });
  await stop();
  await expect(openDevices({ S: "default" })).rejects.toThrow("needs a newer system");
});
