import { z } from "zod";
import { count, name, nothing, segmentNumber, sessionId } from "../fields.ts";
import { operation } from "../operation.ts";

const speakerRow = z.object({ name: z.string(), sessionCount: count, talkSeconds: count, hasVoiceprint: z.boolean() });
export type SpeakerRow = z.infer<typeof speakerRow>;

export const speakerOperations = {
  list_speakers: operation({
    class: "read",
    tool: {
      title: "List speakers",
      description: "Lists the named people, or with sessionId every speaker of that session, by talk time.",
    },
    input: z.strictObject({
      sessionId: sessionId.optional(),
      limit: z.int().min(1).optional().describe("Default all"),
      offset: count.default(0),
    }),
    output: z.object({
      sessionId: z.string().optional(),
      isRelabelling: z.boolean().optional(),
      totalCount: count,
      hasMore: z.boolean(),
      speakers: z.array(speakerRow),
    }),
  }),
  name_speaker: operation({
    class: "mutate",
    tool: {
      title: "Name a speaker",
      description:
        "Names a session's speaker and remembers the voice for later meetings, so use it only when sure. Giving two speakers one name merges them.",
    },
    input: z.strictObject({ sessionId, speaker: name.describe('The current label, such as "Speaker 2"'), name }),
    output: z.object({ sessionId: z.string(), name: z.string(), hasVoiceprint: z.boolean() }),
  }),
  forget_speaker: operation({
    class: "destroy",
    tool: {
      title: "Forget a speaker",
      description: "Destroys a person's voiceprints and removes their name from labels, in the sessions that you see.",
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
