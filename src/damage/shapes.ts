import { clamp } from '../base/numbers.ts';
import { Noise } from '../image/noise.ts';
import { boundsOf, type Point } from '../image/polygon.ts';
import { type Box, clipBox, growBox } from '../image/raster.ts';
import type { Canvas } from './canvas.ts';

/** Gets each pixel in or near a shape, with its depth: the pixels from the outline, positive inside. */
export type Visitor = (i: number, depth: number, x: number, y: number) => void;

export interface Shape {
  box: Box;
  each(visit: Visitor): void;
}

interface BlobOptions {
  /** How far the outline strays from an ellipse, as a share of the shorter radius. */
  roughness: number;
  /** Pixels outside the outline that are visited too. */
  fringe?: number;
}

/** An ellipse with a wandering outline. */
export function blob(
  canvas: Canvas,
  x: number,
  y: number,
  across: number,
  down: number,
  { roughness, fringe = 0 }: BlobOptions,
): Shape {
  const radius = Math.min(across, down);
  const outline = new Noise(canvas.random, 1.1 * radius);
  const skew = (canvas.random.uniform(-0.4, 0.4) * radius) / down;
  const reach = 1 + 2 * roughness + fringe / radius;
  const box = canvas.around(x, y, reach * (across + Math.abs(skew) * down), reach * down);
  const each = (visit: Visitor): void => {
    const { width } = canvas.image;
    for (let row = box.top; row < box.top + box.height; row++) {
      const v = (row - y) / down;
      const middle = x + skew * (row - y);
      const half = across * Math.sqrt(Math.max(0, reach * reach - v * v));
      const end = Math.min(box.left + box.width, middle + half);
      for (let column = Math.max(box.left, Math.ceil(middle - half)); column < end; column++) {
        const u = (column - middle) / across;
        const depth = radius * (1 - Math.sqrt(u * u + v * v) + roughness * Math.min(2, outline.at(column, row)));
        if (depth > -fringe) visit(row * width + column, depth, column, row);
      }
    }
  };
  return { box, each };
}

/** Discs along a path, each with its own radius. The path's points must be closer than that radius. */
export function trail(canvas: Canvas, path: Point[], radii: number[], fringe: number): Shape {
  const box = clipBox(growBox(boundsOf(path), Math.max(...radii) + fringe + 1), canvas.image);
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
  const untouched = Math.fround(-fringe);
  const each = (visit: Visitor): void => {
    for (let y = box.top, n = 0; y < box.top + box.height; y++) {
      for (let x = box.left; x < box.left + box.width; x++, n++) {
        if (depths[n] > untouched) visit(y * canvas.image.width + x, depths[n], x, y);
      }
    }
  };
  return { box, each };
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
