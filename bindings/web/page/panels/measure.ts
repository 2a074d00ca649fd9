// The measuring tools, and the measures of the selection.

import { element } from '../../package/element/dom.ts';
import type { Item, MeasureKind, Reading } from '../../package/index.ts';
import type { Icon } from '../icons.ts';
import { button, choice, facts, field, heading, hint, refill } from '../widgets.ts';
import type { Panel, Workspace } from '../workspace.ts';
import { MAX_PROMPT_TRIANGLES } from './item.ts';

const TOOLS: [MeasureKind, string, Icon, string][] = [
  ['distance', 'Distance', 'ruler', 'Choose two points, edges or faces.'],
  ['diameter', 'Diameter', 'diameter', 'Choose a hole, a shaft or a round edge.'],
  ['angle', 'Angle', 'triangleRight', 'Choose two faces or edges.'],
  ['thickness', 'Thickness', 'foldHorizontal', 'Choose a point of a wall.'],
];
const SELECTING = { parts: 'Parts', subshapes: 'Faces, edges, vertices' };

function listed(readings: readonly Reading[]): HTMLElement {
  return facts(readings.map(own => [own.label, own.text]));
}

export function measurePanel(workspace: Workspace): Panel {
  const { document, view } = workspace;
  const buttons = TOOLS.map(([kind, label, picture]) => button(label, workspace.action(() => workspace.toggleTool(kind)), picture));
  const help = hint('');
  const taken = element('div', { className: 'readings', role: 'status', ariaLabel: 'Measurements' });
  const ofSelection = element('div');
  const select = workspace.action((own: string) => view.setSelecting(own === 'parts' ? 'part' : ['face', 'edge', 'vertex']));

  const showSelection = async (isAsked: boolean): Promise<void> => {
    const { selection } = document;
    const [instances, subshapes] = selection.size <= 2 ? await Promise.all([selection.instances(), selection.subshapes()]) : [[], []];
    const whole = instances.filter(own => !subshapes.some(subshape => subshape.instance === own));
    const [first, second, third]: Item[] = [...subshapes, ...whole];
    if (!first || third) return refill(ofSelection, hint('Select one thing for its size, or two for their distance.'));
    const triangles = (await Promise.all(whole.map(own => own.facts()))).reduce((sum, own) => sum + own.triangleCount, 0);
    if (triangles > MAX_PROMPT_TRIANGLES && !isAsked) return refill(ofSelection, button('Measure', workspace.action(() => showSelection(true))));
    const readings = document.measure(first, second).then(own => listed(Object.values(own)));
    refill(ofSelection, await readings.catch((error: Error) => hint(`There are none, since ${error.message}.`)));
  };

  const refresh = () => {
    TOOLS.forEach(([kind], index) => (buttons[index]!.ariaPressed = String(workspace.tool === kind)));
    help.textContent = TOOLS.find(([kind]) => kind === workspace.tool)?.[3] ?? 'Choose a tool, and then a place on the model.';
    const list = listed(view.measurements.toReversed());
    if (list.textContent !== taken.textContent) refill(taken, list);
    return showSelection(false);
  };

  const panel = element(
    'section',
    {},
    element('div', { className: 'tools' }, ...buttons),
    help,
    taken,
    heading('Of the selection'),
    field('Select', choice(SELECTING, 'parts', select)),
    ofSelection,
  );
  return { element: panel, triggers: ['change', 'selection', 'view', 'tool'], refresh };
}
