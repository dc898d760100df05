import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Gate } from "../../operations/gate.ts";
import type { PageControl } from "../../operations/page.ts";
import type { Core } from "../../platform/core.ts";
import { logBug } from "../../platform/log.ts";
import { PageFile } from "./page-file.ts";
import { pageRoutes } from "./page-routes.ts";
import { Passes } from "./passes.ts";

// Below the ranges that systems lend to outgoing connections, so the port is likely to be free again after a restart.
const newPort = (): number => randomInt(20_000, 32_000);

async function listenOn(port: number): Promise<Server> {
  // An upload is read only as fast as it is imported, so a request may take any time.
  const server = createServer({ requestTimeout: 0 });
  await once(server.listen({ port, host: "127.0.0.1", exclusive: true }), "listening");
  return server;
}

/** Serves the page on 127.0.0.1. A home whose page was never opened has no port at all. */
export class PageServer implements PageControl {
  readonly #passes = new Passes();
  readonly #file: PageFile;
  #server: Server | undefined;
  #origin: Promise<string> | undefined;

  constructor(private readonly parts: { core: Core; gate: Gate }) {
    this.#file = new PageFile(parts.core.home);
  }

  async start(): Promise<void> {
    if (this.#file.port) await this.#serve().catch(logBug);
  }

  async newLink(): Promise<string> {
    return `${await this.#serve()}/#${this.#passes.newLinkCode()}`;
  }

  async close(): Promise<void> {
    this.#server?.close();
    this.#server?.closeAllConnections();
  }

  #serve(): Promise<string> {
    this.#origin ??= this.#listen().catch((error) => {
      this.#origin = undefined;
      throw error;
    });
    return this.#origin;
  }

  async #listen(): Promise<string> {
    const file = this.#file;
    const server = await listenOn(file.port ?? newPort())
      .catch(() => listenOn(newPort()))
      .catch(() => listenOn(0));
    const { port } = server.address() as AddressInfo;
    if (port !== file.port) file.moveTo(port);

    const origin = `http://127.0.0.1:${port}`;
    const { core, gate } = this.parts;
    const routes = pageRoutes({ origin, gate, events: core.events, passes: this.#passes, file });
    this.#server = server.on("request", getRequestListener(routes.fetch, { overrideGlobalObjects: false }));
    return origin;
  }
}
