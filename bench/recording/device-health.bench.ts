// How soon the status shows each kind of trouble, on a PulseAudio server of its own.
import { join } from "node:path";
import { until } from "../../test/support/app.ts";
import { SoundServer } from "../../test/support/pulse.ts";
import { withWarmApp } from "../speech/product.ts";
import { printTable } from "../speech/table.ts";
import { readAudio } from "../support/meeting.ts";

const pulse = await SoundServer.start();
try {
  await withWarmApp(
    false,
    async (app) => {
      const rows = [];
      async function time(name: string, cause: () => unknown, shows: (microphone, system) => boolean) {
        const startedMs = performance.now();
        await cause();
        await until(async () => shows(...(await app.owner.call("get_status", {})).sources));
        rows.push([name, (performance.now() - startedMs) / 1000, "under 5"]);
      }
      const speech = readAudio(join("speech", "en", "1089-134686-0000.flac"));
      const speak = () => void pulse.play("desk_room", speech);
      const restore = () => pulse.addMicrophone("desk").then(() => pulse.pactl("set-default-source", "desk"));

      await time(
        "The microphone gives only silence",
        () => app.owner.call("start_recording", {}),
        (m) => m.health === "silent",
      );
      await time(
        "The microphone is removed",
        () => pulse.remove("desk"),
        (m) => m.health === "lost",
      );
      await time("It is back", restore, (m) => m.health !== "lost");
      await time(
        "The default output changes",
        () => pulse.pactl("set-default-sink", "desk_room"),
        (_, s) => s.device === "Monitor of desk_room",
      );
      await time("System audio is really the microphone", speak, (_, s) => s.health === "unavailable");
      printTable(["Until the status shows it", "Seconds", "Target"], rows);
    },
    pulse.env,
  );
} finally {
  await pulse.dispose();
}
