import { ProductError } from "../contract/errors.ts";
import type { speakerOperations } from "../contract/operations/speakers.ts";
import { isName } from "../library/speakers/labels.ts";
import { listPeople, listSessionSpeakers } from "../library/speakers/listing.ts";
import { isPassPending } from "../library/speakers/tasks.ts";
import { withinBudget } from "./budget.ts";
import type { Handlers } from "./context.ts";

export const speakerHandlers: Handlers<typeof speakerOperations> = {
  list_speakers: (context, { sessionId, limit = Infinity, offset }) => {
    const { library, viewer } = context;
    const session = sessionId === undefined ? undefined : context.session(sessionId);
    const all = session ? listSessionSpeakers(library.store, viewer, session) : listPeople(library.store, viewer);
    const isRelabelling = session && !context.app.speech.speakerModels.note && isPassPending(library.store, session);
    return withinBudget(context, all.slice(offset, offset + limit), (speakers) => ({
      sessionId,
      isRelabelling,
      totalCount: all.length,
      hasMore: offset + speakers.length < all.length,
      speakers,
    }));
  },
  name_speaker: async ({ client, library, session }, { sessionId, speaker, name }) => {
    // Taking a name away destroys a voiceprint, for which a client may need approval.
    if (client && !isName(name)) {
      throw new ProductError("invalid_arguments", `"${name}" is not a name. To remove a name, use forget_speaker.`);
    }
    return { sessionId, ...(await library.speakers.name(session(sessionId), speaker, name)) };
  },
  forget_speaker: async ({ library, viewer }, { name }) => {
    const sessionCount = library.speakers.forget(viewer, name);
    await library.keeper.shredder.destroy();
    return { sessionCount };
  },
  rename_person: ({ library }, { name, newName }) => {
    library.speakers.rename(name, newName);
    return {};
  },
  merge_speakers: ({ library, session }, { sessionId, speaker, into }) => {
    library.speakers.merge(session(sessionId), speaker, into);
    return {};
  },
  reassign_segment: ({ library, session }, { sessionId, segment, speaker }) => {
    library.speakers.reassign(session(sessionId), segment, speaker);
    return {};
  },
};
