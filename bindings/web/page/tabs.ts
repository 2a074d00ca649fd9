// The panels and their tabs. A wide page keeps the tree beside the model, and a phone shows a panel only when asked.

import { element, fill } from '../package/element/dom.ts';
import { type Icon, icon } from './icons.ts';
import { annotationsPanel } from './panels/annotations.ts';
import { itemPanel } from './panels/item.ts';
import { measurePanel } from './panels/measure.ts';
import { partsPanel } from './panels/parts.ts';
import { sectionsPanel } from './panels/sections.ts';
import { treePanel } from './panels/tree.ts';
import { viewsPanel } from './panels/views.ts';
import type { Panel, Workspace } from './workspace.ts';

const PANELS: [string, Icon, (workspace: Workspace) => Panel][] = [
  ['Tree', 'listTree', treePanel],
  ['Item', 'info', itemPanel],
  ['Parts', 'list', partsPanel],
  ['Measure', 'ruler', measurePanel],
  ['Sections', 'squareSplitHorizontal', sectionsPanel],
  ['Views', 'bookmark', viewsPanel],
  ['PMI', 'mapPin', annotationsPanel],
];
// These agree with page.css.
const isWide = matchMedia('(min-width: 1050px)');
const isNarrow = matchMedia('(max-width: 700px), (max-height: 500px)');

export interface Places {
  tree: HTMLElement;
  tabs: HTMLElement;
  panels: HTMLElement;
}

export function showPanels(workspace: Workspace, places: Places, signal: AbortSignal): void {
  let chosen: string | null = isNarrow.matches ? null : isWide.matches ? 'Item' : 'Tree';
  const all = PANELS.map(([name, picture, create]) => {
    const panel = create(workspace);
    const refresh = workspace.latest(() => panel.refresh());
    let isStale = true;
    const update = () => {
      if (!isStale || panel.element.hidden) return;
      isStale = false;
      void refresh();
    };
    workspace.on(panel.triggers, () => ((isStale = true), update()));
    Object.assign(panel.element, { id: `panel-${name}`, ariaLabel: name, tabIndex: -1 }).classList.add('panel');
    const onclick = () => choose(chosen === name ? null : name);
    const tab = element('button', { type: 'button', role: 'tab', onclick }, icon(picture), name);
    tab.setAttribute('aria-controls', panel.element.id);
    return { name, tab, panel: panel.element, update };
  });
  const choose = (name: string | null) => {
    chosen = name;
    const tabbed = all.filter(own => !own.tab.hidden);
    for (const own of tabbed) {
      own.tab.ariaSelected = String(own.name === name);
      own.tab.tabIndex = own.name === (name ?? tabbed[0]!.name) ? 0 : -1;
      own.panel.hidden = own.name !== name;
    }
    places.panels.hidden = name === null;
    for (const own of all) own.update();
  };
  const arrange = () => {
    const tree = all[0]!;
    tree.tab.hidden = isWide.matches;
    for (const own of all) own.panel.role = own.tab.hidden ? null : 'tabpanel';
    fill(places.panels, ...all.map(own => own.panel));
    fill(places.tree, isWide.matches && tree.panel).hidden = !isWide.matches;
    tree.panel.hidden = false;
    choose(isWide.matches && chosen === 'Tree' ? 'Item' : chosen);
  };
  const step = (event: KeyboardEvent) => {
    const by = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    const tabbed = all.filter(own => !own.tab.hidden);
    const next = by && tabbed.at((tabbed.findIndex(own => own.tab === event.target) + by) % tabbed.length);
    if (!next) return;
    event.preventDefault();
    choose(next.name);
    next.tab.focus();
  };
  fill(places.tabs, ...all.map(own => own.tab)).addEventListener('keydown', step, { signal });
  isWide.addEventListener('change', arrange, { signal });
  arrange();
}
