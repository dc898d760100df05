import { ProductError } from "../../contract/errors.ts";

/** A file's sound in the product's format, decoded as it is read. */
export interface DecodedAudio {
  /** Absent when the file does not say. */
  durationMs?: number;
  /** At most about two seconds at a time. */
  chunks: AsyncIterable<Int16Array>;
}

/** The message never names the file: callers know it, and may put it in front. */
export const badFile = (message: string): ProductError => new ProductError("invalid_arguments", message);
