import type { Document } from './document.ts';
import { PleachError } from './error.ts';
import type { Instance, Subshape } from './instance.ts';
import type { Color, Item, Many, Matrix, Mesh, Scope, Space, Unit, UpAxis, Value, Vector } from './types.ts';
import type { View } from './view.ts';
import { type Wire, many } from './rpc/wire.ts';

export interface Scoped {
  /** By default an edit changes only the given instances, and makes them unique where they must be. */
  scope?: Scope;
}

export interface Spatial extends Scoped {
  /** By default the world. */
  space?: Space;
}

export interface Placing extends Scoped {
  /** By default the root. */
  parent?: Instance;
  transform?: Matrix;
}

/** The edits of a transaction. They are made in order, so only those whose result is needed must be awaited. */
export class Edit {
  readonly #wire: Wire;
  readonly #sent: Promise<unknown>[] = [];
  #isOver = false;

  /** @internal */
  constructor(wire: Wire) {
    this.#wire = wire;
  }

  /** @internal Waits for all edits, and fails if any has. */
  async end(): Promise<void> {
    await Promise.allSettled(this.#sent);
    this.#isOver = true;
    await Promise.all(this.#sent);
  }

  translate(instances: Many<Instance>, offset: Vector, options: Spatial = {}): Promise<void> {
    return this.#edit({ translate: [many(instances), offset, options] });
  }

  /** Turns about an axis through `center`, which by default is the origin. */
  rotate(instances: Many<Instance>, axis: Vector, degrees: number, options: Spatial & { center?: Vector } = {}): Promise<void> {
    return this.#edit({ rotate: [many(instances), axis, degrees, options] });
  }

  transform(instances: Many<Instance>, transform: Matrix, options: Spatial = {}): Promise<void> {
    return this.#edit({ transform: [many(instances), transform, options] });
  }

  setPose(instances: Many<Instance>, pose: Matrix, options: Spatial = {}): Promise<void> {
    return this.#edit({ setPose: [many(instances), pose, options] });
  }

  /** Moves the part of `moving` so that the two meet: face on face, axis on axis, or point on point. */
  mate(moving: Subshape, fixed: Subshape, options: Scoped & { offset?: number; flip?: boolean } = {}): Promise<Instance> {
    return this.#edit({ mate: [moving, fixed, options] });
  }

  delete(instances: Many<Instance>, options: Scoped = {}): Promise<void> {
    return this.#edit({ delete: [many(instances), options] });
  }

  /** Makes new uses of the same nodes, or with `copy` of copies. */
  duplicate(instances: Many<Instance>, options: Scoped & { copy?: boolean } = {}): Promise<Instance[]> {
    return this.#edit({ duplicate: [many(instances), options] });
  }

  group(instances: Many<Instance>, name: string, options: Scoped = {}): Promise<Instance> {
    return this.#edit({ group: [many(instances), name, options] });
  }

  ungroup(groups: Many<Instance>, options: Scoped = {}): Promise<Instance[]> {
    return this.#edit({ ungroup: [many(groups), options] });
  }

  reparent(instances: Many<Instance>, parent: Instance, options: Scoped = {}): Promise<void> {
    return this.#edit({ reparent: [many(instances), parent, options] });
  }

  makeUnique(instances: Many<Instance>): Promise<void> {
    return this.#edit({ makeUnique: many(instances) });
  }

  addPart(name: string, mesh: Mesh, options: Placing & { color?: Color } = {}): Promise<Instance> {
    return this.#edit({ addPart: [name, mesh, options] });
  }

  addGroup(name: string, options: Placing = {}): Promise<Instance> {
    return this.#edit({ addGroup: [name, options] });
  }

  /** Inserts another document's model, in this one's unit and up axis. This edit is made only once it has that model. */
  insert(source: Document, options: Omit<Placing, 'transform'> = {}): Promise<Instance> {
    const inserted = async () => {
      const bytes = await source.toBytes({ history: false });
      return this.#call<Instance>({ edit: { insert: options } }, bytes);
    };
    return this.#track(inserted());
  }

  rename(instance: Instance, name: string, options: Scoped = {}): Promise<void> {
    return this.#edit({ rename: [instance, name, options] });
  }

  /** Hides or shows instances in the document. `View.hide` changes only a view. */
  setVisible(instances: Many<Instance>, isVisible: boolean, options: Scoped = {}): Promise<void> {
    return this.#edit({ setVisible: [many(instances), isVisible, options] });
  }

  /** Null brings back the parts' own colours. */
  setColor(instances: Many<Instance>, color: Color | null, options: Scoped = {}): Promise<void> {
    return this.#edit({ setColor: [many(instances), color, options] });
  }

  /** Sets an attribute of instances, or with null of the document. A key has a namespace, as in `"acme:supplier"`. */
  setAttribute(instances: Many<Instance> | null, key: string, value: Value, options: Scoped = {}): Promise<void> {
    return this.#edit({ setAttribute: [instances && many(instances), key, value, options] });
  }

  removeAttribute(instances: Many<Instance> | null, key: string, options: Scoped = {}): Promise<void> {
    return this.#edit({ removeAttribute: [instances && many(instances), key, options] });
  }

  /** Says what the numbers mean, and scales nothing. */
  setUnit(unit: Unit | null): Promise<void> {
    return this.#edit({ setUnit: unit });
  }

  setUp(up: UpAxis): Promise<void> {
    return this.#edit({ setUp: up });
  }

  /** Adds the dimension that an engineer would draw for one item or between two, and returns its id. */
  addDimension(first: Item, second?: Item): Promise<string> {
    return this.#edit({ addDimension: second ? [first, second] : [first] });
  }

  /** Adds a note with a leader to the middle of an item, or to a point of it in the world, and returns its id. */
  addNote(text: string, on: Item, at?: Vector): Promise<string> {
    return this.#edit({ addNote: [text, on, at] });
  }

  removeAnnotation(id: string): Promise<void> {
    return this.#edit({ removeAnnotation: id });
  }

  /** Saves a view's camera, sections and what it hides, in place of any saved view of this name. */
  saveView(name: string, view: View): Promise<void> {
    const saved = async () => this.#call<void>({ saveView: [view.idIn(this.#wire), name] });
    return this.#track(saved());
  }

  removeSavedView(name: string): Promise<void> {
    return this.#edit({ removeSavedView: name });
  }

  #edit<T>(edit: object): Promise<T> {
    return this.#track(this.#call({ edit }));
  }

  async #call<T>(call: object, bytes?: Uint8Array): Promise<T> {
    if (this.#isOver) throw new PleachError('transaction_over', 'the transaction has ended');
    return this.#wire.call(call, { bytes });
  }

  #track<T>(edit: Promise<T>): Promise<T> {
    if (this.#isOver) return edit;
    // The transaction reports the error.
    edit.catch(() => {});
    this.#sent.push(edit);
    return edit;
  }
}
