// What the server and the page say to each other. Types alone, so that the page can import them.

export type Outline = (readonly [x: number, y: number])[];

export interface Choices {
  look: 'faithful' | 'reading';
  strength: number;
  fill: boolean;
}

export interface PageDecisions {
  accepted: string[];
  rejected: { id: string; polygon: Outline }[];
  zones: Outline[];
}

export interface PageSummary {
  id: string;
  title: string;
  /** Changes when the page's pictures do. */
  stamp: string;
  /** Absent where the page failed, or was passed over. */
  size?: { width: number; height: number };
  /** Ink added and removed, as a percentage. */
  change: number;
  error?: string;
  note?: 'blank' | 'restoration';
}

export interface BookSummary {
  folder: string;
  choices: Choices;
  pages: PageSummary[];
}

export interface LineDetail {
  id: string;
  text?: string;
  outline: Outline;
  inkAdded: number;
  inkRemoved: number;
  conjecture: number;
}

export interface PageDetail {
  /** In the page's own order. */
  lines: LineDetail[];
  decisions: PageDecisions;
}

/** By the line's ID. */
export type Readings = Record<string, { before: string; after: string }>;

export type JobRequest =
  | { kind: 'upload'; batch: string }
  | { kind: 'iiif'; url: string }
  | { kind: 'examples' }
  | { kind: 'export'; to: 'folder' | 'zip' | 'pdf'; crops?: boolean; changes?: boolean };

export interface JobState {
  /** Counts the jobs since the server started. */
  number: number;
  request: JobRequest;
  status: 'running' | 'waiting' | 'done' | 'failed' | 'cancelled';
  done: number;
  total: number;
  /** The page that is next, and the ID of the first. */
  current?: string;
  first?: string;
  failures: { input: string; error: string }[];
  error?: string;
}

export const LAYERS = ['before', 'after', 'changes'] as const;
export type Layer = (typeof LAYERS)[number];

export const TILE_SIZE = 1024;
