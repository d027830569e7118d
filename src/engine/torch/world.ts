import { TarmimError } from '../../base/errors.ts';

/** This process's place among those that train together. */
export interface World {
  rank: number;
  size: number;
  /** Its place, and the number of processes, on its own machine. */
  localRank: number;
  localSize: number;
  /** Where they meet. */
  host: string;
  port: number;
  /** torchrun's agent hosts the meeting itself; otherwise the first process does. */
  hostsStore: boolean;
  /** Keeps the keys of a restarted attempt apart from the last one's. */
  prefix: string;
}

/** The first of Slurm's `gpu[07-09,12],cpu1`. */
function firstNode(list?: string): string | undefined {
  return list?.replace(/\[(\d+)[^\]]*\]/g, '$1').split(',')[0];
}

/** From the variables that torchrun or srun sets; nothing for a process that is alone. */
export function worldFrom(env: NodeJS.ProcessEnv): World | undefined {
  // A batch script has SLURM_NTASKS too, though it is one process.
  const slurmTasks = env.SLURM_STEP_NUM_TASKS ?? ((env.SLURM_STEP_ID ?? env.MASTER_ADDR) && env.SLURM_NTASKS);
  const size = Number(env.WORLD_SIZE ?? (slurmTasks || 1));
  if (size === 1) return undefined;
  const rank = Number(env.RANK ?? env.SLURM_PROCID);
  if (!(Number.isInteger(size) && Number.isInteger(rank) && rank >= 0 && rank < size))
    throw new TarmimError(
      `expected RANK or SLURM_PROCID from 0 to one less than the number of processes, got ${rank} of ${size}`,
    );
  const host = env.MASTER_ADDR ?? firstNode(env.SLURM_STEP_NODELIST ?? env.SLURM_JOB_NODELIST);
  if (!host) throw new TarmimError(`to train in ${size} processes, set MASTER_ADDR to the first one's machine`);
  // Two jobs on one machine must not meet each other.
  const port = Number(env.MASTER_PORT ?? (env.SLURM_JOB_ID ? 20_000 + (Number(env.SLURM_JOB_ID) % 10_000) : 29_500));
  if (!(Number.isInteger(port) && port > 0 && port < 65_536))
    throw new TarmimError(`MASTER_PORT: expected a port, got ${env.MASTER_PORT}`);
  return {
    ...{ rank, size, host, port },
    localRank: Number(env.LOCAL_RANK ?? env.SLURM_LOCALID ?? 0),
    localSize: Number(env.LOCAL_WORLD_SIZE ?? 1),
    hostsStore: rank === 0 && env.TORCHELASTIC_USE_AGENT_STORE !== 'True',
    prefix: `tarmim/${env.TORCHELASTIC_RESTART_COUNT ?? 0}`,
  };
}
