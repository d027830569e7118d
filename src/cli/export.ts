import { Command } from 'commander';

export const exportCommand = new Command('export')
  .description('write a model as ONNX, or as safetensors that PyTorch loads')
  .argument('[MODEL]', 'a shipped name, a weight file, a training folder or hf:owner/repo/file')
  .option('--model <MODEL>', 'the same (default: compact)')
  .requiredOption('-o, --out <PATH>', 'FILE.onnx, FILE.safetensors, or a folder for both')
  .action(async (model: string | undefined, options: { model?: string; out: string }) => {
    const { exportModel } = await import('../restore/export-model.ts');
    const paths = await exportModel(model ?? options.model ?? 'compact', options.out, { onNotice: console.error });
    console.error(`Wrote ${paths.join(' and ')}`);
  });
