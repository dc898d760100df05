import { PvRecorder } from "@picovoice/pvrecorder-node";
import { SAMPLES_PER_MS } from "../../../contract/audio.ts";
import { bytesOf } from "../../pcm.ts";
import { DEFAULT_DEVICE, type Device } from "../protocol.ts";
import { type Backend, FRAGMENT_MS } from "./backend.ts";

const BUFFERED_MS = 30_000;
// What the library offers, full of zeros, when there is no real device.
const NULL_DEVICE = /^NULL Capture Device$|^Discard all samples/;

export function inputDevices(): Device[] {
  const names = PvRecorder.getAvailableDevices().filter((name) => !NULL_DEVICE.test(name));
  return names.map((name) => ({ id: name, name, isDefault: false }));
}

/** Input devices on macOS and Windows, and on Linux without a sound server. */
export const microphoneBackend: Backend = {
  checkEveryMs: 3000,
  list() {
    const devices = inputDevices();
    // Opened without a name, the library itself follows the system's default.
    return devices.length > 0 ? [{ id: DEFAULT_DEVICE, name: "Default microphone", isDefault: true }, ...devices] : [];
  },
  open(device) {
    const index = device.isDefault ? -1 : PvRecorder.getAvailableDevices().indexOf(device.id);
    const recorder = new PvRecorder(FRAGMENT_MS * SAMPLES_PER_MS, index, BUFFERED_MS / FRAGMENT_MS);
    try {
      recorder.start();
      return {
        name: recorder.getSelectedDevice(),
        read: () => bytesOf(recorder.readSync()),
        close: () => recorder.release(),
      };
    } catch (error) {
      recorder.release();
      throw error;
    }
  },
};
