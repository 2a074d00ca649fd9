// Exploding, the display, and the saved views.

import { element } from '../../package/element/dom.ts';
import type { Mode, MousePreset, Side } from '../../package/index.ts';
import { button, choice, field, form, heading, iconButton, refill, row } from '../widgets.ts';
import type { Panel, Workspace } from '../workspace.ts';

const MODES: Record<Mode, string> = {
  shaded_with_edges: 'Shaded with edges', shaded: 'Shaded', hidden_line: 'Hidden line', wireframe: 'Wireframe', x_ray: 'X-ray',
};
const MICE: Record<MousePreset, string> = { default: 'Pleach', solidworks: 'SolidWorks', fusion: 'Fusion', onshape: 'Onshape', blender: 'Blender' };
const SIDES: [Side, string][] = [['iso', 'Iso'], ['front', 'Front'], ['right', 'Right'], ['top', 'Top']];
const MAX_LISTED = 500;

export function viewsPanel(workspace: Workspace): Panel {
  const { document, view } = workspace;
  const explosion = element('input', { type: 'range', min: '0', max: '1', step: '0.01' });
  const explode = workspace.latest(() => view.explode(explosion.valueAsNumber));
  explosion.addEventListener('input', () => explode());
  explosion.addEventListener('change', workspace.action(async () => (await explode(), view.fit())));
  const mode = choice(MODES, view.mode, workspace.action(own => view.setMode(own)));
  const saved = element('div');
  const name = element('input', { className: 'grow', required: true, placeholder: 'Name', ariaLabel: 'Name of the view to save' });
  const save = workspace.action(async () => {
    await document.transaction(`Save the view ${name.value}`, edit => edit.saveView(name.value, view));
    name.value = '';
  });

  const rowOf = (own: string) => {
    const remove = workspace.action(() => document.transaction(`Remove the view ${own}`, edit => edit.removeSavedView(own)));
    const restore = Object.assign(button(own || 'Unnamed', workspace.action(() => view.restore(own))), { className: 'entry grow' });
    return row(restore, iconButton('x', `Remove ${own}`, remove));
  };

  let listed = '';
  const refresh = async () => {
    if (!explosion.matches(':active')) explosion.valueAsNumber = view.explosion;
    mode.value = view.mode;
    const names = (await document.savedViews()).slice(0, MAX_LISTED);
    if (listed !== (listed = JSON.stringify(names))) refill(saved, ...names.map(rowOf));
  };

  const panel = element(
    'section',
    {},
    element('div', { className: 'tools four' }, ...SIDES.map(([side, label]) => button(label, workspace.action(() => view.lookFrom(side))))),
    field('Explode', explosion),
    field('Display', mode),
    matchMedia('(any-pointer: fine)').matches && field('Mouse as in', choice(MICE, 'default', workspace.action(own => view.setMouse(own)))),
    heading('Saved views'),
    saved,
    form(save, row(name, element('button', {}, 'Save the view'))),
  );
  return { element: panel, triggers: ['change', 'view'], refresh };
}
