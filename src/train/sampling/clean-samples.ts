import { clamp } from '../../base/numbers.ts';
import type { Random } from '../../base/random.ts';
import { chooseInk, chooseRubric, layOnPaper } from '../../corpus/lay-on-paper.ts';
import type { PackedLine } from '../../corpus/pack.ts';
import { insidePadding } from '../../image/padding.ts';
import { paintOutside, polygonMask } from '../../image/polygon.ts';
import {
  type Box,
  blankRaster,
  clipBox,
  inverted,
  LINE_HEIGHT,
  paste,
  type Raster,
  toRgb,
} from '../../image/raster.ts';
import { type Warp, warp } from '../../image/warp.ts';
import { handWarp } from './handwarp.ts';
import { blurred, paddingLevel } from './loose-crop.ts';
import { recolour } from './recolour.ts';
import { emboldened, richestInSolidForms } from './solid-writing.ts';
import { type Sources, turned } from './sources.ts';

/** An undamaged RGB image, and the height of a line of its writing. */
export interface CleanSample {
  image: Raster;
  lineHeight: number;
  /** 255 on its strokes, where they are known exactly. */
  ink?: Raster;
  /** 0 on the padding of a polygon crop. */
  inside?: Raster;
  /** Its lines may run at any angle. */
  slanted?: boolean;
}

/** Of the windows of pages, those at a slant, and of the others those that are picked for their solid forms. */
const [SLANTED_SHARE, SOLID_SHARE] = [0.45, 0.5];
/** The share of typeset windows that get a broader pen. */
const BOLD_SHARE = 0.35;
/** The share of the samples of lines that run on past the writing, over bare paper. */
const OVERRUN_SHARE = 0.35;

/** Draws the clean targets of a restorer from the `train` split. */
export class CleanSamples {
  readonly sources: Sources;

  constructor(sources: Sources) {
    this.sources = sources;
  }

  /** A window of writing, of a page with whatever is on it, or of blank paper. */
  window(width: number, height: number, random: Random): CleanSample {
    const source = random.weighted({
      written: this.sources.written.share(0.4),
      page: this.sources.pages.share(0.36),
      typeset: this.sources.typeset.share(0.14),
      blank: 0.1,
    });
    // Mostly near the working scale, but often enough far from it that a thick stroke is not taken for a blot.
    const zoom = random.chance(0.6) ? random.logUniform(0.85, 1.25) : random.logUniform(0.65, 2.3);
    const lineHeight = LINE_HEIGHT * clamp(zoom * random.logUniform(0.85, 1.15), 0.8, 1.8);
    if (source === 'blank') return this.blank(width, height, random);
    if (source === 'page') {
      const slanted = random.chance(SLANTED_SHARE);
      const cut = (): Raster => this.sources.pageWindow(width, height, zoom, random, slanted);
      const window = !slanted && random.chance(SOLID_SHARE) ? richestInSolidForms(cut) : cut();
      return { ...finish(window, lineHeight, random), slanted };
    }
    if (source === 'typeset') {
      const writing = this.typesetWindow(width, height, zoom, random);
      const bold = random.chance(BOLD_SHARE);
      return this.onPaper(bold ? emboldened(writing, zoom * random.uniform(1.5, 3)) : writing, lineHeight, random);
    }

    const line = this.sources.written.draw(random);
    const { box } = line;
    const step = box.height / LINE_HEIGHT / zoom;
    const overruns = line.polygon !== undefined && random.chance(OVERRUN_SHARE);
    const centre = [
      clamp(box.left + box.width / 2 + offMiddle(box.width, width * step, overruns, random), 0, line.sheet.width),
      box.top + box.height * random.uniform(0.42, 0.58),
    ];
    const place = (left: number, top: number): Warp =>
      turned(width, height, centre[0] - left, centre[1] - top, step, 0);
    const window = {
      left: centre[0] - (width * step) / 2,
      top: centre[1] - (height * step) / 2,
      width: width * step,
      height: height * step,
    };
    const mayMask = height === LINE_HEIGHT && !overruns;
    return this.cutWritten(line, clipBox(window, line.sheet), place, mayMask, lineHeight, random);
  }

