/**
 * Whether a colour, given as shares of the paper's own, is paint or coloured ink. Damp, grime, shadow and iron-gall ink
 * all darken paper along one band, from grey to brown; red, blue, green and bright gold lie outside it.
 */
export function isPigment(red: number, green: number, blue: number): boolean {
  const darkness = Math.max(0, 1 - green);
  const [warmth, yellowness] = [red - green, green - blue];
  const brownest = Math.min(darkness, 0.42, 0.12 + green / 2);
  return warmth > 0.09 + 0.42 * brownest || warmth < -0.11 || yellowness > 0.12 + 0.3 * brownest || yellowness < -0.2;
}
