import { setTimeout as sleep } from "node:timers/promises";
import koffi from "koffi";
import { wavHeader } from "../../wav-header.ts";
import type { Device } from "../protocol.ts";
import { type Backend, type DeviceStream, FRAGMENT_MS } from "./backend.ts";

// Values, identifiers and method slots are those of mmdeviceapi.h and audioclient.h.
const ALL_CONTEXTS = 0x17;
const RENDER = 0;
const SHARED = 0;
const LOOPBACK = 0x0002_0000;
const CONVERT_FORMAT = 0x8000_0000;
const GOOD_RESAMPLING = 0x0800_0000;
const PACKET_IS_SILENT = 0x2;
const BUFFER_100_NS = 20_000_000;

const roles = [
  { role: 0, name: "Default output" },
  { role: 2, name: "Default communications output" },
];

const methods = {
  release: [2, "void *"],
  defaultEndpoint: [4, "void *, int, int, _Out_ void **"],
  deviceById: [5, "void *, str16, _Out_ void **"],
  activate: [3, "void *, void *, uint32_t, void *, _Out_ void **"],
  deviceId: [5, "void *, _Out_ void **"],
  initialize: [3, "void *, int, uint32_t, int64_t, int64_t, void *, void *"],
  start: [10, "void *"],
  service: [14, "void *, void *, _Out_ void **"],
  takePacket: [3, "void *, _Out_ void **, _Out_ uint32_t *, _Out_ uint32_t *, void *, void *"],
  returnPacket: [4, "void *, uint32_t"],
} as const;
type Method = keyof typeof methods;

const prototypes = Object.fromEntries(
  Object.entries(methods).map(([name, [, parameters]]) => [name, koffi.proto(`int32_t com_${name}(${parameters})`)]),
);

function check(status: number): void {
  if (status < 0) throw new Error(`HRESULT ${(status >>> 0).toString(16)}`);
}

function call(object: unknown, method: Method, ...args: unknown[]): void {
  const address = koffi.decode(koffi.decode(object, "void *"), methods[method][0] * koffi.sizeof("void *"), "void *");
  check(koffi.call(address, prototypes[method], object, ...args));
}

/** Calls a method that gives a pointer through its last parameter. */
function fetchFrom(object: unknown, method: Method, ...args: unknown[]): unknown {
  const result = [null];
  call(object, method, ...args, result);
  return result[0];
}

const ole = koffi.load("ole32.dll");
const freeText = ole.func("void CoTaskMemFree(void *)");

function guid(text: string): Buffer {
  const bytes = Buffer.alloc(16);
  check(ole.func("int32_t IIDFromString(str16, void *)")(`{${text}}`, bytes));
  return bytes;
}

function newEnumerator(): unknown {
  ole.func("int32_t CoInitializeEx(void *, uint32_t)")(null, 0);
  const result = [null];
  const create = ole.func("int32_t CoCreateInstance(void *, void *, uint32_t, void *, _Out_ void **)");
  check(
    create(
      guid("BCDE0395-E52F-467C-8E3D-C4579291692E"),
      null,
      ALL_CONTEXTS,
      guid("A95664D2-9614-4F35-A746-DE8DB63617E6"),
      result,
    ),
  );
  return result[0];
}

const enumerator = newEnumerator();

function list(): Device[] {
  return roles.flatMap(({ role, name }) => {
    let endpoint: unknown;
    try {
      endpoint = fetchFrom(enumerator, "defaultEndpoint", RENDER, role);
    } catch {
      return [];
    }
    const text = fetchFrom(endpoint, "deviceId");
    const id = koffi.decode.string16(text);
    freeText(text);
    call(endpoint, "release");
    return { id, name, isDefault: role === 0 };
  });
}

function readPackets(packets: unknown): Uint8Array {
  const parts: Uint8Array[] = [];
  for (;;) {
    const [data, frames, flags] = [[null], [0], [0]];
    call(packets, "takePacket", data, frames, flags, null, null);
    if (frames[0] === 0) return Buffer.concat(parts);
    const size = frames[0] * 2;
    parts.push(flags[0] & PACKET_IS_SILENT ? new Uint8Array(size) : koffi.decode(data[0], "uint8_t", size));
    call(packets, "returnPacket", frames[0]);
  }
}

function open({ id }: Device): DeviceStream {
  const held: unknown[] = [];
  const hold = (object: unknown): unknown => held[held.push(object) - 1];
  const close = (): void => {
    for (const object of held.toReversed()) call(object, "release");
  };
  try {
    const endpoint = hold(fetchFrom(enumerator, "deviceById", id));
    const client = hold(
      fetchFrom(endpoint, "activate", guid("1CB9AD4C-DBFA-4C32-B178-C2F568A703B2"), ALL_CONTEXTS, null),
    );
    // A WAVEFORMATEX is a WAV header's format chunk, followed by an extension size of zero.
    const format = Buffer.concat([wavHeader(0).subarray(20, 36)], 18);
    call(client, "initialize", SHARED, LOOPBACK + CONVERT_FORMAT + GOOD_RESAMPLING, BUFFER_100_NS, 0, format, null);
    const packets = hold(fetchFrom(client, "service", guid("C8ADBD64-E71E-48A0-A4DE-185C395CD317")));
    call(client, "start");
    return { skipsSilence: true, read: () => sleep(FRAGMENT_MS / 2).then(() => readPackets(packets)), close };
  } catch (error) {
    close();
    throw error;
  }
}

/** System audio on Windows, by WASAPI's loopback. */
export const windowsSystemBackend: Backend = { checkEveryMs: 1000, list, open };
