import { type Document, type Element, type Node, XMLSerializer } from '@xmldom/xmldom';
import { VERSION } from '../base/files.ts';
import { children, descendants, parseXml } from './xml.ts';

/** A new child in its parent's namespace, before the first of the `later` elements, or else last. */
function add(parent: Element, name: string, text?: string, later: string[] = []): Element {
  const document = parent.ownerDocument as Document;
  const element = document.createElementNS(parent.namespaceURI, parent.prefix ? `${parent.prefix}:${name}` : name);
  if (text !== undefined) element.textContent = text;
  parent.insertBefore(element, [...parent.childNodes].find((node) => later.includes(node.localName ?? '')) ?? null);
  return element;
}

function childOrNew(parent: Element, name: string, later?: string[]): Element {
  return children(parent, name)[0] ?? add(parent, name, undefined, later);
}

function unusedId(root: Element): string {
  const taken = new Set(descendants(root, '*').map((element) => element.getAttribute('ID')));
  let count = 1;
  while (taken.has(`tarmim_${count}`)) count++;
  return `tarmim_${count}`;
}

function annotateAlto(root: Element, imageName: string, note?: string): void {
  const version = Number(root.namespaceURI?.match(/ns-v(\d)/)?.[1] ?? 2);
  const isNew = children(root, 'Description').length === 0;
  const description = childOrNew(root, 'Description', ['Styles', 'Tags', 'ReadingOrder', 'Layout']);
  if (isNew && version >= 3) add(description, 'MeasurementUnit', 'pixel');
  const source = childOrNew(description, 'sourceImageInformation', ['OCRProcessing', 'Processing']);
  childOrNew(source, 'fileName', ['fileIdentifier', 'documentIdentifier']).textContent = imageName;
  if (!note) return;
  // Before version 4, every step must hang from an OCR record.
  const earlier = version < 4 ? children(description, 'OCRProcessing').at(-1) : undefined;
  const record = earlier ?? add(description, version < 4 ? 'OCRProcessing' : 'Processing');
  if (!earlier) record.setAttribute('ID', unusedId(root));
  const step = version >= 4 ? record : add(record, earlier ? 'postProcessingStep' : 'ocrProcessingStep');
  add(step, 'processingStepDescription', note);
  const software = add(step, 'processingSoftware');
  add(software, 'softwareName', 'Tarmim');
  add(software, 'softwareVersion', VERSION);
}

function annotatePage(root: Element, imageName: string, note?: string): void {
  children(root, 'Page')[0]?.setAttribute('imageFilename', imageName);
  const [metadata] = children(root, 'Metadata');
  if (!metadata || !note) return;
  if (Number(root.namespaceURI?.match(/\d{4}/)?.[0]) >= 2018) {
    const item = add(metadata, 'MetadataItem');
    for (const [name, value] of Object.entries({ type: 'processingStep', name: 'restoration', value: note }))
      item.setAttribute(name, value);
    return;
  }
  const comments = childOrNew(metadata, 'Comments', ['UserDefined', 'TranskribusMetadata']);
  comments.textContent = [comments.textContent, note].filter(Boolean).join('\n');
}

function rewritten(xml: string, change: (root: Element) => void): string {
  const root = parseXml(xml);
  change(root);
  // Whatever encoding it named, it is written as UTF-8; and a bare carriage return would be read back as a line feed.
  const body = new XMLSerializer().serializeToString(root.ownerDocument as Node).replace(/^<\?xml\s.*?\?>\s*/s, '');
  return `<?xml version="1.0" encoding="UTF-8"?>\n${body.replaceAll('\r', '&#13;')}\n`;
}

/** ALTO or PAGE as it came, but naming another image, and with a note of what was done where its schema has room for one. */
export function copyLayout(xml: string, imageName: string, note?: string): string {
  return rewritten(xml, (root) => (root.localName === 'alto' ? annotateAlto : annotatePage)(root, imageName, note));
}

/** eScriptorium reads ALTO's points only where spaces alone part them. */
export function withSpacedPoints(xml: string): string {
  return rewritten(xml, (root) => {
    for (const [name, attribute] of [
      ['Polygon', 'POINTS'],
      ['TextLine', 'BASELINE'],
    ]) {
      for (const element of descendants(root, name).filter((own) => own.hasAttribute(attribute)))
        element.setAttribute(attribute, (element.getAttribute(attribute) as string).replace(/[\s,()]+/g, ' ').trim());
    }
  });
}
