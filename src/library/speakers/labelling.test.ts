import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { scratchStore, seedSession } from "../../../test/support/library.ts";
import { appendSegments, readSegments } from "../segments.ts";
import { keepingNames } from "./carry-over.ts";
import { forgetPerson, mergeSpeakers, nameSpeaker, reassignSegment, renamePerson } from "./edits.ts";
import { requireSpeaker, speakersOf } from "./labels.ts";
import { listPeople } from "./listing.ts";
import { dropVoices, nextVoiceId, speakerKeyOfVoice } from "./live-labels.ts";
import { relabel } from "./relabel.ts";
import { knownVoices, nameOfPerson, saveVoiceprint } from "./voiceprints.ts";

let store: ReturnType<typeof scratchStore>;
beforeEach(() => {
  store = scratchStore();
});
afterEach(() => store.dispose());

/** A voice is its id, `[id, personKey]`, or a source that has no voices. Each segment lasts five seconds. */
function hear(session, ...voices) {
  for (const heard of voices) {
    const [id, personKey] = [heard].flat();
    const spoken = typeof id === "string" ? { source: id } : { source: "M", voice: { id, personKey } };
    const startMs = labels(session).length * 5000;
    const speakerKey = speakerKeyOfVoice(store, session, spoken);
    appendSegments(store, session, [{ ...spoken, startMs, endMs: startMs + 5000, text: "Hello.", speakerKey }]);
  }
  return session;
}

const meeting = (...voices) => hear(seedSession(store), ...voices);
const labels = (session) => readSegments(store, session.key).map(({ speaker }) => speaker.replace("Speaker ", "#"));
const pass = (session, ...groups) =>
  relabel(
    store,
    session,
    groups.map((it) => (it.segments ? it : { segments: it })),
  );
const remembered = () => knownVoices(store).map(({ personKey }) => nameOfPerson(store, personKey));

/** Names someone in a session of their own, and returns their key. */
function enrol(name, fields = {}) {
  const session = hear(seedSession(store, fields), 1);
  nameSpeaker(store, session, "Speaker 1", name);
  const speaker = requireSpeaker(store, session, name);
  saveVoiceprint(store, speaker, { direction: Float32Array.of(0.6, 0.8), speechMs: 5000 }, "model");
  return knownVoices(store).find(({ personKey }) => nameOfPerson(store, personKey) === name)?.personKey;
}

describe("while transcribing", () => {
  test("voices are numbered as they appear, and speech without one is labelled by source", () => {
    const session = meeting(7, 3, 7, "S", "M");
    expect(labels(session)).toEqual(["#1", "#2", "#1", "System audio", "Microphone"]);
    expect(nextVoiceId(store, session)).toBe(8);
  });

  test("a recognised name covers what the voice said before, and goes again with the verdict", () => {
    const ada = enrol("Ada");
    const session = meeting(1, 2, [2, ada]);
    expect(labels(session)).toEqual(["#1", "Ada", "Ada"]);
    expect(labels(hear(session, 2))).toEqual(["#1", "#2", "#2", "#2"]);
  });

  test("the owner's name outranks a recognised one, and its number is not given out again", () => {
    const session = meeting(1);
    nameSpeaker(store, session, "speaker 1", "Bo");
    expect(labels(hear(session, [1, enrol("Ada")], 2))).toEqual(["Bo", "Bo", "#2"]);
  });

  test("merged voices stay merged, and a named source stays named", () => {
    const session = meeting(1, 2, "S");
    mergeSpeakers(store, session, "Speaker 2", "Speaker 1");
    nameSpeaker(store, session, "System audio", "Client");
    expect(labels(hear(session, 2, "S", 3))).toEqual(["#1", "#1", "Client", "#1", "Client", "#3"]);
  });

  test("someone forgotten in mid-meeting is not named again", () => {
    const ada = enrol("Ada");
    const session = meeting([1, ada]);
    forgetPerson(store, "owner", "Ada");
    enrol("Bo");
    expect(labels(hear(session, [1, ada], [2, ada]))).toEqual(["#1", "#1", "#2"]);
  });
});

