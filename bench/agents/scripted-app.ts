// The real app, with its parent in the recogniser's place: only from inside is it known when a segment was stored.
import { startApp } from "../../src/app/app.ts";
import { appendSegments, speakerKeyFor } from "../../src/library/segments.ts";
import { createSession } from "../../src/library/sessions.ts";
import { findHome } from "../../src/platform/home.ts";
import type { Phrase } from "./support.ts";

const app = await startApp(findHome(), process.env.PARROTSCRIBE_PASSPHRASE, () => {});
const { store } = app.services.vault.library;
const session = createSession(store, { kind: "recording", state: "recording", title: "Live", startedAtMs: Date.now() });

process.on("message", ({ speaker, ...phrase }: Phrase) => {
  appendSegments(store, session, [{ ...phrase, source: "S", speakerKey: speakerKeyFor(store, session, speaker) }]);
  const storedAtMs = Number(process.hrtime.bigint()) / 1e6;
  setTimeout(() => process.send?.(storedAtMs), 0);
});
process.on("disconnect", () => app.stop().then(() => process.exit()));
process.send?.("ready");
