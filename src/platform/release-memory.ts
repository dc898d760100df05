import { promisify } from "node:util";

/** glibc keeps what an ended thread has freed, which can be 100 MB. This hands it back to the system. */
export async function releaseFreedMemory(): Promise<void> {
  if (process.platform !== "linux") return;
  try {
    const { default: koffi } = await import("koffi");
    await promisify(koffi.load("libc.so.6").func("int malloc_trim(size_t)").async)(0);
  } catch {
    // Other C libraries have no such call.
  }
}
