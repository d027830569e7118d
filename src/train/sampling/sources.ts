import type { Random } from '../../base/random.ts';
import { makePaper } from '../../corpus/lay-on-paper.ts';
import type { Pack, PackedLine, Region } from '../../corpus/pack.ts';
import type { PixelStore, Sheet } from '../../corpus/store.ts';
import { clipBox, LINE_HEIGHT, type Raster, toGrey } from '../../image/raster.ts';
import { type Warp, warp, warpOf } from '../../image/warp.ts';
import { Balanced } from './choosing.ts';

/** The share of show-through that lies at any angle, as glosses and addresses do. */
const SLANTED_VERSO = 0.25;

/** The `train` split by kind, and the raw pieces that samples are made of. */
export class Sources {
  readonly written: Balanced<PackedLine>;
  readonly typeset: Balanced<PackedLine>;
  readonly pages: Balanced<Region>;
  private readonly papers: Balanced<Region>;
  readonly masked: Balanced<Pack['masked'][number]>;
  readonly store: PixelStore;

  constructor(pack: Pack, store: PixelStore) {
    this.store = store;
    const sound = pack.lines.filter((line) => !line.damaged);
    this.written = new Balanced(sound.filter((line) => line.source === 'written'));
    this.typeset = new Balanced(sound.filter((line) => line.source !== 'written'));
    this.pages = new Balanced(pack.pages);
    this.papers = new Balanced(pack.papers);
    this.masked = new Balanced(pack.masked);
  }

  pageWindow(width: number, height: number, zoom: number, random: Random, slanted = false): Raster {
    const { sheet } = this.pages.draw(random);
    // A page holds about 24 lines' heights.
    const step = Math.max(0.4, Math.max(sheet.width, sheet.height) / (24 * LINE_HEIGHT * zoom));
    // Near a diagonal, since whole batches are turned by right angles.
    const angle = slanted
      ? (random.pick([-3, -1, 1, 3]) * Math.PI) / 4 + random.uniform(-0.6, 0.6)
      : random.uniform(-0.04, 0.04);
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

  /** The same window of each of several sheets of one size. */
  anyWindow(sheets: Sheet[], width: number, height: number, random: Random): Raster[] {
    const step = random.logUniform(0.7, 1.7);
    const size = { width: width * step, height: height * step };
    const [left, top] = [sheets[0].width - size.width, sheets[0].height - size.height].map(
      (slack) => slack * random.next(),
    );
    const box = clipBox({ left, top, ...size }, sheets[0]);
    const mapping = turned(width, height, box.width / 2, box.height / 2, step, random.uniform(-0.05, 0.05));
    return sheets.map((sheet) => warp(this.store.read(sheet, box), mapping));
  }

  /** Real stains and bleed-through with no writing, if the data has pages with ink masks. */
  ground(width: number, height: number, random: Random): Raster | undefined {
    if (!this.masked.share(1)) return undefined;
    return this.anyWindow([this.masked.draw(random).ground], width, height, random)[0];
  }

  /** Writing to bleed through, at the working height. */
  verso(random: Random): Raster {
    if (random.chance(this.pages.share(SLANTED_VERSO))) return toGrey(this.pageWindow(128, 128, 1, random, true));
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

  paper(width: number, height: number, random: Random): Raster {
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
export function turned(width: number, height: number, x: number, y: number, step: number, angle: number): Warp {
  const [cos, sin] = [step * Math.cos(angle), step * Math.sin(angle)];
  return warpOf(width, height, (column) => {
    const along = column + 0.5 - width / 2;
    return { x: x + along * cos, y: y + along * sin, slant: -sin, step: cos };
  });
}
