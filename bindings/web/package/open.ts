// The ways to get a document.

import type { Origin, Start } from '../worker/protocol.ts';
import { Connection } from './rpc/connection.ts';
import { Document } from './document.ts';
import { PleachError, inFile } from './error.ts';
import { Work, abandoned } from './journal.ts';
import type { Progress, Unit, UpAxis } from './types.ts';
import { compiledModule } from './rpc/wasm.ts';

/** A URL, a file, its bytes, or work that `abandoned` has listed. */
export type Source = string | URL | Blob | BufferSource | Work;

export interface OpenOptions {
  /** The file's name, whose extension tells the format. Bytes need it, and so does a URL that ends otherwise. */
  name?: string;
  /** The buffers, materials and textures of a file, or a map of them by their paths below the model's folder. */
  sideFiles?: Iterable<File> | Map<string, Blob>;
  /** The unit and the up axis of a model whose file does not say, or is wrong. */
  unit?: Unit;
  up?: UpAxis;
  /** The greatest distance of a mesh from its exact surface. By default it is relative to the size of each solid. */
  tolerance?: number;
  /** The greatest angle between neighbouring triangles, in degrees. */
  angleTolerance?: number;
  /** Whether unsaved work is kept in the browser's storage, from the first edit on. By default it is. */
  journal?: boolean;
  /**
   * Opens or gives up the latest unsaved work that was left of this file, or leaves it for `'later'`.
   * Without this option, such work is an error, `unsaved_work`.
   */
  recover?: boolean | 'later';
  /** Cancels the opening at once. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

type Plan = Omit<Start, 'module' | 'hasJournal'> & { source: string; recovered?: Work };

/** The name that errors and `Document.name` give to a source. */
export function nameOf(source: Source, { name }: OpenOptions = {}): string {
  if (name) return name;
  if (source instanceof Work || source instanceof File) return source.name;
  if (typeof source !== 'string' && !(source instanceof URL)) return 'The model';
  const last = String(source).replace(/[?#].*/s, '').split('/').pop()!;
  return new URLSearchParams(`name=${last.replace(/[&+]/g, encodeURIComponent)}`).get('name') || 'The model';
}

/** Opens a `.pleach` document, or imports STEP, glTF, GLB, 3MF, STL, OBJ or PLY. */
export async function open(source: Source, options: OpenOptions = {}): Promise<Document> {
  const name = nameOf(source, options);
  try {
    if (source instanceof Work) return await start(planRecovery(source), options);
    const { unit, up, tolerance, angleTolerance, recover, journal = true } = options;
    const origin = originOf(source, options);
    const key = typeof origin === 'string' ? origin : name;
    let work: Work | undefined;
    const plan = async (): Promise<Plan> => {
      work = journal && recover !== 'later' ? (await abandoned(key)).find(own => !own.isSaved) : undefined;
      if (work && recover === undefined) {
        throw new PleachError('unsaved_work', `it has work that was never saved, up to the step “${work.lastStep ?? 'Undo'}”`);
      }
      if (work && recover) return planRecovery(work);
      return { name, source: key, origin, opening: { model: { name, unit, up, tolerance, angleTolerance } } };
    };
    const document = await start(plan(), options);
    // If the model cannot be read, the work is all that is left of it.
    if (recover === false) await Promise.allSettled([work?.discard()]);
    return document;
  } catch (error) {
    throw inFile(name, error);
  }
}

/** A new document with the sample car, whose four wheels are one wheel. */
export function sample(options: Pick<OpenOptions, 'journal'> = {}): Promise<Document> {
  return start({ name: 'Sample car', source: '', opening: { sample: {} } }, options);
}

/** A new, empty document. By default z is up. */
export function create({ name = 'Untitled', unit, up, journal }: Pick<OpenOptions, 'name' | 'unit' | 'up' | 'journal'> = {}): Promise<Document> {
  return start({ name, source: '', opening: { empty: { unit, up } } }, { journal });
}

function originOf(source: Exclude<Source, Work>, { sideFiles = [] }: OpenOptions): Origin {
  if (typeof source === 'string' || source instanceof URL) {
    if (URL.canParse(source, document.baseURI)) return new URL(source, document.baseURI).href;
    throw new PleachError('invalid_argument', 'that is no URL');
  }
  const byPath = sideFiles instanceof Map ? sideFiles : new Map(Array.from(sideFiles, file => [file.name, file]));
  return { file: source instanceof Blob ? source : new Blob([source]), sideFiles: byPath };
}

async function planRecovery(work: Work): Promise<Plan> {
  const chunks = await work.read();
  const opening = { journal: { size: chunks[0]!.size } };
  return { name: work.name, source: work.source, recovered: work, opening, bytes: new Blob(chunks) };
}

/** The worker starts and the module compiles while the plan is made. */
async function start(planning: Plan | Promise<Plan>, { journal = true, signal, onProgress }: OpenOptions): Promise<Document> {
  const connection = new Connection();
  const cancelled = Promise.withResolvers<never>();
  const cancel = () => cancelled.reject(new PleachError('cancelled', 'the opening was cancelled'));
  const opened = async () => {
    const [module, { source, recovered, ...plan }] = await Promise.all([compiledModule(), planning]);
    const document = new Document(connection, plan.name, source, recovered);
    await connection.request({ kind: 'start', start: { ...plan, module, hasJournal: journal } }, onProgress);
    await document.readWarnings();
    return document;
  };
  signal?.addEventListener('abort', cancel);
  if (signal?.aborted) cancel();
  try {
    return await Promise.race([cancelled.promise, opened()]);
  } catch (error) {
    connection.close();
    throw error;
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}
