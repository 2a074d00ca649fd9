// The bytes of a document, which the module reads as it needs them.

import { CodedError } from './host.ts';
import type { Origin } from './protocol.ts';
import { bodyOf, get, getNow } from './requests.ts';

/** Large enough to spare round trips, and small enough to fetch little that is not needed. */
const BLOCK = 256 * 1024;
const MAX_REQUEST = 64 * BLOCK;
/** The checksum of a whole document lies within its first bytes. */
const HEAD = 4096;

export interface Source {
  readonly size: number;
  read(offset: number, buffer: Uint8Array): void;
  /** Afterwards, reading needs no network. */
  fetchRest(): Promise<void>;
  /** The same, but it blocks, so that no later call overtakes the one that needs it. */
  fetchRestNow(): void;
}

export async function openSource(origin: Origin): Promise<Source> {
  // A file on disk may be replaced while it is open, as by its own download.
  if (typeof origin !== 'string') return inMemory(new Uint8Array(await origin.file.arrayBuffer()));
  const first = await get(origin, rangeOf(0, BLOCK));
  if (first.status !== 206) return inMemory(await bodyOf(first, true));
  // A server of another origin may hide the header.
  const size = Number(first.headers.get('Content-Range')?.split('/')[1]);
  if (!size) return inMemory(await bodyOf(await get(origin), true));
  return new RemoteSource(origin, size, versionOf(name => first.headers.get(name)), await bodyOf(first));
}

function inMemory(bytes: Uint8Array): Source {
  return {
    size: bytes.length,
    read: (offset, buffer) => buffer.set(bytes.subarray(offset, offset + buffer.length)),
    fetchRest: async () => {},
    fetchRestNow() {},
  };
}

function rangeOf(start: number, end: number): Record<string, string> {
  return { Range: `bytes=${start}-${end - 1}` };
}

function versionOf(header: (name: string) => string | null): string {
  return [header('Content-Range')?.split('/')[1], header('Last-Modified')].join();
}

class RemoteSource implements Source {
  readonly size: number;
  readonly #url: string;
  readonly #blocks: (Uint8Array | undefined)[] = [];
  #version: string;

  constructor(url: string, size: number, version: string, first: Uint8Array) {
    this.size = size;
    this.#url = url;
    this.#version = version;
    this.#keep([0, Math.min(BLOCK, size)], first, version);
  }

  read(offset: number, buffer: Uint8Array): void {
    const end = offset + buffer.length;
    this.#fetchNow(offset, end);
    for (let at = offset; at < end; ) {
      const part = this.#blocks[Math.floor(at / BLOCK)]!.subarray(at % BLOCK, (at % BLOCK) + end - at);
      buffer.set(part, at - offset);
      at += part.length;
    }
  }

  async fetchRest(): Promise<void> {
    for (const gap of this.#gaps(0, this.size)) {
      const response = await get(this.#url, rangeOf(...gap));
      this.#keep(gap, await bodyOf(response), versionOf(name => response.headers.get(name)));
    }
  }

  fetchRestNow(): void {
    this.#fetchNow(0, this.size);
  }

  #fetchNow(start: number, end: number): void {
    for (const gap of this.#gaps(start, end)) this.#keep(gap, ...this.#getNow(...gap));
  }

  #getNow(start: number, end: number): [bytes: Uint8Array, version: string] {
    const request = getNow(this.#url, rangeOf(start, end));
    return [new Uint8Array(request.response), versionOf(name => request.getResponseHeader(name))];
  }

  /** A file that was only copied again, or comes from another mirror, has a new date and the same checksum. */
  #isSameAs(version: string): boolean {
    const [head, current] = this.#getNow(0, HEAD);
    return current === version && head.length === HEAD && head.every((byte, at) => byte === this.#blocks[0]![at]);
  }

  /** The ranges of the missing blocks between two offsets. */
  *#gaps(start: number, end: number): Generator<[number, number]> {
    for (let from = start - (start % BLOCK); from < end; ) {
      let to = from;
      while (to < end && to - from < MAX_REQUEST && !this.#blocks[to / BLOCK]) to += BLOCK;
      if (to > from) yield [from, Math.min(to, this.size)];
      from = Math.max(to, from + BLOCK);
    }
  }

  #keep([start, end]: [number, number], bytes: Uint8Array, version: string): void {
    if (version !== this.#version && !this.#isSameAs(version)) throw new CodedError('file_changed', 'the file has changed on the server');
    this.#version = version;
    if (bytes.length !== end - start) throw new CodedError('io', 'the server did not send the range that was asked for');
    for (let at = start; at < end; at += BLOCK) this.#blocks[at / BLOCK] = bytes.subarray(at - start, at - start + BLOCK);
  }
}
