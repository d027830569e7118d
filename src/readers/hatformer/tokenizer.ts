import { basename } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { readText } from '../../base/files.ts';
import type { Repository } from '../../formats/hub.ts';

/** RoBERTa's byte-level BPE, which older checkpoints store as a vocabulary and a list of merges. */
function fromMerges(vocab: Record<string, unknown>, merges: string): object {
  const byteLevel = { type: 'ByteLevel', add_prefix_space: false, trim_offsets: true };
  return {
    added_tokens: ['<s>', '<pad>', '</s>', '<unk>', '<mask>']
      .filter((content) => content in vocab)
      .map((content) => ({ id: vocab[content], content, special: true })),
    normalizer: null,
    pre_tokenizer: byteLevel,
    post_processor: { type: 'RobertaProcessing', cls: ['<s>', vocab['<s>']], sep: ['</s>', vocab['</s>']] },
    decoder: byteLevel,
    model: { type: 'BPE', vocab, merges: merges.split(/\r?\n/).filter((line) => line && !line.startsWith('#version')) },
  };
}

export async function loadTokenizer(repository: Repository): Promise<Tokenizer> {
  const file = basename(await repository.find('tokenizer.json', 'vocab.json'));
  const json = await repository.json(file);
  const description =
    file === 'vocab.json' ? fromMerges(json, await readText(await repository.find('merges.txt'))) : json;
  return new Tokenizer(description, { clean_up_tokenization_spaces: false });
}
