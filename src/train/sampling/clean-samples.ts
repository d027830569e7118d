import { clamp } from '../../base/numbers.js';
import type { Random } from '../../base/random.js';
import { chooseInk, layOnPaper, makePaper } from '../../corpus/lay-on-paper.js';
import { isPlainWriting, liftInk } from '../../corpus/lift-ink.js';
import type { Pack, PackedLine, Region } from '../../corpus/pack.js';
import type { PixelStore, Sheet } from '../../corpus/store.js';
import { boxBlur } from '../../image/blur.js';
import { insidePadding } from '../../image/levels.js';
import { paintOutside, polygonMask } from '../../image/polygon.js';
import {
  type Box,
  blankRaster,
  clipBox,
  inverted,
  LINE_HEIGHT,
  paste,
  type Raster,
  toGrey,
  toRgb,
} from '../../image/raster.js';
import { type Warp, warp, warpOf } from '../../image/warp.js';
import { Balanced } from './choosing.js';
import { handWarp } from './handwarp.js';
import { recolour } from './recolour.js';

/** An undamaged RGB image, and the height of a line of its writing. */
export interface CleanSample {
  image: Raster;
  lineHeight: number;
  /** 255 on its strokes, where they are known exactly. */
  ink?: Raster;
  /** 0 on the padding of a polygon crop. */
  inside?: Raster;
}

const MAX_TRIES = 6;

/** Draws the clean targets of a restorer from the `train` split. */
export class CleanSamples {
  readonly written: Balanced<PackedLine>;
  readonly typeset: Balanced<PackedLine>;
  private readonly pages: Balanced<Region>;
  private readonly papers: Balanced<Region>;
  private readonly masked: Balanced<Pack['masked'][number]>;

  constructor(
    pack: Pack,
    private readonly store: PixelStore,
  ) {
    const sound = pack.lines.filter((line) => !line.damaged);
    this.written = new Balanced(sound.filter((line) => line.source === 'written'));
    this.typeset = new Balanced(sound.filter((line) => line.source !== 'written'));
    this.pages = new Balanced(pack.pages);
    this.papers = new Balanced(pack.papers);
    this.masked = new Balanced(pack.masked);
  }

  /** A window of writing, of a page with whatever is on it, or of blank paper. */
  window(width: number, height: number, random: Random): CleanSample {
    const source = random.weighted({
      written: this.written.share(0.4),
      page: this.pages.share(0.36),
      typeset: this.typeset.share(0.14),
      blank: 0.1,
    });
    // Mostly near the working scale, but often enough far from it that a thick stroke is not taken for a blot.
    const zoom = random.chance(0.6) ? random.logUniform(0.85, 1.25) : random.logUniform(0.65, 2.3);
    const lineHeight = LINE_HEIGHT * clamp(zoom * random.logUniform(0.85, 1.15), 0.8, 1.8);
    if (source === 'blank') return this.blank(width, height, random);
    if (source === 'page') return finish(this.pageWindow(width, height, zoom, random), lineHeight, random);
    if (source === 'typeset') return this.onPaper(this.typesetWindow(width, height, zoom, random), lineHeight, random);

    const line = this.written.draw(random);
    const { box } = line;
    const step = box.height / LINE_HEIGHT / zoom;
    const slack = box.width - width * step;
    const centre = [
      box.left + box.width / 2 + slack * random.uniform(-0.5, 0.5),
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
    return this.cutWritten(line, clipBox(window, line.sheet), place, height === LINE_HEIGHT, lineHeight, random);
  }

  /** A whole line, with all of its text. */
  line(line: PackedLine, width: number, random: Random): CleanSample {
    const place = (left: number, top: number, looseness: number): Warp =>
      handWarp(
        { ...line.box, left: line.box.left - left, top: line.box.top - top },
        width,
        LINE_HEIGHT,
        looseness,
        random,
      );
    if (line.source === 'written') {
      const around = clipBox(
        { ...line.box, top: line.box.top - 0.2 * line.box.height, height: 1.4 * line.box.height },
        line.sheet,
      );
      return this.cutWritten(
        line,
        around,
        (left, top) => place(left, top, random.uniform(0, 0.6)),
        true,
        LINE_HEIGHT,
        random,
      );
    }
    const looseness = line.source === 'rendered' ? random.uniform(0.3, 1.1) : random.uniform(0, 0.3);
    const writing = warp(this.store.read(line.sheet, line.box), place(line.box.left, line.box.top, looseness), 255);
    return this.onPaper(writing, LINE_HEIGHT, random);
  }

  /** A window whose ink can be told exactly: of a masked page, or of plain writing, as it is or laid on other paper. */
  knownWindow(width: number, height: number, random: Random): CleanSample {
    if (random.chance(this.masked.share(0.16))) {
      const { sheet, ink } = this.masked.draw(random);
      const [image, strokes] = this.anyWindow([sheet, ink], width, height, random);
      return { ...finish(image, LINE_HEIGHT, random), ink: strokes };
    }
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const sample = this.window(width, height, random);
      if (sample.ink) return sample;
      if (!isPlainWriting(sample.image)) continue;
      if (sample.inside || random.chance(0.6)) return sample;
      return this.onPaper(inverted(liftInk(sample.image)), sample.lineHeight, random);
    }
    return this.blank(width, height, random);
  }

