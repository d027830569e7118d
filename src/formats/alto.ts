import type { Element } from '@xmldom/xmldom';
import { cornersOf } from '../image/polygon.ts';
import type { Layout, LayoutLine } from './layout-types.ts';
import { children, descendants, numberIn, pointsIn } from './xml.ts';

function readLine(line: Element): LayoutLine {
  const shape = pointsIn(children(children(line, 'Shape')[0], 'Polygon')[0], 'POINTS');
  const [left, top, width, height] = ['HPOS', 'VPOS', 'WIDTH', 'HEIGHT'].map((name) => numberIn(line, name));
  const box = width > 0 && height > 0 ? cornersOf({ left, top, width, height }) : [];
  return {
    id: line.getAttribute('ID') ?? '',
    boxed: shape.length < 3,
    polygon: shape.length >= 3 ? shape : box,
    baseline: pointsIn(line, 'BASELINE'),
    text: children(line, 'String')
      .map((word) => word.getAttribute('CONTENT'))
      .join(' '),
  };
}

export function readAlto(root: Element): Layout {
  const [page] = descendants(root, 'Page');
  return {
    imageName: descendants(root, 'fileName')[0]?.textContent?.trim() ?? '',
    width: numberIn(page, 'WIDTH'),
    height: numberIn(page, 'HEIGHT'),
    lines: descendants(root, 'TextLine').map(readLine),
  };
}
