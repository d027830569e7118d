import { makePage } from '../../scripts/example-page.ts';
import { decodePicture, encodePng } from '../../src/formats/picture.ts';
import { crop, toRgb } from '../../src/image/raster.ts';

export const page = await makePage(1, 'leaf.png');
export const pagePng = await encodePng(page.damaged);

/** Five lines of it, which are quick to restore. */
export const scrap = crop(page.damaged, { left: 150, top: 280, width: 400, height: 340 });
export const scrapPng = await encodePng(scrap);

/** The scrap with one pixel changed, so that each is another file. */
export const otherScrap = (n) => encodePng({ ...scrap, data: scrap.data.map((value, i) => (i === 0 ? n : value)) });

export const pixelsOf = async (file) => toRgb((await decodePicture(file)).pixels);

/** The share of the pixels in `box` that are the same in both RGB images. */
export function sameShare(one, other, box = { left: 0, top: 0, ...one }) {
  const [a, b] = [one, other].map((image) => crop(image, box).data);
  let same = 0;
  for (let at = 0; at < a.length; at += 3)
    if (a[at] === b[at] && a[at + 1] === b[at + 1] && a[at + 2] === b[at + 2]) same++;
  return (3 * same) / a.length;
}
