// The messages between a page and the worker of one document.

/** A file with its side files by their paths, or else an absolute URL. */
export type Origin = string | { file: Blob; sideFiles: Map<string, Blob> };

/** What to open. Without an origin, `opening` is complete as `Opening` of `src/document/opening.rs`. */
export interface Start {
  module: WebAssembly.Module;
  name: string;
  origin?: Origin;
  opening: object;
  bytes?: Blob;
  hasJournal: boolean;
}

export type Request =
  | { kind: 'start'; start: Start }
  /** A `Call` of `src/session.rs`. One that copies the document's file needs all of that. */
  | { kind: 'call'; call: unknown; bytes?: Uint8Array; copiesSource?: boolean }
  | { kind: 'syncJournal' }
  | { kind: 'addView'; view: number; canvas: OffscreenCanvas; size: [number, number]; scale: number; background?: string }
  | { kind: 'resize'; view: number; size: [number, number]; scale: number }
  | { kind: 'removeView'; view: number }
  | { kind: 'settle'; view: number };

export interface Result {
  json?: string;
  files?: File[];
}

export interface Failure {
  code: string;
  message: string;
}

export type Message =
  | { kind: 'result'; id: number; result: Result }
  /** Without an id, no call is waiting for what has failed. */
  | { kind: 'failure'; id?: number; failure: Failure }
  /** The module has trapped, and cannot go on. */
  | { kind: 'death'; failure: Failure }
  | { kind: 'progress'; stage: 'download' | 'work'; fraction: number | null }
  | { kind: 'news'; json: string }
  | { kind: 'frame'; view: number; json: string }
  /** The first is a document, and the others are its records. */
  | { kind: 'journal'; chunk: Blob };
