import type { Element } from '@xmldom/xmldom';
import type { Layout, LayoutLine } from './layout-types.ts';
import { children, descendants, numberIn, pointsIn } from './xml.ts';

/** Of several readings, the one with the lowest index is the main one. */
function textOf(element: Element): string | undefined {
  const [main] = children(element, 'TextEquiv').sort((a, b) => numberIn(a, 'index') - numberIn(b, 'index'));
  return children(main, 'Unicode')[0]?.textContent ?? undefined;
}

function readLine(line: Element): LayoutLine {
  return {
    id: line.getAttribute('id') ?? '',
    polygon: pointsIn(children(line, 'Coords')[0], 'points'),
    baseline: pointsIn(children(line, 'Baseline')[0], 'points'),
    text: textOf(line) || children(line, 'Word').map(textOf).join(' '),
  };
}

export function readPageXml(root: Element): Layout {
  const [page] = descendants(root, 'Page');
  return {
    imageName: page?.getAttribute('imageFilename') ?? '',
    width: numberIn(page, 'imageWidth'),
    height: numberIn(page, 'imageHeight'),
    lines: descendants(root, 'TextLine').map(readLine),
  };
}
