import { request } from "node:http";
import { OwnerClient } from "../client/owner-client.ts";
import { ProductError } from "../contract/errors.ts";
import type { Home } from "../platform/home.ts";
import { socketPath } from "../platform/socket-path.ts";

export function socketClient(home: Home): OwnerClient {
  return new OwnerClient(
    (path, { json, signal }) =>
      new Promise((resolve, reject) => {
        const method = json === undefined ? "GET" : "POST";
        request({ socketPath: socketPath(home, "owner"), path, method, signal, agent: false }, resolve)
          .on("error", (error) =>
            reject(
              signal?.aborted
                ? error
                : new ProductError("not_running", "parrotscribe is not running. Start it with `parrotscribe`."),
            ),
          )
          .end(json);
      }),
  );
}
