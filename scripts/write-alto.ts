import { escapeMarkup } from '../src/base/markup.ts';
import { boundsOf, type Point } from '../src/image/polygon.ts';
import type { Box, Size } from '../src/image/raster.ts';

export interface AltoLine {
  polygon: Point[];
  baseline?: Point[];
  text: string;
}

function place({ left, top, width, height }: Box): string {
  return `HPOS="${left}" VPOS="${top}" WIDTH="${width}" HEIGHT="${height}"`;
}

/** A page of one block. */
export function altoOf(imageName: string, { width, height }: Size, lines: AltoLine[]): string {
  const elements = lines.map(
    ({ polygon, baseline, text }, i) =>
      `<TextLine ID="line_${i + 1}" ${place(boundsOf(polygon))}${baseline ? ` BASELINE="${baseline.flat().join(' ')}"` : ''}>
<Shape><Polygon POINTS="${polygon.join(' ')}"/></Shape><String CONTENT="${escapeMarkup(text)}"/></TextLine>`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">
<Description><MeasurementUnit>pixel</MeasurementUnit><sourceImageInformation><fileName>${escapeMarkup(imageName)}</fileName></sourceImageInformation></Description>
<Layout><Page ID="page" PHYSICAL_IMG_NR="1" WIDTH="${width}" HEIGHT="${height}"><PrintSpace><TextBlock ID="block" ${place(boundsOf(lines.flatMap(({ polygon }) => polygon)))}>
${elements.join('\n')}
</TextBlock></PrintSpace></Page></Layout>
</alto>
`;
}
