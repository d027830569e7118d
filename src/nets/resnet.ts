import type { EagerOps } from '../engine/eager-ops.ts';
import { Layers, type Parameter } from './layers.ts';

export interface ResNet {
  parameters: Parameter[];
  /** The output of each stage, for an image normalised as ImageNet's were. */
  features<T>(ops: EagerOps<T>, image: T): T[];
}

/** ResNet-50's bottleneck blocks in each stage. */
export const RESNET_50 = [3, 4, 6, 3];

/** The stages of a bottleneck ResNet, with the tensor names that timm and torchvision use. */
export function resnet(blocks: readonly number[]): ResNet {
  const layers = new Layers();
  const stem = layers.conv('conv1', 3, 64, { kernel: 7, stride: 2, norm: 'bn1' });
  const stages = blocks.map((count, stage) =>
    Array.from({ length: count }, (_, i) => {
      const name = `layer${stage + 1}.${i}`;
      const width = 64 << stage;
      const inputs = i > 0 ? 4 * width : stage > 0 ? 2 * width : width;
      const stride = i === 0 && stage > 0 ? 2 : 1;
      return {
        narrow: layers.conv(`${name}.conv1`, inputs, width, { kernel: 1, norm: `${name}.bn1` }),
        mix: layers.conv(`${name}.conv2`, width, width, { stride, norm: `${name}.bn2` }),
        widen: layers.conv(`${name}.conv3`, width, 4 * width, { kernel: 1, norm: `${name}.bn3` }),
        shortcut:
          i === 0 &&
          layers.conv(`${name}.downsample.0`, inputs, 4 * width, { kernel: 1, stride, norm: `${name}.downsample.1` }),
      };
    }),
  );

  function features<T>(ops: EagerOps<T>, image: T): T[] {
    let x = ops.overlappingMaxPool(ops.relu(ops.conv(image, stem)));
    return stages.map((stage) => {
      for (const { narrow, mix, widen, shortcut } of stage) {
        x = ops.scoped(() => {
          const y = ops.conv(ops.relu(ops.conv(ops.relu(ops.conv(x, narrow)), mix)), widen);
          return ops.relu(ops.add(y, shortcut ? ops.conv(x, shortcut) : x));
        });
      }
      return x;
    });
  }
  return { parameters: layers.parameters, features };
}
