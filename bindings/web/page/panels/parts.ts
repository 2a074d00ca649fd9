// The parts list, a page at a time.

import { element } from '../../package/element/dom.ts';
import type { PartsRow } from '../../package/index.ts';
import { download } from '../saving.ts';
import { button, checkbox, formatNumber, hint, refill, row } from '../widgets.ts';
import type { Panel, Workspace } from '../workspace.ts';

const PAGE = 100;

export function partsPanel(workspace: Workspace): Panel {
  const { document, view } = workspace;
  const [table, pages] = [element('div'), row()];
  let [indented, offset] = [false, 0];

  const rowOf = (own: PartsRow, hasMass: boolean) => {
    const name = button(own.name, workspace.action(async () => document.selection.set(await own.instance.uses())));
    name.className = 'link';
    const details = [own.number !== own.name && own.number, own.material].filter(Boolean).join(' · ');
    const cell = element('th', { scope: 'row' }, name, details !== '' && hint(details));
    cell.style.paddingLeft = `${4 + 12 * Math.min(own.level, 8)}px`;
    const mass = own.mass === null ? '' : `${own.isApproximate ? '≈ ' : ''}${formatNumber(own.mass)}`;
    return element('tr', {}, element('td', {}, String(own.item)), cell, element('td', {}, String(own.quantity)), hasMass && element('td', {}, mass));
  };

  const refresh = async () => {
    const rows = await document.partsList({ indented, offset, limit: PAGE + 1 });
    const hasMass = rows.some(own => own.mass !== null);
    const titles = ['Item', 'Name', 'Qty', ...(hasMass ? ['kg each'] : [])].map(title => element('th', { scope: 'col' }, title));
    const body = element('tbody', {}, ...rows.slice(0, PAGE).map(own => rowOf(own, hasMass)));
    refill(table, element('table', { ariaLabel: 'Parts list' }, element('thead', {}, element('tr', {}, ...titles)), body));
    refill(pages, offset > 0 && button('Previous', () => turnTo(offset - PAGE)), rows.length > PAGE && button('Next', () => turnTo(offset + PAGE)));
  };
  const turnTo = workspace.latest((first: number) => ((offset = first), refresh()));

  const controls = row(
    checkbox('Assemblies', false, isChecked => ((indented = isChecked), turnTo(0))),
    checkbox('Balloons', false, workspace.action(isShown => view.showOverlay('balloons', isShown))),
    button('CSV', workspace.action(async () => download(await document.exportPartsList({ indented }))), 'download'),
  );
  return { element: element('section', {}, controls, table, pages), triggers: ['change'], refresh };
}
