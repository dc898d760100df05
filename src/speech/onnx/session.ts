import koffi from "koffi";
import { call, callAsync, environment, fetchResult, type Pointer, processMemory, shrinking } from "./runtime.ts";
import { elementType, type Tensor } from "./tensor.ts";

/** A session would keep the most memory that it ever needed, which grows for hours. */
const SHRINK_EVERY_MS = 5000;

/** A float result that stays in native memory, so that a later run takes it without a copy. */
export class HeldTensor {
  constructor(readonly pointer: Pointer) {}

  /** Valid until `release`. */
  view(): Float32Array {
    const shape = fetchResult("tensorShape", this.pointer);
    const count = Number(fetchResult("elementCount", shape));
    call("releaseShape", shape);
    if (count === 0) return new Float32Array();
    return new Float32Array(koffi.view(fetchResult("tensorData", this.pointer), count * 4));
  }

  release(): void {
    call("releaseValue", this.pointer);
  }
}

export type Inputs = Record<string, Tensor | HeldTensor>;

function lend({ data, shape }: Tensor): Pointer {
  return fetchResult("wrapTensor", processMemory, data, data.byteLength, shape, shape.length, elementType(data));
}

/** A loaded ONNX model. Runs leave the event loop free, and several may share the weights at once. */
export class OnnxSession {
  private shrunkAtMs = performance.now();

  private constructor(private readonly pointer: Pointer) {}

  static async open(path: string, { threads = 1 } = {}): Promise<OnnxSession> {
    const options = fetchResult("createOptions");
    try {
      call("setThreads", options, threads);
      // A pattern is kept for every input shape, and ours hardly ever repeat.
      call("disableMemoryPattern", options);
      call("setOption", options, "session.force_spinning_stop", "1");
      const session: Pointer[] = [0n];
      await callAsync("createSession", environment, path, options, session);
      return new OnnxSession(session[0]);
    } finally {
      call("releaseOptions", options);
    }
  }

  /** The caller releases each result. A run that `isBrief` is done on this thread, so it waits for no other. */
  async run(inputs: Inputs, outputNames: string[], isBrief = false): Promise<HeldTensor[]> {
    const given = Object.values(inputs);
    const values = given.map((input) => (input instanceof HeldTensor ? input.pointer : lend(input)));
    const outputs = outputNames.map(() => 0n);
    const shrinks = performance.now() - this.shrunkAtMs > SHRINK_EVERY_MS;
    if (shrinks) this.shrunkAtMs = performance.now();
    try {
      const options = shrinks ? shrinking : null;
      const names = Object.keys(inputs);
      const perform = isBrief ? call : callAsync;
      await perform("run", this.pointer, options, names, values, values.length, outputNames, outputs.length, outputs);
      return outputs.map((pointer) => new HeldTensor(pointer));
    } finally {
      // Reading `given` here also keeps the lent arrays alive until the run has ended.
      for (const [index, input] of given.entries()) {
        if (!(input instanceof HeldTensor)) call("releaseValue", values[index]);
      }
    }
  }

  /** Runs, and copies the results out. */
  async read(inputs: Inputs, outputNames: string[], isBrief = false): Promise<Float32Array[]> {
    return (await this.run(inputs, outputNames, isBrief)).map((output) => {
      const copy = output.view().slice();
      output.release();
      return copy;
    });
  }

  /** No run may be under way. */
  close(): void {
    call("releaseSession", this.pointer);
  }
}
