// The properties of the active item, or else of the model, and moving it by numbers.

import { type Child, element } from '../../package/element/dom.ts';
import { type Document, Instance, type Scope, Subshape, type Value, type Vector } from '../../package/index.ts';
import { button, choice, counted, facts, field, form, formatNumber, heading, hint, refill, row } from '../widgets.ts';
import type { Panel, Workspace } from '../workspace.ts';

/** A larger item is measured only when the user asks, since that reads all its meshes. */
export const MAX_PROMPT_TRIANGLES = 200_000;
const MAX_LISTED = 200;
const MAX_TEXT = 1000;
const SCOPES: Record<Scope, string> = { this_instance: 'Only the selection', all_uses: 'All uses of its assembly' };
/** The attributes that lead the list. */
const LEADING = {
  'pleach:part_number': 'Part number', 'pleach:revision': 'Revision', 'pleach:description': 'Description', 'pleach:material': 'Material',
};

function textOf(value: Value | undefined): string {
  if (value === null || value === undefined) return '';
  if (value instanceof Uint8Array) return counted(value.length, 'byte');
  if (value instanceof Instance) return value.name;
  if (value instanceof Subshape) return `A ${value.kind} of ${value.instance.name}`;
  const text = typeof value === 'object' ? Object.values(value).slice(0, MAX_LISTED).map(textOf).join(', ') : String(value);
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text;
}

function attributeRows(attributes: Record<string, Value>): [string, string][] {
  const rows = Object.entries(attributes).flatMap(([key, value]): [string, Value][] => {
    if (Object.hasOwn(LEADING, key)) return [];
    if (key === 'pleach:properties' && value && typeof value === 'object') return Object.entries(value);
    return [[key === 'pleach:density' ? 'Density, kg/m³' : key.replace(/^(pleach|user):/, ''), value]];
  });
  return rows.slice(0, MAX_LISTED).map(([name, value]) => [name, textOf(value)]);
}

async function measureRows(item: Instance, document: Document): Promise<[string, string | null | undefined][]> {
  const [size, { volume, area, mass }] = await Promise.all([item.size(), document.measure(item)]);
  const sides = size && `${size.map(own => formatNumber(own)).join(' × ')} ${document.unit ?? ''}`;
  return [['Size', sides], ['Volume', volume?.text], ['Area', area?.text], ['Mass', mass?.text]];
}

function moveForm(workspace: Workspace): HTMLElement {
  const { document } = workspace;
  const inputs = ['X', 'Y', 'Z'].map(axis => element('input', { type: 'number', step: 'any', placeholder: axis, ariaLabel: `Move along ${axis}` }));
  const submit = element('button', {}, 'Move');
  const move = workspace.action(async () => {
    // In a field, Ctrl+Z would undo the typing and not the move.
    submit.focus();
    const offset = inputs.map(input => Number(input.value)) as unknown as Vector;
    const selected = await workspace.selected();
    const name = `Move ${selected.length === 1 ? selected[0]!.name : counted(selected.length, 'item')}`;
    if (offset.some(Boolean)) await document.transaction(name, edit => edit.translate(selected, offset, { scope: workspace.scope }));
  });
  const setScope = workspace.action((scope: Scope) => ((workspace.scope = scope), workspace.useTool(workspace.tool)));
  return form(
    move,
    heading(document.unit ? `Move by, in ${document.unit}` : 'Move by'),
    row(...inputs, submit),
    field('Changes', choice(SCOPES, workspace.scope, setScope)),
  );
}

export function itemPanel(workspace: Workspace): Panel {
  const { document, view } = workspace;
  const [top, bottom] = [element('div'), element('div')];
  const controls = element(
    'div',
    {},
    element(
      'div',
      { className: 'tools three' },
      button('Zoom', workspace.action(async () => view.fit(await workspace.selected())), 'maximize'),
      button('Isolate', workspace.action(() => workspace.isolateSelection()), 'focus'),
      button('Hide', workspace.action(() => workspace.hideSelection()), 'eyeOff'),
    ),
    moveForm(workspace),
  );
  let asked: Instance | undefined;

  const refresh = async () => {
    const { active, size } = document.selection;
    const item = active ?? document.root;
    const [own, attributes] = await Promise.all([item.facts(), active ? active.attributes() : document.attributes()]);
    const isMeasured = own.triangleCount <= MAX_PROMPT_TRIANGLES || asked === item;
    const measures = isMeasured && own.triangleCount > 0 ? await measureRows(item, document) : [];
    const name = active?.name ?? document.name;
    refill(
      top,
      element('h2', { className: 'lead' }, name),
      size > 1 && hint(`The last of ${counted(size, 'selected item')}`),
      facts([
        [own.kind === 'group' ? 'Assembly' : 'Part', active && own.nodeName !== name && own.nodeName],
        ...Object.entries(LEADING).map(([key, label]) => [label, textOf(attributes[key])] as const),
        ['Quantity', active && own.quantity.toLocaleString('en')],
        ['Contains', own.kind === 'group' && counted(own.partCount, 'part')],
        ...measures,
      ]),
      !isMeasured && button('Calculate size and mass', workspace.action(() => ((asked = item), refresh()))),
      !active && hint('Select a part in the model or in the tree.'),
    );
    controls.hidden = !active;
    const rows = attributeRows(attributes);
    const warnings: Child[] = active ? [] : document.warnings.slice(0, MAX_LISTED).map(hint);
    refill(bottom, rows.length > 0 && heading('Attributes'), facts(rows), warnings.length > 0 && heading('Warnings'), ...warnings);
  };
  return { element: element('section', {}, top, controls, bottom), triggers: ['change', 'selection'], refresh };
}
