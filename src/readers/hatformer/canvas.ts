import { aten, type Tensor } from '../../engine/torch/tensor.ts';
import { LINE_HEIGHT } from '../../image/raster.ts';

const SIDE = 384;
const ROWS = SIDE / LINE_HEIGHT;

/** The widest line that the canvas holds. */
export const CANVAS_WIDTH = SIDE * ROWS;

/**
 * HATFormer's input, differentiably. Each strip (3 × 64 × width, in [0, 1]) is cut to its line's own width, mirrored,
 * and stacked in rows of 384 px from the top left of a black square, which is then scaled to [−1, 1].
 */
export function toCanvas(strips: Tensor, widths: readonly number[]): Tensor {
  const canvases = widths.map((width, i) => {
    const mirrored = aten('flip', strips.narrow(0, i, 1).narrow(3, 0, width), [3]);
    const long = aten('constant_pad_nd', mirrored, [0, CANVAS_WIDTH - width]);
    return long.reshape(3, LINE_HEIGHT, ROWS, SIDE).permute(0, 2, 1, 3).reshape(3, SIDE, SIDE);
  });
  return aten('stack', canvases).sub(0.5).div(0.5);
}
