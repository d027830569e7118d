import type { PageLine } from '../formats/layout.ts';
import { encodePicture, encodePng } from '../formats/picture.ts';
import type { Picture } from '../formats/picture-types.ts';
import { type Raster, type Samples, toRgb } from '../image/raster.ts';
import { changeMap } from './change-map.ts';
import { linesOf, type PageReport, reportPage } from './page-report.ts';
import type { Proposal } from './propose.ts';
import { type Choices, render, renderWorking } from './render.ts';

/** A file's picture, that as 8-bit RGB, and the lines that its layout lists. */
export interface Decoded {
  picture: Picture;
  scan: Raster;
  listed: PageLine[];
}

export interface Outcome {
  pixels: Raster<Samples>;
  lines: PageLine[];
  report: PageReport;
  /** The restored file, unless it was not wanted. */
  image?: Promise<Buffer>;
  /** Makes the change map's PNG. */
  changes(): Promise<Buffer>;
}

/** All that is made of a proposal and the user's choices. Each file carries `xmp`. */
export function outcomeOf(
  { picture, scan, listed }: Decoded,
  proposal: Proposal,
  choices: Choices,
  xmp: string,
  wantsImage = true,
): Outcome {
  const pixels = render(picture.pixels, proposal, choices);
  // Encoding is the longest step, and has a thread of its own, so it starts first.
  const image = wantsImage ? encodePicture({ ...picture, pixels }, xmp) : undefined;
  const lines = linesOf(proposal, listed);
  const report = reportPage(scan, proposal, renderWorking(scan, proposal, choices), lines);
  return { pixels, lines, report, image, changes: () => encodePng(changeMap(scan, toRgb(pixels), proposal), xmp) };
}
