import { packagePath } from '../base/files.ts';
import { roundUp } from '../base/numbers.ts';
import { onnxRunner } from '../engine/onnx/runner.ts';
import type { Ops, Weights } from '../engine/ops.ts';
import { readRgb } from '../formats/picture.ts';
import { STRIP_WIDTH } from '../image/pillow-resize.ts';
import { copyPlanes, toPlanes } from '../image/planes.ts';
import { psnr } from '../image/psnr.ts';
import { blankRaster, crop, wholeOf } from '../image/raster.ts';
import { ACTIVATIONS, activate, type UnetShape, unet, unetReach } from '../nets/unet.ts';

/** A restorer returns a clean line at this PSNR or better; a wrong reading of its weights does not. */
const REPRODUCES = 25;

type Activation = UnetShape['activation'];

interface Reading {
  shape: UnetShape;
  psnr: number;
}

/** One pass through the network tries every activation. */
async function tryActivations(shape: UnetShape, weights: Weights): Promise<Reading[]> {
  const line = await readRgb(packagePath('assets', 'probe.png'));
  const body = unet({ ...shape, activation: 'none' });
  const forward = <T>(ops: Ops<T>, image: T): Record<Activation, T> => {
    const { restored } = body.forward(ops, image);
    return Object.fromEntries(ACTIVATIONS.map((name) => [name, activate(ops, name, restored, image)])) as Record<
      Activation,
      T
    >;
  };
  const whole = wholeOf(line);
  const strip = { ...whole, width: roundUp(Math.min(STRIP_WIDTH, line.width + unetReach(shape)), 2 ** shape.depth) };
  const outputs = await (await onnxRunner(forward, weights, ACTIVATIONS)).run(toPlanes(crop(line, strip), strip));
  return ACTIVATIONS.map((activation) => {
    const result = blankRaster(line.width, line.height, 3);
    copyPlanes(outputs[activation].data, strip, whole, result);
    return { shape: { ...shape, activation }, psnr: psnr(line, result) };
  });
}

function describe({ shape: { norm, concat, activation }, psnr: decibels }: Reading): string {
  const order = concat === 'skip-first' ? '[skip, upsampled]' : '[upsampled, skip]';
  return `norm ${norm}, concatenation ${order}, output ${activation} (a clean line comes back at ${decibels.toFixed(1)} dB)`;
}

/** Settles what a checkpoint's shapes leave open. Another reading replaces the default only if it alone reproduces a clean line. */
export async function settleReading(usual: UnetShape, weights: Weights): Promise<{ shape: UnetShape; notice: string }> {
  const readings = await tryActivations(usual, weights);
  const [standard] = readings;
  if (standard.psnr >= REPRODUCES) return { shape: usual, notice: `the default reading: ${describe(standard)}` };

  const others: UnetShape[] = [{ ...usual, concat: 'skip-last' }];
  // An instance norm with no scale or shift leaves no tensor behind.
  if (usual.norm === 'none')
    others.push({ ...usual, norm: 'instance' }, { ...usual, norm: 'instance', concat: 'skip-last' });
  for (const shape of others) readings.push(...(await tryActivations(shape, weights)));
  const good = readings.filter((reading) => reading.psnr >= REPRODUCES);
  if (good.length === 1)
    return { shape: good[0].shape, notice: `the only reading that reproduces a clean line: ${describe(good[0])}` };
  const why = good.length ? 'several others reproduce' : 'none reproduces';
  return { shape: usual, notice: `the default reading, since ${why} a clean line: ${describe(standard)}` };
}
