/** The groups of set pixels that touch by a side, each as its pixels' indices. */
export function componentsOf(mask: Uint8Array, width: number): number[][] {
  const left = new Uint8Array(mask);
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

/** The mean of one channel over some pixels. */
export function meanOver(pixels: readonly number[], data: ArrayLike<number>, channels = 1, channel = 0): number {
  let total = 0;
  for (const i of pixels) total += data[channels * i + channel];
  return total / pixels.length;
}