  private blank(width: number, height: number, random: Random): CleanSample {
    return { ...finish(this.paper(width, height, random), LINE_HEIGHT, random), ink: blankRaster(width, height, 1) };
  }

  /** Real stains and bleed-through with no writing, if the data has pages with ink masks. */
  ground(width: number, height: number, random: Random): Raster | undefined {
    if (!this.masked.share(1)) return undefined;
    return this.anyWindow([this.masked.draw(random).ground], width, height, random)[0];
  }

  /** The same window of each of several sheets of one size. */
  private anyWindow(sheets: Sheet[], width: number, height: number, random: Random): Raster[] {
    const step = random.logUniform(0.7, 1.7);
    const size = { width: width * step, height: height * step };
    const [left, top] = [sheets[0].width - size.width, sheets[0].height - size.height].map(
      (slack) => slack * random.next(),
    );
    const box = clipBox({ left, top, ...size }, sheets[0]);
    const mapping = turned(width, height, box.width / 2, box.height / 2, step, random.uniform(-0.05, 0.05));
    return sheets.map((sheet) => warp(this.store.read(sheet, box), mapping));
  }

  private onPaper(writing: Raster, lineHeight: number, random: Random): CleanSample {
    return { ...finish(this.inked(writing, random), lineHeight, random), ink: inverted(writing) };
  }

  /** Writing to bleed through, at the working height. */
  verso(random: Random): Raster {
    const source = random.weighted({
      written: this.written.share(0.65),
      typeset: this.typeset.share(0.15),
      page: this.pages.share(0.2),
    });
    if (source === 'page') return toGrey(this.pageWindow(192, LINE_HEIGHT, 1, random));
    const { sheet, box } = this[source].draw(random);
    const step = box.height / LINE_HEIGHT / random.uniform(0.9, 1.3);
    const part = clipBox(
      {
        ...box,
        left: box.left + random.next() * Math.max(0, box.width - 256 * step),
        width: Math.min(box.width, 256 * step),
      },
      sheet,
    );
    const width = Math.ceil(part.width / step);
    return warp(
      toGrey(this.store.read(sheet, part)),
      turned(width, LINE_HEIGHT, part.width / 2, part.height / 2, step, 0),
    );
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
    const source = this.store.read(line.sheet, box);
    const mapping = place(box.left, box.top);
    const inside = line.polygon
      ? mayMask && random.chance(0.55) && polygonMask(line.polygon, box)
      : insidePadding(source);
    const sample = finish(warp(source, mapping), lineHeight, random);
    if (!inside) return sample;
    const kept = warp(inside, mapping, 0);
    paintOutside(sample.image, kept, random.chance(0.7) ? 255 : 0);
    return { ...sample, inside: kept };
  }

