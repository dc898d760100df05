import type { Act } from "../access/audit.ts";
import type { ClientRecord } from "../access/clients.ts";
import { levels, type Verdict } from "../access/levels.ts";
import { ProductError } from "../contract/errors.ts";
import type { OperationSpec } from "../contract/operation.ts";
import {
  type InputOf,
  isOperationName,
  type OperationName,
  type OutputOf,
  operations,
} from "../contract/operations.ts";
import type { OnProgress } from "../contract/progress.ts";
import { findSession, requireSession } from "../library/sessions.ts";
import { explain } from "../platform/failures.ts";
import { describeIssues } from "../platform/json-file.ts";
import type { Context, Services } from "./context.ts";
import { disclosureOf } from "./disclosure.ts";
import { handlers } from "./handlers.ts";

export type Caller = "owner" | { clientId: string };

export interface CallOptions {
  /** Aborts when the caller cancels or disconnects. */
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

interface Call {
  name: OperationName;
  spec: OperationSpec;
  input: { sessionId?: string; name?: string };
}

const never = new AbortController().signal;
const isMutation = (spec: OperationSpec): boolean => spec.class === "mutate" || spec.class === "destroy";

/** The one way to any operation, for every caller and transport. */
export class Gate {
  readonly #calls = new Map<AbortController, Promise<unknown>>();
  #closed = false;

  constructor(private readonly app: Services) {}

