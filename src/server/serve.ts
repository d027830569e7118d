import { once } from 'node:events';
import { createReadStream, existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { createAdaptorServer, type HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { expectRange, messageOf, TarmimError } from '../base/errors.ts';
import { packagePath } from '../base/files.ts';
import { BUNDLES } from '../book/bundle.ts';
import { readSettings, saveSettings, settingsSchema } from '../book/decisions.ts';
import { Workshop } from '../book/workshop.ts';
import { OutputFolder } from '../formats/output-folder.ts';
import { SHIPPED } from '../restore/looks.ts';
import { Catalogue } from './catalogue.ts';
import { guard } from './guard.ts';
import { bundleName, Jobs } from './jobs.ts';
import { bytesResponse, pageRoutes } from './page-routes.ts';
import { PageViews } from './page-view.ts';
import { BATCH, storeUpload } from './uploads.ts';

const MAX_JSON_BYTES = 16e6;

const FILES = {
  '/': ['text/html; charset=utf-8', 'dist/web/index.html'],
  '/main.js': ['text/javascript', 'dist/web/main.js'],
  '/style.css': ['text/css', 'dist/web/style.css'],
  '/icon.svg': ['image/svg+xml', 'dist/web/icon.svg'],
  '/font.ttf': ['font/ttf', 'assets/fonts/NotoNaskhArabic-Regular.ttf'],
};

const jobSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('upload'), batch: z.string().regex(BATCH) }),
  // An address, never a path: the page may not open this machine's files.
  z.object({ kind: z.literal('iiif'), url: z.string().regex(/^https?:\/\//i, 'expected an http or https address') }),
  z.object({ kind: z.literal('examples') }),
  z.object({
    kind: z.literal('export'),
    to: z.enum(['folder', ...BUNDLES]),
    crops: z.boolean().optional(),
    changes: z.boolean().optional(),
  }),
]);

function application(output: OutputFolder, workshop: Workshop, jobs: Jobs): Hono<{ Bindings: HttpBindings }> {
  const { folder } = output;
  const catalogue = new Catalogue(folder);
  const app = new Hono<{ Bindings: HttpBindings }>().use(guard);
  for (const [path, [type, file]] of Object.entries(FILES))
    app.get(path, async () => bytesResponse(await readFile(packagePath(file)), type));
  return app
    .put('/api/uploads/:batch', async (context) => {
      await storeUpload(folder, context.req.param('batch'), context.req.query('name') ?? '', context.env.incoming);
      return context.json({});
    })
    .use(bodyLimit({ maxSize: MAX_JSON_BYTES }))
    .get('/api/book', async (context) => context.json(await catalogue.summary()))
    .put('/api/settings', async (context) => {
      const change = settingsSchema.parse(await context.req.json());
      await saveSettings(folder, { ...(await readSettings(folder)), ...change });
      return context.json({});
    })
    .get('/api/job', (context) => context.json(jobs.state ?? null))
    .post('/api/job', async (context) => {
      jobs.add(jobSchema.parse(await context.req.json()));
      return context.json(jobs.state ?? null);
    })
    .delete('/api/job', (context) => {
      jobs.cancel();
      return context.json(jobs.state ?? null);
    })
    .get('/api/exports/:kind', async (context) => {
      const name = bundleName(z.enum(BUNDLES).parse(context.req.param('kind')));
      const path = join(folder, name);
      // A file of that name that Tarmim did not write is not a result.
      const isOurs =
        existsSync(path) &&
        (await (await OutputFolder.open(folder, 'restore')).check(path).then(
          () => true,
          () => false,
        ));
      if (!isOurs) throw new HTTPException(404, { message: 'nothing of that kind has been exported' });
      const headers = {
        'Content-Type': 'application/octet-stream',
        'Content-Disposition': `attachment; filename="${name}"`,
      };
      return new Response(Readable.toWeb(createReadStream(path)) as ReadableStream, { headers });
    })
    .route('/api/pages', pageRoutes(folder, new PageViews(workshop, output)))
    .onError((error, context) => {
      if (error instanceof z.ZodError) return context.json({ error: z.prettifyError(error) }, 400);
      const status = error instanceof HTTPException ? error.status : error instanceof SyntaxError ? 400 : 500;
      return context.json({ error: messageOf(error) || 'the request is too large' }, status);
    });
}

/** Serves the review page for an output folder, on loopback alone. */
export async function serve(
  path: string,
  { port, device }: { port: number; device?: string },
): Promise<{ url: string }> {
  expectRange('port', port, 0, 65_535);
  const folder = resolve(path);
  const workshop = new Workshop(folder, { device });
  await workshop.load(SHIPPED.faithful);
  const app = application(await OutputFolder.open(folder, 'serve'), workshop, new Jobs(folder, device));
  // A large upload may take longer than Node would wait for a request.
  const server = createAdaptorServer({ fetch: app.fetch, serverOptions: { requestTimeout: 0 } }) as Server;
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (cause) {
    throw new TarmimError(`port ${port} cannot be used (${messageOf(cause)}): choose another with --port`, { cause });
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}
