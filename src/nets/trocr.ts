import { z } from 'zod';
import type { FloatArray } from '../base/numbers.ts';
import type { EagerOps } from '../engine/eager-ops.ts';

/** The fields of a Hugging Face TrOCR configuration that shape the network. */
export const trocrSchema = z.object({
  model_type: z.literal('trocr'),
  d_model: z.int().positive().default(1024),
  decoder_layers: z.int().positive().default(12),
  decoder_attention_heads: z.int().positive().default(16),
  activation_function: z.enum(['gelu', 'relu']).default('gelu'),
  scale_embedding: z.boolean().default(false),
  layernorm_embedding: z.boolean().default(true),
  use_learned_position_embeddings: z.boolean().default(true),
  max_position_embeddings: z.int().positive().default(512),
});

type Config = z.infer<typeof trocrSchema>;

const ROOT = 'decoder.model.decoder';
const EPSILON = 1e-5;
/** The padding token, and its row among the positions; real positions are counted from the next row. */
const PADDING = 1;
const FIRST_POSITION = PADDING + 1;
export const POSITIONS = `${ROOT}.embed_positions`;

/** The table that stands in for learned positions in the checkpoints that were trained without them. */
export function sinusoidalPositions({ d_model: width, max_position_embeddings: length }: Config): FloatArray {
  const half = width >> 1;
  const data = new Float32Array((length + FIRST_POSITION) * width).map((_, i) => {
    const angle = Math.floor(i / width) * 10000 ** (-((i % width) % half) / (half - 1));
    return i % width < half ? Math.sin(angle) : Math.cos(angle);
  });
  return { data: data.fill(0, PADDING * width, FIRST_POSITION * width), shape: [length + FIRST_POSITION, width] };
}

/** One layer's keys and values. */
export type Memory<T> = [keys: T, values: T];

function keysAndValues<T>(ops: EagerOps<T>, x: T, name: string): Memory<T> {
  return [ops.linear(x, `${name}.k_proj`), ops.linear(x, `${name}.v_proj`)];
}

/** What each layer sees of the image. It does not change while a text is written. */
export function imageMemory<T>(ops: EagerOps<T>, config: Config, encoded: T): Memory<T>[] {
  return Array.from({ length: config.decoder_layers }, (_, i) =>
    keysAndValues(ops, encoded, `${ROOT}.layers.${i}.encoder_attn`),
  );
}

/**
 * HATFormer's decoder: post-norm transformer layers. Returns the logits after each token, and the keys and values so far.
 * With `past`, each row of `tokens` is the one token at `position`.
 */
export function decodeTokens<T>(
  ops: EagerOps<T>,
  config: Config,
  image: Memory<T>[],
  tokens: number[][],
  past?: { memory: Memory<T>[]; position: number },
): { logits: T; memory: Memory<T>[] } {
  const isPlaceless = (token: number): boolean => token === PADDING && !config.use_learned_position_embeddings;
  const positions = tokens.map((row) =>
    row.map((token, i) => (isPlaceless(token) ? PADDING : FIRST_POSITION + (past?.position ?? 0) + i)),
  );
  const words = ops.affine(
    ops.embed(`${ROOT}.embed_tokens`, tokens),
    config.scale_embedding ? Math.sqrt(config.d_model) : 1,
    0,
  );
  let x = ops.add(words, ops.embed(POSITIONS, positions));
  if (config.layernorm_embedding) x = ops.layerNorm(x, `${ROOT}.layernorm_embedding`, EPSILON);

  const attend = (name: string, [keys, values]: Memory<T>, causal: boolean): T => {
    const attended = ops.attention(
      ops.linear(x, `${name}.q_proj`),
      keys,
      values,
      config.decoder_attention_heads,
      causal,
    );
    return ops.layerNorm(ops.add(x, ops.linear(attended, `${name}.out_proj`)), `${name}_layer_norm`, EPSILON);
  };
  const memory = image.map((seen, i) => {
    const layer = `${ROOT}.layers.${i}`;
    const own = keysAndValues(ops, x, `${layer}.self_attn`).map((part, k) =>
      past ? ops.join(past.memory[i][k], part) : part,
    ) as Memory<T>;
    x = attend(`${layer}.self_attn`, own, !past);
    x = attend(`${layer}.encoder_attn`, seen, false);
    const hidden = ops[config.activation_function](ops.linear(x, `${layer}.fc1`));
    x = ops.layerNorm(ops.add(x, ops.linear(hidden, `${layer}.fc2`)), `${layer}.final_layer_norm`, EPSILON);
    return own;
  });
  // A projection that is tied to the embeddings is left out of the weight file.
  const projection = ops.has('decoder.output_projection.weight') ? 'decoder.output_projection' : `${ROOT}.embed_tokens`;
  return { logits: ops.float32(ops.linear(x, projection)), memory };
}
