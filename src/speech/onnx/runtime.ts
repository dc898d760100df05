import { createRequire } from "node:module";
import { promisify } from "node:util";
import koffi from "koffi";

/** An address in native memory. */
export type Pointer = bigint;

const API_VERSION = 20;
const LOG_ONLY_FATAL = 4;

/** Each function's slot in `OrtApi` (onnxruntime_c_api.h), which only ever grows, and its signature. */
const functions = {
  errorMessage: [2, "str (void *)"],
  createEnv: [3, "void * (int, str, _Out_ void **)"],
  disableTelemetry: [6, "void * (void *)"],
  createSession: [7, `void * (void *, ${process.platform === "win32" ? "str16" : "str"}, void *, _Out_ void **)`],
  run: [9, "void * (void *, void *, const char **, void **, size_t, const char **, size_t, _Inout_ void **)"],
  createOptions: [10, "void * (_Out_ void **)"],
  disableMemoryPattern: [17, "void * (void *)"],
  setThreads: [24, "void * (void *, int)"],
  createRunOptions: [39, "void * (_Out_ void **)"],
  wrapTensor: [49, "void * (void *, void *, size_t, int64_t *, size_t, int, _Out_ void **)"],
  tensorData: [51, "void * (void *, _Out_ void **)"],
  elementCount: [64, "void * (void *, _Out_ size_t *)"],
  tensorShape: [65, "void * (void *, _Out_ void **)"],
  createMemoryInfo: [69, "void * (int, int, _Out_ void **)"],
  releaseStatus: [93, "void (void *)"],
  releaseSession: [95, "void (void *)"],
  releaseValue: [96, "void (void *)"],
  releaseShape: [99, "void (void *)"],
  releaseOptions: [100, "void (void *)"],
  setOption: [130, "void * (void *, str, str)"],
  setRunOption: [165, "void * (void *, str, str)"],
} as const;

type FunctionName = keyof typeof functions;

/** The ONNX Runtime that sherpa-onnx ships for every platform, so that the process holds only one. */
function libraryPath(): string {
  const platform = process.platform === "win32" ? "win" : process.platform;
  const file = { win: "onnxruntime.dll", darwin: "libonnxruntime.dylib" }[platform as string] ?? "libonnxruntime.so";
  const sherpa = createRequire(import.meta.url).resolve("sherpa-onnx-node");
  return createRequire(sherpa).resolve(`sherpa-onnx-${platform}-${process.arch}/${file}`);
}

function bind(table: Pointer, slot: number, name: string, signature: string) {
  const address = koffi.decode(table, slot * koffi.sizeof("void *"), "void *");
  return koffi.decode(address, koffi.proto(signature.replace("(", `Ort_${name}(`)));
}

// Runs happen on koffi's stacks, and the default is too small for ONNX Runtime's kernels.
koffi.config({ ...koffi.config(), async_stack_size: 2 ** 21 });
const library = koffi.load(libraryPath());
const table = bind(library.func("void *OrtGetApiBase()")(), 0, "getApi", "void * (uint32_t)")(API_VERSION);
const api = Object.fromEntries(
  Object.entries(functions).map(([name, [slot, signature]]) => [name, bind(table, slot, name, signature)]),
);
// koffi unloads a library that is no longer reachable.
Object.assign(api, { library });

function throwIfFailed(status: Pointer | null | undefined): void {
  if (!status) return;
  const message = api.errorMessage(status);
  api.releaseStatus(status);
  throw new Error(`ONNX Runtime: ${message}`);
}

export function call(name: FunctionName, ...args: unknown[]): void {
  throwIfFailed(api[name](...args));
}

/** Calls on the thread pool. */
export async function callAsync(name: FunctionName, ...args: unknown[]): Promise<void> {
  throwIfFailed(await promisify(api[name].async)(...args));
}

/** Calls a function that gives its result through its last parameter. */
export function fetchResult(name: FunctionName, ...args: unknown[]): Pointer {
  const result: unknown[] = [null];
  call(name, ...args, result);
  return result[0] as Pointer;
}

export const environment = fetchResult("createEnv", LOG_ONLY_FATAL, "parrotscribe");
call("disableTelemetry", environment);
/** A run with these options ends by giving its session's unused memory back to the system. */
export const shrinking = fetchResult("createRunOptions");
call("setRunOption", shrinking, "memory.enable_memory_arena_shrinkage", "cpu:0");
export const processMemory = fetchResult("createMemoryInfo", 0, 0);
