import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';

const HEADERS = {
  // OpenSeadragon styles its own elements, and decodes tiles in a worker.
  'Content-Security-Policy':
    "default-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; worker-src blob:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
};

/** Answers only this machine's own browser, on this page: not a name that was pointed at us, and not another site. */
export const guard: MiddlewareHandler<{ Bindings: HttpBindings }> = async (context, next) => {
  const { host, origin, 'sec-fetch-site': site = 'none' } = context.env.incoming.headers;
  const ours = ['127.0.0.1', 'localhost'].map(
    (name) => new URL(`http://${name}:${context.env.incoming.socket.localPort}`).host,
  );
  // A link from elsewhere may open the page, which then asks for everything else itself.
  const isOwn = site === 'none' || site === 'same-origin' || context.req.path === '/';
  if (!ours.includes(host ?? '') || (origin !== undefined && origin !== `http://${host}`) || !isOwn)
    return context.json({ error: `this server answers only its own page, at http://${ours[0]}/` }, 403);
  await next();
  for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
  if (!context.res.headers.has('Cache-Control')) context.header('Cache-Control', 'no-store');
  return undefined;
};
