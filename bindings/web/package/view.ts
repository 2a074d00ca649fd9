import type { Document } from './document.ts';
import { PleachError } from './error.ts';
import { Emitter } from './events.ts';
import { forwardInput } from './input.ts';
import type { Instance } from './instance.ts';
import { Outline } from './outline.ts';
import type {
  Camera, Color, FrameFacts, GizmoKind, Hit, Item, Many, MeasureKind, Mode, MousePreset, Overlay, Pixel, Plane, Reading, Scope,
  Side, SubshapeKind, Vector,
} from './types.ts';
import { type Wire, many } from './rpc/wire.ts';

export interface ViewEvents {
  /** One of the view's properties has changed, or what it hides. */
  change: null;
  frame: FrameFacts;
}

export interface GizmoOptions {
  scope?: Scope;
  orientation?: 'world' | 'local';
  /** The steps to snap to. */
  grid?: number;
  degrees?: number;
}

/** @internal */
export type ViewState = Pick<View, 'mode' | 'overlays' | 'sections' | 'measurements' | 'explosion' | 'hidesAny'>;

const HELP = 'The arrow keys orbit, and pan with Shift. Plus and minus zoom, Home fits the model, and ] selects the next part.';

/** A document on a canvas, with a camera and a look of its own. It draws only when something has changed. */
export class View extends Emitter<ViewEvents> {
  readonly document: Document;
  readonly canvas: HTMLCanvasElement = document.createElement('canvas');
  readonly outline: Outline = new Outline(outline => this.#call({ outline }));
  readonly mode: Mode = 'shaded_with_edges';
  readonly overlays: readonly Overlay[] = [];
  /** The section planes, where the user may have dragged them. */
  readonly sections: readonly Plane[] = [];
  /** What the user has measured since `setMeasuring`. */
  readonly measurements: readonly Reading[] = [];
  /** How far the assembly is taken apart, from 0 to 1. */
  readonly explosion: number = 0;
  /** Whether the view hides or isolates anything. */
  readonly hidesAny: boolean = false;
  readonly #wire: Wire;
  readonly #id: number;
  readonly #life = new AbortController();
  #size = '';

  /** @internal */
  constructor(owner: Document, wire: Wire, id: number, onClose: () => void) {
    super();
    this.document = owner;
    this.#wire = wire;
    this.#id = id;
    this.#life.signal.addEventListener('abort', onClose);
  }

  /** @internal */
  async attach(parent: Element | ShadowRoot, background?: Color): Promise<void> {
    const { canvas } = this;
    const { connection } = this.#wire;
    // The size of its buffer must not take part in the layout.
    canvas.style.cssText = 'display: block; width: 100%; height: 100%; contain: strict; touch-action: none; outline-offset: -2px';
    Object.assign(canvas, { tabIndex: 0, role: 'application', ariaLabel: `3D view of ${this.document.name}`, ariaDescription: HELP });
    parent.append(canvas);
    const offscreen = canvas.transferControlToOffscreen();
    try {
      await connection.request({ kind: 'addView', view: this.#id, canvas: offscreen, background, ...this.#measure() }, undefined, [offscreen]);
    } catch (error) {
      this.close();
      throw error;
    }
    const { signal } = this.#life;
    const observer = new ResizeObserver(() => this.#resize());
    observer.observe(canvas);
    signal.addEventListener('abort', () => observer.disconnect());
    this.#followScale();
    forwardInput(canvas, signal, (...input) => connection.send({ kind: 'call', call: { view: [this.#id, { input }] } }));
  }

  /** @internal */
  update(state: ViewState): void {
    Object.assign(this, state);
    this.emit('change', null);
  }

  /** @internal */
  idIn(wire: Wire): number {
    if (wire !== this.#wire) throw new PleachError('foreign', 'that is no view of this document');
    return this.#id;
  }

  /** Removes the canvas, and frees the view's memory. */
  close(): void {
    if (this.#life.signal.aborted) return;
    this.#life.abort();
    this.canvas.remove();
    this.#wire.connection.send({ kind: 'removeView', view: this.#id });
  }

  /** Resolves when the view has come to rest, and has drawn all that has changed so far. */
  async settled(): Promise<void> {
    this.#resize();
    await this.#wire.connection.request({ kind: 'settle', view: this.#id });
  }

  camera(): Promise<Camera> {
    return this.#call({ camera: [] });
  }

  /** Changes some properties of the camera. */
  async setCamera(camera: Partial<Camera>): Promise<void> {
    const isWhole = (['eye', 'target', 'up', 'projection', 'fieldOfView'] as const).every(key => camera[key]);
    return this.#call({ setCamera: isWhole ? camera : { ...(await this.camera()), ...camera } });
  }

  /** Looks from a side, and fits the whole model. Only `"iso"` is in perspective. */
  lookFrom(side: Side): Promise<void> {
    return this.#call({ lookFrom: side });
  }

  /** Fits some instances into the picture, or else the whole model. */
  fit(instances: Many<Instance> = []): Promise<void> {
    return this.#call({ fit: many(instances) });
  }

  /** Shows the document's saved view of this name. */
  restore(name: string): Promise<void> {
    return this.#call({ restore: name });
  }

  /** Where a point of the world shows, or null if it is behind the camera. */
  project(point: Vector): Promise<Pixel | null> {
    return this.#call({ project: point });
  }

  /** What shows at a pixel. Edges and vertices are found only if `subshapes` lists them. */
  pick(pixel: Pixel, subshapes: Many<SubshapeKind> = []): Promise<Hit | null> {
    return this.#call({ pick: [pixel, many(subshapes)] });
  }

  /** A PNG file of the model, without handles and the view cube. By default it has the canvas's size in device pixels. */
  async picture(options: { size?: readonly [number, number]; background?: Color } = {}): Promise<File> {
    const { files } = await this.#wire.callForFiles({ view: [this.#id, { picture: options }] });
    return new File(files, this.document.fileName('png'), { type: 'image/png' });
  }

  setMode(mode: Mode): Promise<void> {
    return this.#call({ setMode: mode });
  }

  /** A colour, `"light"` or `"dark"`. The overlays follow it. */
  setBackground(background: Color): Promise<void> {
    return this.#call({ setBackground: background });
  }

  showOverlay(overlay: Overlay, isShown = true): Promise<void> {
    return this.#call({ showOverlay: [overlay, isShown] });
  }

  /** Hides instances in this view, beside those that it hides already. */
  hide(instances: Many<Instance>): Promise<void> {
    return this.#call({ setVisible: [many(instances), false] });
  }

  show(instances: Many<Instance>): Promise<void> {
    return this.#call({ setVisible: [many(instances), true] });
  }

  /** Shows only these instances, or with `ghost` draws the others faintly. Null ends both. */
  isolate(instances: Many<Instance> | null, { ghost = false }: { ghost?: boolean } = {}): Promise<void> {
    return this.#call({ isolate: [instances && many(instances), ghost] });
  }

  /** Ends the view's hiding and isolating. */
  showAll(): Promise<void> {
    return this.#call({ showAll: [] });
  }

  /** Replaces the colours that this view gives to instances. */
  setColors(colors: Iterable<readonly [Instance, Color]>): Promise<void> {
    return this.#call({ setColors: [...colors] });
  }

  /** Gives each value of an attribute its own colour. */
  colorBy(key: string | null): Promise<void> {
    return this.#call({ colorBy: key });
  }

  /** Replaces the labels. */
  setLabels(labels: Iterable<readonly [Item, string]>): Promise<void> {
    return this.#call({ setLabels: [...labels] });
  }

  /** Takes the assembly apart, from 0 to 1. */
  explode(amount = 1): Promise<void> {
    return this.#call({ explode: amount });
  }

  /** Cuts the model with up to six planes, which the user can drag by their `handles`. */
  setSections(planes: Iterable<Plane>, { handles = true }: { handles?: boolean } = {}): Promise<void> {
    return this.#call({ setSections: [Array.from(planes, ({ point, normal }) => [point, normal]), handles] });
  }

  /** Shows only the annotations with these ids, or with null all that the document does not hide. */
  showAnnotations(ids: Many<string> | null): Promise<void> {
    return this.#call({ showAnnotations: ids && many(ids) });
  }

  /** Highlights an annotation and flies to it. Null ends the highlight. */
  focusAnnotation(id: string | null): Promise<void> {
    return this.#call({ focusAnnotation: id });
  }

  /** Navigates with the mouse buttons of another program. */
  setMouse(preset: MousePreset): Promise<void> {
    return this.#call({ setMouse: preset });
  }

  /** What a click selects: parts, some kinds of subshape, or nothing. */
  setSelecting(kinds: 'part' | Many<SubshapeKind> | null): Promise<void> {
    return this.#call({ setSelecting: kinds === 'part' ? [] : kinds && many(kinds) });
  }

  /** Lets the user measure by clicks. Null ends that, and removes the measurements. */
  setMeasuring(kind: MeasureKind | null): Promise<void> {
    return this.#call({ setMeasuring: kind });
  }

  /** Gives the selection a gizmo, or none. Each drag is one undo step. */
  setGizmo(kind: GizmoKind | null, options: GizmoOptions = {}): Promise<void> {
    return this.#call({ setGizmo: { kind, ...options } });
  }

  #call<T>(call: object): Promise<T> {
    return this.#wire.call({ view: [this.#id, call] });
  }

  /** A canvas that is not laid out keeps the default size. */
  #measure(): { size: [number, number]; scale: number } {
    const { clientWidth, clientHeight } = this.canvas;
    const sides = [clientWidth || 300, clientHeight || 150].map(side => Math.max(Math.round(side * devicePixelRatio), 1));
    const measured = { size: sides as [number, number], scale: devicePixelRatio };
    this.#size = JSON.stringify(measured);
    return measured;
  }

  #resize(): void {
    if (!this.canvas.clientWidth || this.#life.signal.aborted) return;
    const [before, measured] = [this.#size, this.#measure()];
    if (before !== this.#size) this.#wire.connection.send({ kind: 'resize', view: this.#id, ...measured });
  }

  /** A window that moves to another screen may keep its size. */
  #followScale(): void {
    const follow = () => {
      this.#resize();
      this.#followScale();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', follow, { once: true, signal: this.#life.signal });
  }
}
