import type { Tokenizer } from '@huggingface/tokenizers';
import { z } from 'zod';
import { TarmimError } from '../../base/errors.ts';
import type { Device } from '../../engine/torch/device.ts';
import { TorchEagerOps } from '../../engine/torch/eager-ops.ts';
import { aten, scope, Tensor, withoutGradients } from '../../engine/torch/tensor.ts';
import { Repository } from '../../formats/hub.ts';
import { toPublishedHeight } from '../../image/pillow-resize.ts';
import { toPlanes } from '../../image/planes.ts';
import { LINE_HEIGHT, type Raster, wholeOf } from '../../image/raster.ts';
import { resize } from '../../image/resize.ts';
import { digestOf } from '../../nets/model-file.ts';
import {
  decodeTokens,
  imageMemory,
  type Memory,
  POSITIONS,
  sinusoidalPositions,
  trocrSchema,
} from '../../nets/trocr.ts';
import { encodeImage, vitSchema } from '../../nets/vit.ts';
import { beamSearch } from './beam-search.ts';
import { CANVAS_WIDTH, toCanvas } from './canvas.ts';
import { loadTokenizer } from './tokenizer.ts';

/** The longest label in training, and the longest reading. */
export const MAX_TOKENS = 64;
const BEAMS = 3;
const IGNORED = -100;
const MEAN = 1;

const configSchema = z.object({
  model_type: z.literal('vision-encoder-decoder'),
  encoder: vitSchema,
  decoder: trocrSchema,
});

/** The settings that would change a reading and are not implemented must have their neutral values. */
const generationSchema = z.object({
  decoder_start_token_id: z.int(),
  eos_token_id: z.union([z.int(), z.array(z.int())]),
  early_stopping: z.union([z.boolean(), z.literal('never')]).nullish(),
  no_repeat_ngram_size: z.int().nullish(),
  repetition_penalty: z.literal(1).nullish(),
  min_length: z.literal(0).nullish(),
  do_sample: z.literal(false).nullish(),
  forced_bos_token_id: z.null().optional(),
  forced_eos_token_id: z.null().optional(),
  bad_words_ids: z.null().optional(),
  suppress_tokens: z.null().optional(),
});

function checked<T>(schema: z.ZodType<T>, value: unknown, file: string): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new TarmimError(`${file} is not what a HATFormer has\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

/** A Hugging Face `VisionEncoderDecoderModel` with a ViT encoder and a TrOCR decoder, frozen, on libtorch. */
export class HatFormer {
  private readonly config: z.infer<typeof configSchema>;
  private readonly generation: z.infer<typeof generationSchema>;
  readonly tokenizer: Tokenizer;
  readonly ops: TorchEagerOps;
  readonly digest: string;

  private constructor(
    config: z.infer<typeof configSchema>,
    generation: z.infer<typeof generationSchema>,
    tokenizer: Tokenizer,
    ops: TorchEagerOps,
    digest: string,
  ) {
    this.config = config;
    this.generation = generation;
    this.tokenizer = tokenizer;
    this.ops = ops;
    this.digest = digest;
  }

  static async load(name: string, device: Device): Promise<HatFormer> {
    const repository = new Repository(name);
    const json = await repository.json('config.json');
    const config = checked(configSchema, json, `${name}/config.json`);
    const settings = { ...(json.decoder as object), ...(await repository.json('generation_config.json')) };
    const generation = checked(generationSchema, settings, `${name}/generation_config.json`);
    const tokenizer = await loadTokenizer(repository);
    const weights = await repository.weights();
    const digest = digestOf(weights);
    if (!config.decoder.use_learned_position_embeddings)
      weights.set(`${POSITIONS}.weight`, sinusoidalPositions(config.decoder));
    return new HatFormer(config, generation, tokenizer, new TorchEagerOps(weights, device), digest);
  }

  labelsOf(text: string): number[] {
    return this.tokenizer.encode(text).ids;
  }

  private see(canvases: Tensor): Memory<Tensor>[] {
    return imageMemory(this.ops, this.config.decoder, encodeImage(this.ops, this.config.encoder, canvases));
  }

  /** The teacher-forced cross-entropy for each token. The decoder starts at `<s>`, and padding is ignored. */
  loss(canvases: Tensor, texts: readonly string[]): Tensor {
    const start = this.tokenizer.token_to_id('<s>') ?? this.generation.decoder_start_token_id;
    const labels = texts.map((text) => this.labelsOf(text).slice(0, MAX_TOKENS));
    const length = Math.max(...labels.map((line) => line.length));
    const padded = (line: number[], padding: number): number[] => Array.from({ length }, (_, i) => line[i] ?? padding);
    // No token sees a later one, so it does not matter what the inputs are padded with.
    const inputs = labels.map((line) => padded([start, ...line], start));
    const { logits } = decodeTokens(this.ops, this.config.decoder, this.see(canvases), inputs);
    const targets = Tensor.integers(
      labels.flatMap((line) => padded(line, IGNORED)),
      undefined,
      this.ops.device,
    );
    return aten('cross_entropy_loss', logits.reshape(texts.length * length, -1), targets, null, MEAN, IGNORED);
  }

  /** The tokens that one canvas reads as. Each step computes only its own token, from the cached keys and values. */
  generate(canvas: Tensor, beams = BEAMS, maxTokens = MAX_TOKENS): number[] {
    const {
      decoder_start_token_id: start,
      eos_token_id: ends,
      early_stopping: early,
      no_repeat_ngram_size: noRepeat,
    } = this.generation;
    return withoutGradients(() =>
      scope(() => {
        const image = this.see(canvas);
        let cache: Tensor[] = [];
        let position = 0;
        const next = (tokens: number[], parents: number[]): Float32Array => {
          const [scores, ...grown] = scope(() => {
            const rows = Tensor.integers(parents, undefined, this.ops.device);
            const kept = cache.map((part) => aten('index_select', part, 0, rows));
            const past =
              position > 0
                ? { position, memory: image.map((_, i): Memory<Tensor> => [kept[2 * i], kept[2 * i + 1]]) }
                : undefined;
            const { logits, memory } = decodeTokens(
              this.ops,
              this.config.decoder,
              image,
              tokens.map((token) => [token]),
              past,
            );
            return [aten('log_softmax.int', logits, 2), ...memory.flat()];
          });
          for (const part of cache) part.free();
          cache = grown;
          position++;
          return scores.toArray().data;
        };
        return beamSearch(next, {
          start,
          ends: [ends].flat(),
          beams,
          maxTokens,
          earlyStopping: early === true,
          noRepeat: noRepeat ?? 0,
        });
      }),
    );
  }

  /** A line that is too long for the canvas is squeezed into it, not cut. */
  async read(line: Raster): Promise<string> {
    const scaled = toPublishedHeight(line);
    const strip = await resize(scaled, Math.min(scaled.width, CANVAS_WIDTH), LINE_HEIGHT);
    const planes = toPlanes(strip, wholeOf(strip));
    const tokens = scope(() => this.generate(toCanvas(Tensor.from(planes, this.ops.device), [strip.width])));
    return this.tokenizer.decode(tokens, { skip_special_tokens: true }).trim();
  }
}
