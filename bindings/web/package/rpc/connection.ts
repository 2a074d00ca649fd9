// The way to the worker of one document.

import workerSource from 'pleach:worker';
import type { Failure, Message, Request, Result } from '../../worker/protocol.ts';
import { type ErrorCode, PleachError } from '../error.ts';
import type { Progress } from '../types.ts';

interface Waiting {
  resolve(result: Result): void;
  reject(error: PleachError): void;
  onProgress?: (progress: Progress) => void;
}

/** What the worker says by itself. */
export type Report = Extract<Message, { kind: 'news' | 'frame' | 'journal' }>;

let workerUrl: string | undefined;

function errorOf({ code, message }: Failure): PleachError {
  return new PleachError(code as ErrorCode, message);
}

export class Connection {
  onReport: (report: Report) => void = () => {};
  /** For an error that no call waits for. After a fatal one the connection has ended. */
  onError: (error: PleachError, isFatal: boolean) => void = () => {};
  readonly #worker: Worker;
  readonly #waiting = new Map<number, Waiting>();
  #lastId = 0;
  #end: PleachError | undefined;

  constructor() {
    // A worker from a blob can start wherever the package comes from, also in a page that was opened from disk.
    workerUrl ??= URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' }));
    this.#worker = new Worker(workerUrl, { name: 'Pleach' });
    this.#worker.addEventListener('message', ({ data }) => this.#receive(data));
    this.#worker.addEventListener('error', ({ message }) => {
      const cause = message ?? 'the page does not allow workers from blob: URLs';
      this.#die(new PleachError('unavailable', `the worker has failed: ${cause}`));
    });
  }

  get isClosed(): boolean {
    return this.#end !== undefined;
  }

  request(request: Request, onProgress?: Waiting['onProgress'], transfer: Transferable[] = []): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#end) return reject(this.#end);
      const id = ++this.#lastId;
      this.#worker.postMessage({ id, request }, transfer);
      this.#waiting.set(id, { resolve, reject, onProgress });
    });
  }

  /** Sends a request that has no answer. */
  send(request: Request): void {
    this.#worker.postMessage({ request }, []);
  }

  /** Ends the worker at once, which frees all its memory. */
  close(reason = new PleachError('closed', 'the document is closed')): void {
    this.#end ??= reason;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
  }

  #receive(message: Message): void {
    if (this.#end) return;
    switch (message.kind) {
      case 'result':
        return this.#take(message.id)?.resolve(message.result);
      case 'failure':
        if (message.id === undefined) return this.onError(errorOf(message.failure), false);
        return this.#take(message.id)?.reject(errorOf(message.failure));
      case 'death':
        return this.#die(errorOf(message.failure));
      case 'progress': {
        // Calls are answered in order, so the first that cares is the one at work.
        const { stage, fraction } = message;
        return [...this.#waiting.values()].find(own => own.onProgress)?.onProgress?.({ stage, fraction });
      }
      default:
        this.onReport(message);
    }
  }

  #take(id: number): Waiting | undefined {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    return waiting;
  }

  #die(error: PleachError): void {
    this.close(error);
    this.onError(error, true);
  }
}
