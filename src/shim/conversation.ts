import { type Id, type Message, metaKeys, type Request } from "../contract/mcp/wire.ts";

const REPLAY_ID = "parrotscribe-shim-replay-";

/** What the host has set up on its connection. An app that has restarted is told all of it again. */
export class Conversation {
  #initialize: Request | undefined;
  readonly #subscribes = new Map<unknown, Request>();
  readonly #listens = new Map<Id, Request>();

  /** Call it once the host's request has been granted. */
  remember(request: Request): void {
    if (request.method === "initialize") this.#initialize = request;
    if (request.method === "resources/subscribe") this.#subscribes.set(request.params?.uri, request);
    if (request.method === "resources/unsubscribe") this.#subscribes.delete(request.params?.uri);
    if (request.method === "subscriptions/listen") this.#listens.set(request.id, request);
  }

  forget(id: Id): void {
    this.#listens.delete(id);
  }

  /** For the app. It holds no tool call, so nothing is ever done twice. */
  replay(): Message[] {
    const [initialize, ...subscribes] = [this.#initialize, ...this.#subscribes.values()].map(
      (request, index) => request && { ...request, id: `${REPLAY_ID}${index}` },
    );
    const initialized: Message | undefined = initialize && { jsonrpc: "2.0", method: "notifications/initialized" };
    return [initialize, initialized, ...subscribes, ...this.#listens.values()].filter((message) => !!message);
  }

  /** The host has had its answer to these already. */
  answersReplay({ id, method, params }: Message): boolean {
    if (method !== "notifications/subscriptions/acknowledged") return `${id}`.startsWith(REPLAY_ID);
    return this.#listens.has(params?._meta?.[metaKeys.subscriptionId] as Id);
  }

  /** For the host: whatever it watches may have changed while the app was away. */
  catchUp(): Message[] {
    const notices = (uris: unknown[], listChanged: boolean, _meta?: Record<string, Id>): Message[] => [
      ...uris.map(
        (uri): Message => ({ jsonrpc: "2.0", method: "notifications/resources/updated", params: { uri, _meta } }),
      ),
      ...(listChanged
        ? [{ jsonrpc: "2.0", method: "notifications/resources/list_changed", params: { _meta } } as const]
        : []),
    ];
    const modern = [...this.#listens.values()].flatMap(({ id, params }) => {
      const { resourceSubscriptions: uris, resourcesListChanged } = (params?.notifications ?? {}) as Record<
        string,
        unknown
      >;
      return notices(Array.isArray(uris) ? uris : [], resourcesListChanged === true, { [metaKeys.subscriptionId]: id });
    });
    return [...notices([...this.#subscribes.keys()], this.#initialize !== undefined), ...modern];
  }
}