  private pageWindow(width: number, height: number, zoom: number, random: Random): Raster {
    const { sheet } = this.pages.draw(random);
    // A page holds about 24 lines' heights.
    const step = Math.max(0.4, Math.max(sheet.width, sheet.height) / (24 * LINE_HEIGHT * zoom));
    const angle = random.chance(0.08) ? random.uniform(-1.6, 1.6) : random.uniform(-0.04, 0.04);
    const [cos, sin] = [Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))];
    const [across, down] = [step * (width * cos + height * sin), step * (width * sin + height * cos)];
    // The sum of two draws favours the middle of the page, where the writing is.
    const inset = (length: number, size: number): number =>
      (Math.max(0, length - size) * (random.next() + random.next())) / 2;
    const box = clipBox(
      { left: inset(sheet.width, across), top: inset(sheet.height, down), width: across, height: down },
      sheet,
    );
    return warp(this.store.read(sheet, box), turned(width, height, box.width / 2, box.height / 2, step, angle));
  }

  private typesetWindow(width: number, height: number, zoom: number, random: Random): Raster {
    const writing = blankRaster(width, height, 1, 255);
    const pitch = Math.round(LINE_HEIGHT * zoom * random.uniform(0.75, 1));
    const rows = Math.max(1, Math.round(height / pitch));
    for (let row = 0; row < rows; row++) {
      const { sheet, box } = this.typeset.draw(random);
      const span = (width * box.height) / pitch;
      const part = { left: random.next() * (box.width - span), top: 0, width: span, height: box.height };
      const line = warp(this.store.read(sheet, box), handWarp(part, width, pitch, random.next(), random), 255);
      paste(writing, line, 0, Math.round(height / 2 + (row - rows / 2) * pitch));
    }
    return writing;
  }

  private inked(writing: Raster, random: Random): Raster {
    const { width, height } = writing;
    const soft = random.chance(0.5)
      ? boxBlur(Float32Array.from(writing.data), width, random.uniform(0.1, 0.6))
      : undefined;
    const strokes = soft ? { ...writing, data: new Uint8Array(soft.map((value) => value + 0.5)) } : writing;
    const paper = random.chance(0.06) ? blankRaster(width, height, 3, 255) : this.paper(width, height, random);
    // A rubric is paler than the black beside it, and must not be taken for faded ink or a stain.
    const redFrom = random.chance(0.25) ? random.integer(0, width) : width;
    const redTo = redFrom + random.integer(30, 160);
    const only = (red: boolean): Raster => ({
      ...strokes,
      data: strokes.data.map((value, i) => ((i % width >= redFrom && i % width < redTo) === red ? value : 255)),
    });
    if (redFrom === width) return layOnPaper(strokes, paper, chooseInk(random), random);
    const red = random.uniform(0.25, 0.6);
    layOnPaper(only(true), paper, [random.uniform(0.75, 1), red, red * random.uniform(0.8, 1.1)], random);
    return layOnPaper(only(false), paper, chooseInk(random), random);
  }

  private paper(width: number, height: number, random: Random): Raster {
    if (random.chance(1 - this.papers.share(0.8))) return makePaper(width, height, random);
    const { sheet, box } = this.papers.draw(random);
    const mapping = turned(
      width,
      height,
      random.next() * box.width,
      box.height / 2,
      random.logUniform(0.6, 1.2),
      random.uniform(-0.3, 0.3),
    );
    return warp(this.store.read(sheet, box), mapping);
  }
}

/** A plain scale and turn about the source point (x, y). */
function turned(width: number, height: number, x: number, y: number, step: number, angle: number): Warp {
  const [cos, sin] = [step * Math.cos(angle), step * Math.sin(angle)];
  return warpOf(width, height, (column) => {
    const along = column + 0.5 - width / 2;
    return { x: x + along * cos, y: y + along * sin, slant: -sin, step: cos };
  });
}

function finish(drawn: Raster, lineHeight: number, random: Random): CleanSample {
  const image = toRgb(drawn);
  recolour(image, random);
  return { image, lineHeight };
}
