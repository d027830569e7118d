import { mean } from '../base/numbers.ts';

const [WIDTH, HEIGHT, MARGIN] = [720, 360, 56];
const MAX_POINTS = 300;

/** An SVG of the training loss, on a logarithmic scale, each point the mean of a run of steps. */
export function lossCurve(losses: number[], steps: number): string {
  const run = Math.ceil(losses.length / MAX_POINTS);
  const logs = Array.from({ length: Math.ceil(losses.length / run) }, (_, i) =>
    Math.log(Math.max(1e-9, mean(losses.slice(i * run, (i + 1) * run)))),
  );
  const [low, high] = [Math.min(...logs), Math.max(...logs)];
  const [right, bottom] = [WIDTH - MARGIN, HEIGHT - MARGIN];
  const points = logs.map((value, i) => [
    Math.round(MARGIN + ((right - MARGIN) * i * run) / steps),
    Math.round(bottom - ((bottom - MARGIN) * (value - low)) / (high - low || 1)),
  ]);
  const label = (x: number, y: number, text: string): string =>
    `<text x="${x}" y="${y}" text-anchor="end">${text}</text>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<path d="M${MARGIN} ${MARGIN}V${bottom}H${right}" fill="none" stroke="#888"/>
<polyline points="${points.join(' ')}" fill="none" stroke="#0072b2" stroke-width="1.5"/>
<text x="${MARGIN}" y="${MARGIN - 20}">training loss (logarithmic)</text>
${label(MARGIN - 4, MARGIN + 4, Math.exp(high).toPrecision(3))}
${label(MARGIN - 4, bottom, Math.exp(low).toPrecision(3))}
${label(right, bottom + 18, `step ${steps}`)}
</svg>
`;
}
