export type TensorData = Float32Array | Int32Array | Int8Array | Uint8Array | BigInt64Array;

export interface Tensor {
  data: TensorData;
  shape: number[];
}

export function tensor(data: TensorData, shape = [data.length]): Tensor {
  return { data, shape };
}

/** The number that ONNX gives each element type. */
export const elementTypes = { Float32Array: 1, Uint8Array: 2, Int8Array: 3, Int32Array: 6, BigInt64Array: 7 };

export function elementType(data: TensorData): number {
  return elementTypes[data[Symbol.toStringTag]];
}
