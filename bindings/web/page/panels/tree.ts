// The instance tree with its search. Only the rows that show are elements.

import { element, fill } from '../../package/element/dom.ts';
import type { OutlineRow } from '../../package/index.ts';
import { type Icon, icon } from '../icons.ts';
import { iconButton } from '../widgets.ts';
import type { Panel, Workspace } from '../workspace.ts';

const ICONS: Record<OutlineRow['kind'], Icon> = { group: 'boxes', part: 'box', body: 'shapes', camera: 'video', light: 'lightbulb' };
const SPARE_ROWS = 8;
/** Browsers cut off a taller element, so the rows of a longer list scroll faster than it does. */
const MAX_HEIGHT = 8_000_000;
const HELP = 'Enter selects, Space adds to the selection, H hides or shows, and F zooms.';

export function treePanel(workspace: Workspace): Panel {
  const { view, document } = workspace;
  const { outline } = view;
  const rowHeight = matchMedia('(pointer: coarse)').matches ? 40 : 26;
  const search = element('input', { type: 'search', placeholder: 'Find by name', ariaLabel: 'Find by name' });
  const summary = element('p', { className: 'hint', role: 'status' });
  const list = element('div', { role: 'none' });
  const tree = element('div', { className: 'tree', role: 'tree', tabIndex: 0, ariaLabel: 'Instances', ariaDescription: HELP }, list);
  tree.ariaMultiSelectable = 'true';
  tree.style.setProperty('--row', `${rowHeight}px`);
  let rows = new Map<number, OutlineRow>();
  let [count, cursor, anchor] = [0, 0, 0];
  let revealed = document.selection.active;
  let isCursorNew = false;

  /** How many pixels the rows move for one of the scroll bar. */
  const speed = () => Math.max((count * rowHeight - tree.clientHeight) / (MAX_HEIGHT - tree.clientHeight), 1);

  const scrollToCursor = () => {
    const top = Math.min(Math.max(tree.scrollTop * speed(), (cursor + 1) * rowHeight - tree.clientHeight), cursor * rowHeight);
    tree.scrollTop = top / speed();
  };

  const draw = workspace.latest(async () => {
    const { active } = document.selection;
    if (active && active !== revealed) {
      const at = await outline.reveal(active);
      if (at !== null && rows.get(cursor)?.instance !== active) [cursor, anchor, isCursorNew] = [at, at, true];
    }
    revealed = active;
    ({ count } = await outline.rows(0, 0));
    cursor = Math.max(Math.min(cursor, count - 1), 0);
    list.style.height = `${Math.min(count * rowHeight, MAX_HEIGHT)}px`;
    if (isCursorNew) scrollToCursor();
    isCursorNew = false;
    const [scrolled, top] = [tree.scrollTop, tree.scrollTop * speed()];
    const first = Math.max(Math.floor(top / rowHeight) - SPARE_ROWS, 0);
    const found = await outline.rows(first, Math.ceil(tree.clientHeight / rowHeight) + 2 * SPARE_ROWS);
    rows = new Map(found.rows.map((own, index) => [first + index, own]));
    if (summary.textContent !== (found.summary ?? '')) summary.textContent = found.summary;
    fill(list, ...Array.from(rows, ([index, own]) => rowOf(index, own, index * rowHeight - top + scrolled)));
    if (rows.has(cursor)) tree.setAttribute('aria-activedescendant', `row-${cursor}`);
    else tree.removeAttribute('aria-activedescendant');
  });

  const act = workspace.action(async (work: () => unknown) => {
    await work();
    await draw();
  });

  const toggleVisibility = async ({ instance, isHiddenByDocument, isHiddenByView }: OutlineRow) => {
    if (isHiddenByDocument) await document.transaction(`Show ${instance.name}`, edit => edit.setVisible(instance, true));
    await (isHiddenByDocument || isHiddenByView ? view.show(instance) : view.hide(instance));
  };

  const select = (index: number, { shiftKey, ctrlKey, metaKey }: MouseEvent | KeyboardEvent, toggles = false) => {
    [cursor, anchor] = [index, shiftKey ? anchor : index];
    return outline.select(anchor, cursor, { toggle: !shiftKey && (toggles || ctrlKey || metaKey) });
  };

  function rowOf(index: number, own: OutlineRow, top: number): HTMLElement {
    const isHidden = own.isHiddenByDocument || own.isHiddenByView;
    const control = (picture: Icon, label: string, className: string) =>
      Object.assign(iconButton(picture, label, () => {}), { className: `icon ${className}`, tabIndex: -1 });
    const item = element(
      'div',
      { id: `row-${index}`, role: 'treeitem', ariaLabel: isHidden ? `${own.label}, hidden` : own.label, title: own.label },
      own.isExpanded === null ? element('span', { className: 'twist' }) : control('chevronRight', own.isExpanded ? 'Collapse' : 'Expand', 'twist'),
      icon(ICONS[own.kind]),
      element('span', { className: 'label' }, own.label),
      own.kind !== 'body' && control(isHidden ? 'eyeOff' : 'eye', isHidden ? 'Show' : 'Hide', 'eye'),
    );
    Object.assign(item, { ariaLevel: own.level + 1, ariaPosInSet: own.position + 1, ariaSetSize: own.siblings });
    Object.assign(item, { ariaSelected: own.isSelected, ariaExpanded: own.isExpanded });
    item.classList.toggle('hidden', isHidden);
    item.classList.toggle('cursor', index === cursor);
    item.style.cssText = `top: ${top}px; --level: ${Math.min(own.level, 10)}`;
    return item;
  }

  // The rows are made anew at any time, also between a press and its release, so the tree itself takes the clicks.
  tree.addEventListener('mousedown', event => {
    if (event.target === tree) return;
    event.preventDefault();
    tree.focus({ preventScroll: true });
    const target = event.target as Element;
    const index = Number(target.closest('[role=treeitem]')?.id.slice('row-'.length));
    const own = rows.get(index);
    if (!own || event.button !== 0) return;
    if (target.closest('button.twist')) void act(() => outline.expand(own.instance, !own.isExpanded));
    else if (target.closest('.eye')) void act(() => toggleVisibility(own));
    else void act(() => (event.detail === 2 ? view.fit(own.instance) : select(index, event)));
  });

  const parentRow = async ({ instance, kind, level }: OutlineRow) => {
    const parent = level > 0 && (kind === 'body' ? instance : await instance.parent());
    return (parent && (await outline.reveal(parent))) || 0;
  };

  /** Keys take turns, so that each sees the rows that the last has left. */
  let lastKey = Promise.resolve();
  tree.addEventListener('keydown', event => {
    const page = Math.floor(tree.clientHeight / rowHeight) - 1;
    const go = (index: number) => {
      [cursor, isCursorNew] = [Math.max(Math.min(index, count - 1), 0), true];
      return event.shiftKey && select(cursor, event);
    };
    const keys: Record<string, (own: OutlineRow) => unknown> = {
      ArrowDown: () => go(cursor + 1),
      ArrowUp: () => go(cursor - 1),
      PageDown: () => go(cursor + page),
      PageUp: () => go(cursor - page),
      Home: () => go(0),
      End: () => go(count),
      ArrowRight: own => (own.isExpanded === false ? outline.expand(own.instance) : own.isExpanded && go(cursor + 1)),
      ArrowLeft: async own => (own.isExpanded ? outline.expand(own.instance, false) : own.level > 0 && go(await parentRow(own))),
      Enter: () => select(cursor, event),
      ' ': () => select(cursor, event, true),
      h: toggleVisibility,
      f: own => view.fit(own.instance),
    };
    const handle = keys[event.key];
    if (!handle || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    lastKey = lastKey.then(() => act(async () => Promise.all((await outline.rows(cursor, 1)).rows.map(handle))));
  });

  const find = workspace.latest(async () => {
    await outline.search(search.value);
    [cursor, anchor, isCursorNew, revealed] = [0, 0, true, search.value ? document.selection.active : null];
    rows.clear();
    await draw();
  });
  search.addEventListener('input', () => find());
  search.addEventListener('keydown', event => {
    if (event.key === 'ArrowDown') tree.focus();
    if (event.key === 'Enter' && search.value) void act(async () => (await find(), outline.select(0, Math.max(count - 1, 0))));
  });
  tree.addEventListener('scroll', () => draw());
  new ResizeObserver(() => tree.clientHeight && draw()).observe(tree);

  const panel = element('section', { className: 'outline' }, search, summary, tree);
  return { element: panel, triggers: ['change', 'selection', 'view'], refresh: draw };
}
