/** Rounds each block of values to integers within ±`limit`; a value is then its integer times its block's scale. */
export function quantise(data: Float32Array, blockSize: number, limit = 127) {
  const values = new Int8Array(data.length);
  const scales = new Float32Array(data.length / blockSize);
  for (let block = 0; block < scales.length; block++) {
    const start = block * blockSize;
    let peak = Number.MIN_VALUE;
    for (let i = start; i < start + blockSize; i++) peak = Math.max(peak, Math.abs(data[i]));
    scales[block] = peak / limit;
    for (let i = start; i < start + blockSize; i++) values[i] = Math.round((data[i] / peak) * limit);
  }
  return { values, scales };
}
