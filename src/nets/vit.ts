import { z } from 'zod';
import type { EagerOps } from '../engine/eager-ops.ts';
import { Layers } from './layers.ts';

/** The fields of a Hugging Face ViT configuration that shape the network. */
export const vitSchema = z.object({
  model_type: z.literal('vit'),
  image_size: z.literal(384),
  patch_size: z.int().positive().default(16),
  hidden_size: z.int().positive().default(768),
  hidden_act: z.literal('gelu').default('gelu'),
  num_hidden_layers: z.int().positive().default(12),
  num_attention_heads: z.int().positive().default(12),
  layer_norm_eps: z.number().default(1e-12),
});

/** HATFormer's encoder: a class token and the image's patches, through pre-norm transformer layers. */
export function encodeImage<T>(ops: EagerOps<T>, config: z.infer<typeof vitSchema>, pixels: T): T {
  const { patch_size: size, layer_norm_eps: epsilon } = config;
  const projection = new Layers().conv('encoder.embeddings.patch_embeddings.projection', 3, config.hidden_size, {
    kernel: size,
    stride: size,
    padding: 0,
  });
  const tokens = ops.join(ops.parameter('encoder.embeddings.cls_token'), ops.toSequence(ops.conv(pixels, projection)));
  let x = ops.add(tokens, ops.parameter('encoder.embeddings.position_embeddings'));
  for (let i = 0; i < config.num_hidden_layers; i++) {
    const layer = `encoder.encoder.layer.${i}`;
    x = ops.scoped(() => {
      const normed = ops.layerNorm(x, `${layer}.layernorm_before`, epsilon);
      const [query, key, value] = ['query', 'key', 'value'].map((part) =>
        ops.linear(normed, `${layer}.attention.attention.${part}`),
      );
      const attended = ops.attention(query, key, value, config.num_attention_heads, false);
      const y = ops.add(x, ops.linear(attended, `${layer}.attention.output.dense`));
      const hidden = ops.gelu(
        ops.linear(ops.layerNorm(y, `${layer}.layernorm_after`, epsilon), `${layer}.intermediate.dense`),
      );
      return ops.add(y, ops.linear(hidden, `${layer}.output.dense`));
    });
  }
  const encoded = ops.layerNorm(x, 'encoder.layernorm', epsilon);
  return ops.has('enc_to_dec_proj.weight') ? ops.linear(encoded, 'enc_to_dec_proj') : encoded;
}
