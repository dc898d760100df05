import { SAMPLES_PER_MS } from "../../src/contract/audio.ts";
import { addComment } from "../../src/library/comments.ts";
import { appendSegments, speakerKeyFor } from "../../src/library/segments.ts";
import { updateSession } from "../../src/library/sessions.ts";
import type { Store } from "../../src/store/store.ts";
import type { TestApp } from "../support/app.ts";
import { seedAudio } from "../support/audio.ts";
import { seedSession } from "../support/library.ts";

// Invented meetings between roles, for the page's tests and its screenshots.

const MS_PER_CHAR = 62;
const DAY_MS = 86_400_000;

const planning: [string, string][] = [
  ["Me", "Let’s start with the launch. We said the twelfth of March. Does that date still hold?"],
  [
    "Engineering",
    "It holds for the desktop app. Offline sync is finished, and we closed the last data-loss bug on Tuesday.",
  ],
  [
    "Engineering",
    "What worries me is the migration. It takes nine minutes on the largest accounts, and people will think that it has hung.",
  ],
  [
    "Design",
    "We can fix that without making it faster. Show what is being moved, and let people keep reading while it runs.",
  ],
  ["Me", "I like that. How much work is it?"],
  ["Design", "The screens exist already. I can hand them over tomorrow."],
  ["Engineering", "Then three days for us, so the launch date is safe."],
  [
    "Speaker 4",
    "Support would like a week with the final build before it goes out. Last time we learned of the changes from customers.",
  ],
  ["Me", "That’s fair. We freeze on the fifth, and support gets the build on the same day."],
  ["Design", "One open question: do we announce the new pricing with the launch, or keep the two apart?"],
  ["Speaker 4", "Apart, please. If they come together, every question that we get will be about the price."],
  ["Engineering", "The billing changes will not be ready before April in any case."],
  ["Me", "Then pricing waits until April. I will tell finance today, and update the budget."],
];

const others: [daysAgo: number, title: string, minutes: number, speakers: string[], line: string, tags?: string[]][] = [
  [0, "Daily stand-up", 12, ["Me", "Engineering"], "The migration test passed on every account overnight."],
  [
    1,
    "Customer interview: onboarding",
    41,
    ["Customer", "Design", "Me"],
    "We only found the export a month after the launch, and by accident.",
    ["research"],
  ],
  [
    1,
    "Budget review",
    28,
    ["Finance", "Me"],
    "Hosting is under budget, so we can pay for the launch video.",
    ["finance"],
  ],
  [2, "Design critique", 53, ["Design", "Engineering", "Me"], "The empty state should say what to do next."],
  [3, "Hiring debrief", 24, ["Me", "Recruiting"], "Both candidates did well in the pairing exercise."],
  [
    12,
    "Incident review: sync outage",
    47,
    ["Engineering", "Support", "Me"],
    "The alert fired, but it went to a channel that nobody reads.",
  ],
  [
    16,
    "Roadmap for the next quarter",
    74,
    ["Me", "Design", "Finance"],
    "Nothing else ships until the launch is behind us.",
  ],
  [45, "Security audit kick-off", 35, ["Auditor", "Engineering"], "We start with the keys, and then the backups."],
];

/** A hum that swells and fades as syllables do, so that a waveform has something to show. */
export function murmur(durationMs: number): Int16Array {
  return Int16Array.from({ length: durationMs * SAMPLES_PER_MS }, (_, sample) => {
    const ms = sample / SAMPLES_PER_MS;
    const swell = Math.abs(Math.sin(ms / 410) * Math.sin(ms / 1130 + 1)) * 0.8 + 0.2 * Math.abs(Math.sin(ms / 97));
    return 9000 * swell * Math.sin(ms * 1.1);
  });
}

/** Gives the id of "Launch planning", which has audio and notes. */
export async function seedSampleLibrary(store: Store): Promise<string> {
  const morningMs = new Date().setHours(9, 30, 0, 0);
  others.forEach(([daysAgo, title, minutes, speakers, line, tags], index) => {
    const lines = speakers.map((speaker, turn): [string, string] => [speaker, turn === 0 ? line : "Agreed."]);
    const startedAtMs = morningMs - daysAgo * DAY_MS + (daysAgo && (8 - index) * 2_700_000);
    seedSession(store, {
      title,
      tags,
      lines,
      startedAtMs,
      durationMs: minutes * 60_000,
      private: title === "Hiring debrief" ? 1 : 0,
    });
  });

  const session = seedSession(store, {
    title: "Launch planning",
    tags: ["launch", "product"],
    startedAtMs: morningMs + 5_400_000,
  });
  let atMs = 0;
  const segments = planning.map(([speaker, text]) => {
    const startMs = atMs + 500;
    atMs = startMs + text.length * MS_PER_CHAR;
    return { startMs, endMs: atMs, source: "F" as const, speakerKey: speakerKeyFor(store, session, speaker), text };
  });
  appendSegments(store, session, segments);
  await seedAudio(store, session, { F: murmur(atMs) });
  updateSession(store, session, { durationMs: atMs, hasAudio: 1 });
  addComment(store, session, { author: "Owner", byAgent: false, segment: 7, text: "Check this estimate on Friday." });
  addComment(store, session, {
    author: "Assistant",
    byAgent: true,
    text: "The launch stays on 12 March, with a freeze on the 5th. Pricing waits until April.\n\nNext: Design hands over the migration screens, and you tell finance.",
  });
  return session.id;
}

/** Starts the app again on the sample library. */
export async function withSampleLibrary(app: TestApp, seedMore?: (store: Store) => void): Promise<string> {
  await app.owner.call("new_recovery_code", {});
  await app.stop();
  const sessionId = await app.withStore((store) => {
    if (seedMore) store.transaction(() => seedMore(store));
    return seedSampleLibrary(store);
  });
  await app.serve();
  return sessionId;
}
