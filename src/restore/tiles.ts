import { roundUp } from '../base/numbers.ts';
import { type Box, type Raster, type Size, wholeOf } from '../image/raster.ts';

/** The smallest box within `box` that holds every set pixel of the mask there and starts on a multiple of `multiple`. */
function trimmed(box: Box, { width, data }: Raster, multiple: number): Box | undefined {
  let [left, right, top, bottom] = [box.left + box.width, box.left, -1, -1];
  for (let y = box.top; y < box.top + box.height; y++) {
    let from = box.left;
    while (from < box.left + box.width && !data[y * width + from]) from++;
    if (from === box.left + box.width) continue;
    let to = box.left + box.width;
    while (to > right && !data[y * width + to - 1]) to--;
    [left, right, top, bottom] = [Math.min(left, from), to, top < 0 ? y : top, y + 1];
  }
  if (top < 0) return undefined;
  [left, top] = [left - (left % multiple), top - (top % multiple)];
  return { left, top, width: right - left, height: bottom - top };
}

/** Even tiles of at most about `largest` that cover the image, or just what is `wanted` of it. */
export function tilesOver(image: Size, largest: Size, multiple: number, wanted?: Raster): Box[] {
  const trim = (box: Box): Box | undefined => (wanted ? trimmed(box, wanted, multiple) : box);
  const all = trim(wholeOf(image));
  if (!all) return [];
  const [across, down] = (['width', 'height'] as const).map((side) =>
    roundUp(all[side] / Math.ceil(all[side] / largest[side]), multiple),
  );
  const tiles: Box[] = [];
  for (let y = 0; y < all.height; y += down) {
    for (let x = 0; x < all.width; x += across) {
      const size = { width: Math.min(across, all.width - x), height: Math.min(down, all.height - y) };
      const tile = trim({ left: all.left + x, top: all.top + y, ...size });
      if (tile) tiles.push(tile);
    }
  }
  return tiles;
}
