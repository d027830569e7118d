import { execFile } from 'node:child_process';
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { split } from 'shlex';
import { mapInOrder } from '../base/concurrency.ts';
import { messageOf, TarmimError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { encodePng } from '../formats/picture.ts';
import type { Raster } from '../image/raster.ts';
import type { Reader } from './reader.ts';

/** Few enough that their names fit on any command line; enough that a slow start hardly counts. */
const LINES_PER_CALL = 200;

async function run([program, ...args]: string[], env?: NodeJS.ProcessEnv): Promise<string> {
  try {
    const running = promisify(execFile)(program, args, { maxBuffer: 2 ** 28, env: { ...process.env, ...env } });
    running.child.stdin?.end();
    return (await running).stdout;
  } catch (error) {
    const { code, stderr } = error as { code?: string | number; stderr?: string };
    const cause =
      code === 'ENOENT'
        ? 'it is not installed, or not on the PATH'
        : stderr?.trim().slice(-600) || messageOf(error).slice(0, 200);
    throw new TarmimError(`the reader ${program} failed: ${cause}`);
  }
}

/** A reader that is given its lines as PNG files in a temporary folder, `size` lines at a call. */
function fileReader(name: string, size: number, readFiles: (images: string[]) => Promise<string[]>): Reader {
  async function readChunk(lines: readonly Raster[]): Promise<string[]> {
    await using folder = await mkdtempDisposable(join(tmpdir(), 'tarmim-'));
    const images = lines.map((_, i) => join(folder.path, `${i}.png`));
    for (const [i, line] of lines.entries()) await writeFile(images[i], await encodePng(line));
    const texts = await readFiles(images);
    if (texts.length !== lines.length)
      throw new TarmimError(`the reader ${name} gave ${texts.length} texts for ${lines.length} lines`);
    return texts.map((text) => text.replace(/\s+/g, ' ').trim());
  }
  return {
    name,
    async read(lines) {
      const each = Math.min(size, Math.ceil(lines.length / availableParallelism()));
      const chunks = Array.from({ length: Math.ceil(lines.length / each) || 0 }, (_, i) =>
        lines.slice(i * each, (i + 1) * each),
      );
      return (await mapInOrder(chunks, availableParallelism(), readChunk)).flat();
    },
  };
}

export function tesseractReader(): Reader {
  return fileReader('tesseract', LINES_PER_CALL, async (images) => {
    const list = `${images[0]}.list`;
    await writeFile(list, images.join('\n'));
    // Mode 13 takes each image for one line, with no layout analysis that a blot could derail. Pages come back parted by form feeds.
    const text = await run(['tesseract', list, 'stdout', '-l', 'ara', '--psm', '13'], { OMP_THREAD_LIMIT: '1' });
    return text.split('\f').slice(0, images.length);
  });
}

/**
 * Runs a command with no shell. `{image}` stands for one line's file, and the text is what the program prints;
 * `{images}` stands for many files, and it prints a line for each. With `{text}`, it writes the text to that file.
 * Words between `[` and `]` are repeated for each of many lines.
 */
export function programReader(name: string, command: string | readonly string[]): Reader {
  const given = typeof command === 'string' ? split(command) : [...command];
  const words = given.flatMap((word) => (word === '{images}' ? ['[', '{image}', ']'] : [word]));
  if (!words.some((word) => word.includes('{image}'))) words.push('{image}');
  const [open, close] = [words.indexOf('['), words.lastIndexOf(']')];
  const many = open > 0 && close > open;
  const textFile = (image: string): string => image.replace(/png$/, 'txt');
  const fill = (part: string[], image: string): string[] =>
    part.map((word) => word.replace(/\{(image|text)\}/g, (_, key) => (key === 'image' ? image : textFile(image))));

  return fileReader(name, many ? LINES_PER_CALL : 1, async (images) => {
    const repeated = images.flatMap((image) => fill(many ? words.slice(open + 1, close) : words, image));
    const printed = await run(many ? [...words.slice(0, open), ...repeated, ...words.slice(close + 1)] : repeated);
    if (words.some((word) => word.includes('{text}')))
      return Promise.all(images.map((image) => readText(textFile(image))));
    return many ? printed.replace(/\n$/, '').split('\n') : [printed];
  });
}
