import { closeSync, openSync, writeFileSync } from "node:fs";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { elementType, elementTypes, type TensorData } from "./tensor.ts";

type Attributes = Record<string, number | number[]>;
type Field = [number: number, value: number | string | Uint8Array];

const IR_VERSION = 10;
const opsets = { "": 21, "com.microsoft": 1 };

/** Field numbers in this file are those of onnx.proto. */
function message(...fields: Field[]): Uint8Array {
  const writer = new BinaryWriter();
  for (const [number, value] of fields) {
    if (typeof value === "number") writer.tag(number, WireType.Varint).int64(value);
    else writer.tag(number, WireType.LengthDelimited).bytes(typeof value === "string" ? Buffer.from(value) : value);
  }
  return writer.finish();
}

function repeated(number: number, values: Field[1][]): Field[] {
  return values.map((value) => [number, value]);
}

function attribute(name: string, value: number | number[]): Uint8Array {
  return Array.isArray(value)
    ? message([1, name], [20, 7], ...repeated(8, value))
    : message([1, name], [20, 2], [3, value]);
}

function valueInfo(name: string, type: number): Uint8Array {
  return message([1, name], [2, message([1, message([1, type])])]);
}

/** Writes an ONNX model piece by piece, so that it is never in memory whole: protobuf merges the pieces. */
export class GraphWriter {
  private count = 0;

  private constructor(private readonly file: number) {}

  static write(path: string, build: (graph: GraphWriter) => void): void {
    const file = openSync(path, "w");
    try {
      const imports = Object.entries(opsets).map(([domain, version]) => message([1, domain], [2, version]));
      writeFileSync(file, message([1, IR_VERSION], ...repeated(8, imports), [7, message([2, "graph"])]));
      build(new GraphWriter(file));
    } finally {
      closeSync(file);
    }
  }

  input(name: string, type: keyof typeof elementTypes = "Float32Array"): string {
    this.append([11, valueInfo(name, elementTypes[type])]);
    return name;
  }

  output(name: string, value: string): string {
    this.append([1, message([1, value], [2, name], [4, "Identity"])]);
    this.append([12, valueInfo(name, elementTypes.Float32Array)]);
    return name;
  }

  constant(data: TensorData, shape = [data.length]): string {
    const name = `_${this.count++}`;
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.append([5, message(...repeated(1, shape), [2, elementType(data)], [8, name], [9, bytes])]);
    return name;
  }

  scalar(value: number): string {
    return this.constant(Float32Array.of(value), []);
  }

  integers(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  /** Adds an operator, such as `Add` or `com.microsoft:BiasGelu`, and returns the name of its result. */
  op(operator: string, inputs: string[], attributes: Attributes = {}): string {
    return this.opWithResults(1, operator, inputs, attributes)[0];
  }

  opWithResults(count: number, operator: string, inputs: string[], attributes: Attributes): string[] {
    const [type, domain = ""] = operator.split(":").reverse();
    const names = Array.from({ length: count }, () => `_${this.count++}`);
    const encoded = Object.entries(attributes).map(([key, value]) => attribute(key, value));
    const fields = [...repeated(1, inputs), ...repeated(2, names), ...repeated(5, encoded)];
    this.append([1, message(...fields, [4, type], [7, domain])]);
    return names;
  }

  private append(graphField: Field): void {
    writeFileSync(this.file, message([7, message(graphField)]));
  }
}
