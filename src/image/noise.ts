import { Random } from '../base/random.ts';

const SIZE = 256;
const CELL = 16;

/** A tile of fractal value noise with unit variance, whose largest features are `CELL` px. */
function fractalTile(): Float32Array {
  const random = new Random('noise');
  const tile = new Float32Array(SIZE * SIZE);
  for (let cell = CELL, weight = 1; cell >= 2; cell /= 2, weight *= 0.55) {
    const count = SIZE / cell;
    const knots = Float32Array.from({ length: count * count }, () => random.uniform(-weight, weight));
    const knot = (x: number, y: number): number => knots[(y % count) * count + (x % count)];
    const ease = (at: number): number => (1 - Math.cos((Math.PI * (at % cell)) / cell)) / 2;
    for (let i = 0; i < tile.length; i++) {
      const [x, y] = [i % SIZE, Math.floor(i / SIZE)];
      const [column, row, fx, fy] = [Math.floor(x / cell), Math.floor(y / cell), ease(x), ease(y)];
      const upper = knot(column, row) * (1 - fx) + knot(column + 1, row) * fx;
      const lower = knot(column, row + 1) * (1 - fx) + knot(column + 1, row + 1) * fx;
      tile[i] += upper * (1 - fy) + lower * fy;
    }
  }
  const deviation = Math.sqrt(tile.reduce((total, value) => total + value * value, 0) / tile.length);
  return tile.map((value) => value / deviation);
}

let sharedTile: Float32Array | undefined;

/** A smooth random field with mean 0 and a deviation of about 1, whose features are `size` px. */
export class Noise {
  private readonly tile: Float32Array;
  // A field that begins undefined is boxed for good, and checked at each read.
  private readonly u0: number = Number.NaN;
  private readonly v0: number = Number.NaN;
  private readonly ux: number = Number.NaN;
  private readonly uy: number = Number.NaN;
  private readonly vx: number = Number.NaN;
  private readonly vy: number = Number.NaN;

  /** `stretch` draws the features out along a random direction, as rubbing and fibres do. */
  constructor(random: Random, size: number, stretch = 1) {
    sharedTile ??= fractalTile();
    this.tile = sharedTile;
    const angle = random.uniform(0, 2 * Math.PI);
    const [cos, sin] = [(Math.cos(angle) * CELL) / size, (Math.sin(angle) * CELL) / size];
    [this.ux, this.uy, this.vx, this.vy] = [cos / stretch, sin / stretch, -sin, cos];
    [this.u0, this.v0] = [random.uniform(0, SIZE), random.uniform(0, SIZE)];
  }

  at(x: number, y: number): number {
    const { tile } = this;
    const u = this.u0 + x * this.ux + y * this.uy;
    const v = this.v0 + x * this.vx + y * this.vy;
    const column = Math.floor(u) | 0;
    const row = Math.floor(v) | 0;
    const x0 = column & (SIZE - 1);
    const x1 = (column + 1) & (SIZE - 1);
    const y0 = (row & (SIZE - 1)) * SIZE;
    const y1 = ((row + 1) & (SIZE - 1)) * SIZE;
    const upper = tile[y0 + x0] + (u - column) * (tile[y0 + x1] - tile[y0 + x0]);
    const lower = tile[y1 + x0] + (u - column) * (tile[y1 + x1] - tile[y1 + x0]);
    return upper + (v - row) * (lower - upper);
  }
}
