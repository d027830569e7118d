/**
 * How far a colour, given as shares of the paper's own, lies outside the band from grey to brown along which damp,
 * grime, shadow and iron-gall ink darken paper. Above 0 it is paint or coloured ink: red, blue, green or bright gold.
 */
export function pigmentOf(red: number, green: number, blue: number): number {
  const warmth = red - green;
  const yellowness = green - blue;
  const brownest = Math.min(Math.max(0, 1 - green), 0.42, 0.12 + green / 2);
  return Math.max(
    warmth - 0.09 - 0.42 * brownest,
    -0.11 - warmth,
    yellowness - 0.12 - 0.3 * brownest,
    -0.2 - yellowness,
  );
}
