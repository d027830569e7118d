import { basename, join } from 'node:path';
import { Budget } from '../base/concurrency.ts';
import { isDiskFull, messageOf } from '../base/errors.ts';
import { cutLine } from '../corpus/lines.ts';
import type { FileResult } from '../formats/file-job.ts';
import { copyLayout } from '../formats/layout-copy.ts';
import type { Content, OutputFolder } from '../formats/output-folder.ts';
import { ENDINGS, encodePng } from '../formats/picture.ts';
import { describeProvenance, xmpOf } from '../formats/provenance.ts';
import type { Point } from '../image/polygon.ts';
import { toGrey, toRgb } from '../image/raster.ts';
import { outcomeOf } from '../restore/outcome.ts';
import type { Choices } from '../restore/render.ts';
import { ALREADY_RESTORED } from '../restore/restorer.ts';
import { readDecisions, untouchedBy } from './decisions.ts';
import {
  filesOf,
  idOf,
  type Made,
  PARTS,
  type PageRecord,
  type PageTask,
  type Part,
  readRecord,
  saveRecord,
} from './records.ts';
import { type Gathered, keyOf, type Workshop } from './workshop.ts';

export const CHANGES = '.changes.png';
const NO_WRITING = 'no writing was found, so it is unchanged; give --line-height if it has some';

/** Pages under way hold at most this many pixels between them, which keeps memory flat. */
const PIXELS_AT_ONCE = 40e6;

type Files = Record<string, Content>;

function rounded(polygon?: Point[]): Point[] | null {
  return polygon?.map(([x, y]) => [Math.round(x), Math.round(y)]) ?? null;
}

/** Brings each page's files and record up to date, and makes only what no longer holds. */
export class PageJob {
  private readonly budget = new Budget(PIXELS_AT_ONCE);
  private readonly workshop: Workshop;
  private readonly folder: OutputFolder;

  constructor(workshop: Workshop, folder: OutputFolder) {
    this.workshop = workshop;
    this.folder = folder;
  }

  /** A fault of the page is its result's `error`. A full disk would fail every page, so it rejects. */
  async run(task: PageTask): Promise<FileResult> {
    const earlier = readRecord(this.folder.folder, idOf(task.source.stem));
    let record: PageRecord = { format: 1, ...task, made: { ...earlier?.made } };
    const { source, options } = task;
    const wanted = PARTS.filter((part) => ({ ...options, image: true, xml: source.layouts.length > 0 })[part]);
    try {
      record = await this.update(record, wanted, earlier);
    } catch (error) {
      if (isDiskFull(error)) throw error;
      record.error = messageOf(error);
    }
    if (JSON.stringify(record) !== JSON.stringify(earlier)) await saveRecord(this.folder, record);
    const { error, note, report } = record;
    const outputs = report ? wanted.flatMap((part) => filesOf(record, part)) : [];
    return {
      input: source.input,
      outputs: outputs.map((name) => join(this.folder.folder, name)),
      ...(error && { error }),
      ...(note && { note }),
    };
  }

  private async holds(key: string, made?: Made): Promise<boolean> {
    if (made?.key !== key) return false;
    for (const [name, entry] of Object.entries(made.files))
      if ((await this.folder.entryAt(join(this.folder.folder, name))) !== entry) return false;
    return true;
  }

  private async update(record: PageRecord, wanted: Part[], earlier?: PageRecord): Promise<PageRecord> {
    const { source, options, made } = record;
    const page = await this.workshop.gather(record);
    const { strength = 1, fill = true } = options;
    const choices = {
      strength,
      fill,
      untouched: untouchedBy(await readDecisions(this.folder.folder, idOf(source.stem))),
    };
    const image = keyOf(page.key, choices, options.again);
    const keys = { image, changes: image, xml: keyOf(image, page.xmls), crops: keyOf(image, page.xmls[0]) };
    const stale: Part[] = [];
    for (const part of wanted) if (!(await this.holds(keys[part], made[part]))) stale.push(part);
    if (stale.length === 0 && earlier?.report) return { ...earlier, source, options };

    let release = (): void => {};
    const admit = async (pixels: number): Promise<void> => {
      release = await this.budget.take(pixels);
    };
    try {
      const { makers, ...facts } = await this.prepare(page, choices, admit, {
        seenBefore: earlier !== undefined,
        needsImage: stale.includes('image'),
      });
      if (!makers) return { ...record, ...facts };
      // What was made for another result would now mislead, so it goes, asked for or not.
      for (const part of PARTS.filter((own) => stale.includes(own) || (made[own] && made[own].key !== keys[own]))) {
        const files: Made['files'] = {};
        for (const [name, content] of Object.entries(stale.includes(part) ? await makers[part]() : {}))
          files[name] = await this.folder.write(join(this.folder.folder, name), content);
        for (const name of filesOf(record, part))
          if (!(name in files)) await this.folder.remove(join(this.folder.folder, name));
        made[part] = stale.includes(part) ? { key: keys[part], files } : undefined;
      }
      return { ...record, ...facts };
    } finally {
      release();
    }
  }

  /** What the record is to say of the page, and a maker for the files of each part. */
  private async prepare(
    page: Gathered,
    choices: Choices,
    admit: (pixels: number) => Promise<void>,
    { seenBefore, needsImage }: Record<'seenBefore' | 'needsImage', boolean>,
  ): Promise<Partial<PageRecord> & { makers?: Record<Part, () => Promise<Files>> }> {
    const { workshop } = this;
    const { source, options, restorer, hash, xmls } = page;
    const decoded = await workshop.decode(page, admit);
    const { picture, scan, listed } = decoded;
    if (picture.restoration && !options.again) return { note: ALREADY_RESTORED };
    const recalled = seenBefore ? await workshop.recall(page, decoded) : undefined;
    const proposal = recalled ?? (await restorer.propose(scan, listed, options));
    const provenance = restorer.provenance(hash, source.page, choices);
    const xmp = xmpOf(provenance);
    const { pixels, lines, report, image: encoded, changes } = outcomeOf(decoded, proposal, choices, xmp, needsImage);
    const [image = ''] = await Promise.all([encoded, recalled ?? workshop.remember(page, proposal, this.folder)]);
    const { stem } = source;
    const imageName = stem + ENDINGS[picture.output];

    const crops = async (): Promise<Files> => {
      const [files, restored]: [Files, typeof scan] = [{}, toRgb(pixels)];
      for (const [i, { polygon, text }] of lines.entries()) {
        if (!polygon) continue;
        const name = join(`${stem}.lines`, `${basename(stem)}_line${`${i}`.padStart(3, '0')}`);
        const line = cutLine(restored, polygon);
        files[`${name}.png`] = await encodePng(pixels.channels < 3 ? toGrey(line) : line, xmp);
        if (text?.trim()) files[`${name}.gt.txt`] = `${text.replace(/\s*[\r\n]\s*/g, ' ')}\n`;
      }
      return files;
    };
    const copy = (xml: string): string => copyLayout(xml, basename(imageName), describeProvenance(provenance));
    return {
      provenance,
      report,
      outlines: lines.map(({ polygon }) => rounded(polygon)),
      note: proposal.kind === 'blank' ? NO_WRITING : undefined,
      makers: {
        image: async () => ({ [imageName]: image }),
        xml: async () =>
          Object.fromEntries(xmls.map((xml, i) => [`${stem}${i ? `.layout${i + 1}` : ''}.xml`, copy(xml)])),
        changes: async () => ({ [stem + CHANGES]: await changes() }),
        crops,
      },
    };
  }
}
