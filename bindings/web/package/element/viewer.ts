import type { Document, DocumentEvents } from '../document.ts';
import { adoptStyle, element } from './dom.ts';
import { PleachError, inFile } from '../error.ts';
import { Work } from '../journal.ts';
import { type Action, Notices } from './notices.ts';
import { type OpenOptions, type Source, nameOf, open } from '../open.ts';
import type { Progress } from '../types.ts';
import type { View } from '../view.ts';
import css from './viewer.css';

export interface ViewerEvents extends Omit<DocumentEvents, 'close'> {
  /** The viewer shows another document. */
  load: Document;
  /** The viewer shows no document any more. */
  unload: null;
  progress: Progress;
}

/** How many viewers show each document that a viewer has opened. The last one releases it. */
const users = new WeakMap<Document, number>();

function use(document: Document, change: number): void {
  const count = users.get(document);
  if (count === undefined) return;
  users.set(document, count + change);
  if (count + change === 0) void document.release();
}

// A server that renders pages can import the package.
const Base = globalThis.HTMLElement ?? (Object as unknown as typeof HTMLElement);

/**
 * `<pleach-viewer src="gearbox.step">`: a view with its progress and its messages.
 *
 * `name` gives the file's name where the URL does not, and `theme` is `light` or `dark`. By default that follows the system.
 * The element's children show while no model does.
 */
export class PleachViewer extends Base {
  static readonly observedAttributes: readonly string[] = ['src', 'name', 'theme'];
  readonly #stage = element('div', { className: 'stage' });
  readonly #placeholder = element('slot');
  readonly #notices = new Notices();
  readonly #isSystemDark = matchMedia('(prefers-color-scheme: dark)');
  #view: View | null = null;
  #shown: AbortController | undefined;
  #loading: AbortController | undefined;
  /** Shows the last model again, when the viewer comes back to a page. */
  #reload: (() => Promise<unknown>) | undefined;
  #isSourceNew = false;
  #ready = Promise.withResolvers<Document>();
  #isReadySettled = false;

