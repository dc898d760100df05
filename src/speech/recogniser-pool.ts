import type { Core } from "../platform/core.ts";
import { engineSpec } from "./models/install.ts";
import type { Model } from "./models/locate.ts";
import { Recogniser } from "./recogniser.ts";

interface Slot {
  recogniser?: Recogniser;
  users: number;
  idleTimer?: NodeJS.Timeout;
}

/** One child process for each model in use. An idle one exits, which gives back all its memory. */
export class RecogniserPool {
  /** Set when a process that used the GPU has crashed. The CPU then serves until the app restarts. */
  hasGpuFailed = false;
  private readonly slots = new Map<string, Slot>();
  private liveUsers = 0;

  constructor(private readonly core: Core) {}

  backendOf(model: Model): string | undefined {
    const recogniser = this.slots.get(model.folder)?.recogniser;
    return recogniser?.hasEnded ? undefined : recogniser?.backend;
  }

  /** `work` gets a function that gives the running process, and starts another after a crash. */
  async use(model: Model, isLive: boolean, work: (recogniser: () => Recogniser) => Promise<unknown>): Promise<void> {
    const slot = this.slots.get(model.folder) ?? { users: 0 };
    this.slots.set(model.folder, slot);
    clearTimeout(slot.idleTimer);
    slot.users++;
    if (isLive) this.countLive(1);
    try {
      await work(() => this.running(slot, model));
    } finally {
      if (isLive) this.countLive(-1);
      const idleMs = this.core.settings.current.modelIdleMinutes * 60_000;
      if (--slot.users === 0) slot.idleTimer = setTimeout(() => this.unload(model), idleMs).unref();
    }
  }

  /** Says whether the model is now unloaded, which one that is at work is not. */
  async unload(model: Model): Promise<boolean> {
    const slot = this.slots.get(model.folder);
    if (slot?.users) return false;
    this.slots.delete(model.folder);
    clearTimeout(slot?.idleTimer);
    await slot?.recogniser?.close();
    return true;
  }

  async close(): Promise<void> {
    await Promise.all([...this.slots.values()].map((slot) => slot.recogniser?.close()));
  }

  private running(slot: Slot, model: Model): Recogniser {
    const before = slot.recogniser;
    if (before?.hasEnded && before.spec.gpu) this.hasGpuFailed = true;
    const spec = engineSpec(model, this.core.settings.current.gpu && !this.hasGpuFailed);
    if (before && !before.hasEnded && (before.spec.gpu === spec.gpu || slot.users > 1)) return before;
    slot.recogniser = new Recogniser(spec, before?.hasEnded);
    void before?.close();
    this.countLive(0);
    return slot.recogniser;
  }

  private countLive(change: number): void {
    this.liveUsers += change;
    for (const { recogniser } of this.slots.values()) recogniser?.send({ type: "live", isLive: this.liveUsers > 0 });
  }
}
