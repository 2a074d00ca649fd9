// Calls on a document, with its instances in their arguments and results. `src/wire.rs` is the other end.

import type { Connection } from './connection.ts';
import { PleachError } from '../error.ts';
import { Instance, Subshape } from '../instance.ts';
import type { Many, Progress, SubshapeKind } from '../types.ts';

interface Extras {
  bytes?: Uint8Array;
  copiesSource?: boolean;
  onProgress?: (progress: Progress) => void;
}

interface Marked {
  $instance?: number;
  name: string;
  path: string;
  subshape?: [SubshapeKind, string, string];
  $map?: [string, unknown][];
  $integer?: string;
  $bytes?: number[];
}

/** One item or several, as a list. */
export function many<T>(items: Many<T>): T[] {
  return Symbol.iterator in Object(items) && typeof items !== 'string' ? [...(items as Iterable<T>)] : [items as T];
}

export class Wire {
  readonly connection: Connection;
  readonly #instances = new Map<number, Instance>();

  constructor(connection: Connection) {
    this.connection = connection;
  }

  async call<T>(call: object, extras: Extras = {}): Promise<T> {
    return (await this.callForFiles<T>(call, extras)).value;
  }

  async callForFiles<T>(call: object, { onProgress, ...rest }: Extras = {}): Promise<{ value: T; files: File[] }> {
    const { json, files } = await this.connection.request({ kind: 'call', call: this.#encode(call), ...rest }, onProgress);
    return { value: this.decode(json!), files: files! };
  }

  decode<T>(json: string): T {
    return this.#revive(JSON.parse(json)) as T;
  }

  #encode(value: unknown): unknown {
    if (value instanceof Subshape) return { $instance: this.#idOf(value.instance), subshape: [value.kind, value.body, value.id] };
    if (value instanceof Instance) return { $instance: this.#idOf(value) };
    if (Array.isArray(value)) return value.map(own => this.#encode(own));
    if (typeof value === 'function' || typeof value === 'symbol') throw new PleachError('invalid_argument', `expected data, not a ${typeof value}`);
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
    const type = Object.prototype.toString.call(value).slice(8, -1);
    if (type !== 'Object') throw new PleachError('invalid_argument', `expected data, not a ${type}`);
    return Object.fromEntries(Object.entries(value).map(([key, own]) => [key, this.#encode(own)]));
  }

  #idOf(instance: Instance): number {
    if (this.#instances.get(instance.id) === instance) return instance.id;
    throw new PleachError('foreign', 'that is no instance of this document');
  }

  #revive(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    const { $instance: id, $map: entries, $integer: integer, $bytes: bytes } = value as Marked;
    if (id !== undefined) return this.#item(id, value as Marked);
    if (entries) return Object.fromEntries(entries.map(([key, own]) => [key, this.#revive(own)]));
    if (integer) return Number.isSafeInteger(Number(integer)) ? Number(integer) : BigInt(integer);
    if (bytes) return Uint8Array.from(bytes);
    const fields = value as Record<string, unknown>;
    for (const key of Object.keys(fields)) fields[key] = this.#revive(fields[key]);
    return value;
  }

  #item(id: number, { name, path, subshape }: Marked): Instance | Subshape {
    const instance = this.#instances.get(id) ?? new Instance(this, id);
    this.#instances.set(id, Object.assign(instance, { name, path }));
    return subshape ? new Subshape(instance, ...subshape) : instance;
  }
}
