import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { decisionsSchema, readDecisions, saveDecisions, untouchedBy } from '../book/decisions.ts';
import { type PageRecord, readRecord } from '../book/records.ts';
import { LOOKS } from '../restore/looks.ts';
import type { Choices } from '../restore/render.ts';
import { figureOf } from './figure.ts';
import { readLines } from './machine-readings.ts';
import type { PageView, PageViews } from './page-view.ts';
import { LAYERS, type PageDetail } from './protocol.ts';
import { tileOf } from './tiles.ts';

const count = z.coerce.number().int().min(0);
const tileSchema = z.object({ layer: z.enum(LAYERS), halvings: count.max(20), column: count, row: count });
const querySchema = z.object({
  look: z.enum(LOOKS).default('faithful'),
  strength: z.coerce.number().min(0).max(1).default(1),
  fill: z.stringbool().default(true),
  language: z.enum(['en', 'ar']).default('en'),
  line: z.string().optional(),
});

export function bytesResponse(bytes: Uint8Array, type: string, headers: Record<string, string> = {}): Response {
  return new Response(bytes as Uint8Array<ArrayBuffer>, { headers: { 'Content-Type': type, ...headers } });
}

/** All that concerns one page. A page is named by its record's ID alone, never by a path. */
export function pageRoutes(folder: string, views: PageViews): Hono {
  function recordOf(context: Context): { id: string; record: PageRecord } {
    const id = context.req.param('id') ?? '';
    const record = /^[0-9a-f]{20}$/.test(id) ? readRecord(folder, id) : undefined;
    if (!record?.report) throw new HTTPException(404, { message: 'this folder has no such page' });
    return { id, record };
  }

  async function open(
    context: Context,
  ): Promise<{ view: PageView; choices: Choices & { fill: boolean }; title: string }> {
    const { id, record } = recordOf(context);
    const { look, strength, fill } = querySchema.parse(context.req.query());
    const untouched = untouchedBy(await readDecisions(folder, id));
    return { view: await views.get(record, look), choices: { strength, fill, untouched }, title: record.source.stem };
  }

  return new Hono()
    .get('/:id', async (context) => {
      const { view, choices } = await open(context);
      const decisions = await readDecisions(folder, recordOf(context).id);
      return context.json({ lines: view.details(choices.fill), decisions } satisfies PageDetail);
    })
    .put('/:id/decisions', async (context) => {
      await saveDecisions(folder, recordOf(context).id, decisionsSchema.parse(await context.req.json()));
      return context.json({});
    })
    .get('/:id/tiles/:layer/:halvings/:column/:row', async (context) => {
      const { layer, ...place } = tileSchema.parse(context.req.param());
      const { view, choices } = await open(context);
      const { bytes, type } = await tileOf(view, layer, choices, place);
      // The page changes a tile's address whenever its picture may have changed.
      return bytesResponse(bytes, type, { 'Cache-Control': 'private, max-age=600' });
    })
    .get('/:id/readings', async (context) => {
      const { view, choices } = await open(context);
      return context.json(await readLines(view, { ...choices, untouched: [] }, context.req.raw.signal));
    })
    .get('/:id/figure.png', async (context) => {
      const { view, choices, title } = await open(context);
      const { language, line } = querySchema.parse(context.req.query());
      return bytesResponse(await figureOf(view, choices, title, language, line), 'image/png');
    });
}
