// What the module imports, which `src/host.rs` declares, and the way to the page.

import type { Failure, Message } from './protocol.ts';

const PROGRESS_INTERVAL = 40;

/** What the module reads. */
export const input = {
  read: (_offset: number, _buffer: Uint8Array): void => {},
  sideFile: (_path: string): Uint8Array => new Uint8Array(),
};

let panic: string | undefined;
let lastProgress = 0;

export function post(message: Message): void {
  // oxlint-disable-next-line require-post-message-target-origin
  postMessage(message);
}

export function readRange(offset: number, buffer: Uint8Array): void {
  input.read(offset, buffer);
}

export function readSideFile(path: string): Uint8Array {
  return input.sideFile(path);
}

export function reportProgress(fraction: number | null, stage: 'download' | 'work' = 'work'): void {
  if (performance.now() - lastProgress < PROGRESS_INTERVAL) return;
  lastProgress = performance.now();
  post({ kind: 'progress', stage, fraction });
}

export function reportPanic(message: string): void {
  panic = message;
}

/** An error of the worker's own code. The module takes its name for the kind of an I/O error. */
export class CodedError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
    this.name = code === 'no_such_file' ? 'NotFoundError' : 'Error';
  }
}

export function failureOf(error: unknown): Failure {
  if (Array.isArray(error)) return { code: error[0], message: error[1] };
  if (error instanceof CodedError) return { code: error.code, message: error.message };
  if (error instanceof DOMException) return { code: 'io', message: error.message };
  // Rust aborts without a panic when it gets no memory.
  const isTrap = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
  if (panic === undefined ? isTrap : panic.includes('capacity overflow')) {
    return { code: 'too_large', message: "the model is too large for this tab's memory" };
  }
  return { code: 'internal', message: `a fault in Pleach: ${panic ?? error}` };
}

/** Reports an error. Only the errors that were thrown on purpose leave the module in a state to go on. */
export function fail(error: unknown, id?: number): void {
  const isExpected = Array.isArray(error) || error instanceof CodedError || error instanceof DOMException;
  post(isExpected ? { kind: 'failure', id, failure: failureOf(error) } : { kind: 'death', failure: failureOf(error) });
  if (!isExpected) close();
}
