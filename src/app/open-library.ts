import { Audit } from "../access/audit.ts";
import { Keeper } from "../library/keeper.ts";
import { SearchIndex } from "../library/search/search-index.ts";
import { Speakers } from "../library/speakers/speakers.ts";
import type { OpenLibrary, Services } from "../operations/context.ts";
import { logBug } from "../platform/log.ts";
import { Recorder } from "../recording/recorder.ts";
import type { Store } from "../store/store.ts";

export function openLibrary(core: Services, store: Store): OpenLibrary {
  const { speech, access } = core;
  access.clients.openProfiles(store.masterKey);
  const audit = new Audit(store);
  const search = new SearchIndex({ store });
  const speakers = new Speakers({ core, store, speech });
  const recorder = new Recorder({ core, store, speech, speakers });
  const keeper = new Keeper({ core, store, search });

  // Each part resumes its own unfinished work. One that cannot must not keep the owner from the rest.
  const parts = [search, speakers, recorder, keeper];
  for (const part of parts) part.start().catch(logBug);

  async function close(): Promise<void> {
    for (const part of parts.toReversed()) await part.close().catch(logBug);
    audit.flush();
  }
  return { store, audit, search, speakers, recorder, keeper, close };
}
