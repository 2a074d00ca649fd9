import type { Connection, Report } from './rpc/connection.ts';
import { Edit } from './edit.ts';
import { PleachError, inFile } from './error.ts';
import { Emitter } from './events.ts';
import type { Instance } from './instance.ts';
import { Journal, type Work } from './journal.ts';
import { Selection } from './selection.ts';
import type {
  Annotation, ChangeKind, Clash, Color, Hit, Item, Many, PartsRow, Progress, Reading, Unit, UpAxis, Value, Vector,
} from './types.ts';
import { View, type ViewState } from './view.ts';
import { Wire, many } from './rpc/wire.ts';

export interface DocumentEvents {
  /** A transaction, a drag, an undo or a redo has changed the model. After a save, no kinds are listed. */
  change: { kinds: ChangeKind[] };
  selectionchange: Selection;
  /** Something has failed that no call waits for, such as reading a mesh. */
  error: PleachError;
  close: null;
}

export interface ClashOptions {
  /** By default all parts. */
  instances?: Many<Instance>;
  /** Checks `instances` against these, and not against each other. */
  against?: Many<Instance>;
  /** Also reports the parts that are apart by less than this. */
  clearance?: number;
  /** The greatest gap or overlap that is a contact. By default 0.001 mm. */
  tolerance?: number;
  onProgress?: (progress: Progress) => void;
}

export interface ExportOptions {
  /** By default the whole model. */
  instances?: Many<Instance>;
  unit?: Unit;
  up?: UpAxis;
  /** Meshes the exact solids again, to this greatest distance from their surfaces. */
  tolerance?: number;
  /** Writes STL or PLY as text. */
  text?: boolean;
  /** Also writes your own attributes. */
  attributes?: boolean;
  onProgress?: (progress: Progress) => void;
}

interface State {
  root: Instance;
  unit: Unit | null;
  up: UpAxis;
  isModified: boolean;
  nextUndo: string | null;
  nextRedo: string | null;
  selectionSize: number;
  active: Instance | null;
}

interface News {
  document: { state: State; kinds: ChangeKind[] } | null;
  views: [number, ViewState][];
}

/**
 * A model with its selection and its history. It lives in a worker of its own, so its methods are asynchronous, and they take
 * effect in the order of the calls. Its properties are current whenever a call has returned.
 */
export class Document extends Emitter<DocumentEvents> {
  /** The name of the file that was opened. */
  readonly name: string;
  /** What was left out or repaired when the file was read. */
  readonly warnings: readonly string[] = [];
  readonly selection: Selection;
  readonly #wire: Wire;
  readonly #journal: Journal;
  readonly #views = new Map<number, View>();
  #state!: State;
  #lastView = 0;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(connection: Connection, name: string, source: string, recovered?: Work) {
    super();
    this.name = name;
    this.#wire = new Wire(connection);
    this.selection = new Selection(this.#wire);
    const report = (error: PleachError) => this.emit('error', inFile(name, error));
    const describe = () => ({ name, source, lastStep: this.nextUndo, isSaved: !this.isModified });
    this.#journal = new Journal(describe, report, recovered);
    connection.onReport = own => this.#receive(own);
    connection.onError = (error, isFatal) => {
      report(error);
      if (isFatal) void this.release();
    };
  }

  /** The instance that contains all others. */
  get root(): Instance {
    return this.#state.root;
  }

  get unit(): Unit | null {
    return this.#state.unit;
  }

  get up(): UpAxis {
    return this.#state.up;
  }

  /** Whether the document differs from what was opened or last saved. */
  get isModified(): boolean {
    return this.#state.isModified;
  }

  /** Whether there are changes that a reload would lose, since the journal does not hold them yet, or has failed. */
  get isAtRisk(): boolean {
    return this.isModified && !this.#journal.isCurrent;
  }

  get isClosed(): boolean {
    return this.#wire.connection.isClosed;
  }

