// The views' canvases, and the loop that gives the worker's time to their frames and to the library's jobs.

import { type Session, hasJobs, runJob } from '../module/pleach.js';
import { CodedError, fail, failureOf, post } from './host.ts';

/** The renderer draws into buffers of its own. */
const CONTEXT: WebGLContextAttributes = { alpha: false, antialias: false, depth: false };
/** Input waits for at most this many milliseconds of jobs, and one job more. */
const JOB_SLICE = 10;
/** For one more context in a worker, Chromium takes the oldest away for good. */
const MAX_VIEWS = 4;

interface Canvas {
  surface: OffscreenCanvas;
  context: WebGL2RenderingContext;
  size: [number, number];
  hasFailed: boolean;
  /** Those who wait for the view to rest. */
  waiting: (() => void)[];
}

export class Canvases {
  readonly #session: Session;
  readonly #onWork: (isAtRest: boolean) => void;
  readonly #all = new Map<number, Canvas>();
  // Unlike a timer, a message has no least delay.
  readonly #jobs = new MessageChannel();
  #areJobsDue = false;
  #isFrameDue = false;
  /** While meshes load, a frame that only shows more of them waits until then. */
  #nextFrame = 0;

  /** `onWork` is called after frames and jobs. */
  constructor(session: Session, onWork: (isAtRest: boolean) => void) {
    this.#session = session;
    this.#onWork = onWork;
    this.#jobs.port1.addEventListener('message', () => this.#guarded(() => this.#runJobs()));
    this.#jobs.port1.start();
  }

  add(id: number, canvas: OffscreenCanvas, size: [number, number], scale: number): void {
    if (this.#all.size === MAX_VIEWS) throw new CodedError('unavailable', `a document can have at most ${MAX_VIEWS} views`);
    const context = canvas.getContext('webgl2', CONTEXT);
    if (!context) throw new CodedError('unavailable', 'this browser has no WebGL 2, or has switched it off');
    this.#session.addView(id, ...size);
    this.#all.set(id, { surface: canvas, context, size, hasFailed: false, waiting: [] });
    const listen = (type: string, own?: WebGL2RenderingContext) =>
      canvas.addEventListener(type, event => {
        if (!this.#all.has(id)) return;
        // This asks the browser to restore the context.
        event.preventDefault();
        this.#guarded(() => this.#session.setContext(id, own));
      });
    listen('webglcontextlost');
    listen('webglcontextrestored', context);
    this.resize(id, size, scale);
    this.#session.setContext(id, context);
  }

  resize(id: number, size: [number, number], scale: number): void {
    this.#session.call(JSON.stringify({ view: [id, { resize: [size, scale] }] }), new Uint8Array());
    this.#all.get(id)!.size = size;
  }

  remove(id: number): void {
    const canvas = this.#all.get(id);
    this.#all.delete(id);
    this.#session.removeView(id);
    // A worker may have only a few contexts, and this one would last until it is collected.
    canvas?.context.getExtension('WEBGL_lose_context')?.loseContext();
    canvas?.waiting.forEach(resolve => resolve());
  }

  /** Resolves when the view has drawn all that it has to. */
  settle(id: number): Promise<void> {
    return new Promise(resolve => this.#all.get(id)?.waiting.push(resolve) ?? resolve());
  }

  /** Call this after a request, which may need a frame at once. */
  wake(): void {
    this.#nextFrame = 0;
    this.#schedule();
  }

  /** Returns whether nothing is left to do. */
  #schedule(): boolean {
    if (hasJobs() && !this.#areJobsDue) {
      this.#areJobsDue = true;
      this.#jobs.port2.postMessage(null);
    }
    for (const [id, canvas] of this.#all) {
      if (!this.#session.needsStep(id)) {
        if (!canvas.context.isContextLost()) canvas.waiting.splice(0).forEach(resolve => resolve());
      } else if (!this.#isFrameDue) {
        this.#isFrameDue = true;
        requestAnimationFrame(() => this.#guarded(() => this.#drawFrames()));
      }
    }
    return !this.#areJobsDue && !this.#isFrameDue;
  }

  #runJobs(): void {
    this.#areJobsDue = false;
    for (const end = performance.now() + JOB_SLICE; hasJobs() && performance.now() < end; ) runJob();
  }

  #drawFrames(): void {
    this.#isFrameDue = false;
    const start = performance.now();
    if (hasJobs() && start < this.#nextFrame) return;
    for (const [id, canvas] of this.#all) {
      if (this.#session.needsStep(id)) this.#step(id, canvas);
    }
    this.#nextFrame = performance.now() + 2 * (performance.now() - start);
  }

  #step(id: number, canvas: Canvas): void {
    const { surface, context, size } = canvas;
    // A new size clears the canvas, so it is set only now.
    if (surface.width !== size[0]) surface.width = size[0];
    if (surface.height !== size[1]) surface.height = size[1];
    try {
      const json = this.#session.step(id);
      if (json === undefined) return;
      canvas.hasFailed = false;
      post({ kind: 'frame', view: id, json });
    } catch (error) {
      if (!Array.isArray(error)) throw error;
      if (context.isContextLost()) return this.#session.setContext(id, undefined);
      fail(error);
      // A renderer is of no use after an error. A new one draws again, and must not fail for good.
      if (!canvas.hasFailed && ['render', 'too_large'].includes(failureOf(error).code)) {
        canvas.hasFailed = true;
        this.#session.setContext(id, context);
      }
    }
  }

  #guarded(work: () => void): void {
    try {
      work();
      this.#onWork(this.#schedule());
    } catch (error) {
      fail(error);
    }
  }
}
