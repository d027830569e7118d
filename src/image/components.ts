/** The groups of set pixels that touch by a side, each as its pixels' indices. */
export function componentsOf(mask: Uint8Array, width: number): number[][] {
  const left = Uint8Array.from(mask);
  const components: number[][] = [];
  for (let start = 0; start < left.length; start++) {
    if (!left[start]) continue;
    left[start] = 0;
    const pixels = [start];
    for (const at of pixels) {
      for (const next of [at - width, at + width, at % width ? at - 1 : -1, (at + 1) % width ? at + 1 : -1]) {
        if (!left[next]) continue;
        left[next] = 0;
        pixels.push(next);
      }
    }
    components.push(pixels);
  }
  return components;
}
