import type { z } from "zod";
import type { Access } from "../access/access.ts";
import type { Audit } from "../access/audit.ts";
import type { ClientRecord } from "../access/clients.ts";
import type { Viewer } from "../contract/access.ts";
import type { OperationSpec } from "../contract/operation.ts";
import type { OnProgress } from "../contract/progress.ts";
import type { Keeper } from "../library/keeper.ts";
import type { SearchIndex } from "../library/search/search-index.ts";
import type { Session } from "../library/sessions.ts";
import type { Speakers } from "../library/speakers/speakers.ts";
import type { Core } from "../platform/core.ts";
import type { Recorder } from "../recording/recorder.ts";
import type { Speech } from "../speech/speech.ts";
import type { Store } from "../store/store.ts";
import type { Vault } from "../store/vault.ts";
import type { McpControl } from "./hosts.ts";
import type { PageControl } from "./page.ts";

/** What exists only while the library is open. */
export interface OpenLibrary {
  store: Store;
  audit: Audit;
  search: SearchIndex;
  speakers: Speakers;
  recorder: Recorder;
  keeper: Keeper;
  close(): Promise<void>;
}

export interface Services extends Core {
  vault: Vault<OpenLibrary>;
  speech: Speech;
  access: Access;
  mcp: McpControl;
  page: PageControl;
  quit(): void;
}

/** What a handler gets. The gate has checked permissions already. */
export interface Context {
  readonly app: Services;
  /** Absent when the owner calls. */
  readonly client: ClientRecord | undefined;
  /** Always current: read it again after waiting. */
  readonly viewer: Viewer;
  /** Throws `library_unavailable` unless the library is open. */
  readonly library: OpenLibrary;
  /** Aborts when the caller leaves or the app quits, but never during a client's mutation. */
  readonly signal: AbortSignal;
  readonly onProgress: OnProgress;
  /** The session with this id, or `not_found` when there is none that the caller may see. */
  session(id: string): Session;
}

export type Handlers<Specs extends Record<string, OperationSpec>> = {
  [Name in keyof Specs]: (
    context: Context,
    input: z.output<Specs[Name]["input"]>,
  ) => z.output<Specs[Name]["output"]> | Promise<z.output<Specs[Name]["output"]>>;
};
