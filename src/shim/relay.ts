import type { Readable, Writable } from "node:stream";
import { type ErrorBody, ProductError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import {
  failureOf,
  type Id,
  isRequest,
  type Message,
  metaKeys,
  parseLine,
  type Request,
} from "../contract/mcp/wire.ts";
import type { Home } from "../platform/home.ts";
import { drained, LineReader } from "../platform/lines.ts";
import { type AppLink, notRunning, openLink } from "./app-link.ts";
import { Conversation } from "./conversation.ts";
import { type Credential, KeychainLocked } from "./credential.ts";
import { answerOffline, isMutation } from "./offline.ts";
import { atMost, milestone, nextTurn } from "./waiting.ts";

const RETRY_MS = 1000;
// A keychain prompt or a busy app must not make the host give the server up.
const CONNECT_WAIT_MS = 5000;
// After the host's last line, as in `echo REQUEST | parrotscribe-mcp-shim`. A host that has left waits for nothing.
const LAST_ANSWERS_MS = 1000;

const outcomeUnknown: ErrorBody = {
  code: "outcome_unknown",
  message:
    "The connection to parrotscribe ended during this call, so it may or may not have taken effect. Check before you call again.",
};

const isOpening = ({ method }: Request): boolean => method === "initialize" || method === "server/discover";

/** Passes lines between the host and the app, and stands in for the app while it is away. */
export class Relay {
  readonly #conversation = new Conversation();
  /** Sent to the app, and not yet answered. */
  readonly #open = new Map<Id, Request>();
  /** The app knows this client, and only its token is still to come. */
  readonly #atKeychain = milestone();
  #link: AppLink | undefined;
  #attempt: Promise<void> | undefined;
  #retry: NodeJS.Timeout | undefined;
  #problem: ProductError | undefined;
  #wasAway = false;
  #onAllAnswered: (() => void) | undefined;
  #giveUp: (error: unknown) => void = () => {};

  constructor(
    private readonly home: Home,
    private readonly credential: Credential,
    private readonly input: Readable,
    private readonly output: Writable,
  ) {}

  /** Resolves when the host closes its end. Rejects when the app will not have this client. */
  run(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#giveUp = reject;
      void this.#connect();
      this.#readHost().then(resolve, reject);
    });
  }

  async #readHost(): Promise<void> {
    const lines = new LineReader(this.input, limits.protocolLineBytes);
    for (let line = await lines.next(); line !== undefined; line = await lines.next()) {
      const { message, refusal } = parseLine(line);
      if (refusal) this.#tellHost(refusal);
      if (message && isRequest(message) && !this.#link) await this.#readyFor(message);
      if (this.#problem?.code === "access_disabled") throw this.#problem;
      if (message) this.#fromHost(message, line as string);
      if (this.#link?.socket.writableNeedDrain) await drained(this.#link.socket);
      if (this.output.writableNeedDrain) await drained(this.output);
    }
    await this.#attempt;
    if (this.#open.size === 0) return;
    const allAnswered = milestone();
    this.#onAllAnswered = allAnswered.reach;
    await atMost(LAST_ANSWERS_MS, allAnswered.reached);
  }

  /** The opening needs nothing of the app, so it does not wait for a keychain, which is slow and may prompt. */
  #readyFor(request: Request): Promise<unknown> {
    const attempt = this.#connect();
    return isOpening(request) ? Promise.race([attempt, this.#atKeychain.reached]) : attempt;
  }

  #fromHost(message: Message, line: string): void {
    if (message.method === "notifications/cancelled") {
      this.#open.delete(message.params?.requestId as Id);
      this.#conversation.forget(message.params?.requestId as Id);
    }
    if (this.#link) {
      if (isRequest(message)) this.#open.set(message.id, message);
      this.#link.socket.write(`${line}\n`);
    } else if (isRequest(message)) this.#standIn(message);
  }

  #standIn(request: Request): void {
    this.#wasAway ||= !isOpening(request);
    const answer = answerOffline(request, (this.#problem ?? notRunning()).toJSON());
    if (!answer.error) this.#conversation.remember(request);
    this.#tellHost(answer);
  }

  async #readApp({ socket, lines }: AppLink): Promise<void> {
    for (let line = await lines.next(); line !== undefined; line = await lines.next()) {
      // A line that the app's death cut short is no message.
      const { message } = parseLine(line);
      if (!message || this.#conversation.answersReplay(message)) continue;
      this.output.write(`${line}\n`);
      this.#noteAnswer(message);
      if (this.output.writableNeedDrain) await drained(this.output);
    }
    socket.destroy();
    this.#link = undefined;
    this.#wasAway = true;
    const unanswered = [...this.#open.values()];
    this.#open.clear();
    // Trying again at once tells a revoked token from an app that has gone.
    void this.#connect(unanswered);
  }

  #noteAnswer({ id, method, params, error }: Message): void {
    const isAcknowledgement = method === "notifications/subscriptions/acknowledged";
    const answered = (isAcknowledgement ? params?._meta?.[metaKeys.subscriptionId] : id) as Id;
    const request = this.#open.get(answered);
    if (request && !error) this.#conversation.remember(request);
    if (!request && method === undefined) this.#conversation.forget(answered);
    this.#open.delete(answered);
    if (this.#open.size === 0) this.#onAllAnswered?.();
  }

  /** One attempt at a time, and all who wait for it share its time limit. */
  #connect(unanswered: Request[] = []): Promise<void> {
    clearTimeout(this.#retry);
    if (this.#attempt) return this.#attempt;
    const settle = (): void => {
      for (const request of unanswered.splice(0)) {
        if (isMutation(request)) this.#tellHost(failureOf(request, outcomeUnknown));
        else this.#standIn(request);
      }
    };
    const attempt = openLink(this.home, this.credential, () => {
      this.#atKeychain.reach();
      return nextTurn();
    }).then(
      (link) => {
        this.#attempt = undefined;
        this.#problem = undefined;
        settle();
        this.#resume(link);
      },
      (error) => {
        this.#attempt = undefined;
        this.#problem = error instanceof ProductError ? error : notRunning();
        settle();
        if (this.#problem.code === "access_disabled") this.#giveUp(error);
        // A locked keychain is asked again only for a request, or it would prompt every second.
        else if (!(error instanceof KeychainLocked)) this.#retry = setTimeout(() => this.#connect(), RETRY_MS);
      },
    );
    this.#attempt = atMost(CONNECT_WAIT_MS, attempt).then(settle);
    return this.#attempt;
  }

  #resume(link: AppLink): void {
    this.#link = link;
    for (const message of this.#conversation.replay()) link.socket.write(`${JSON.stringify(message)}\n`);
    if (this.#wasAway) for (const message of this.#conversation.catchUp()) this.#tellHost(message);
    this.#readApp(link).catch(this.#giveUp);
  }

  #tellHost(message: Message): void {
    this.output.write(`${JSON.stringify(message)}\n`);
  }
}
