import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { TestApp } from "../support/app.ts";

/** Results give local times. */
export const fixedZone = { TZ: "UTC" };

/** All that an owner stored in a library, as the product shows it. */
export async function libraryContents({ owner, scratch }: TestApp) {
  const sessions = [];
  for (const { sessionId, hasAudio } of (await owner.call("list_sessions", {})).sessions) {
    const path = join(scratch, `${sessionId}.wav`);
    if (hasAudio) await owner.call("save_export", { sessionId, format: "wav", path, overwrite: true });
    sessions.push({
      ...(await owner.call("get_session", { sessionId })),
      segments: (await owner.call("get_segments", { sessionId })).segments,
      audioHash: hasAudio ? createHash("sha256").update(readFileSync(path)).digest("hex") : null,
    });
  }
  const found = await owner.call("search_sessions", { query: "launch", sort: "oldest" });
  return {
    sessions,
    found: found.sessions.map((row) => row.sessionId),
    ...(await owner.call("list_speakers", {})),
    ...(await owner.call("get_vocabulary", {})),
    activity: (await owner.call("get_activity", {})).activity,
  };
}
