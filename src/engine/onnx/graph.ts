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
import type { FloatArray } from '../../base/numbers.ts';

export type Attributes = Record<string, number | string | readonly number[]>;

/** ONNX Runtime's own operators. */
const CONTRIBUTED = 'com.microsoft';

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

  contributed(opType: string, input: string[], attributes?: Attributes): string {
    const output = this.node(opType, input, attributes);
    this.nodes[this.nodes.length - 1].domain = CONTRIBUTED;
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

  wholeNumbers(data: Uint8Array | Int8Array | Int32Array, shape: readonly number[]): string {
    const type = data instanceof Int32Array ? 'INT32' : data instanceof Int8Array ? 'INT8' : 'UINT8';
    return this.constant(data, shape, DataType[type]);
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
    // ONNX Runtime would compute even a node that no output needs.
    const needed = new Set(names);
    for (const { input = [], output = [] } of [...this.nodes].reverse())
      if (needed.has(output[0])) for (const name of input) needed.add(name);
    const nodes = this.nodes.filter(({ output = [] }) => needed.has(output[0]));
    const opsetImport = [{ domain: '', version: 17n }];
    if (nodes.some(({ domain }) => domain)) opsetImport.push({ domain: CONTRIBUTED, version: 1n });
    const graph = {
      name: 'tarmim',
      node: nodes,
      initializer: this.constants.filter(({ name = '' }) => needed.has(name)),
      input: [imageValue(Graph.INPUT)],
      output: names.map(imageValue),
    };
    const model = { irVersion: 8n, producerName: 'tarmim', opsetImport, graph };
    return toBinary(ModelProtoSchema, create(ModelProtoSchema, model));
  }
}
