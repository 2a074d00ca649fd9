// The worker of one document. It holds the module, reads the files and draws the views.

import init, { Session } from '../module/pleach.js';
import { Canvases } from './canvases.ts';
import { CodedError, fail, failureOf, input, post } from './host.ts';
import type { Request, Result, Start } from './protocol.ts';
import { bodyOf, get } from './requests.ts';
import { amongFiles, besideUrl } from './side-files.ts';
import { type Source, openSource } from './sources.ts';

const NO_BYTES = new Uint8Array();

let session: Session;
let canvases: Canvases;
let source: Source | undefined;
let journal: 'none' | 'unneeded' | 'fetching' | 'failed' | 'due' | 'started' = 'none';
let hasReadSource = false;
let readErrors = 0;

async function start({ module, name, origin, opening, bytes, hasJournal }: Start): Promise<void> {
  const ready = init({ module_or_path: module });
  let content: Uint8Array = bytes ? new Uint8Array(await bytes.arrayBuffer()) : NO_BYTES;
  if (origin && /\.pleach$/i.test(name)) {
    const own = (source = await openSource(origin));
    input.read = (offset, buffer) => {
      hasReadSource = true;
      own.read(offset, buffer);
    };
    opening = { document: { size: own.size } };
  } else if (typeof origin === 'string') {
    const response = await get(origin);
    content = await bodyOf(response, true);
    input.sideFile = besideUrl(response.url);
  } else if (origin) {
    content = new Uint8Array(await origin.file.arrayBuffer());
    input.sideFile = amongFiles(origin.sideFiles);
  }
  await ready;
  session = new Session(stringify(opening), content);
  canvases = new Canvases(session, isAtRest => {
    tell();
    if (isAtRest) tellReadErrors();
  });
  journal = hasJournal ? 'unneeded' : 'none';
}

/** JSON has no way to say NaN, and would pass it on as a missing value. */
function stringify(call: unknown): string {
  return JSON.stringify(call, (_, value: unknown) => {
    if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) {
      throw new CodedError('invalid_argument', `expected a finite number, not ${value}`);
    }
    return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
  });
}

function serve(request: Request): Result | Promise<void> | void {
  switch (request.kind) {
    case 'start':
      return start(request.start);
    case 'call': {
      if (request.copiesSource) source?.fetchRestNow();
      const json = session.call(stringify(request.call), request.bytes ?? NO_BYTES);
      return { json, files: session.takeFiles().map(([name, bytes]) => new File([bytes], name)) };
    }
    case 'syncJournal':
      return journal === 'fetching' || journal === 'failed' ? source!.fetchRest().then(resumeJournal) : undefined;
    case 'addView':
      canvases.add(request.view, request.canvas, request.size, request.scale);
      return request.background ? serve({ kind: 'call', call: { view: [request.view, { setBackground: request.background }] } }) : {};
    case 'resize':
      return canvases.resize(request.view, request.size, request.scale);
    case 'removeView':
      return canvases.remove(request.view);
    case 'settle':
      return canvases.settle(request.view);
  }
}

/** Tells the page what has changed. */
function tell(): void {
  const json = session.news();
  if (json) post({ kind: 'news', json });
  if ((journal === 'unneeded' || (journal === 'failed' && json)) && session.hasWork()) {
    journal = source ? 'fetching' : 'due';
    // The journal starts with the whole document, so that it needs no server.
    source?.fetchRest().then(resumeJournal, postponeJournal).catch(fail);
  }
  if (journal === 'due' && session.hasWork()) {
    post({ kind: 'journal', chunk: new Blob([session.startFeed() as BlobPart]) });
    journal = 'started';
  }
  const records = journal === 'started' ? session.readFeed() : NO_BYTES;
  if (records.length) post({ kind: 'journal', chunk: new Blob([records as BlobPart]) });
}

function resumeJournal(): void {
  if (journal !== 'started') journal = 'due';
  tell();
}

/** The next change tries again. */
function postponeJournal(error: unknown): void {
  if (journal !== 'fetching') return;
  journal = 'failed';
  const { code, message } = failureOf(error);
  post({ kind: 'failure', failure: { code, message: `unsaved work cannot be kept, since ${message}` } });
}

function tellReadErrors(): void {
  if (!hasReadSource) return;
  hasReadSource = false;
  const errors: string[] = JSON.parse(session.call('{"readErrors":[]}', NO_BYTES));
  if (errors.length > readErrors) {
    post({ kind: 'failure', failure: { code: 'damaged', message: `some parts are missing, since ${errors[0]}` } });
  }
  readErrors = errors.length;
}

addEventListener('message', async ({ data: { id, request } }: MessageEvent<{ id?: number; request: Request }>) => {
  try {
    let result = serve(request);
    if (result instanceof Promise) {
      if (request.kind !== 'start') canvases.wake();
      result = await result;
    }
    // The state comes first, so that it is current when the caller goes on.
    tell();
    canvases.wake();
    if (id !== undefined) post({ kind: 'result', id, result: result ?? {} });
  } catch (error) {
    fail(error, id);
  }
});
