import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { joinPcm } from "../../src/audio/pcm.ts";
import { peakOf } from "../../src/contract/audio.ts";
import { until } from "../support/app.ts";
import { tone } from "../support/audio.ts";
import { pipeWire, pulseAudio } from "../support/sound-daemons.ts";
import {
  appWithSound,
  childrenOf,
  noticesOf,
  segmentsOf,
  silence,
  speech,
  statusWhen,
  storedAudio,
} from "./support.ts";

const microphoneWhen = async (app, check) => (await statusWhen(app, ({ sources }) => check(sources[0]))).sources[0];

/** The second at which each stretch of sound begins. */
function onsets(samples) {
  const isLoud = (tenth) => tenth >= 0 && peakOf(samples.subarray(tenth * 1600, (tenth + 1) * 1600)) > 0.1;
  const tenths = Array.from({ length: samples.length / 1600 }, (_, tenth) => tenth);
  return tenths
    .filter((tenth) => isLoud(tenth) && ![1, 2, 3, 4, 5, 6].some((back) => isLoud(tenth - back)))
    .map((tenth) => tenth / 10);
}

describe.for([pulseAudio, pipeWire])("on $name", (system) => {
  test.concurrent("devices are listed, and a chosen one that is missing fails the start with the remedy", async (context) => {
    const { app, pulse } = await appWithSound(context, system);
    await pulse.addMicrophone("headset");
    const { microphones, systemAudio } = await app.json("devices");
    expect(microphones).toEqual([
      { name: "desk", isDefault: true },
      { name: "headset", isDefault: false },
    ]);
    expect(systemAudio).toContainEqual({ name: "Monitor of speakers", isDefault: true });

    await app.json("config", "set", "microphone", "Studio");
    const { status, stderr } = await app.cli(["record", "start"]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/no microphone called "Studio".*parrotscribe devices/)]);
    expect([(await app.json("list")).totalCount, await pulse.listeners()]).toEqual([0, 0]);

    await app.json("config", "set", "microphone", "Headset");
    await app.json("record", "start");
    await microphoneWhen(app, ({ device }) => device === "headset");
    await pulse.remove("headset");
    await microphoneWhen(
      app,
      ({ device, health, problem }) => device === "desk" && health === "ok" && problem?.includes("until it returns"),
    );
    await pulse.addMicrophone("headset");
    await microphoneWhen(app, ({ device }) => device === "headset");
  });

  test.concurrent("a microphone that is removed and restored shows as lost, and the recording keeps its words and its time line", async (context) => {
    const { app, pulse } = await appWithSound(context, system);
    const notices = await noticesOf(app);
    const { sessionId } = await app.owner.call("start_recording", {});
    await pulse.play("desk_room", speech("belly"));
    await pulse.remove("desk");
    const lost = await statusWhen(app, ({ sources }) => sources[0].health === "lost");
    expect(lost).toMatchObject({ sessionId, problem: expect.stringContaining("Connect one") });
    await until(() => notices.some((notice) => notice.includes("No microphone")));

    await pulse.addMicrophone("desk");
    await pulse.pactl("set-default-source", "desk");
    await microphoneWhen(app, ({ health, device }) => health !== "lost" && device === "desk");
    const backSeconds = (await app.owner.call("get_status", {})).elapsedSeconds;
    await pulse.play("desk_room", joinPcm([speech("wizard"), silence(0.3)]));
    await app.owner.call("stop_recording", {});

    const segments = await segmentsOf(app, sessionId);
    expect(segments.map(({ text }) => text).join(" ")).toMatch(/^Stuff(ed| it) into you.*He began.*on the left/);
    expect(segments.find(({ text }) => text.includes("He began")).startMs).toBeGreaterThan((backSeconds - 0.5) * 1000);
    const [near, far] = [await storedAudio(app, sessionId, "M"), await storedAudio(app, sessionId, "S")];
    expect(Math.abs(near.length - far.length) / 16_000).toBeLessThan(1);
  });

  test.concurrent("both sources follow the default device, and outlive their workers and the sound server", async (context) => {
    const { app, pulse } = await appWithSound(context, system);
    const { sessionId } = await app.owner.call("start_recording", {});
    const devicesAre = (...names) =>
      statusWhen(app, ({ sources }) => sources.every(({ device }, i) => device === names[i]));
    await pulse.addMicrophone("headset");
    await pulse.addOutput("earpiece");
    await pulse.pactl("set-default-source", "headset");
    await pulse.pactl("set-default-sink", "earpiece");
    await devicesAre("headset", "Monitor of earpiece");
    await pulse.play("earpiece", joinPcm([tone(0.3), silence(0.3)]));

    await pulse.stop();
    expect(await statusWhen(app, ({ state }) => state === "error")).toMatchObject({
      sessionId,
      problem: expect.stringContaining("sound server"),
    });
    for (const worker of childrenOf(app, /capture/)) process.kill(worker, "SIGKILL");
    await pulse.start();
    await devicesAre("desk", "Monitor of speakers");
    await pulse.play("speakers", joinPcm([tone(0.3), silence(0.3)]));
    await app.owner.call("stop_recording", {});
    expect(onsets(await storedAudio(app, sessionId, "S"))).toHaveLength(2);
  });

  test.concurrent("while the app is suspended nothing is lost and no time is counted twice", async (context) => {
    const { app, pulse } = await appWithSound(context, system);
    const { sessionId } = await app.owner.call("start_recording", { sources: ["system"] });
    const playing = pulse.play("speakers", joinPcm([0, 1, 2].flatMap(() => [tone(0.3), silence(1.7)])));
    await sleep(1000);
    app.process.kill("SIGSTOP");
    await sleep(2500);
    app.process.kill("SIGCONT");
    await playing;
    await app.owner.call("stop_recording", {});
    const [first, second, third] = onsets(await storedAudio(app, sessionId, "S"));
    expect([second - first, third - second]).toEqual([expect.closeTo(2, -0.2), expect.closeTo(2, -0.2)]);
  });

  test.concurrent("a silent microphone and system audio that is really the microphone are reported with the remedy", async (context) => {
    const { app, pulse } = await appWithSound(context, system);
    await pulse.pactl("set-default-sink", "desk_room");
    const { sessionId } = await app.owner.call("start_recording", {});
    const silent = await statusWhen(app, ({ sources }) => sources[0].health === "silent");
    expect(silent.sources[0].problem).toContain("mute switch");

    const playing = pulse.play("desk_room", speech("wizard"));
    const copied = await statusWhen(app, ({ sources }) => sources[1].health === "unavailable");
    expect(copied.sources).toMatchObject([
      { health: "ok" },
      { problem: expect.stringContaining("same sound as the microphone") },
    ]);
    await playing;
    await app.owner.call("stop_recording", {});
    const spoken = (await segmentsOf(app, sessionId)).filter(({ text }) => text.includes("wizard"));
    expect(spoken).toMatchObject([{ source: "M", text: expect.stringContaining("He began") }]);
  });

  test.concurrent("nothing that is said while muted is kept", async (context) => {
    const { app, pulse } = await appWithSound(context, system);
    expect((await app.cli(["record", "mute"])).stderr).toContain("Start a recording first");
    const { sessionId } = await app.owner.call("start_recording", {});
    await app.cli(["record", "mute"]);
    expect((await app.json("status")).sources[0].health).toBe("muted");
    await pulse.play("desk_room", joinPcm([tone(0.5), silence(1)]));
    await app.cli(["record", "unmute"]);
    await pulse.play("desk_room", joinPcm([tone(0.3), silence(0.3)]));
    await app.owner.call("stop_recording", {});
    expect(onsets(await storedAudio(app, sessionId, "M"))).toEqual([expect.toSatisfy((seconds) => seconds > 1.4)]);
  });
});
