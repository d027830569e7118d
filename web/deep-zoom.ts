// Two linked OpenSeadragon viewers: the main one holds every layer, and its twin holds the scan for side by side.
import { computed, effect, signal } from '@preact/signals';
import OpenSeadragon, { type TiledImage, type Viewer } from 'openseadragon';
import { type Layer, type PageSummary, TILE_SIZE } from '../src/server/protocol.ts';
import { pagePath } from './api.ts';
import { choices, fill, look, page, pageIndex, pageKey, pages } from './book.ts';
import { editionOf } from './review.ts';
import { type Area, draft, mode, overlay, showingScan, wipe } from './view.ts';
import { rightToLeft } from './words.ts';

/** The part of the page that the main viewer shows, in the page's pixels. */
export const visible = signal<Area>({ x: 0, y: 0, width: 1, height: 1 });
/** The page whose scan and restoration are both drawn, as they are now chosen. */
export const drawn = signal<string | undefined>(undefined);

let main: Viewer;

/** Strength is left out: it is the restored layer's opacity, which needs no new tile. */
function tilePath(shown: PageSummary, layer: Layer, place: string): string {
  const variant = layer !== 'before' && { fill: fill.value, edition: editionOf(shown.id) };
  return `/api/${pagePath(shown, `/tiles/${layer}/${place}`, { look: look.value, stamp: shown.stamp, ...variant })}`;
}

/** How many times the page must be halved to fit one tile. */
function halvingsOf({ size = { width: 1, height: 1 } }: PageSummary): number {
  return Math.max(0, Math.ceil(Math.log2(Math.max(size.width, size.height) / TILE_SIZE)));
}

/** Keeps one layer of a viewer in step with the page and the choices. The old picture stays until the new one has come. */
function mirror(viewer: Viewer, layer: Layer, isWanted: () => boolean): { value?: TiledImage; ready: boolean } {
  const current = signal<TiledImage | undefined>(undefined);
  const loaded = signal<string | undefined>(undefined);
  const template = computed(() =>
    pageKey.value && isWanted() ? tilePath(page.peek() as PageSummary, layer, '@') : undefined,
  );
  const held = new Set<TiledImage>();
  const dropAllBut = (kept?: TiledImage): void => {
    for (const old of held) if (old !== kept && held.delete(old)) viewer.world.removeItem(old);
  };
  let shownKey: string | undefined;
  template.subscribe((path) => {
    if (!path || shownKey !== pageKey.peek()) dropAllBut();
    shownKey = pageKey.peek();
    if (!path) return;
    const shown = page.peek() as PageSummary;
    const { width, height } = shown.size as Area;
    const maxLevel = Math.ceil(Math.log2(Math.max(width, height)));
    const getTileUrl = (level: number, x: number, y: number): string =>
      path.replace('@', `${maxLevel - level}/${x}/${y}`);
    viewer.addTiledImage({
      tileSource: {
        width,
        height,
        tileSize: TILE_SIZE,
        maxLevel,
        minLevel: maxLevel - halvingsOf(shown),
        getTileUrl,
        hasTransparency: () => layer === 'changes',
      },
      // One unit of the viewport is one pixel of the page.
      width,
      preload: true,
      success(event) {
        const { item } = event as unknown as { item: TiledImage };
        if (template.peek() !== path) return viewer.world.removeItem(item);
        held.add(item);
        if (held.size === 1 && layer === 'before')
          viewer.viewport.fitBounds(new OpenSeadragon.Rect(0, 0, width, height), true);
        current.value = item;
        item.whenFullyLoaded(() => {
          if (template.peek() !== path) return;
          dropAllBut(item);
          loaded.value = path;
        });
      },
    });
  });
  return {
    get value() {
      return template.value && current.value && held.has(current.value) ? current.value : undefined;
    },
    get ready() {
      return template.value !== undefined && loaded.value === template.value;
    },
  };
}

function open(element: HTMLElement): Viewer {
  return OpenSeadragon({
    element,
    drawer: 'canvas',
    showNavigationControl: false,
    keyboardNavEnabled: false,
    tabIndex: -1,
    immediateRender: true,
    preserveViewport: true,
    preserveImageSizeOnResize: true,
    blendTime: 0,
    animationTime: matchMedia('(prefers-reduced-motion)').matches ? 0 : 0.35,
    maxZoomPixelRatio: 8,
    minZoomImageRatio: 0.7,
    gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: true },
  });
}

function link(one: Viewer, other: Viewer): void {
  let leading = false;
  for (const [leader, follower] of [
    [one, other],
    [other, one],
  ]) {
    const follow = (): void => {
      if (leading || mode.peek() !== 'side') return;
      leading = true;
      follower.viewport.zoomTo(leader.viewport.getZoom(), undefined, true).panTo(leader.viewport.getCenter(), true);
      leading = false;
    };
    for (const event of ['zoom', 'pan'] as const) leader.addHandler(event, follow);
  }
}

export function mount(mainElement: HTMLElement, twinElement: HTMLElement): void {
  main = open(mainElement);
  const twin = open(twinElement);
  link(main, twin);
  // The viewer learns of its new size a frame or two later.
  addEventListener('resize', () => setTimeout(() => bringIntoView(), 100));
  main.addHandler('update-viewport', () => {
    const { x, y, width, height } = main.viewport.getBounds(true);
    const old = visible.peek();
    if (old.x !== x || old.y !== y || old.width !== width || old.height !== height)
      visible.value = { x, y, width, height };
  });
  mirror(twin, 'before', () => mode.value === 'side');
  const [before, after, changes] = (['before', 'after', 'changes'] as const).map((layer) =>
    mirror(main, layer, () => layer !== 'changes' || overlay.value),
  );

  effect(() => {
    const { x, y, width, height } = visible.value;
    const cut = mode.value === 'wipe' ? wipe.value * width : 0;
    const clip = new OpenSeadragon.Rect(rightToLeft.value ? x : x + cut, y, width - cut, height);
    const hidden = mode.value === 'blink' && showingScan.value;
    if (before.value) main.world.setItemIndex(before.value, 0);
    if (changes.value) main.world.setItemIndex(changes.value, main.world.getItemCount() - 1);
    for (const { value } of [after, changes]) {
      value?.setClip(mode.value === 'wipe' ? clip : null);
      value?.setOpacity(hidden ? 0 : choices.value.strength);
    }
  });
  effect(() => void main.setMouseNavEnabled(!draft.value));
  effect(() => {
    drawn.value = before.ready && after.ready ? page.peek()?.id : undefined;
  });
  // The neighbours are fetched while this page is being read, so that turning to them costs nothing.
  drawn.subscribe(async (id) => {
    for (const next of [1, -1].map((step) => pages.peek()[pageIndex.peek() + step])) {
      if (!id || drawn.peek() !== id || !next?.size) continue;
      const place = `${halvingsOf(next)}/0/0`;
      await Promise.allSettled(
        (['before', 'after'] as const).map((layer) => fetch(tilePath(next, layer, place)).then((tile) => tile.blob())),
      );
    }
  });
}

export function zoomBy(factor: number): void {
  main.viewport.zoomBy(factor).applyConstraints();
}

/** By shares of what is in view. */
export function panBy(across: number, down: number): void {
  main.viewport
    .panBy(new OpenSeadragon.Point(across * visible.value.width, down * visible.value.height))
    .applyConstraints();
}

export function bringIntoView(
  { x, y, width, height }: Area = { x: 0, y: 0, width: 1, height: 1, ...page.value?.size },
): void {
  main.viewport.fitBounds(new OpenSeadragon.Rect(x, y, width, height));
}
