// Writing that a network would take for blots unless it saw much of it: Kufic heads, filled loops, verse marks.
import { smoothstep } from '../../base/numbers.ts';
import { boxBlur } from '../../image/blur.ts';
import { componentsOf } from '../../image/components.ts';
import { inkRange, levelsOf } from '../../image/levels.ts';
import { type Raster, toGrey } from '../../image/raster.ts';

/** A form is solid where the square within this many pixels has this share of the ink's darkness. */
const [SOLID_RADIUS, SOLID] = [6, 0.9];
/** Paler marks are stains and show-through. */
const MIN_CONTRAST = 0.45;
const CANDIDATES = 16;

/** How many solid dark forms lie wholly inside a window. Backing, which runs off its edge, is not counted. */
function countSolidForms(window: Raster): number {
  const grey = toGrey(window);
  const { width, height } = grey;
  const levels = levelsOf(grey);
  const range = Math.max(inkRange(levels), MIN_CONTRAST * levels.paper);
  const around = boxBlur(new Float32Array(grey.data), width, SOLID_RADIUS);
  const solid = new Uint8Array(around.map((level) => Number(levels.paper - level > SOLID * range)));
  const isInside = (i: number): boolean => i >= width && i < width * (height - 1) && (i + 1) % width > 1;
  return componentsOf(solid, width).filter((form) => form.every(isInside)).length;
}

/** Of several windows that `cut` gives, the one with the most solid forms. */
export function richestInSolidForms(cut: () => Raster): Raster {
  const windows = Array.from({ length: CANDIDATES }, cut);
  const counts = windows.map(countSolidForms);
  return windows[counts.indexOf(Math.max(...counts))];
}

/** Black-on-white writing as a broader pen would leave it: `radius` pixels spread its strokes and fill its small loops. */
export function emboldened(writing: Raster, radius: number): Raster {
  const spread = boxBlur(new Float32Array(writing.data), writing.width, radius);
  return { ...writing, data: writing.data.map((level, i) => Math.min(level, 255 * smoothstep(170, 195, spread[i]))) };
}
