import { setImmediate as nextTurn } from "node:timers/promises";
import type { Viewer } from "../../contract/access.ts";
import type { Core } from "../../platform/core.ts";
import { logBug } from "../../platform/log.ts";
import type { SpeakerModelFiles } from "../../speech/speakers/models.ts";
import type { Speech } from "../../speech/speech.ts";
import type { TranscriptionJob } from "../../speech/transcription.ts";
import type { Store } from "../../store/store.ts";
import { announce, type SessionRef, sessionByKey } from "../sessions.ts";
import { keepingNames } from "./carry-over.ts";
import { forgetPerson, mergeSpeakers, nameSpeaker, reassignSegment, renamePerson } from "./edits.ts";
import { speakersOf } from "./labels.ts";
import { enrol, findVoiceGroups } from "./listening.ts";
import { dropVoices, type Heard, labelOfVoice, nextVoiceId, speakerKeyOfVoice } from "./live-labels.ts";
import { relabel } from "./relabel.ts";
import { failTask, finishTask, nextTask, queueStaleVoiceprints, queueTask, type Task, withdrawPass } from "./tasks.ts";
import { hasVoiceprint, knownVoices } from "./voiceprints.ts";

/** Naming a speaker does not wait for a download. */
const MODEL_WAIT_MS = 10_000;

/** Who said what: labels while a session is transcribed, the pass after it, and the owner's corrections. */
export class Speakers {
  readonly #store: Store;
  readonly #closing = new AbortController();
  #working: Promise<unknown> = Promise.resolve();
  #isWakeQueued = false;

  constructor(readonly parts: { core: Core; store: Store; speech: Pick<Speech, "speakerModels"> }) {
    this.#store = parts.store;
  }

  async start(): Promise<void> {
    this.#wake();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#working;
  }

  /** `count` is how many people speak, if the owner has said. */
  forJob(session: SessionRef, count?: number): TranscriptionJob["speakers"] {
    return { known: knownVoices(this.#store), count, firstVoiceId: nextVoiceId(this.#store, session) };
  }

  /** The speaker of a newly confirmed segment. Call it in the transaction that stores the segment. */
  keyOf(session: SessionRef, heard: Heard): number {
    return speakerKeyOfVoice(this.#store, session, heard);
  }

  /** The label for text that is not confirmed yet. */
  labelOf(session: SessionRef, heard: Heard): string {
    return labelOfVoice(this.#store, session, heard);
  }

  /** Call it in the transaction that completes a session's transcript. */
  queuePass(session: SessionRef, count?: number): void {
    dropVoices(this.#store, session);
    if (!this.parts.core.settings.current.speakerLabels) return;
    queueTask(this.#store, session, "relabel", count);
    this.#wake();
  }

  /** Runs `replace`, which stores a new transcript in place of the old, and keeps what the owner set. */
  keepingNames(session: SessionRef, replace: () => void): void {
    keepingNames(this.#store, session, replace);
  }

  /** Call it once the old segments are deleted, when a session is transcribed again. */
  startOver(session: SessionRef): void {
    dropVoices(this.#store, session);
    withdrawPass(this.#store, session);
    this.#store
      .sql(
        `DELETE FROM session_speakers WHERE session_key = ? AND segment_count = 0
         AND key NOT IN (SELECT speaker_key FROM voiceprints WHERE speaker_key IS NOT NULL)`,
      )
      .run(session.key);
  }

  /** Answers when the voiceprint is taken, unless the model is still to come: then that happens later. */
  async name(session: SessionRef, label: string, name: string): Promise<{ name: string; hasVoiceprint: boolean }> {
    const store = this.#store;
    const speaker = nameSpeaker(store, session, label, name);
    const files = await this.parts.speech.speakerModels.ready(AbortSignal.timeout(MODEL_WAIT_MS));
    // The name is stored, and the queued task tries again, so a failure here is not the caller's.
    if (files) await enrol({ store, session, files, signal: this.#closing.signal }, speaker.key).catch(logBug);
    this.#edited();
    return { name: speaker.label, hasVoiceprint: hasVoiceprint(store, speaker.key) };
  }

  merge(session: SessionRef, label: string, intoLabel: string): void {
    mergeSpeakers(this.#store, session, label, intoLabel);
    this.#edited();
  }

  reassign(session: SessionRef, segment: number, label: string): void {
    reassignSegment(this.#store, session, segment, label);
    this.#edited();
  }

  rename(name: string, newName: string): void {
    renamePerson(this.#store, name, newName);
    this.#edited();
  }

  /** Returns how many sessions lost the name. */
  forget(viewer: Viewer, name: string): number {
    const sessionCount = forgetPerson(this.#store, viewer, name);
    this.#edited();
    return sessionCount;
  }

  #edited(): void {
    this.#store.events.emit({ type: "changed", topic: "speakers" });
    this.#wake();
  }

  #wake(): void {
    if (this.#isWakeQueued) return;
    this.#isWakeQueued = true;
    this.#working = this.#working.then(() => this.#work()).catch(logBug);
  }

  async #work(): Promise<void> {
    const { signal } = this.#closing;
    await nextTurn();
    this.#isWakeQueued = false;
    if (signal.aborted || !nextTask(this.#store)) return;
    const files = await this.parts.speech.speakerModels.ready(signal);
    if (!files || signal.aborted) return;
    queueStaleVoiceprints(this.#store, files.hash);
    for (let task = nextTask(this.#store); task && !signal.aborted; task = nextTask(this.#store)) {
      try {
        await this.#run(task, files);
      } catch (error) {
        if (signal.aborted) return;
        logBug(error);
        failTask(this.#store, task);
      }
      await nextTurn();
    }
  }

  async #run(task: Task, files: SpeakerModelFiles): Promise<void> {
    const store = this.#store;
    const session = sessionByKey(store, task.sessionKey) as SessionRef;
    const listening = { store, session, files, signal: this.#closing.signal };
    if (task.kind === "enrol") {
      for (const { key } of speakersOf(store, session)) await enrol(listening, key);
      finishTask(store, task);
    } else {
      const groups = await findVoiceGroups(listening, task.speakerCount ?? undefined);
      store.transaction(() => {
        if (!finishTask(store, task)) return;
        relabel(store, session, groups);
        queueTask(store, session, "enrol");
      });
      announce(store, "session", session);
    }
    store.events.emit({ type: "changed", topic: "speakers" });
  }
}
