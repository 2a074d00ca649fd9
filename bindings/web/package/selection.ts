import type { Instance, Subshape } from './instance.ts';
import type { Item, Many } from './types.ts';
import { type Wire, many } from './rpc/wire.ts';

/** A document's selected instances, faces, edges and vertices. All views of the document show it. */
export class Selection {
  /** How many instances are selected, or have selected subshapes. */
  readonly size: number = 0;
  /** The instance that was selected last. */
  readonly active: Instance | null = null;
  readonly #wire: Wire;

  /** @internal */
  constructor(wire: Wire) {
    this.#wire = wire;
  }

  instances(): Promise<Instance[]> {
    return this.#call({ instances: [] });
  }

  subshapes(): Promise<Subshape[]> {
    return this.#call({ subshapes: [] });
  }

  set(items: Many<Item>): Promise<void> {
    return this.#call({ set: many(items) });
  }

  add(items: Many<Item>): Promise<void> {
    return this.#call({ add: many(items) });
  }

  remove(items: Many<Item>): Promise<void> {
    return this.#call({ remove: many(items) });
  }

  toggle(items: Many<Item>): Promise<void> {
    return this.#call({ toggle: many(items) });
  }

  clear(): Promise<void> {
    return this.set([]);
  }

  invert(): Promise<void> {
    return this.#call({ invert: [] });
  }

  /** Adds the instances that share a node with a selected one. */
  selectAllUses(): Promise<void> {
    return this.#call({ selectAllUses: [] });
  }

  #call<T>(call: object): Promise<T> {
    return this.#wire.call({ selection: call });
  }
}
