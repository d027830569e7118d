import { inkRange, levelsOf } from '../image/levels.ts';
import { type Box, crop, type Raster, toGrey } from '../image/raster.ts';

const WINDOW = { width: 128, height: 64 };

/** Windows of a page that hold paper and no ink. Grain, foxing and show-through may be there. */
export function findBlankWindows(page: Raster): Box[] {
  const grey = toGrey(page);
  const { paper, ink } = levelsOf(grey);
  const contrast = inkRange({ paper, ink });
  const windows: Box[] = [];
  for (let top = 0; top + WINDOW.height <= grey.height; top += WINDOW.height) {
    for (let left = 0; left + WINDOW.width <= grey.width; left += WINDOW.width / 2) {
      const box = { left, top, ...WINDOW };
      const window = crop(grey, box);
      const own = levelsOf(window).paper;
      // A window far from the page's own tone shows the scanner's backing or a painting.
      if (Math.abs(own - paper) > 0.25 * contrast || own === 255) continue;
      if (window.data.every((level) => Math.abs(level - own) < 0.33 * contrast)) windows.push(box);
    }
  }
  return windows;
}