  constructor() {
    super();
    const root = this.attachShadow({ mode: 'open' });
    adoptStyle(root, css);
    root.append(element('div', { className: 'frame' }, this.#stage, this.#placeholder, this.#notices.element));
    this.#ready.promise.catch(() => {});
  }

  get src(): string {
    return this.getAttribute('src') ?? '';
  }

  set src(url: string) {
    this.setAttribute('src', url);
  }

  /** The document that shows. Several viewers can be given the same one. */
  get document(): Document | null {
    return this.#view?.document ?? null;
  }

  set document(document: Document | null) {
    if (document) this.show(document).catch(() => {});
    else this.#cancelAndClear();
  }

  get view(): View | null {
    return this.#view;
  }

  /** Resolves when the model that was asked for last shows, and fails if it cannot. */
  get ready(): Promise<Document> {
    return this.#ready.promise;
  }

  /** Opens a model with progress, cancelling and messages. Until it shows, and if it fails, the last one stays. */
  open(source: Source, options: OpenOptions = {}): Promise<Document> {
    const name = nameOf(source, options);
    const again = () => this.open(source, { ...options, recover: undefined, signal: undefined });
    return this.#load(name, source instanceof Work ? undefined : again, async (ownSignal, showProgress) => {
      const signal = AbortSignal.any([ownSignal, options.signal ?? ownSignal]);
      const onProgress = (progress: Progress) => (showProgress(progress), options.onProgress?.(progress));
      const opened = (recover = options.recover) => open(source, { ...options, recover, signal, onProgress });
      const document = await opened().catch(async (error: PleachError) => {
        if (error.code !== 'unsaved_work') throw error;
        return opened(await this.#askToRecover(error, signal));
      });
      users.set(document, 0);
      return document;
    });
  }

  /**
   * Shows a document. One that no viewer has opened stays open until its owner closes it.
   * A document that is yet to come, as from `sample()`, becomes the viewer's, and has this name until then.
   */
  show(document: Document | Promise<Document>, name = 'The model'): Promise<Document> {
    if (document instanceof Promise) return this.#load(name, undefined, () => document.then(own => (users.set(own, users.get(own) ?? 0), own)));
    return this.#load(document.name, async () => document.isClosed || this.show(document), async () => document);
  }

  /** Shows a message over the picture, as text. */
  say(text: string, actions?: Action[]): void {
    this.#notices.say(text, actions);
  }

  connectedCallback(): void {
    this.#follow();
  }

  disconnectedCallback(): void {
    this.#follow();
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (name === 'theme') return this.#applyTheme();
    this.#isSourceNew ||= before !== now;
    if (!this.#isSourceNew) return;
    this.#renewReady();
    this.#follow();
  }

  /** Waits a moment, so that moving the element, or setting two attributes, opens nothing twice. */
  #follow(): void {
    queueMicrotask(() => {
      if (!this.isConnected) return this.#unload();
      if (this.#isSourceNew && !this.src) return this.#cancelAndClear();
      const reload = this.#isSourceNew ? () => this.open(this.src, { name: this.getAttribute('name') ?? undefined }) : this.#reload;
      if (this.#isSourceNew || !(this.#view || this.#loading)) reload?.().catch(() => {});
    });
  }

  #renewReady(): void {
    if (!this.#isReadySettled) return;
    this.#isReadySettled = false;
    this.#ready = Promise.withResolvers();
    this.#ready.promise.catch(() => {});
  }

  async #load(
    name: string,
    reload: (() => Promise<unknown>) | undefined,
    get: (signal: AbortSignal, onProgress: (progress: Progress) => void) => Promise<Document>,
  ): Promise<Document> {
    this.#loading?.abort();
    const loading = (this.#loading = new AbortController());
    this.#isSourceNew = false;
    this.#renewReady();
    this.#notices.clear();
    const moveBar = this.#notices.startLoading(name, () => loading.abort());
    let document: Document | undefined;
    try {
      document = await get(loading.signal, progress => (moveBar(progress), this.#emit('progress', progress)));
      use(document, 1);
      const view = await document.createView(this.#stage, { background: this.#theme });
      if (loading.signal.aborted) {
        view.close();
        throw new PleachError('cancelled', 'the opening was cancelled');
      }
      this.#replace(view);
      this.#reload = reload;
      this.#ready.resolve(document);
      return document;
    } catch (cause) {
      if (document) use(document, -1);
      const error = inFile(name, cause);
      if (error.code !== 'cancelled') this.#report(error);
      if (this.#loading === loading) this.#ready.reject(error);
      else this.#reload ??= reload;
      throw error;
    } finally {
      if (this.#loading === loading) {
        this.#loading = undefined;
        this.#isReadySettled = true;
        this.#notices.endLoading();
      }
    }
  }

  #askToRecover(error: PleachError, signal: AbortSignal): Promise<boolean | 'later'> {
    return new Promise((resolve, reject) => {
      const answer = (label: string, recovers: boolean | 'later') => ({ label, run: () => resolve(recovers) });
      this.#notices.ask(`${error.message}.`, [answer('Recover', true), answer('Keep for later', 'later'), answer('Discard', false)]);
      signal.addEventListener('abort', () => {
        this.#notices.clear();
        reject(new PleachError('cancelled', 'the opening was cancelled'));
      });
    });
  }

  #replace(view: View | null): void {
    const before = this.#view;
    this.#shown?.abort();
    this.#view = view;
    this.#placeholder.hidden = view !== null;
    before?.close();
    if (before) use(before.document, -1);
    if (!view) return before ? this.#emit('unload', null) : undefined;
    const { document } = view;
    const { signal } = (this.#shown = new AbortController());
    for (const type of ['change', 'selectionchange'] as const) {
      document.addEventListener(type, ({ detail }) => this.#emit(type, detail), { signal });
    }
    document.addEventListener('error', ({ detail }) => this.#report(detail), { signal });
    document.addEventListener('close', () => this.#clear(), { signal });
    this.#isSystemDark.addEventListener('change', () => this.#applyTheme(), { signal });
    if (document.warnings.length) this.say(`${document.name}:\n${document.warnings.slice(0, 20).join('\n')}`);
    this.#emit('load', document);
  }

  #unload(): void {
    this.#loading?.abort();
    this.#loading = undefined;
    this.#notices.endLoading();
    this.#replace(null);
    this.#renewReady();
  }

  #cancelAndClear(): void {
    this.#loading?.abort();
    this.#clear();
  }

  #clear(): void {
    this.#isSourceNew = false;
    this.#reload = undefined;
    this.#replace(null);
  }

  get #theme(): 'light' | 'dark' {
    return (this.getAttribute('theme') ?? (this.#isSystemDark.matches && 'dark')) === 'dark' ? 'dark' : 'light';
  }

  #applyTheme(): void {
    this.#view?.setBackground(this.#theme).catch(() => {});
  }

  #report(error: PleachError): void {
    this.say(error.message);
    this.#emit('error', error);
  }

  #emit(type: keyof ViewerEvents, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  override addEventListener<K extends keyof ViewerEvents>(
    type: K,
    listener: (event: CustomEvent<ViewerEvents[K]>) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  override addEventListener<K extends keyof HTMLElementEventMap>(
    type: K,
    listener: (event: HTMLElementEventMap[K]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  override addEventListener(...all: Parameters<EventTarget['addEventListener']>): void;
  override addEventListener(type: string, listener: unknown, options?: boolean | AddEventListenerOptions): void {
    super.addEventListener(type, listener as EventListener, options);
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'pleach-viewer': PleachViewer;
  }
}
