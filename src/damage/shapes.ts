import { clamp } from '../base/numbers.ts';
import { Noise } from '../image/noise.ts';
import { boundsOf, type Point } from '../image/polygon.ts';
import { type Box, clipBox, growBox } from '../image/raster.ts';
import type { Canvas } from './canvas.ts';

/**
 * A cursor over the pixels in or near a shape, to be run through once. With a callback for each pixel, V8 boxes every
 * depth, and compiles each painter again after a full collection.
 */
export abstract class Shape {
  readonly box: Box;
  /** The pixel's place in the image. */
  i = 0;
  column = 0;
  row: number;
  /** In pixels from the outline, positive inside. */
  depth = Number.NaN;
  private end = 0;
  private readonly depths: Float64Array;
  private readonly imageWidth: number;
  private readonly outermost: number = Number.NaN;

  /** Pixels are visited if their depth is above `outermost`. */
  constructor(canvas: Canvas, box: Box, outermost: number) {
    this.box = box;
    this.row = box.top - 1;
    this.depths = new Float64Array(box.width);
    this.imageWidth = canvas.image.width;
    this.outermost = outermost;
  }

  /** Writes a row's depths, counted from the box's left, and returns the columns that it wrote. */
  protected abstract measure(row: number, depths: Float64Array): [first: number, end: number];

  private nextRow(): boolean {
    do {
      if (++this.row >= this.box.top + this.box.height) return false;
      [this.column, this.end] = this.measure(this.row, this.depths);
    } while (this.column >= this.end);
    return true;
  }

  next(): boolean {
    do {
      if (++this.column >= this.end && !this.nextRow()) return false;
      this.depth = this.depths[this.column - this.box.left];
    } while (this.depth <= this.outermost);
    this.i = this.row * this.imageWidth + this.column;
    return true;
  }
}

interface PatchOptions {
  /** How far the outline strays from an ellipse, as a share of the shorter radius. */
  roughness: number;
  /** Pixels outside the outline that are visited too. */
  fringe?: number;
}

/** An ellipse with a wandering outline. */
export class Patch extends Shape {
  private readonly form: Record<'x' | 'y' | 'across' | 'down' | 'radius' | 'skew' | 'reach' | 'roughness', number>;
  private readonly outline: Noise;

  constructor(
    canvas: Canvas,
    x: number,
    y: number,
    across: number,
    down: number,
    { roughness, fringe = 0 }: PatchOptions,
  ) {
    const radius = Math.min(across, down);
    const outline = new Noise(canvas.random, 1.1 * radius);
    const skew = (canvas.random.uniform(-0.4, 0.4) * radius) / down;
    const reach = 1 + 2 * roughness + fringe / radius;
    super(canvas, canvas.around(x, y, reach * (across + Math.abs(skew) * down), reach * down), -fringe);
    this.form = { x, y, across, down, radius, skew, reach, roughness };
    this.outline = outline;
  }

  protected measure(row: number, depths: Float64Array): [number, number] {
    const { x, y, across, down, radius, skew, reach, roughness } = this.form;
    const { left, width } = this.box;
    const v = (row - y) / down;
    const middle = x + skew * (row - y);
    const half = across * Math.sqrt(Math.max(0, reach * reach - v * v));
    const first = Math.max(left, Math.ceil(middle - half)) | 0;
    const end = Math.min(left + width, Math.ceil(middle + half)) | 0;
    for (let column = first; column < end; column++) {
      const u = (column - middle) / across;
      depths[column - left] =
        radius * (1 - Math.sqrt(u * u + v * v) + roughness * Math.min(2, this.outline.at(column, row)));
    }
    return [first, end];
  }
}

/** Discs along a path, each with its own radius. The path's points must be closer than that radius. */
export class Trail extends Shape {
  private readonly boxDepths: Float32Array;

  constructor(canvas: Canvas, path: Point[], radii: number[], fringe: number) {
    const box = clipBox(growBox(boundsOf(path), Math.max(...radii) + fringe + 1), canvas.image);
    super(canvas, box, Math.fround(-fringe));
    const depths = new Float32Array(box.width * box.height).fill(-fringe);
    for (const [n, [x, y]] of path.entries()) {
      const reach = radii[n] + fringe;
      const [cx, cy] = [x - box.left, y - box.top];
      for (let row = Math.max(0, Math.ceil(cy - reach)); row < Math.min(box.height, cy + reach); row++) {
        for (let column = Math.max(0, Math.ceil(cx - reach)); column < Math.min(box.width, cx + reach); column++) {
          const depth = radii[n] - Math.sqrt((column - cx) * (column - cx) + (row - cy) * (row - cy));
          if (depth > depths[row * box.width + column]) depths[row * box.width + column] = depth;
        }
      }
    }
    this.boxDepths = depths;
  }

  protected measure(row: number, depths: Float64Array): [number, number] {
    const { left, top, width } = this.box;
    for (let x = 0, at = (row - top) * width; x < width; x++) depths[x] = this.boxDepths[at + x];
    return [left, left + width];
  }
}

/** A path of `length` px through (x, y) that turns at random; `wander` is in radians for each step. */
export function wanderingPath(canvas: Canvas, [x, y]: Point, heading: number, length: number, wander: number): Point[] {
  const { random, unit } = canvas;
  const path: Point[] = [];
  let [px, py, direction, turn] = [
    x - (Math.cos(heading) * length) / 2,
    y - (Math.sin(heading) * length) / 2,
    heading,
    0,
  ];
  for (let gone = 0; gone <= length; gone += unit) {
    path.push([px, py]);
    turn = 0.8 * turn + wander * random.uniform(-1, 1);
    direction += turn + 0.05 * (heading - direction);
    px += unit * Math.cos(direction);
    py += unit * Math.sin(direction);
  }
  return path;
}

/** How much of a pixel at `depth` a sharp-edged shape covers. */
export function coverage(canvas: Canvas, depth: number): number {
  return clamp(0.5 + depth / canvas.softness);
}
