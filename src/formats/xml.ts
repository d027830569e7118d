import { DOMParser, type Element, onErrorStopParsing } from '@xmldom/xmldom';
import type { Point } from '../image/polygon.js';

export function parseXml(text: string): Element {
  return new DOMParser({ onError: onErrorStopParsing }).parseFromString(text, 'text/xml').documentElement as Element;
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
  const values = (element?.getAttribute(attribute)?.match(/-?\d+(\.\d+)?/g) ?? []).map(Number);
  return Array.from({ length: values.length >> 1 }, (_, i) => [values[2 * i], values[2 * i + 1]]);
}
