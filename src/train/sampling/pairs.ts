import type { FloatArray } from '../../base/numbers.ts';
import type { Damaged } from '../../damage/damage.ts';
import { type Levels, levelsOf } from '../../image/levels.ts';
import { insidePadding } from '../../image/padding.ts';
import { blankRaster, type Colour, paste, type Raster, WHITE } from '../../image/raster.ts';
import { quarterTurned } from '../../image/turn.ts';
import { farFromInk } from './far-from-ink.ts';

export interface Pair {
  clean: Raster;
  damaged: Damaged;
  /** The colour that the network is to see as 1; white by default. */
  unit?: Colour;
  /** Multiplies the input's differences from that colour; 1 by default. */
  stretch?: number;
  /** Present for a whole line that a critic is to read. */
  text?: string;
  /** The target of the reading look: 255 on ink, and where that is red. */
  ink?: Raster;
  red?: Raster;
}

interface Bytes {
  data: Uint8Array;
  /** images × height × width × channels */
  shape: number[];
}

/** `real` is the image without its padding; `page` is also without a polygon's outside. */
type Mask = 'real' | 'altered' | 'lost' | 'page' | 'unguessable' | 'barren';

export interface PairBatch {
  clean: Bytes;
  damaged: Bytes;
  /** images × 3 × 1 × 1, from 0 to 1. */
  units: FloatArray;
  /** images × 1 × 1 × 1 */
  stretches: FloatArray;
  masks: Record<Mask, Bytes>;
  /** The target of the reading look. */
  strokes?: Record<'ink' | 'red', Bytes>;
  lines: { text: string; width: number; levels: Levels }[];
}

/** `turns` is from 1 to 3 right angles. */
export function turnedPair({ clean, damaged, ink, red, ...rest }: Pair, turns: number): Pair {
  const turn = (image: Raster): Raster => quarterTurned(image, turns);
  return {
    ...rest,
    clean: turn(clean),
    damaged: { image: turn(damaged.image), altered: turn(damaged.altered), lost: turn(damaged.lost) },
    ink: ink && turn(ink),
    red: red && turn(red),
  };
}

/** Lays images of one height side by side in a batch, each padded on the right with black to `width`. */
export function collate(pairs: Pair[], width: number): PairBatch {
  const { height } = pairs[0].clean;
  const gather = (channels: number, part: (pair: Pair, i: number) => Raster | undefined): Bytes => {
    const sheet = blankRaster(width, height * pairs.length, channels);
    for (const [i, pair] of pairs.entries()) {
      const image = part(pair, i);
      if (image) paste(sheet, image, 0, i * height);
    }
    return { data: sheet.data, shape: [pairs.length, height, width, channels] };
  };
  const whole = ({ clean }: Pair): Raster => blankRaster(clean.width, height, 1, 255);
  const lines = pairs.map(({ text = '', clean, ink }) => ({
    text,
    width: clean.width,
    levels: text && !ink ? levelsOf(clean) : { paper: 255, ink: 0 },
  }));
  const far = pairs.map(({ clean, damaged }) => farFromInk(clean, damaged.lost));
  return {
    clean: gather(3, (pair) => pair.clean),
    damaged: gather(3, (pair) => pair.damaged.image),
    units: {
      data: Float32Array.from(
        pairs.flatMap(({ unit = WHITE }) => unit),
        (value) => value / 255,
      ),
      shape: [pairs.length, 3, 1, 1],
    },
    stretches: { data: Float32Array.from(pairs, ({ stretch = 1 }) => stretch), shape: [pairs.length, 1, 1, 1] },
    masks: {
      real: gather(1, whole),
      altered: gather(1, (pair) => pair.damaged.altered),
      lost: gather(1, (pair) => pair.damaged.lost),
      page: gather(1, (pair) => (pair.text ? (insidePadding(pair.clean) ?? whole(pair)) : undefined)),
      unguessable: gather(1, (_, i) => far[i].unguessable),
      barren: gather(1, (_, i) => far[i].barren),
    },
    strokes: pairs[0].ink && { ink: gather(1, (pair) => pair.ink), red: gather(1, (pair) => pair.red) },
    lines,
  };
}
