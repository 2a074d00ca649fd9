// Unsaved work, kept in IndexedDB. A journal is a document and its records, and its writer holds a Web Lock with its id.

import { PleachError } from './error.ts';

/** A browser does not say whether a download has arrived, so work that was saved is kept for this long. */
const SAVED_LIFE = 7 * 24 * 3600 * 1000;
/** After a reload, the page that was may still hold its locks for a moment. */
const LOCK_PATIENCE = 1000;

interface Entry {
  id: string;
  name: string;
  /** The URL or the name of what was opened. */
  source: string;
  time: number;
  lastStep: string | null;
  isSaved: boolean;
}

let database: Promise<IDBDatabase> | undefined;

function openDatabase(): Promise<IDBDatabase> {
  return (database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open('pleach');
    request.addEventListener('upgradeneeded', () => {
      request.result.createObjectStore('entries', { keyPath: 'id' });
      request.result.createObjectStore('chunks');
    });
    request.addEventListener('success', () => resolve(request.result));
    request.addEventListener('error', () => reject(request.error));
  }));
}

/** Transactions take effect in the order of these calls. */
async function transact<T>(work: (entries: IDBObjectStore, chunks: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const transaction = (await openDatabase()).transaction(['entries', 'chunks'], 'readwrite');
  const request = work(transaction.objectStore('entries'), transaction.objectStore('chunks'));
  return new Promise((resolve, reject) => {
    transaction.addEventListener('complete', () => resolve(request.result));
    transaction.addEventListener('abort', () => reject(transaction.error));
  });
}

function chunksOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id, 0], [id, Infinity]);
}

function remove(id: string, entries: IDBObjectStore, chunks: IDBObjectStore): IDBRequest<undefined> {
  chunks.delete(chunksOf(id));
  return entries.delete(id);
}

/** Resolves to the function that releases the lock, or to nothing if another holds it. */
function lock(id: string): Promise<(() => void) | undefined> {
  // A page that is not served securely has no locks.
  if (!navigator.locks) return Promise.resolve(() => {});
  return new Promise(resolve => {
    const hold = () => new Promise<void>(release => resolve(release));
    navigator.locks.request(`pleach ${id}`, { signal: AbortSignal.timeout(LOCK_PATIENCE) }, hold).catch(() => resolve(undefined));
  });
}

/** What a reload or a crash has left of a document. `open` takes it. */
export class Work {
  /** The name of the file that was opened. */
  readonly name: string;
  readonly time: Date;
  /** The name of the last undo step. */
  readonly lastStep: string | null;
  /** Whether the document was saved after its last change. */
  readonly isSaved: boolean;
  /** @internal */
  readonly source: string;
  readonly #id: string;

  /** @internal */
  constructor({ id, name, source, time, lastStep, isSaved }: Entry) {
    this.#id = id;
    this.name = name;
    this.source = source;
    this.time = new Date(time);
    this.lastStep = lastStep;
    this.isSaved = isSaved;
  }

  /** Gives up the work. */
  async discard(): Promise<void> {
    await transact((...stores) => remove(this.#id, ...stores));
  }

  /** @internal */
  async read(): Promise<Blob[]> {
    const chunks = await transact<Blob[]>((_, store) => store.getAll(chunksOf(this.#id)));
    if (!chunks.length) throw new PleachError('not_found', 'the work was recovered or given up elsewhere');
    return chunks;
  }

  /** @internal */
  get id(): string {
    return this.#id;
  }
}

/** The work that this site's pages have left behind, the latest first. `source` limits it to one URL or file name. */
export async function abandoned(source?: string): Promise<Work[]> {
  // A page that may not store anything has left nothing.
  const entries = await transact<Entry[]>(store => store.getAll()).catch(() => []);
  const candidates = entries.filter(own => source === undefined || own.source === source);
  const found = await Promise.all(
    candidates.map(async entry => {
      const release = await lock(entry.id);
      release?.();
      if (!release) return [];
      const work = new Work(entry);
      if (!entry.isSaved || Date.now() - entry.time < SAVED_LIFE) return [work];
      await work.discard();
      return [];
    }),
  );
  return found.flat().toSorted((first, second) => Number(second.time) - Number(first.time));
}

/** @internal The journal of an open document. */
export class Journal {
  readonly #id = crypto.getRandomValues(new Uint32Array(4)).join('-');
  readonly #describe: () => Omit<Entry, 'id' | 'time'>;
  readonly #onError: (error: PleachError) => void;
  /** The recovered work, which stays until this journal holds it. */
  readonly #replaced: Work | undefined;
  #lock: Promise<(() => void) | undefined> | undefined;
  #chunks = 0;
  #pending = 0;
  #lastWrite: Promise<unknown> | undefined;
  #hasFailed = false;

  constructor(describe: () => Omit<Entry, 'id' | 'time'>, onError: (error: PleachError) => void, replaced?: Work) {
    this.#describe = describe;
    this.#onError = onError;
    this.#replaced = replaced;
  }

  get isCurrent(): boolean {
    return this.#chunks > 0 && this.#pending === 0 && !this.#hasFailed;
  }

  append(chunk: Blob): void {
    this.#lock ??= lock(this.#id);
    const number = this.#chunks++;
    this.#write((entries, chunks) => {
      if (number === 0 && this.#replaced) remove(this.#replaced.id, entries, chunks);
      chunks.put(chunk, [this.#id, number]);
    });
  }

  /** Notes that the document was saved, or is modified again. */
  update(): void {
    if (this.#chunks > 0) this.#write(() => {});
  }

  async sync(): Promise<void> {
    while (this.#pending > 0) await this.#lastWrite;
  }

  async close(givesUpWork: boolean): Promise<void> {
    const ids = givesUpWork ? [this.#chunks > 0 && this.#id, this.#replaced?.id] : [];
    await this.sync();
    await Promise.allSettled(ids.map(id => id && transact((...stores) => remove(id, ...stores))));
    (await this.#lock)?.();
  }

  #write(work: (entries: IDBObjectStore, chunks: IDBObjectStore) => void): void {
    if (this.#hasFailed) return;
    const entry: Entry = { ...this.#describe(), id: this.#id, time: Date.now() };
    this.#pending++;
    this.#lastWrite = transact((entries, chunks) => (work(entries, chunks), entries.put(entry)))
      .catch((error: Error) => {
        if (!this.#hasFailed) this.#onError(new PleachError('io', `unsaved work cannot be kept: ${error.message || error.name}`));
        this.#hasFailed = true;
      })
      .finally(() => this.#pending--);
  }
}
