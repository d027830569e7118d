import { create, type MessageInitShape, toBinary } from '@bufbuild/protobuf';
import {
  type AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataType as DataType,
  ModelProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';
import type { FloatArray } from '../../base/numbers.js';

type Attributes = Record<string, number | string | readonly number[]>;

function attribute([name, value]: [string, Attributes[string]]): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === 'number' && !Number.isInteger(value)) return { name, type: AttributeType.FLOAT, f: value };
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if (typeof value === 'string') return { name, type: AttributeType.STRING, s: new TextEncoder().encode(value) };
  return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
}

function imageValue(name: string): MessageInitShape<typeof ValueInfoProtoSchema> {
  const dim = ['batch', 'channels', 'height', 'width'].map((axis) => ({
    value: { case: 'dimParam' as const, value: `${name}_${axis}` },
  }));
  return { name, type: { value: { case: 'tensorType', value: { elemType: DataType.FLOAT, shape: { dim } } } } };
}

/** Collects ONNX nodes and constants. Values are known by name. */
export class Graph {
  static readonly INPUT = 'input';
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly constants: MessageInitShape<typeof TensorProtoSchema>[] = [];

  node(
    opType: string,
    input: string[],
    attributes: Attributes = {},
    output = `${opType}_${this.nodes.length}`,
  ): string {
    this.nodes.push({ opType, input, output: [output], attribute: Object.entries(attributes).map(attribute) });
    return output;
  }

  private constant(data: ArrayBufferView, shape: readonly number[], dataType: DataType): string {
    const name = `constant_${this.constants.length}`;
    const rawData = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
    this.constants.push({ name, dataType, dims: shape.map(BigInt), rawData });
    return name;
  }

  floats({ data, shape }: FloatArray): string {
    return this.constant(data, shape, DataType.FLOAT);
  }

  scalar(value: number): string {
    return this.floats({ data: Float32Array.of(value), shape: [] });
  }

  integers(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt), [values.length], DataType.INT64);
  }

  /** The bytes of an `.onnx` file whose outputs bear the given names. */
  serialize(outputs: Record<string, string>): Uint8Array {
    const names = Object.entries(outputs).map(([name, value]) => this.node('Identity', [value], {}, name));
    const graph = {
      name: 'tarmim',
      node: this.nodes,
      initializer: this.constants,
      input: [imageValue(Graph.INPUT)],
      output: names.map(imageValue),
    };
    const model = { irVersion: 8n, producerName: 'tarmim', opsetImport: [{ domain: '', version: 17n }], graph };
    return toBinary(ModelProtoSchema, create(ModelProtoSchema, model));
  }
}
