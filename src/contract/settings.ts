import { z } from "zod";
import { count, language } from "./fields.ts";

/** What `config` changes directly. Settings are stored in the clear, so none may hold a name or speech. */
export const preferences = z.strictObject({
  model: z.string().min(1).describe('Speech model: "auto", a catalogue name, a Whisper repository or a local path'),
  gpu: z.boolean().describe("Use the GPU when there is one"),
  modelIdleMinutes: z.number().positive().max(1440).describe("Unload the model after this long without work"),
  languages: z.array(language).max(20).describe("The languages spoken in your meetings; empty allows any"),
  speakerLabels: z.boolean().describe("Tell voices apart, and recognise named people"),
  microphone: z.string().min(1).describe('A device from `parrotscribe devices`, or "default"'),
  systemAudio: z.string().min(1).describe('A device from `parrotscribe devices`, or "default"'),
  silenceStopMinutes: z.number().min(0).max(1440).describe("Stop a recording after this much silence; 0 never stops"),
});

/** The rest have operations of their own, because changing them opens a listener or destroys data. */
export const settings = preferences.extend({
  mcpEnabled: z.boolean(),
  mcpHttpPort: z.int().min(0).max(65_535).describe("0 is off"),
  audioRetentionDays: count.describe("0 keeps everything"),
  transcriptRetentionDays: count.describe("0 keeps everything"),
});
export type Settings = z.infer<typeof settings>;

export const defaultSettings: Settings = {
  model: "auto",
  gpu: true,
  modelIdleMinutes: 5,
  languages: [],
  speakerLabels: true,
  microphone: "default",
  systemAudio: "default",
  silenceStopMinutes: 15,
  mcpEnabled: false,
  mcpHttpPort: 0,
  audioRetentionDays: 0,
  transcriptRetentionDays: 0,
};
