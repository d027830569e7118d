// Winograd's F(4 × 4, 3 × 3): a quarter of a convolution's products, within 1e-4 of its result.
// It is made of differentiable operators, so the backward pass saves as much.
import type { Conv } from '../ops.ts';
import { aten, atenAll, scope, Tensor } from './tensor.ts';

const [TILE, PATCH] = [4, 6];
const POINTS = PATCH ** 2;

/** On fewer channels, or fewer values in all, moving the tiles costs more than it saves. */
const [MIN_CHANNELS, MIN_VALUES] = [64, 500_000];
/** A batch is taken in parts of about this many values, to bound the memory. */
const VALUES_AT_ONCE = 4_000_000;

/** A transform along one axis, as the matrix that does both. */
function squared(rows: number[][]): { data: Float32Array; shape: number[] } {
  const values = rows.flatMap((down) => rows.flatMap((across) => down.flatMap((a) => across.map((b) => a * b))));
  return { data: Float32Array.from(values), shape: [rows.length ** 2, rows[0].length ** 2] };
}

const FROM_PATCH = squared([
  [4, 0, -5, 0, 1, 0],
  [0, -4, -4, 1, 1, 0],
  [0, 4, -4, -1, 1, 0],
  [0, -2, -1, 2, 1, 0],
  [0, 2, -1, -2, 1, 0],
  [0, 4, 0, -5, 0, 1],
]);
const FROM_FILTER = squared([
  [1 / 4, 0, 0],
  [-1 / 6, -1 / 6, -1 / 6],
  [-1 / 6, 1 / 6, -1 / 6],
  [1 / 24, 1 / 12, 1 / 6],
  [1 / 24, -1 / 12, 1 / 6],
  [0, 0, 1],
]);
const TO_TILE = squared([
  [1, 1, 1, 1, 1, 0],
  [0, 1, -1, 2, -2, 0],
  [0, 1, 1, 4, 4, 0],
  [0, 1, -1, 8, -8, 1],
]);

export function suitsWinograd(x: Tensor, { inputs, outputs, kernel, stride, padding, dilation }: Conv): boolean {
  if (Math.min(inputs, outputs) < MIN_CHANNELS) return false;
  const isPlain = kernel.every((size) => size === 3) && [...stride, ...padding, ...dilation].every((one) => one === 1);
  const [batch, , height, width] = x.shape;
  return isPlain && height % TILE === 0 && width % TILE === 0 && batch * inputs * height * width >= MIN_VALUES;
}

/** `filters` is points × inputs × outputs; `x` and the result are batch × height × width × channels. */
function byTiles(x: Tensor, filters: Tensor): Tensor {
  const [batch, height, width, inputs] = x.shape;
  const tiles = (batch * height * width) / TILE ** 2;
  const eachTile = (matrix: typeof TO_TILE, values: Tensor): Tensor =>
    aten('bmm', aten('expand', Tensor.from(matrix), [tiles, -1, -1]), values);

  const padded = aten('constant_pad_nd', x, [0, 0, 1, 1, 1, 1]).reshape(-1, inputs);
  const pixels = aten('arange', padded.shape[0]).reshape(batch, height + 2, width + 2);
  // Gathered by index, since the backward pass of `unfold` is slow.
  const places = aten('unfold', aten('unfold', pixels, 1, PATCH, TILE), 2, PATCH, TILE).reshape(-1);
  const patches = eachTile(FROM_PATCH, aten('index_select', padded, 0, places).reshape(tiles, POINTS, inputs));
  const products = aten('bmm', patches.permute(1, 0, 2), filters);
  return eachTile(TO_TILE, products.permute(1, 0, 2))
    .reshape(batch, height / TILE, width / TILE, TILE, TILE, -1)
    .permute(0, 1, 3, 2, 4, 5)
    .reshape(batch, height, width, -1);
}

/** The same as `conv2d` with a padding of 1, in float32 on the CPU. The result is channels-last. */
export function winogradConv(x: Tensor, weight: Tensor, bias: Tensor | null): Tensor {
  const [, inputs, height, width] = x.shape;
  // The scopes free what the backward pass does not need, which is several times the size of `x`.
  return scope(() => {
    const filters = aten('mm', Tensor.from(FROM_FILTER), weight.permute(2, 3, 1, 0).reshape(9, -1));
    const parts = atenAll('split.Tensor', x.permute(0, 2, 3, 1), Math.ceil(VALUES_AT_ONCE / (inputs * height * width)));
    const results = parts.map((part) => scope(() => byTiles(part, filters.reshape(POINTS, inputs, -1))));
    const y = results.length > 1 ? aten('cat', results, 0) : results[0];
    return (bias ? y.add(bias) : y).permute(0, 3, 1, 2);
  });
}
