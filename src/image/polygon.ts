import { type Box, blankRaster, type Raster } from './raster.ts';

export type Point = readonly [x: number, y: number];

export function boundsOf(points: readonly Point[]): Box {
  const [left, top] = [0, 1].map((i) => points.reduce((least, point) => Math.min(least, point[i]), Infinity));
  const [right, bottom] = [0, 1].map((i) => points.reduce((most, point) => Math.max(most, point[i]), -Infinity));
  return { left, top, width: right - left, height: bottom - top };
}

export function scalePoints(points: readonly Point[], scale: number): Point[] {
  return points.map(([x, y]) => [x * scale, y * scale]);
}

/** A long shape's area over its length, whichever way it lies. */
export function thicknessOf(points: readonly Point[]): number {
  const doubled = points.reduce((area, [x, y], i) => {
    const [u, v] = points[(i + 1) % points.length];
    return area + x * v - u * y;
  }, 0);
  const { width, height } = boundsOf(points);
  return Math.abs(doubled) / 2 / Math.hypot(width, height);
}

/** Whether two of the outline's edges cut through each other. */
export function crossesItself(points: readonly Point[]): boolean {
  const side = (a: Point, b: Point, c: Point): number => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  const parts = (i: number, j: number): boolean => {
    const [a, b] = [points[i], points[(i + 1) % points.length]];
    return side(a, b, points[j]) * side(a, b, points[(j + 1) % points.length]) < 0;
  };
  return points.some((_, i) => points.some((_, j) => j > i && parts(i, j) && parts(j, i)));
}

export function cornersOf({ left, top, width, height }: Box): Point[] {
  return [
    [left, top],
    [left + width, top],
    [left + width, top + height],
    [left, top + height],
  ];
}

export function isBox(points: readonly Point[]): boolean {
  const { left, top, width, height } = boundsOf(points);
  return points.every(([x, y]) => (x === left || x === left + width) && (y === top || y === top + height));
}

/** A mask of `window`: 255 inside the polygon, by the even-odd rule, and 0 outside. */
export function polygonMask(points: readonly Point[], window: Box): Raster {
  const mask = blankRaster(window.width, window.height, 1);
  for (let row = 0; row < window.height; row++) {
    const y = window.top + row + 0.5;
    const crossings: number[] = [];
    for (let i = 0, j = points.length - 1; i < points.length; j = i++) {
      const a = points[i];
      const b = points[j];
      if (a[1] > y !== b[1] > y) crossings.push(a[0] + ((y - a[1]) / (b[1] - a[1])) * (b[0] - a[0]) - window.left);
    }
    crossings.sort((a, b) => a - b);
    for (let i = 0; i < crossings.length; i += 2) {
      const from = Math.max(0, Math.round(crossings[i]));
      const to = Math.min(window.width, Math.round(crossings[i + 1]) + 1);
      if (to > from) mask.data.fill(255, row * window.width + from, row * window.width + to);
    }
  }
  return mask;
}

/** Paints the image, in place, with the grey `value` outside the mask; a soft mask blends. */
export function paintOutside(image: Raster, inside: Raster, value: number): void {
  const { channels, data } = image;
  for (let i = 0; i < inside.data.length; i++) {
    const kept = inside.data[i];
    if (kept === 255) continue;
    for (let at = i * channels; at < (i + 1) * channels; at++)
      data[at] = value + ((data[at] - value) * kept) / 255 + 0.5;
  }
}
