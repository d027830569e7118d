// How the page in view is looked at. None of it is saved.
import { signal } from '@preact/signals';

export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

export const mode = signal<'wipe' | 'side' | 'blink'>('wipe');
/** In `blink`, whether it is the scan's turn. */
export const showingScan = signal(false);
/** The share of the viewer, from the side where reading starts, that shows the scan. */
export const wipe = signal(0.5);
export const overlay = signal(false);
/** The zone being drawn, in the page's pixels. */
export const draft = signal<Area | undefined>(undefined);
export const dialog = signal<'add' | 'export' | 'keys' | undefined>(undefined);

export function blink(): void {
  showingScan.value = mode.value !== 'blink' || !showingScan.value;
  mode.value = 'blink';
}
