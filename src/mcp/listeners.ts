import type { Access } from "../access/access.ts";
import { ProductError } from "../contract/errors.ts";
import type { InputOf, OutputOf } from "../contract/operations.ts";
import type { Gate } from "../operations/gate.ts";
import type { McpControl } from "../operations/hosts.ts";
import type { Core } from "../platform/core.ts";
import { explain } from "../platform/failures.ts";
import { Turns } from "../platform/turns.ts";
import { Peers } from "./peers.ts";

type Stop = () => Promise<void>;

function portProblem(error: NodeJS.ErrnoException, port: number): Error {
  const cause = { EADDRINUSE: "Another program is using", EACCES: "The system reserves" }[error.code ?? ""];
  if (!cause) return error;
  const remedy = "Choose another with `parrotscribe mcp enable --http PORT`.";
  return new ProductError("invalid_arguments", `${cause} port ${port}. ${remedy}`);
}

/** Opens and closes the MCP socket and port as the settings say. The SDK is loaded only once MCP is on. */
export class McpListeners implements McpControl {
  readonly #core: Core;
  readonly #gate: Gate;
  readonly #peers: Peers;
  #stopSocket: Stop | undefined;
  #http: { port: number; stop: Stop } | undefined;
  #problem: string | undefined;
  readonly #turns = new Turns();

  constructor({ core, access, gate }: { core: Core; access: Access; gate: Gate }) {
    this.#core = core;
    this.#gate = gate;
    this.#peers = new Peers(access.clients, gate, core.events);
  }

  get status(): OutputOf<"get_mcp"> {
    const httpUrl = this.#http && `http://127.0.0.1:${this.#http.port}/mcp`;
    return { enabled: this.#core.settings.current.mcpEnabled, httpUrl, problem: this.#problem };
  }

  /** A port that is taken must not keep the app from recording. */
  async start(): Promise<void> {
    await this.#gate.call("owner", "refresh_hosts", {}).catch(() => {});
    const { mcpEnabled, mcpHttpPort } = this.#core.settings.current;
    await this.#turns
      .take(() => this.#listen(mcpEnabled, mcpHttpPort))
      .catch((error) => {
        this.#problem = explain(error).message;
      });
  }

  /** Changes nothing when it fails. Turning MCP off turns HTTP's own switch off too. */
  set({ enabled, httpPort }: InputOf<"set_mcp">): Promise<void> {
    const { settings } = this.#core;
    return this.#turns.take(async () => {
      const before = settings.current;
      const mcpHttpPort = enabled ? (httpPort ?? before.mcpHttpPort) : 0;
      try {
        await this.#listen(enabled, mcpHttpPort);
        settings.update({ mcpEnabled: enabled, mcpHttpPort });
        this.#problem = undefined;
      } catch (error) {
        if (enabled) await this.#listen(before.mcpEnabled, before.mcpHttpPort).catch(() => {});
        throw error;
      }
    });
  }

  close(): Promise<void> {
    return this.#turns.take(() => this.#listen(false, 0));
  }

  async #listen(enabled: boolean, httpPort: number): Promise<void> {
    if (enabled) {
      const { listenOnSocket } = await import("./socket-listener.ts");
      this.#stopSocket ??= await listenOnSocket(this.#core.home, this.#peers);
    } else {
      await this.#stopSocket?.();
      this.#stopSocket = undefined;
    }

    const port = enabled ? httpPort : 0;
    const old = this.#http;
    if (port === (old?.port ?? 0)) return;
    if (port === 0) this.#http = undefined;
    else {
      const { listenOnHttp } = await import("./http-listener.ts");
      const stop = await listenOnHttp(port, this.#peers).catch((error) => Promise.reject(portProblem(error, port)));
      this.#http = { port, stop };
    }
    await old?.stop();
  }
}