describe("the pass", () => {
  test("parts merged people and joins split ones, and labels keep their meaning", () => {
    const session = meeting(1, 2, 1, 1, 3, 2);
    pass(session, [2, 5, 6], [4], [1, 3]);
    expect(labels(session)).toEqual(["#1", "#2", "#1", "#4", "#2", "#2"]);
  });

  test("where the audio tells nothing, a segment follows its speaker", () => {
    const session = meeting(1, 1, 2, 2, [3, enrol("Ada")]);
    pass(session, [1, 2, 3]);
    expect(labels(session)).toEqual(["#1", "#1", "#1", "#1", "Ada"]);
  });

  test("gives and withdraws recognised names, and keeps them off unsure segments", () => {
    const [ada, bo] = [enrol("Ada"), enrol("Bo")];
    const session = meeting([1, ada], 2, 2);
    pass(session, [1], { segments: [2], personKey: bo }, { segments: [3], isUnsure: true });
    expect(labels(session)).toEqual(["#1", "Bo", "Microphone"]);
  });

  test("keeps the owner's names, merges and reassignments", () => {
    const session = meeting(1, 1, 2, 3, 4, 1, 5);
    nameSpeaker(store, session, "Speaker 1", "Ada");
    nameSpeaker(store, session, "Speaker 2", "Her twin");
    mergeSpeakers(store, session, "Speaker 4", "Speaker 3");
    reassignSegment(store, session, 6, "Cy");
    pass(session, { segments: [1, 2, 3, 6, 7], personKey: enrol("Bo") }, [4], [5]);
    expect(labels(session)).toEqual(["Ada", "Ada", "Her twin", "#3", "#3", "Cy", "Ada"]);
  });

  test("whatever it finds, named people and reassigned segments stay, and talk times add up", () => {
    const voices = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 10, maxLength: 10 });
    const property = fc.property(voices, voices, (live, found) => {
      const session = meeting(...live);
      reassignSegment(store, session, 10, "Cy");
      nameSpeaker(store, session, "Speaker 1", "Ada");
      pass(session, ...[1, 2, 3, 4].map((voice) => found.flatMap((it, at) => (it === voice ? at + 1 : []))));
      expect(labels(session)).toContain("Ada");
      expect(labels(session)[9]).toBe("Cy");
      expect(speakersOf(store, session).reduce((ms, { talkMs }) => ms + talkMs, 0)).toBe(50_000);
    });
    store.transaction(() => fc.assert(property, { seed: 1 }));
  });
});

describe("corrections", () => {
  test("a wrong name takes its voiceprint along to the right one", () => {
    enrol("Ada");
    nameSpeaker(store, { key: 1, id: "" }, "Ada", "Bo");
    expect(remembered()).toEqual(["Bo"]);
    expect([...knownVoices(store)[0].voiceprint]).toEqual([...Float32Array.of(0.6, 0.8)]);
  });

  test("renaming reaches every session, and an existing name joins two people", () => {
    const session = meeting([1, enrol("Ada")], [2, enrol("A. Byron")]);
    renamePerson(store, "a. byron", "Ada");
    renamePerson(store, "Ada", "ADA");
    expect(labels(session)).toEqual(["ADA", "ADA"]);
    expect(listPeople(store, "owner")).toEqual([
      { name: "ADA", sessionCount: 3, talkSeconds: 20, hasVoiceprint: true },
    ]);
  });

  test("a voiceprint outlives its session until the person is forgotten", () => {
    enrol("Ada");
    store.sql("DELETE FROM sessions").run();
    expect(listPeople(store, "owner")).toEqual([{ name: "Ada", sessionCount: 0, talkSeconds: 0, hasVoiceprint: true }]);
    expect(listPeople(store, {})).toEqual([]);
    expect(forgetPerson(store, "owner", "ada")).toBe(0);
    expect(store.sql("SELECT * FROM people, voiceprints").all()).toEqual([]);
    expect(listPeople(store, "owner")).toEqual([]);
  });

  test("a client neither sees nor forgets what is in hidden sessions", () => {
    const session = meeting([1, enrol("Ada", { private: 1 })]);
    enrol("Bo", { private: 1 });
    expect(listPeople(store, {})).toEqual([{ name: "Ada", sessionCount: 1, talkSeconds: 5, hasVoiceprint: false }]);
    expect(() => forgetPerson(store, {}, "Bo")).toThrow('Nobody is named "Bo"');
    expect(forgetPerson(store, {}, "Ada")).toBe(1);
    expect(labels(session)).toEqual(["#1"]);
    expect(labels({ key: 1 })).toEqual(["Ada"]);
    expect(remembered()).toEqual(["Ada", "Bo"]);
  });

  test("mistakes are refused with the reason", () => {
    const session = meeting(1);
    expect(() => requireSpeaker(store, session, "Speaker 2")).toThrow('no speaker "Speaker 2"');
    expect(() => mergeSpeakers(store, session, "Speaker 1", "speaker 1")).toThrow("the same speaker");
    expect(() => reassignSegment(store, session, 2, "Ada")).toThrow("no segment 2");
    expect(() => renamePerson(store, "Speaker 1", "Ada")).toThrow("not a person's name");
    expect(() => renamePerson(store, "Nobody", "Ada")).toThrow('Nobody is named "Nobody"');
  });

  test("names and reassignments carry over to a new transcript", () => {
    const session = meeting(1, 2, 1, 1);
    nameSpeaker(store, session, "Speaker 1", "Ada");
    reassignSegment(store, session, 4, "Cy");
    keepingNames(store, session, () => {
      store.connection.exec(
        "DELETE FROM segments; DELETE FROM session_speakers; UPDATE sessions SET segment_count = 0",
      );
      dropVoices(store, session);
      hear(session, 5, 6, 5, 5);
    });
    expect(labels(session)).toEqual(["Ada", "#2", "Ada", "Cy"]);
  });
});