  /** The name of the step that `undo` would undo. */
  get nextUndo(): string | null {
    return this.#state.nextUndo;
  }

  get nextRedo(): string | null {
    return this.#state.nextRedo;
  }

  /** The instance at a path, such as `"/Front axle/Left wheel/Bolt[2]"`. */
  find(path: string): Promise<Instance> {
    return this.#wire.call({ graph: { find: path } });
  }

  /** The instances of all parts, in the order of the tree. */
  parts(): Promise<Instance[]> {
    return this.root.parts();
  }

  /** The attributes of the document itself. */
  attributes(): Promise<Record<string, Value>> {
    return this.#wire.call({ graph: { attributes: null } });
  }

  /** The names of the saved views. */
  savedViews(): Promise<string[]> {
    return this.#wire.call({ graph: { savedViews: [] } });
  }

  /** Makes the edits of `work` one undo step. If it throws, or any of its edits fails, nothing has changed. */
  async transaction<T>(name: string, work: (edit: Edit) => T | Promise<T>): Promise<T> {
    await this.#history({ begin: name });
    const edit = new Edit(this.#wire);
    try {
      const result = await work(edit);
      await edit.end();
      await this.#history({ commit: [] });
      return result;
    } catch (error) {
      await Promise.allSettled([edit.end()]);
      await Promise.allSettled([this.#history({ rollBack: [] })]);
      throw error;
    }
  }

  /** Undoes the last step, and returns its name if there was one. */
  undo(): Promise<string | null> {
    return this.#history({ undo: [] });
  }

  redo(): Promise<string | null> {
    return this.#history({ redo: [] });
  }

  /** The names of the steps that can be undone and redone, each starting with the next. */
  steps(): Promise<{ undo: string[]; redo: string[] }> {
    return this.#history({ steps: [] });
  }

  /** Undoes or redoes until so many steps can be undone. */
  jumpTo(undoSteps: number): Promise<void> {
    return this.#history({ jumpTo: undoSteps });
  }

  /**
   * The facts of one item, or between two, by their names and with the chief one first.
   *
   * A hole has `diameter` and `depth`, a part `size_x` and `volume`, two parallel faces `gap`, and any two `least_distance`.
   */
  async measure(first: Item, second?: Item): Promise<Record<string, Reading>> {
    const readings = await this.#wire.call<Reading[]>({ analysis: { measure: [first, second] } });
    return Object.fromEntries(readings.map(reading => [reading.name, reading]));
  }

  /** The nearest hit of a ray. */
  pick(origin: Vector, direction: Vector): Promise<Hit | null> {
    return this.#wire.call({ analysis: { pick: [origin, direction] } });
  }

  /** The pairs of parts that interfere, touch or are too close. */
  clashes({ instances, against, onProgress, ...rest }: ClashOptions = {}): Promise<Clash[]> {
    const clashes = { instances: instances && many(instances), against: against && many(against), ...rest };
    return this.#wire.call({ analysis: { clashes } }, { onProgress });
  }

  /** The bill of materials, or `limit` rows of it from `offset` on. `indented` lists each assembly above its contents. */
  partsList(options: { indented?: boolean; offset?: number; limit?: number } = {}): Promise<PartsRow[]> {
    return this.#wire.call({ analysis: { partsList: options } });
  }

  /** The dimensions, notes and PMI. */
  annotations(): Promise<Annotation[]> {
    return this.#wire.call({ analysis: { annotations: [] } });
  }

  /** A `.pleach` file with the history, for a download or an upload. The document then counts as saved. */
  async save(): Promise<File> {
    return (await this.#wire.callForFiles({ save: this.fileName('pleach') }, { copiesSource: true })).files[0]!;
  }

  /** The bytes of a `.pleach` file. Without `history`, they hold nothing that was deleted or is unused. */
  async toBytes({ history = true }: { history?: boolean } = {}): Promise<Uint8Array> {
    const name = this.fileName('pleach');
    const call = { files: history ? { document: name } : { export: { name } } };
    const { files } = await this.#wire.callForFiles(call, { copiesSource: true });
    return new Uint8Array(await files[0]!.arrayBuffer());
  }

  /**
   * The model in the format of the name's extension: STEP, glTF, GLB, 3MF, STL, OBJ, PLY or `.pleach`. No export has the history.
   * The first file has the name, and any others are its side files. The warnings say what the format cannot hold.
   */
  async export(name: string, { instances, onProgress, ...rest }: ExportOptions = {}): Promise<{ files: File[]; warnings: string[] }> {
    const call = { files: { export: { name, instances: instances && many(instances), ...rest } } };
    const { value, files } = await this.#wire.callForFiles<string[]>(call, { onProgress, copiesSource: /\.pleach$/i.test(name) });
    return { files, warnings: value };
  }

  /** The bill of materials as CSV. */
  async exportPartsList({ indented }: { indented?: boolean } = {}): Promise<File> {
    return (await this.#wire.callForFiles({ files: { partsList: [this.fileName('csv'), indented] } })).files[0]!;
  }

  /** The document's name with another extension. */
  fileName(extension: string): string {
    return `${this.name.replace(/(?<=.)\.[^.]*$/, '')}.${extension}`;
  }

  /** Shows the document on a new canvas, which fills `parent`. `background` is as in `View.setBackground`. */
  async createView(parent: Element | ShadowRoot, { background }: { background?: Color } = {}): Promise<View> {
    if (!('transferControlToOffscreen' in HTMLCanvasElement.prototype)) {
      throw new PleachError('unavailable', 'this browser cannot use WebGL 2 in a worker');
    }
    const id = ++this.#lastView;
    const view = new View(this, this.#wire, id, () => this.#views.delete(id));
    this.#views.set(id, view);
    await view.attach(parent, background);
    return view;
  }

  /** Waits until the journal holds all work so far, if it can. Returns whether nothing is at risk. */
  async syncJournal(): Promise<boolean> {
    // The journal of a document from a server starts only when all of that has come.
    await Promise.allSettled([this.#wire.connection.request({ kind: 'syncJournal' })]);
    await this.#journal.sync();
    return !this.isAtRisk;
  }

  /** Closes the document and its views, frees their memory, and gives up the unsaved work. */
  close(): Promise<void> {
    return (this.#closing ??= this.#end(true));
  }

  /** As `close`, but `abandoned` lists the unsaved work. */
  release(): Promise<void> {
    return (this.#closing ??= this.#end(false));
  }

  /** @internal */
  async readWarnings(): Promise<void> {
    Object.assign(this, { warnings: await this.#wire.call({ warnings: [] }) });
  }

  async #end(givesUpWork: boolean): Promise<void> {
    if (!givesUpWork && this.#state?.isModified) await this.syncJournal();
    this.#wire.connection.close();
    for (const view of this.#views.values()) view.close();
    await this.#journal.close(givesUpWork);
    this.emit('close', null);
  }

  #history<T>(call: object): Promise<T> {
    return this.#wire.call({ history: call });
  }

  #receive(report: Report): void {
    if (report.kind === 'journal') return this.#journal.append(report.chunk);
    if (report.kind === 'frame') return this.#views.get(report.view)?.emit('frame', JSON.parse(report.json));
    const { document, views } = this.#wire.decode<News>(report.json);
    if (document) this.#update(document.state, document.kinds);
    for (const [id, state] of views) this.#views.get(id)?.update(state);
  }

  #update(state: State, allKinds: ChangeKind[]): void {
    const wasSaved = this.#state?.isModified && !state.isModified;
    this.#state = state;
    Object.assign(this.selection, { size: state.selectionSize, active: state.active });
    if (wasSaved) this.#journal.update();
    const kinds = allKinds.filter(kind => kind !== 'selection');
    if (kinds.length || wasSaved) this.emit('change', { kinds });
    if (allKinds.includes('selection')) this.emit('selectionchange', this.selection);
  }
}
