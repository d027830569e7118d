import { naming } from '../base/errors.ts';
import type { Device } from '../engine/torch/device.ts';
import { TorchEagerOps } from '../engine/torch/eager-ops.ts';
import { Tensor, withoutGradients } from '../engine/torch/tensor.ts';
import { Repository } from '../formats/hub.ts';
import { pickWeights } from '../nets/layers.ts';
import { type ResNet, resnet } from '../nets/resnet.ts';

const IMAGENET = { mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] };

/** A frozen ImageNet ResNet, which compares two images by what it sees in them. */
export class Perceptual {
  private readonly network: ResNet;
  private readonly ops: TorchEagerOps;

  private constructor(network: ResNet, ops: TorchEagerOps) {
    this.network = network;
    this.ops = ops;
  }

  /** `name` is a folder or a Hugging Face repository; `blocks` counts the blocks of each stage that is used. */
  static async load(name: string, blocks: readonly number[], device: Device): Promise<Perceptual> {
    const network = resnet(blocks);
    const tensors = await new Repository(name).weights();
    return new Perceptual(
      network,
      new TorchEagerOps(await naming(name, async () => pickWeights(network.parameters, tensors)), device),
    );
  }

  /** Each stage's output, for RGB images in [0, 1]. */
  features(images: Tensor): Tensor[] {
    const [mean, deviation] = [IMAGENET.mean, IMAGENET.deviation].map((values) =>
      Tensor.from({ data: Float32Array.from(values), shape: [1, 3, 1, 1] }, this.ops.device),
    );
    return this.network.features(this.ops, images.sub(mean).div(deviation));
  }

  /** The mean absolute difference of the features, averaged over the stages. */
  loss(restored: Tensor, clean: Tensor): Tensor {
    const targets = withoutGradients(() => this.features(clean));
    const distances = this.features(restored).map((stage, i) => stage.sub(targets[i]).abs().to('float32').mean());
    return distances.reduce((total, distance) => total.add(distance)).div(distances.length);
  }

  free(): void {
    this.ops.free();
  }
}
