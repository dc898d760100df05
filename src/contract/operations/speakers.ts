import { z } from "zod";
import { count, name, nothing, segmentNumber, sessionId } from "../fields.ts";
import { operation } from "../operation.ts";

export const speakerOperations = {
  list_speakers: operation({
    class: "read",
    tool: { title: "List speakers", description: "Lists the named people, or every speaker of one session." },
    input: z.strictObject({ sessionId: sessionId.optional() }),
    output: z.object({
      speakers: z.array(
        z.object({ name: z.string(), sessionCount: count, talkSeconds: count, hasVoiceprint: z.boolean() }),
      ),
    }),
  }),
  /** Naming two speakers of a session alike merges them. */
  name_speaker: operation({
    class: "mutate",
    tool: {
      title: "Name a speaker",
      description: "Gives a session's speaker a name, and remembers the voice for later meetings.",
    },
    input: z.strictObject({ sessionId, speaker: name.describe('The current label, such as "Speaker 2"'), name }),
    output: z.object({ sessionId: z.string(), name: z.string(), hasVoiceprint: z.boolean() }),
  }),
  forget_speaker: operation({
    class: "destroy",
    tool: {
      title: "Forget a speaker",
      description: "Destroys a person's voiceprint and removes their name from labels.",
    },
    input: z.strictObject({ name }),
    output: z.object({ sessionCount: count }),
  }),
  rename_person: operation({ class: "mutate", input: z.strictObject({ name, newName: name }), output: nothing }),
  merge_speakers: operation({
    class: "mutate",
    input: z.strictObject({ sessionId, speaker: name, into: name }),
    output: nothing,
  }),
  reassign_segment: operation({
    class: "mutate",
    input: z.strictObject({ sessionId, segment: segmentNumber, speaker: name }),
    output: nothing,
  }),
};
