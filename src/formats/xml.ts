import { DOMParser, type Element, onErrorStopParsing } from '@xmldom/xmldom';
import { TarmimError } from '../base/errors.ts';
import type { Point } from '../image/polygon.ts';

export function parseXml(text: string): Element {
  // xmldom fetches nothing and expands no declared entity, so a file that relies on one could only be misread.
  if (/<!DOCTYPE[^>]*\[[^\]]*<!ENTITY/.test(text.slice(0, 1 << 16)))
    throw new TarmimError('XML that declares entities is not read');
  // As XML 1.0 has it. xmldom's own rule would also turn U+0085 and U+2028 in a transcription into line feeds.
  const normalizeLineEndings = (source: string): string => source.replace(/\r\n?/g, '\n');
  const parser = new DOMParser({ onError: onErrorStopParsing, normalizeLineEndings });
  return parser.parseFromString(text, 'text/xml').documentElement as Element;
}

/** By local name, since every version and many vendors have a namespace of their own. */
export function descendants(parent: Element, name: string): Element[] {
  return [...parent.getElementsByTagNameNS('*', name)];
}

export function children(parent: Element | undefined, name: string): Element[] {
  return [...(parent?.childNodes ?? [])].filter((node) => node.localName === name) as Element[];
}

export function numberIn(element: Element | undefined, attribute: string): number {
  return Number(element?.getAttribute(attribute) ?? 0);
}

/** Reads `x,y x,y` and `x y x y`. */
export function pointsIn(element: Element | undefined, attribute: string): Point[] {
  const values = (element?.getAttribute(attribute)?.match(/-?\d*\.?\d+(e[-+]?\d+)?/gi) ?? []).map(Number);
  return Array.from({ length: values.length >> 1 }, (_, i) => [values[2 * i], values[2 * i + 1]]);
}
