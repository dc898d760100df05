import koffi, { type LibraryHandle } from "koffi";
import { SAMPLE_RATE_HZ, SAMPLES_PER_MS } from "../../../contract/audio.ts";
import type { LiveSource } from "../../capture.ts";
import type { Device } from "../protocol.ts";
import { type Backend, type DeviceStream, FRAGMENT_MS, SoundProblem } from "./backend.ts";

// Values and layouts are those of libpulse's headers. Each struct is declared only as far as it is read.
const CONTEXT_READY = 4;
const STREAM_READY = 2;
const OPERATION_RUNNING = 0;
const NO_AUTOSPAWN = 0x1;
const DONT_MOVE = 0x200;
const ADJUST_LATENCY = 0x2000;
const SAMPLE_S16LE = 3;
const SERVER_CHOOSES = 0xffff_ffff;
const WAIT_MICROSECONDS = 100_000;

const spec = koffi.struct("pa_sample_spec", { format: "int", rate: "uint32_t", channels: "uint8_t" });
const perChannel = koffi.struct({ channels: "uint8_t", values: koffi.array("uint32_t", 32) });
koffi.struct("pa_buffer_attr", { most: "uint32_t", playback: koffi.array("uint32_t", 3), fragment: "uint32_t" });
const serverInfo = koffi.struct({ about: koffi.array("void *", 4), spec, defaultSink: "str", defaultSource: "str" });
const sourceInfo = koffi.struct({
  name: "str",
  index: "uint32_t",
  description: "str",
  spec,
  channelMap: perChannel,
  module: "uint32_t",
  volume: perChannel,
  mute: "int",
  sinkIndex: "uint32_t",
  sink: "str",
});
koffi.proto("void pa_server_info_cb(void *, void *, void *)");
koffi.proto("void pa_source_info_cb(void *, void *, int, void *)");

const signatures = {
  mainloop_new: "void * ()",
  mainloop_get_api: "void * (void *)",
  mainloop_prepare: "int (void *, int)",
  mainloop_poll: "int (void *)",
  mainloop_dispatch: "int (void *)",
  context_new: "void * (void *, str)",
  context_connect: "int (void *, str, int, void *)",
  context_get_state: "int (void *)",
  context_get_server_info: "void * (void *, void *, void *)",
  context_get_source_info_list: "void * (void *, void *, void *)",
  context_unref: "void (void *)",
  operation_get_state: "int (void *)",
  operation_unref: "void (void *)",
  stream_new: "void * (void *, str, pa_sample_spec *, void *)",
  stream_connect_record: "int (void *, str, pa_buffer_attr *, int)",
  stream_get_state: "int (void *)",
  stream_peek: "int (void *, _Out_ void **, _Out_ size_t *)",
  stream_drop: "int (void *)",
  stream_disconnect: "int (void *)",
  stream_unref: "void (void *)",
};

interface PulseSource {
  name: string;
  description: string | null;
  /** Set for a monitor: the output whose sound it repeats. */
  sink: string | null;
}

const noServer = (): SoundProblem =>
  new SoundProblem(
    "No sound server answers. Start PipeWire or PulseAudio, and run parrotscribe in your desktop session.",
  );

/** PulseAudio, and PipeWire through the same library. Throws when the library is not installed. */
export class PulseBackend implements Backend {
  readonly checkEveryMs = 500;
  readonly #library = koffi.load("libpulse.so.0");
  readonly #pa = Object.fromEntries(
    Object.entries(signatures).map(([name, signature]) => [
      name,
      this.#library.func(signature.replace("(", `pa_${name}(`)),
    ]),
  ) as Record<keyof typeof signatures, ReturnType<LibraryHandle["func"]>>;
  readonly #loop = this.#pa.mainloop_new();
  #context: bigint | undefined;
  #server = { defaultSink: "", defaultSource: "" };
  #sources: PulseSource[] = [];
  readonly #onServer = koffi.register((_context: unknown, info: unknown) => {
    if (info) this.#server = koffi.decode(info, serverInfo);
  }, "pa_server_info_cb *");
  readonly #onSource = koffi.register((_context: unknown, info: unknown) => {
    if (info) this.#sources.push(koffi.decode(info, sourceInfo));
  }, "pa_source_info_cb *");

  connect(): void {
    const pa = this.#pa;
    if (this.#context && pa.context_get_state(this.#context) === CONTEXT_READY) return;
    if (this.#context) pa.context_unref(this.#context);
    this.#context = pa.context_new(pa.mainloop_get_api(this.#loop), "parrotscribe");
    if (pa.context_connect(this.#context, null, NO_AUTOSPAWN, null) < 0) throw noServer();
    while (pa.context_get_state(this.#context) < CONTEXT_READY) this.#turn();
    if (pa.context_get_state(this.#context) !== CONTEXT_READY) throw noServer();
  }

  list(source: LiveSource): Device[] {
    this.connect();
    this.#sources = [];
    this.#await(this.#pa.context_get_server_info(this.#context, this.#onServer, null));
    this.#await(this.#pa.context_get_source_info_list(this.#context, this.#onSource, null));
    const { defaultSink, defaultSource } = this.#server;
    // With no microphone plugged in, the server offers the speakers' own monitor as the default source.
    const isMicrophone = ({ name, sink }: PulseSource): boolean =>
      !sink || (name === defaultSource && sink !== defaultSink);
    return this.#sources
      .filter((found) => (source === "M" ? isMicrophone(found) : found.sink))
      .map(({ name, description, sink }) => ({
        id: name,
        name: description ?? name,
        isDefault: source === "M" ? name === defaultSource : sink === defaultSink,
      }));
  }

  open(device: Device): DeviceStream {
    const pa = this.#pa;
    const format = { format: SAMPLE_S16LE, rate: SAMPLE_RATE_HZ, channels: 1 };
    const buffer = {
      most: SERVER_CHOOSES,
      playback: Array(3).fill(SERVER_CHOOSES),
      fragment: FRAGMENT_MS * SAMPLES_PER_MS * 2,
    };
    const stream = pa.stream_new(this.#context, "Recording", format, null);
    if (!stream) throw noServer();
    // Left to itself, the server moves a stream whose output vanished to the microphone.
    pa.stream_connect_record(stream, device.id, buffer, DONT_MOVE | ADJUST_LATENCY);
    const take = (): Uint8Array => {
      const state = pa.stream_get_state(stream);
      if (state > STREAM_READY || state === 0) throw new Error("The stream has ended");
      const [data, size] = [[null], [0]];
      if (state < STREAM_READY || pa.stream_peek(stream, data, size) < 0 || size[0] === 0) return new Uint8Array(0);
      // No data with a size is a hole in the stream.
      const bytes = data[0] ? koffi.decode(data[0], "uint8_t", size[0]) : new Uint8Array(size[0]);
      pa.stream_drop(stream);
      return bytes;
    };
    return {
      read: () => {
        const waiting = take();
        if (waiting.length > 0) return waiting;
        this.#turn();
        return take();
      },
      close: () => {
        pa.stream_disconnect(stream);
        pa.stream_unref(stream);
      },
    };
  }

  #turn(): void {
    this.#pa.mainloop_prepare(this.#loop, WAIT_MICROSECONDS);
    this.#pa.mainloop_poll(this.#loop);
    this.#pa.mainloop_dispatch(this.#loop);
  }

  #await(operation: bigint | null): void {
    if (!operation) throw noServer();
    while (this.#pa.operation_get_state(operation) === OPERATION_RUNNING) this.#turn();
    this.#pa.operation_unref(operation);
  }
}
