import { expect, test } from 'vitest';
import { fromSharp, toSharp } from '../src/image/resize.ts';
import { mirrored, quarterTurned } from '../src/image/turn.ts';

const image = { width: 5, height: 3, channels: 3, data: Uint8Array.from({ length: 45 }, (_, i) => i) };

test.each([1, 2, 3])("%i quarter turns equal libvips's, so no turn mirrors the writing", async (turns) => {
  expect(quarterTurned(image, turns)).toEqual(await fromSharp(toSharp(image).rotate(90 * turns)));
});

test("mirroring equals libvips's", async () => {
  expect(mirrored(image)).toEqual(await fromSharp(toSharp(image).flop()));
});
