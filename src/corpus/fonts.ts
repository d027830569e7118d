import { open } from 'fontkit';
import { naming, TarmimError } from '../base/errors.ts';
import { packagePath } from '../base/files.ts';
import { listFiles } from '../formats/image-files.ts';
import { ALPHABET } from '../text/arabic.ts';

export interface Font {
  path: string;
  /** The name that Pango finds it by. */
  description: string;
}

export const SHIPPED_FONTS = packagePath('assets', 'fonts');

/** The TrueType and OpenType fonts under `folder` that have every basic Arabic letter. */
export async function findFonts(folder: string): Promise<Font[]> {
  const fonts: Font[] = [];
  for (const path of (await naming(folder, () => listFiles(folder))).filter((file) => /\.[ot]tf$/i.test(file))) {
    const font = await naming(path, () => open(path));
    if ('fonts' in font || ![...ALPHABET].every((letter) => font.hasGlyphForCodePoint(letter.charCodeAt(0)))) continue;
    const style = font.subfamilyName?.match(/bold|italic|oblique/gi)?.join(' ') ?? '';
    fonts.push({ path, description: `${font.familyName}, ${style}` });
  }
  if (fonts.length === 0) throw new TarmimError(`no .ttf or .otf font with the Arabic letters found in ${folder}`);
  return fonts;
}
