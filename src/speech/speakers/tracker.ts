import type { Source } from "../../contract/audio.ts";
import type { HeardVoice, KnownVoice, TranscriptionJob } from "../transcription.ts";
import type { SpeakerModels } from "./models.ts";
import { PassageListener } from "./passage.ts";
import { best } from "./span.ts";
import { tuning } from "./tuning.ts";
import { combine, NO_VOICEPRINT, recognise, sameVoiceOdds, type Voiceprint } from "./voiceprint.ts";

interface Voice extends HeardVoice {
  source: Source;
  print: Voiceprint;
}

const MOST_VOICES = 50;

/** Tells voices apart while one job is transcribed. What it learns ends with the job. */
export class SpeakerTracker {
  private readonly voices: Voice[] = [];
  private readonly lastVoice = new Map<Source, Voice>();
  private readonly known: KnownVoice[];

  constructor(
    private readonly models: SpeakerModels,
    private readonly options: TranscriptionJob["speakers"],
  ) {
    this.known = options.known.filter((voice) => voice.modelHash === models.hash);
  }

  /** Call when speech starts at `startMs`. */
  passage(source: Source, startMs: number): PassageListener {
    return new PassageListener(this.models, startMs, {
      heard: () => this.voicesOn(source).map((voice) => voice.print),
      learn: (print) => this.learn(source, print),
    });
  }

  /** Those in the room and those on the call are different people. */
  private voicesOn(source: Source): Voice[] {
    return this.voices.filter((voice) => voice.source === source);
  }

  private learn(source: Source, print: Voiceprint): HeardVoice | undefined {
    const candidates = this.voicesOn(source);
    const closest = best(candidates, (voice) => sameVoiceOdds(voice.print, print));
    let voice = print.speechMs > 0 ? closest?.item : this.lastVoice.get(source);
    const isStranger = !closest || closest.score <= tuning.strangerOdds;
    const hasRoom = candidates.length < (this.options.count ?? MOST_VOICES);
    if (isStranger && hasRoom && print.speechMs >= (closest ? tuning.newVoiceMs : 1)) {
      voice = { id: this.options.firstVoiceId + this.voices.length, source, print: NO_VOICEPRINT };
      this.voices.push(voice);
    } else if (!voice || (voice.personKey !== undefined && (isStranger || print.speechMs === 0))) {
      // A guess may carry a number, but never a name.
      return undefined;
    }
    voice.print = combine([voice.print, print]);
    voice.personKey = recognise(voice.print, this.known, voice.personKey);
    this.lastVoice.set(source, voice);
    return { id: voice.id, personKey: voice.personKey };
  }
}
