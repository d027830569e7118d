import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import ort from 'onnxruntime-node';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { encodePng, readRgb } from '../src/formats/picture.ts';
import { toPlanes } from '../src/image/planes.ts';
import { crop } from '../src/image/raster.ts';
import { resize } from '../src/image/resize.ts';
import { exportModel, Restorer, restoreFiles } from '../src/index.ts';
import { example, folder, largestDifference, oracle, tarmim } from './support/helpers.ts';

const FULL_SIZE = Boolean(process.env.TARMIM_FULL_SIZE);
const BASE = FULL_SIZE ? '64' : '4';
let path: string;

beforeAll(async () => {
  const line = await readRgb(example('damaged', 1));
  const widths = [100, 700, 1100, 1152, 1700];
  const lines = await Promise.all(
    widths.map(async (width) => [`lines/${width}.png`, await encodePng(await resize(line, width, 64))]),
  );
  path = folder(Object.fromEntries(lines));
  oracle('checkpoints', path, BASE);
});

async function expectSameAsPyTorch(name, model = join(path, name)) {
  const [out, notices] = [folder(), []];
  await restoreFiles([join(path, 'lines')], out, { model, onNotice: (notice) => notices.push(notice) });
  for (const line of readdirSync(join(path, 'lines'))) {
    const [ours, theirs] = await Promise.all(
      [join(out, line), join(path, `${name}.expected`, line)].map((file) => readRgb(file)),
    );
    expect(largestDifference(ours.data, theirs.data), line).toBeLessThanOrEqual(1);
    expect(new Set(theirs.data).size).toBeGreaterThan(10);
  }
  return notices.join('\n');
}

test('a plain state_dict restores as it does in PyTorch, at every width', async () => {
  expect(await expectSameAsPyTorch('plain.pt')).toMatch(/base \d+ and depth 4, run with the default reading.*sigmoid/);
});

describe.skipIf(FULL_SIZE)('other checkpoints', () => {
  test.each([
    'grouped.pth',
    'decoder-first.pt',
    'numbered.pt',
    'sorted.safetensors',
    'channels-last.pt',
    'half.pt',
    'shallow.pt',
    'instance.pt',
  ])('%s restores as it does in PyTorch', (name) => expectSameAsPyTorch(name));

  test('a wrapping dictionary is opened, and nothing in the pickle runs', async () => {
    await expectSameAsPyTorch('wrapped.pt');
    expect(existsSync(join(path, 'pickle-ran'))).toBe(false);
  });

  test('another reading is taken when it alone reproduces a clean line', async () => {
    expect(await expectSameAsPyTorch('other-reading.pt')).toMatch(/only reading.*\[upsampled, skip\], output none/);
  });

  test('a file that fits nothing names the first tensor that does not', async () => {
    await expect(Restorer.load({ model: join(path, 'misfit.pt') })).rejects.toThrow(
      'tensor attention.weight [5,7] does not fit',
    );
    await expect(Restorer.load({ model: join(path, 'linear.pt') })).rejects.toThrow('tensor weight [2,3] does not fit');
    await expect(Restorer.load({ model: example('clean', 1) })).rejects.toThrow(
      'expected a safetensors file or a PyTorch checkpoint',
    );
  });

  test('hf: downloads once, and then works from the cache', async () => {
    const requests = [];
    const server = createServer((request, response) => {
      requests.push(request.url);
      if (request.url.endsWith('g.pt')) response.end(readFileSync(join(path, 'plain.pt')));
      else response.writeHead(403).end();
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${server.address().port}`).stubEnv('TARMIM_CACHE', folder());
    try {
      for (const _ of [1, 2]) await expectSameAsPyTorch('plain.pt', 'hf:owner/repo/weights/g.pt');
      expect(requests).toEqual(['/owner/repo/resolve/main/weights/g.pt']);
      await expect(Restorer.load({ model: 'hf:owner/repo/private.pt' })).rejects.toThrow('answered 403');
      await expect(Restorer.load({ model: 'hf:owner/../x.pt' })).rejects.toThrow('expected hf:owner/repo/file');
    } finally {
      vi.unstubAllEnvs();
      server.close();
    }
  });
});

describe('export', () => {
  test("writes safetensors that the checkpoint's own class loads, and that we load", async () => {
    const [file] = await exportModel(join(path, 'plain.pt'), join(folder(), 'generator.safetensors'));
    expect(oracle('checkpoints', 'load', file, BASE, join(path, 'plain.pt'))).toBe(true);
    await expectSameAsPyTorch('plain.pt', file);
  });

  test('writes ONNX that runs by itself, and replaces no file', async () => {
    const out = folder();
    expect(tarmim('export', join(path, 'plain.pt'), '-o', out).status).toBe(0);
    const whole = { left: 0, top: 0, width: 1152, height: 64 };
    const [input, expected] = await Promise.all(
      ['lines', 'plain.pt.expected'].map(async (name) =>
        toPlanes(crop(await readRgb(join(path, name, '1152.png')), whole), whole),
      ),
    );
    const session = await ort.InferenceSession.create(join(out, 'model.onnx'));
    const { restored } = await session.run({ input: new ort.Tensor('float32', input.data, input.shape) });
    expect(largestDifference(restored.data, expected.data)).toBeLessThan(1 / 255);
    expect(tarmim('export', '-o', out).stderr).toContain('exists already');
  });
});