  /** Rejects only with a `ProductError`, whose message is safe to pass on. */
  call<Name extends OperationName>(
    caller: Caller,
    name: Name,
    input: InputOf<Name>,
    options?: CallOptions,
  ): Promise<OutputOf<Name>>;
  call(caller: Caller, name: string, input: unknown, options?: CallOptions): Promise<unknown>;
  async call(caller: Caller, name: string, input: unknown, options: CallOptions = {}): Promise<unknown> {
    if (this.#closed)
      throw new ProductError("not_running", "parrotscribe is shutting down. Start it again with `parrotscribe`.");
    const ended = new AbortController();
    const end = (): void => ended.abort();
    const causes = [
      options.signal ?? never,
      caller === "owner" ? never : this.app.access.clients.revocation(caller.clientId),
    ];
    const watched = causes.filter((cause) => cause !== never);
    for (const cause of watched) cause.addEventListener("abort", end);
    if (watched.some((cause) => cause.aborted)) end();

    const result =
      caller === "owner"
        ? this.#callAsOwner(name, input, { ...options, signal: ended.signal })
        : this.#callAsClient(caller.clientId, name, input, ended.signal);
    this.#calls.set(ended, result);
    try {
      return await result;
    } catch (error) {
      const wasCancelled = ended.signal.aborted && (error as Error | undefined)?.name === "AbortError";
      throw wasCancelled
        ? new ProductError("not_running", "The call was cancelled, or parrotscribe quit. Call again.")
        : explain(error);
    } finally {
      this.#calls.delete(ended);
      for (const cause of watched) cause.removeEventListener("abort", end);
    }
  }

  /** Refuses new calls, ends those that wait, and resolves when the mutations under way have finished. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const call of this.#calls.keys()) call.abort();
    await Promise.allSettled(this.#calls.values());
  }

  async #callAsOwner(name: string, input: unknown, options: CallOptions): Promise<unknown> {
    if (!isOperationName(name)) {
      throw new ProductError(
        "not_found",
        "The running app has no such operation. Run `parrotscribe quit`, and try again.",
      );
    }
    const call = validate(name, input, "owner");
    const context = this.#context(undefined, options);
    const isAudited = call.spec.class === "destroy" || (call.spec.class === "mutate" && call.spec.tool);
    let finish: Finish | undefined;
    try {
      if (isAudited) finish = this.app.vault.ifOpen?.audit.begin(name);
    } catch (error) {
      // On a full disk the owner must still be able to stop a recording and to delete.
      explain(error);
    }
    return runAudited(call, context, finish);
  }

  async #callAsClient(clientId: string, name: string, input: unknown, callerLeft: AbortSignal): Promise<unknown> {
    const { clients, rateLimits } = this.app.access;
    const client = this.#authenticate(clientId);
    clients.noteUse(client);
    if (!isOperationName(name) || !operations[name].tool) {
      throw new ProductError("not_found", "There is no such tool. List the tools to see their names.");
    }
    const act: Act = { client, tool: name };
    try {
      if (client.rateLimited) await rateLimits.count(clientId, name, operations[name].class);
      const call = validate(name, withoutNulls(input), "client");
      const context = this.#context(clientId, { signal: isMutation(call.spec) ? never : callerLeft });
      const { sessionId } = call.input;
      const store = this.app.vault.ifOpen?.store;
      // The owner's log names what was aimed at, even when the client may not see it.
      if (isMutation(call.spec) && sessionId && store) act.sessionId = findSession(store, "owner", sessionId)?.id;
      const verdict = this.#verdict(clientId, call.spec);
      if (!isMutation(call.spec)) return await this.#read(call, context, act);

      const { audit } = context.library;
      if (verdict === "ask") {
        const target = sessionId ? context.session(sessionId) : undefined;
        const request = { client: client.name, tool: name, action: call.spec.tool?.title ?? name };
        await this.app.access.approvals.ask({ ...request, target: target?.title ?? call.input.name ?? "" }, callerLeft);
        this.#verdict(clientId, call.spec);
      }
      return await runAudited(call, context, audit.begin(name, act));
    } catch (error) {
      if (error instanceof ProductError && refusals.has(error.code)) this.app.vault.ifOpen?.audit.note("refused", act);
      throw error;
    }
  }

  async #read(call: Call, context: Context, act: Act): Promise<unknown> {
    const { access, vault } = this.app;
    const clientId = act.client.id;
    if (call.name === "live_transcript") access.noteListening(clientId);
    const result = await run(call, context);
    // The owner may have changed their mind while a poll waited.
    this.#verdict(clientId, call.spec);
    if (call.spec.class === "status") return result;

    const { sessionIds, excerptWords } = disclosureOf(result);
    const { level, bulkGuarded } = this.#authenticate(clientId);
    if (bulkGuarded && level !== "trusted") {
      // A session's comments hold its recaps, so they count as its text.
      const readsText = call.name === "read_transcript" || (result as { comments?: unknown[] }).comments?.length;
      if (readsText) access.bulkGuard.countSession(clientId, sessionIds[0]);
      access.bulkGuard.countExcerpts(clientId, excerptWords);
    }
    for (const sessionId of sessionIds.length > 0 ? sessionIds : [undefined])
      vault.ifOpen?.audit.note("read", { ...act, sessionId });
    return result;
  }

  #authenticate(clientId: string): ClientRecord {
    const client = this.app.access.clients.find(clientId);
    if (client) return client;
    throw new ProductError("access_disabled", "This client's access has ended. Ask the owner to connect it again.");
  }

  #verdict(clientId: string, spec: OperationSpec): Exclude<Verdict, "refuse"> {
    const { level } = this.#authenticate(clientId);
    const verdict = levels[level][spec.class];
    if (verdict !== "refuse") return verdict;
    if (level === "disabled") {
      throw new ProductError(
        "access_disabled",
        "The owner has disabled this client. Ask them to raise its level in parrotscribe.",
      );
    }
    throw new ProductError(
      "not_permitted",
      "This client may not delete anything. Ask the owner to do it in parrotscribe.",
    );
  }

  #context(clientId: string | undefined, { signal = never, onProgress = () => {} }: CallOptions): Context {
    const { app } = this;
    let client = clientId === undefined ? undefined : this.#authenticate(clientId);
    const context: Context = {
      app,
      signal,
      onProgress,
      get client() {
        // A mutation under way finishes on the last terms known, even after a revocation.
        client = client && (app.access.clients.find(client.id) ?? client);
        return client;
      },
      get viewer() {
        return context.client?.scope ?? "owner";
      },
      get library() {
        return app.vault.library;
      },
      session: (id) => requireSession(context.library.store, context.viewer, id),
    };
    return context;
  }
}

type Finish = (outcome: "succeeded" | "failed", sessionId?: string) => void;

const refusals = new Set(["access_disabled", "not_permitted", "approval_denied", "rate_limited", "bulk_limit"]);

/** Models often write null for an argument that they mean to leave out. */
function withoutNulls(input: unknown): unknown {
  if (typeof input !== "object" || input === null || Array.isArray(input)) return input;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
}

function validate(name: OperationName, input: unknown, caller: "owner" | "client"): Call {
  const spec: OperationSpec = operations[name];
  const parsed = spec.input.safeParse(input ?? {});
  if (parsed.success) return { name, spec, input: parsed.data };
  const known = Object.keys(spec.input.shape).join(", ") || "none";
  // The owner knows flags and fields, not these names.
  const hint = caller === "client" ? ` (arguments: ${known})` : "";
  throw new ProductError("invalid_arguments", `${describeIssues(parsed.error)}. Correct that and try again${hint}.`);
}

async function run({ name, input }: Call, context: Context): Promise<unknown> {
  return (handlers[name] as (context: Context, input: unknown) => unknown)(context, input);
}

async function runAudited(call: Call, context: Context, finish: Finish | undefined): Promise<unknown> {
  try {
    const result = await run(call, context);
    finish?.("succeeded", (result as { sessionId?: string }).sessionId);
    return result;
  } catch (error) {
    finish?.("failed");
    throw error;
  }
}
