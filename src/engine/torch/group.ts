import { createRequire } from 'node:module';
import { messageOf, TarmimError } from '../../base/errors.ts';
import { sha256 } from '../../base/files.ts';
import { sizeOf } from '../../base/numbers.ts';
import { libtorch } from './binding.ts';
import { buildGroup } from './build.ts';
import { locateLibtorch } from './locate.ts';
import { aten, scope, Tensor, withoutGradients } from './tensor.ts';
import type { World } from './world.ts';

/** As PyTorch's own. It must outlast the first process's validation, for which the others wait. */
const TIMEOUT_MS = 30 * 60_000;

/** What `native/group.cc` exposes. */
interface Native {
  join(options: World & { timeoutMs: number; loopback: boolean }): void;
  sum(tensor: unknown): void;
  leave(): void;
}

/** The processes of a data-parallel run, on c10d: NCCL between GPUs, and gloo between CPUs. */
export class Group {
  private readonly native: Native;
  readonly world: World;
  private readonly device: string;

  /** Blocks until all have joined. */
  constructor(world: World, device: string) {
    this.world = world;
    this.device = device;
    if (device === 'mps') throw new TarmimError('device mps cannot train in several processes');
    this.native = createRequire(import.meta.url)(buildGroup(locateLibtorch(), device.startsWith('cuda')));
    const loopback = ['127.0.0.1', 'localhost'].includes(world.host) && !process.env.GLOO_SOCKET_IFNAME;
    try {
      this.native.join({ ...world, timeoutMs: TIMEOUT_MS, loopback });
    } catch (cause) {
      throw new TarmimError(
        `the ${world.size} processes could not meet at ${world.host}:${world.port}: ${messageOf(cause)}`,
        { cause },
      );
    }
  }

  /** The mean of each tensor over all processes. They travel as one. */
  mean(tensors: Tensor[]): Tensor[] {
    return withoutGradients(() => {
      const flat = aten(
        'cat',
        tensors.map((tensor) => tensor.reshape(-1)),
      );
      try {
        this.native.sum(libtorch().lend(flat.handle));
      } catch (cause) {
        throw new TarmimError(
          `another of the ${this.world.size} training processes has stopped, so this one stops too: start them all again with --resume (${messageOf(
            cause,
          )
            .split('\n')[0]
            .replace(/^\[.*?\] /, '')
            .slice(0, 120)})`,
          { cause },
        );
      }
      const means = flat.div(this.world.size);
      let end = 0;
      return tensors.map(({ shape }) => {
        end += sizeOf(shape);
        return means.narrow(0, end - sizeOf(shape), sizeOf(shape)).reshape(...shape);
      });
    });
  }

  /** Waits for all processes, and refuses to go on unless each gives the same `facts`. */
  agree(what: string, facts: unknown): void {
    const own = Float32Array.from(Buffer.from(sha256(JSON.stringify(facts)), 'hex'));
    const { data } = scope(() =>
      this.mean([Tensor.from({ data: own, shape: [own.length] }, this.device)])[0].toArray(),
    );
    if (data.some((value, i) => Math.abs(value - own[i]) > 1e-3))
      throw new TarmimError(`the training processes differ in ${what}`);
  }

  leave(): void {
    this.native.leave();
  }
}