  /** A whole line, with all of its text. */
  line(line: PackedLine, width: number, random: Random): CleanSample {
    if (line.source === 'written') {
      const place = (left: number, top: number): Warp => {
        const span = { ...line.box, left: line.box.left - left, top: line.box.top - top };
        return handWarp(span, width, LINE_HEIGHT, random.uniform(0, 0.6), random);
      };
      const around = clipBox(
        { ...line.box, top: line.box.top - 0.2 * line.box.height, height: 1.4 * line.box.height },
        line.sheet,
      );
      return this.cutWritten(line, around, place, true, LINE_HEIGHT, random);
    }
    const looseness = line.source === 'rendered' ? random.uniform(0.3, 1.1) : random.uniform(0, 0.3);
    const overrun = random.chance(OVERRUN_SHARE) ? random.uniform(0.1, 0.35) * line.box.width : 0;
    const span = { ...line.box, left: -overrun * random.next(), top: 0, width: line.box.width + overrun };
    const mapping = handWarp(span, width, LINE_HEIGHT, looseness, random);
    return this.onPaper(warp(this.sources.store.read(line.sheet, line.box), mapping, 255), LINE_HEIGHT, random);
  }

  blank(width: number, height: number, random: Random): CleanSample {
    return {
      ...finish(this.sources.paper(width, height, random), LINE_HEIGHT, random),
      ink: blankRaster(width, height, 1),
    };
  }

  onPaper(writing: Raster, lineHeight: number, random: Random): CleanSample {
    return { ...finish(this.inked(writing, random), lineHeight, random), ink: inverted(writing) };
  }

  /** A line as a box crop, or as a polygon crop with white or black outside. */
  private cutWritten(
    line: PackedLine,
    box: Box,
    place: (left: number, top: number) => Warp,
    mayMask: boolean,
    lineHeight: number,
    random: Random,
  ): CleanSample {
    const source = this.sources.store.read(line.sheet, box);
    const mapping = place(box.left, box.top);
    const inside = line.polygon
      ? mayMask && random.chance(0.55) && polygonMask(line.polygon, box)
      : insidePadding(source);
    const sample = finish(warp(source, mapping), lineHeight, random);
    if (!inside) return sample;
    // A real crop is cut first and scaled afterwards, which softens its edge.
    const kept = warp(blurred(inside, random.uniform(0, 0.2)), mapping, 0);
    paintOutside(sample.image, kept, paddingLevel(random));
    return { ...sample, inside: kept };
  }

  private typesetWindow(width: number, height: number, zoom: number, random: Random): Raster {
    const writing = blankRaster(width, height, 1, 255);
    const pitch = Math.round(LINE_HEIGHT * zoom * random.uniform(0.75, 1));
    const rows = Math.max(1, Math.round(height / pitch));
    for (let row = 0; row < rows; row++) {
      const { sheet, box } = this.sources.typeset.draw(random);
      const span = (width * box.height) / pitch;
      const left = box.width / 2 - span / 2 + offMiddle(box.width, span, random.chance(OVERRUN_SHARE), random);
      const part = { left, top: 0, width: span, height: box.height };
      const line = warp(this.sources.store.read(sheet, box), handWarp(part, width, pitch, random.next(), random), 255);
      paste(writing, line, 0, Math.round(height / 2 + (row - rows / 2) * pitch));
    }
    return writing;
  }

  private inked(writing: Raster, random: Random): Raster {
    const { width, height } = writing;
    const strokes = random.chance(0.5) ? blurred(writing, random.uniform(0.1, 0.6)) : writing;
    const paper = random.chance(0.06) ? blankRaster(width, height, 3, 255) : this.sources.paper(width, height, random);
    // A rubric is paler than the black beside it, and must not be taken for faded ink or a stain.
    const from = random.chance(0.4) ? random.integer(0, width) : width;
    const to = from + random.integer(30, 160);
    const only = (rubric: boolean): Raster => ({
      ...strokes,
      data: strokes.data.map((value, i) => ((i % width >= from && i % width < to) === rubric ? value : 255)),
    });
    if (from === width) return layOnPaper(strokes, paper, chooseInk(random), random);
    layOnPaper(only(true), paper, chooseRubric(random), random);
    return layOnPaper(only(false), paper, chooseInk(random), random);
  }
}

/** How far from the middle of a line a window of it lies: anywhere within it, or over one of its ends. */
function offMiddle(line: number, window: number, overruns: boolean, random: Random): number {
  const shift = random.uniform(-0.5, 0.5);
  return overruns ? random.pick([-0.5, 0.5]) * (line + window * shift) : (line - window) * shift;
}

export function finish(drawn: Raster, lineHeight: number, random: Random): CleanSample {
  const image = toRgb(drawn);
  recolour(image, random);
  return { image, lineHeight };
}
