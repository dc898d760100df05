import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { ProductError } from "../../contract/errors.ts";
import type { OnProgress, Progress } from "../../contract/progress.ts";
import type { Core } from "../../platform/core.ts";
import { FALLBACK_MODEL, suitableModel, unknownLanguages } from "./catalogue.ts";
import { install, isDamaged, isInstalled } from "./install.ts";
import { locateModel, type Model } from "./locate.ts";

export interface Choice {
  model: Model;
  /** The app chose it, and so may choose another. */
  isAutomatic: boolean;
  /** Why it is not the model that suits best. */
  note?: string;
}

export interface Wish {
  model?: string;
  languages?: string[];
}

interface Installation {
  done: Promise<void>;
  watchers: Set<OnProgress>;
  progress?: Progress;
}

const ANNOUNCE_EVERY_MS = 1000;

/** While this file exists the model is passed over, so that starts are quick and need no network. */
const setbackPath = (model: Model): string => `${model.folder}.unavailable.txt`;

/** Decides which model to use, and has it installed. */
export class ModelShelf {
  private readonly installations = new Map<string, Installation>();

  constructor(
    private readonly core: Core,
    private readonly closing: AbortSignal,
  ) {}

  get isBusy(): boolean {
    return this.installations.size > 0;
  }

  get progress(): Progress | undefined {
    return [...this.installations.values()].find((installation) => installation.progress)?.progress;
  }

  isInstalling(model: Model): boolean {
    return this.installations.has(model.folder);
  }

  locate(name: string): Model {
    return locateModel(this.core.home.cache, name);
  }

  nameFor(wish: Wish): string {
    return wish.model || process.env.PARROTSCRIBE_MODEL || this.core.settings.current.model;
  }

  choose(wish: Wish = {}): Choice {
    const name = this.nameFor(wish);
    const languages = wish.languages ?? this.core.settings.current.languages;
    if (name !== "auto") {
      const model = this.locate(name);
      const unknown = unknownLanguages(model.name, languages).join(", ");
      const note = `${model.name} does not know ${unknown}. \`parrotscribe models use auto\` chooses a model that does.`;
      return { model, isAutomatic: false, note: unknown ? note : undefined };
    }
    const best = this.locate(suitableModel(languages));
    if (isInstalled(best) || !existsSync(setbackPath(best))) return { model: best, isAutomatic: true };
    const reason = readFileSync(setbackPath(best), "utf8");
    const note = `Using ${FALLBACK_MODEL} in place of ${best.name}. ${reason} To try again, run \`parrotscribe models download ${best.name}\`.`;
    return { model: this.locate(FALLBACK_MODEL), isAutomatic: true, note };
  }

  /** Gives an installed model. Only an automatic choice gives way to the fallback. */
  async provide(wish: Wish, onProgress?: OnProgress): Promise<Choice> {
    const choice = this.choose(wish);
    try {
      await this.install(choice.model, onProgress);
      return choice;
    } catch (error) {
      if (!choice.isAutomatic || choice.model.name === FALLBACK_MODEL || !(error instanceof ProductError)) throw error;
      // If this fails too, as it does offline, nothing is held against the better model.
      await this.install(this.locate(FALLBACK_MODEL), onProgress);
      mkdirSync(dirname(setbackPath(choice.model)), { recursive: true });
      writeFileAtomic.sync(setbackPath(choice.model), error.message.replace(/ Check the connection.*/, ""));
      const fallback = this.choose(wish);
      this.core.events.emit({ type: "changed", topic: "models" });
      if (fallback.note) this.core.events.emit({ type: "notice", message: fallback.note });
      return fallback;
    }
  }

  private async install(model: Model, onProgress?: OnProgress): Promise<void> {
    if (await isDamaged(model)) {
      const message = "The speech model's files are damaged, so it is being installed again.";
      this.core.events.emit({ type: "notice", message });
    } else if (isInstalled(model)) return;
    const installation = this.installations.get(model.folder) ?? this.begin(model);
    if (onProgress) installation.watchers.add(onProgress);
    await installation.done;
  }

  private begin(model: Model): Installation {
    let changedAt = 0;
    const changed = () => {
      changedAt = performance.now();
      for (const topic of ["models", "status"] as const) this.core.events.emit({ type: "changed", topic });
    };
    const onProgress = (progress: Progress) => {
      installation.progress = progress;
      for (const watcher of installation.watchers) watcher(progress);
      if (performance.now() - changedAt > ANNOUNCE_EVERY_MS) changed();
    };
    const done = install(this.core.home.cache, model, { onProgress, signal: this.closing })
      .then(() => rmSync(setbackPath(model), { force: true }))
      .finally(() => {
        this.installations.delete(model.folder);
        changed();
      });
    const installation: Installation = { done, watchers: new Set() };
    this.installations.set(model.folder, installation);
    changed();
    return installation;
  }
}
