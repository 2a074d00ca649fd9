// What the toolbar and the panels share: the document that shows, the tool in use, and the way to report an error.

import type { Document, Instance, MeasureKind, PleachViewer, Scope, View } from '../package/index.ts';

export type Tool = 'select' | 'translate' | 'rotate' | MeasureKind;
export type Trigger = 'change' | 'selection' | 'view' | 'tool';

export interface Panel {
  element: HTMLElement;
  /** What makes the panel stale. It is refreshed only while it shows. */
  triggers: Trigger[];
  refresh(): void | Promise<void>;
}

export class Workspace {
  readonly document: Document;
  readonly view: View;
  tool: Tool = 'select';
  scope: Scope = 'this_instance';
  readonly #viewer: PleachViewer;
  readonly #toolListeners: (() => void)[] = [];

  constructor(viewer: PleachViewer) {
    this.#viewer = viewer;
    this.view = viewer.view!;
    this.document = this.view.document;
  }

  on(triggers: Trigger[], listener: () => void): void {
    if (triggers.includes('change')) this.document.addEventListener('change', listener);
    if (triggers.includes('selection')) this.document.addEventListener('selectionchange', listener);
    if (triggers.includes('view')) this.view.addEventListener('change', listener);
    if (triggers.includes('tool')) this.#toolListeners.push(listener);
  }

  say(text: string): void {
    this.#viewer.say(text);
  }

  /** `work` as a function that shows its error to the user. */
  action<A extends unknown[]>(work: (...values: A) => unknown): (...values: A) => Promise<void> {
    return async (...values) => {
      try {
        await work(...values);
      } catch (error) {
        if (!this.document.isClosed) this.say(`${this.document.name}: ${(error as Error).message}`);
      }
    };
  }

  /** As `action`, but of the calls that come while one is under way, only the last is made. */
  latest<A extends unknown[]>(work: (...values: A) => unknown): (...values: A) => Promise<void> {
    const run = this.action(work);
    let next: A | undefined;
    let running: Promise<void> | undefined;
    const drain = async () => {
      for (let values; (values = next); ) {
        next = undefined;
        await run(...values);
      }
      running = undefined;
    };
    return (...values) => {
      next = values;
      return (running ??= drain());
    };
  }

  async useTool(tool: Tool): Promise<void> {
    this.tool = tool;
    this.#toolListeners.forEach(listener => listener());
    const isGizmo = tool === 'translate' || tool === 'rotate';
    await Promise.all([
      this.view.setGizmo(isGizmo ? tool : null, { scope: this.scope }),
      this.view.setMeasuring(isGizmo || tool === 'select' ? null : tool),
    ]);
  }

  /** Ends the tool if it is in use already. */
  toggleTool(tool: Tool): Promise<void> {
    return this.useTool(this.tool === tool ? 'select' : tool);
  }

  selected(): Promise<Instance[]> {
    return this.document.selection.instances();
  }

  async hideSelection(): Promise<void> {
    await this.view.hide(await this.selected());
    await this.document.selection.clear();
  }

  async isolateSelection(): Promise<void> {
    const selected = await this.selected();
    await this.view.isolate(selected);
    await this.view.fit(selected);
  }
}
