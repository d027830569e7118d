import { Command } from 'commander';
import { deviceOption, integerFrom } from './options.ts';

export const serveCommand = new Command('serve')
  .description('open a local page to restore scans, see what changed, and decide what stays')
  .argument('[DIR]', 'an output folder of restore; a new or empty one will do', 'restored')
  .option('--port <N>', 'on 127.0.0.1; 0 takes any free port', integerFrom(0), 4646)
  .addOption(deviceOption())
  .action(async (folder: string, options: { port: number; device?: string }) => {
    const { serve } = await import('../server/serve.ts');
    const { url } = await serve(folder, options);
    console.log(`Open ${url} to review ${folder}. Ctrl+C stops the server.`);
  });
