import { clamp } from '../base/numbers.ts';
import type { Random, Range } from '../base/random.ts';
import { colourAt, levelsOf } from '../image/levels.ts';
import { type Box, type Colour, clamped, clipBox, copyOf, luma, type Raster, scaled, toGrey } from '../image/raster.ts';

/** One piece of damage. Its size is in pixels, and what size and strength mean is up to its kind. */
export interface Mark {
  x: number;
  y: number;
  size: number;
  strength: number;
  /** Ranges that a calibrated profile may give: length over width, grey (0) to rust (1), and the edge's width in units. */
  shape?: Range;
  colour?: Range;
  edge?: Range;
}

export type Painter = (canvas: Canvas, mark: Mark) => void;

/** A line while it is being damaged, with the colours that the damage borrows from it. */
export class Canvas {
  readonly image: Raster;
  readonly lost: Uint8Array;
  /** The line as it came, in grey. */
  readonly grey: Raster;
  readonly paper: Colour;
  readonly ink: Colour;
  /** What shows through a hole. */
  readonly backing: Colour;
  /** The width in pixels of the sharpest edge: how well the scan is focused. */
  readonly softness: number;
  private readonly pixels: Uint8ClampedArray;
  private readonly paperLevel: number;
  private readonly contrast: number;
  readonly unit: number;
  readonly verso: () => Raster;
  readonly random: Random;

  /** `unit` is the pixels to 1/64 of a line's height; `verso` is the writing on the other side of the leaf. */
  constructor(clean: Raster, unit: number, verso: () => Raster, random: Random) {
    this.unit = unit;
    this.verso = verso;
    this.random = random;
    this.image = copyOf(clean);
    this.pixels = clamped(this.image.data);
    this.lost = new Uint8Array(clean.width * clean.height);
    const grey = toGrey(clean);
    this.grey = grey;
    const { paper, ink } = levelsOf(grey);
    this.paper = colourAt(clean, grey, paper);
    // Blank paper has no ink to lend, so it gets a dark shade of itself.
    const written = paper - ink > 35;
    this.ink = written ? colourAt(clean, grey, ink) : scaled(this.paper, random.uniform(0.15, 0.5));
    this.paperLevel = paper;
    this.contrast = Math.max(20, paper - luma(...this.ink));
    this.backing = this.chooseBacking();
    this.softness = Math.max(1, unit) * random.uniform(1, 2.2);
  }

  private chooseBacking(): Colour {
    const { random } = this;
    if (random.chance(0.45)) {
      const level = random.uniform(6, 55);
      return random.chance(0.3) ? scaled(this.ink, random.uniform(0.5, 1)) : [level, level, level];
    }
    // From the next leaf, a shade paler than this one, to a white sheet.
    const [white, whiteness] = [random.uniform(228, 256), random.uniform(0.35, 1)];
    const [red, green, blue] = this.paper.map((value) => value + whiteness * (white - value));
    return [red, green, blue];
  }

  /** The part of the image within reach of a point. */
  around(x: number, y: number, across: number, down: number): Box {
    return clipBox({ left: x - across, top: y - down, width: 2 * across, height: 2 * down }, this.image);
  }

  /** 0 on paper, 1 on the darkest ink. */
  inkAt(i: number): number {
    const { pixels } = this;
    return clamp((this.paperLevel - luma(pixels[3 * i], pixels[3 * i + 1], pixels[3 * i + 2])) / this.contrast);
  }

  /** `inkAt` for each pixel of `box`. */
  inkIn({ left, top, width, height }: Box): Float32Array {
    const ink = new Float32Array(width * height);
    for (let row = 0, n = 0; row < height; row++) {
      for (let column = 0; column < width; column++)
        ink[n++] = this.inkAt((top + row) * this.image.width + left + column);
    }
    return ink;
  }

  /** The colour of the bare paper in `box`, and the deviation of its grain. */
  paperIn({ left, top, width, height }: Box): { colour: Colour; grain: number } {
    const total = [...this.paper];
    let [count, roughness] = [1, 0];
    for (let y = top; y < top + height; y += 2) {
      for (let i = y * this.image.width + left, end = i + width - 1; i < end; i += 2) {
        const green = this.pixels[3 * i + 1];
        if (Math.abs(green - this.paper[1]) > 0.15 * this.contrast || this.lost[i]) continue;
        for (let c = 0; c < 3; c++) total[c] += this.pixels[3 * i + c];
        roughness += Math.min(12, Math.abs(green - this.pixels[3 * i + 4]));
        count++;
      }
    }
    return { colour: [total[0] / count, total[1] / count, total[2] / count], grain: (0.8 * roughness) / count };
  }

  /** Moves pixel `i` by `amount` towards `colour`, made lighter by `shade`. */
  blend(i: number, colour: Colour, amount: number, shade = 0): void {
    const { pixels } = this;
    for (let c = 0; c < 3; c++) pixels[3 * i + c] += amount * (colour[c] + shade - pixels[3 * i + c]);
  }

  /** Lays a dye over pixel `i`: each channel loses `amount` × `absorbs` of its light. */
  dye(i: number, absorbs: Colour, amount: number): void {
    const { pixels } = this;
    for (let c = 0; c < 3; c++) pixels[3 * i + c] *= 1 - amount * absorbs[c];
  }

  /** Ink as a dye. As it soaks through paper it browns, by `browning`. */
  inkDye(browning: number): Colour {
    const [red, green, blue] = this.ink.map((value, c) => clamp(1 - value / (this.paper[c] + 1), 0.1));
    return this.tinted([red * (1 - 0.35 * browning), green * (1 - 0.15 * browning), blue]);
  }

  /** A grey scan stays grey, whatever the colour of the stain. */
  tinted(colour: Colour): Colour {
    const [red, green, blue] = this.paper;
    return red === green && green === blue ? [colour[1], colour[1], colour[1]] : colour;
  }
}
