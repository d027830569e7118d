import { VERSION } from '../base/files.ts';
import { escapeMarkup } from '../base/markup.ts';

const NAMESPACE = 'urn:tarmim:restoration:1';

/** What every output says of itself. It holds no path and no time, so that the same job gives the same bytes. */
export interface Provenance {
  /** The model's shipped name or its kind, and the digest of its weights. */
  model: string;
  look: string;
  strength: number;
  fill: boolean;
  /** The SHA-256 of the source file. */
  source: string;
  /** Its page, where it has several. */
  page?: number;
}

export function describeProvenance({ model, look, strength, fill, source, page }: Provenance): string {
  const from = `${page ? `page ${page} of ` : ''}the file whose SHA-256 is ${source}`;
  const conjecture = fill
    ? 'Ink drawn where the writing is lost is conjecture.'
    : 'No ink is drawn where the writing is lost.';
  return `A restoration, not a scan: made by Tarmim ${VERSION} with the model ${model} (${look} look, strength ${strength}) from ${from}. ${conjecture}`;
}

export function xmpOf(provenance: Provenance, description = describeProvenance(provenance)): string {
  const { model, look, strength, fill, source, page } = provenance;
  const fields = {
    Restoration: true,
    Model: model,
    Look: look,
    Strength: strength,
    Fill: fill,
    SourceSHA256: source,
    SourcePage: page,
  };
  const attributes = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : [`tarmim:${name}="${escapeMarkup(`${value}`)}"`],
  );
  return `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:tarmim="${NAMESPACE}" xmp:CreatorTool="Tarmim ${VERSION}" ${attributes.join(' ')}>
<dc:description><rdf:Alt><rdf:li xml:lang="x-default">${escapeMarkup(description)}</rdf:li></rdf:Alt></dc:description>
</rdf:Description></rdf:RDF></x:xmpmeta>`;
}

export function saysRestored(xmp?: Buffer): boolean {
  return xmp?.includes(NAMESPACE) ?? false;
}
