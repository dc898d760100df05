import { localIso } from "../../contract/dates.ts";
import type { Retention, RetentionEffect } from "../../contract/operations/keeping.ts";
import type { Core } from "../../platform/core.ts";
import { logBug } from "../../platform/log.ts";
import type { Store } from "../../store/store.ts";
import type { Doomed, Shredder } from "../deletion/shredder.ts";
import { readableRow } from "../session-rows.ts";
import type { SessionRef } from "../sessions.ts";

const DAY_MS = 86_400_000;
const SWEEP_INTERVAL_MS = 3_600_000;
/** A wrong clock looks just like a computer that was off, so after a longer step the owner is asked. */
const BELIEVED_STEP_DAYS = 14;
const EXAMPLES = 10;

const keepsEverything = (periods: Retention): boolean =>
  periods.audioRetentionDays + periods.transcriptRetentionDays === 0;

/** Deletes audio and sessions once they are older than the owner's periods. */
export class RetentionKeeper {
  #timer: NodeJS.Timeout | undefined;
  #hasWarned = false;

  constructor(private readonly parts: { core: Core; store: Store; shredder: Shredder }) {}

  async start(): Promise<void> {
    this.#timer = setInterval(() => this.sweep().catch(logBug), SWEEP_INTERVAL_MS).unref();
    await this.sweep();
  }

  close(): void {
    clearInterval(this.#timer);
  }

  get periods(): Retention {
    const { audioRetentionDays, transcriptRetentionDays } = this.parts.core.settings.current;
    return { audioRetentionDays, transcriptRetentionDays };
  }

  get pausedBecause(): string | undefined {
    if (keepsEverything(this.periods)) return undefined;
    const believedMs = this.parts.store.sql<number>("SELECT at_ms FROM retention_clock").pluck().get();
    const remedy = "Nothing is deleted until you confirm the periods with `parrotscribe retention --confirm`.";
    if (believedMs === undefined) return `The retention periods were not chosen for this library. ${remedy}`;
    if (Math.abs(Date.now() - believedMs) <= BELIEVED_STEP_DAYS * DAY_MS) return undefined;
    return `The date has jumped since ${localIso(believedMs).slice(0, 10)}, so the clock may be wrong. ${remedy}`;
  }

  /** What choosing these periods now would destroy. */
  preview(periods: Retention): RetentionEffect {
    return this.#describe(this.#expired(periods, "meeting"));
  }

  async choose(periods: Retention): Promise<RetentionEffect> {
    const { core, store, shredder } = this.parts;
    const doomed = this.#expired(periods, "meeting");
    const effect = this.#describe(doomed);
    core.settings.update(periods);
    if (keepsEverything(periods)) store.sql("DELETE FROM retention_clock").run();
    else store.sql("REPLACE INTO retention_clock VALUES (1, ?)").run(Date.now());
    this.#hasWarned = false;
    if (effect.deleted + effect.losingAudio > 0) await shredder.destroy(doomed);
    return effect;
  }

  async sweep(): Promise<void> {
    const { core, store, shredder } = this.parts;
    if (keepsEverything(this.periods)) return;
    const pausedBecause = this.pausedBecause;
    if (pausedBecause) {
      if (!this.#hasWarned) core.events.emit({ type: "notice", message: pausedBecause });
      this.#hasWarned = true;
      return;
    }
    store.sql("UPDATE retention_clock SET at_ms = max(at_ms, ?)").run(Date.now());
    // The owner has seen no preview of this, so an old meeting imported yesterday gets its whole period.
    const doomed = this.#expired(this.periods, "arrival");
    if (doomed.sessions.length + doomed.audioOf.length > 0) await shredder.destroy(doomed);
  }

  #expired(periods: Retention, countFrom: "meeting" | "arrival"): Required<Doomed> {
    const olderThan = (days: number, needsAudio: boolean): SessionRef[] =>
      days === 0
        ? []
        : this.parts.store
            .sql<SessionRef>(
              `SELECT s.key, s.id FROM sessions s LEFT JOIN arrivals a ON a.session_key = s.key
               WHERE s.state = 'complete' AND s.has_audio >= ? AND max(s.started_at_ms + s.duration_ms, coalesce(a.at_ms, 0) * ?) < ?
               ORDER BY s.started_at_ms DESC`,
            )
            .all(Number(needsAudio), Number(countFrom === "arrival"), Date.now() - days * DAY_MS);
    const sessions = olderThan(periods.transcriptRetentionDays, false);
    const keys = new Set(sessions.map(({ key }) => key));
    return { sessions, audioOf: olderThan(periods.audioRetentionDays, true).filter(({ key }) => !keys.has(key)) };
  }

  #describe({ sessions, audioOf }: Required<Doomed>): RetentionEffect {
    const examples = [...sessions, ...audioOf]
      .slice(0, EXAMPLES)
      .flatMap(({ key }) => readableRow(this.parts.store, key) ?? []);
    return { deleted: sessions.length, losingAudio: audioOf.length, examples };
  }
}
