import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { ProductError } from "../../contract/errors.ts";
import { SearchEngine } from "./engine.ts";
import type { Reply, Request } from "./thread-messages.ts";

const port = parentPort as MessagePort;
let engine: SearchEngine | undefined;

function answer({ method, input }: Exclude<Request, "close">): Reply {
  try {
    engine ??= new SearchEngine(workerData);
    return { step: engine[method](input as never), damagedKeys: engine.damagedKeys };
  } catch (error) {
    if (error instanceof ProductError) return { refusal: error.toJSON() };
    const { message, stack, code } = error as NodeJS.ErrnoException;
    return { failure: { message, stack, code } };
  }
}

port.on("message", (request: Request) => {
  if (request !== "close") return port.postMessage(answer(request));
  engine?.close();
  port.close();
});
