import type { Instance } from './instance.ts';
import type { OutlineRow } from './types.ts';

/** A view's instance tree as the rows of a virtual list, so that a tree of any size costs only the rows that show. */
export class Outline {
  readonly #call: <T>(call: object) => Promise<T>;

  /** @internal */
  constructor(call: <T>(call: object) => Promise<T>) {
    this.#call = call;
  }

  /** Some rows, with the number of all. During a search, `summary` says how many match. */
  rows(first: number, count: number): Promise<{ rows: OutlineRow[]; count: number; summary: string | null }> {
    return this.#call({ rows: [first, count] });
  }

  /** Lists only the instances whose names contain all words of a query. An empty one brings back the tree. */
  search(query: string): Promise<void> {
    return this.#call({ search: query });
  }

  expand(instance: Instance, isExpanded = true): Promise<void> {
    return this.#call({ expand: [instance, isExpanded] });
  }

  /** Expands all that an instance lies in, and returns its row. */
  reveal(instance: Instance): Promise<number | null> {
    return this.#call({ reveal: instance });
  }

  /** Selects the rows from one to another, or toggles them. */
  select(from: number, to = from, { toggle = false }: { toggle?: boolean } = {}): Promise<void> {
    return this.#call({ select: [from, to, toggle] });
  }
}
