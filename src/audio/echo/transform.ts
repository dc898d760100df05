import FFT from "fft.js";

/** Real and imaginary parts in turn, from 0 to half the sample rate. */
export type Spectrum = Float64Array;

export const powerAt = (spectrum: Spectrum, bin: number): number => spectrum[2 * bin] ** 2 + spectrum[2 * bin + 1] ** 2;

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** The Fourier transform of real signals of one size. */
export class Transform {
  readonly bins: number;
  readonly #fft: FFT;
  readonly #input: Float64Array;
  readonly #output: Float64Array;

  constructor(readonly size: number) {
    this.bins = size / 2 + 1;
    this.#fft = new FFT(size);
    this.#input = new Float64Array(2 * size);
    this.#output = new Float64Array(2 * size);
  }

  newSpectrum(): Spectrum {
    return new Float64Array(2 * this.bins);
  }

  forward(samples: Float64Array, into: Spectrum): Spectrum {
    this.#fft.realTransform(this.#output, samples);
    into.set(this.#output.subarray(0, into.length));
    return into;
  }

  inverse(spectrum: Spectrum, into: Float64Array): Float64Array {
    this.#input.set(spectrum);
    this.#fft.completeSpectrum(this.#input);
    this.#fft.inverseTransform(this.#output, this.#input);
    for (let i = 0; i < this.size; i++) into[i] = this.#output[2 * i];
    return into;
  }
}

/** The canceller works in blocks of 16 ms, on frames of two blocks. */
export const BLOCK = 256;
export const frameTransform = new Transform(2 * BLOCK);
export const BINS = frameTransform.bins;
