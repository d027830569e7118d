import { TarmimError } from '../base/errors.ts';
import { expectPages } from './limits.ts';

/** A canvas's image: its plain address, and its Image API service if it has one. */
export interface IiifImage {
  url?: string;
  service?: string;
}

export interface Manifest {
  label: string;
  /** In reading order, whichever way the book is bound. A canvas with no image has neither address. */
  images: IiifImage[];
}

type Json = Record<string, unknown>;

/** IIIF gives most properties as one value or as a list of them. */
function listAt(node: Json | undefined, key: string): Json[] {
  return [node?.[key] ?? []].flat().filter((item) => item && typeof item === 'object') as Json[];
}

function idOf(node?: Json): string | undefined {
  const id = node?.id ?? node?.['@id'];
  return typeof id === 'string' ? id : undefined;
}

function textOf(label: unknown): string {
  if (typeof label === 'string') return label;
  if (!label || typeof label !== 'object') return '';
  return textOf((label as Json)['@value'] ?? Object.values(label)[0]);
}

function imageOf(canvas: Json): IiifImage {
  const [annotation] = [
    ...listAt(canvas, 'images'),
    ...listAt(canvas, 'items').flatMap((page) => listAt(page, 'items')),
  ];
  const [body] = [...listAt(annotation, 'resource'), ...listAt(annotation, 'body')];
  // Of a choice, such as daylight or X-ray, the first is the default; of a selection, the whole image is taken.
  const [image = body] = ['default', 'items', 'source', 'full'].flatMap((key) => listAt(body, key));
  const service = listAt(image, 'service').find(
    (own) => !/auth/i.test(JSON.stringify([own.type, own['@type'], own.profile])),
  );
  return { url: idOf(image), service: idOf(service)?.replace(/\/(info\.json)?$/, '') };
}

/** Reads a IIIF Presentation 2 or 3 manifest. */
export function parseManifest(text: string): Manifest {
  if (/^\s*</.test(text))
    throw new TarmimError("expected a IIIF manifest, got a web page: look for the viewer's IIIF link");
  const root: Json = JSON.parse(text) ?? {};
  const type = `${root.type ?? root['@type']}`;
  if (type.endsWith('Collection')) {
    const members = ['items', 'manifests', 'members', 'collections'].flatMap((key) => listAt(root, key));
    throw new TarmimError(
      `expected a IIIF manifest, got a collection of ${members.length}: give one of them, such as ${idOf(members[0])}`,
    );
  }
  const canvases = [...listAt(listAt(root, 'sequences')[0], 'canvases'), ...listAt(root, 'items')];
  if (canvases.length === 0) throw new TarmimError('expected a IIIF manifest, but it lists no canvases');
  expectPages(canvases.length);
  return { label: textOf(root.label), images: canvases.map(imageOf) };
}
