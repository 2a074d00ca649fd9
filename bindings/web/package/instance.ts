import type { Bounds, Geometry, InstanceFacts, SubshapeKind, Value, Vector } from './types.ts';
import type { Wire } from './rpc/wire.ts';

/**
 * One use of a part or a group, such as one bolt of one wheel. A document has one object for each, so `===` compares them.
 *
 * It follows its instance through edits, and an undo revives a deleted one.
 */
export class Instance {
  /** A number that lasts while the document is open. */
  readonly id: number;
  /** The name, as it was when a call last returned the instance. */
  readonly name: string = '';
  /** The path that `Document.find` reads, as it was when a call last returned the instance. */
  readonly path: string = '';
  readonly #wire: Wire;

  /** @internal */
  constructor(wire: Wire, id: number) {
    this.#wire = wire;
    this.id = id;
  }

  /** @internal */
  ask<T>(query: object): Promise<T> {
    return this.#wire.call({ graph: query });
  }

  parent(): Promise<Instance | null> {
    return this.ask({ parent: this });
  }

  children(): Promise<Instance[]> {
    return this.ask({ children: this });
  }

  /** The parts in it, in the order of the tree. */
  parts(): Promise<Instance[]> {
    return this.ask({ parts: this });
  }

  /** All instances in it, each before its children. */
  walk(): Promise<Instance[]> {
    return this.ask({ walk: this });
  }

  /** All instances that share its node, itself included. */
  uses(): Promise<Instance[]> {
    return this.ask({ uses: this });
  }

  facts(): Promise<InstanceFacts> {
    return this.ask({ facts: this });
  }

  /** The tight box in the world, or null if it shows nothing. */
  bounds(): Promise<Bounds | null> {
    return this.ask({ bounds: this });
  }

  /** The size along its own axes, or null if it shows nothing. */
  size(): Promise<Vector | null> {
    return this.ask({ size: this });
  }

  /** The attributes of a lone body, the node, the link and the instance. Of two with one key, the later wins. */
  attributes(): Promise<Record<string, Value>> {
    return this.ask({ attributes: this });
  }

  faces(): Promise<Subshape[]> {
    return this.ask({ subshapes: [this, 'face'] });
  }

  edges(): Promise<Subshape[]> {
    return this.ask({ subshapes: [this, 'edge'] });
  }

  vertices(): Promise<Subshape[]> {
    return this.ask({ subshapes: [this, 'vertex'] });
  }
}

/** A face, an edge or a vertex of one instance of a part. Its ids have 64 bits, so they are strings. */
export class Subshape {
  readonly instance: Instance;
  readonly kind: SubshapeKind;
  readonly body: string;
  readonly id: string;

  /** @internal */
  constructor(instance: Instance, kind: SubshapeKind, body: string, id: string) {
    this.instance = instance;
    this.kind = kind;
    this.body = body;
    this.id = id;
  }

  geometry(): Promise<Geometry> {
    return this.instance.ask({ geometry: this });
  }

  attributes(): Promise<Record<string, Value>> {
    return this.instance.ask({ attributes: this });
  }
}
