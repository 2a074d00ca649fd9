// Section planes.

import { element } from '../../package/element/dom.ts';
import type { Bounds, Plane, Vector } from '../../package/index.ts';
import { button, formatNumber, hint, iconButton, refill, row } from '../widgets.ts';
import type { Panel, Workspace } from '../workspace.ts';

const AXES = ['X', 'Y', 'Z'];
const HELP_TO_CUT = 'Cut the model across an axis, through the middle of the selection.';
const HELP_TO_MOVE = 'A plane can also be dragged by its handles.';

const vectorOf = (component: (axis: 0 | 1 | 2) => number): Vector => [component(0), component(1), component(2)];
const dot = (first: Vector, second: Vector) => first.reduce((sum, own, axis) => sum + own * second[axis]!, 0);

/** The normal or its opposite, so that flipping a plane leaves its place as it reads. */
function directionOf({ normal }: Plane): Vector {
  const sign = Math.sign(normal.reduce((most, own) => (Math.abs(own) > Math.abs(most) ? own : most)));
  return vectorOf(axis => normal[axis] * sign);
}

export function sectionsPanel(workspace: Workspace): Panel {
  const { document, view } = workspace;
  const list = element('div');
  let controls: ReturnType<typeof controlsOf>[] = [];
  let bounds: Bounds | null | undefined;
  workspace.on(['change'], () => (bounds = undefined));

  const change = workspace.latest((index: number, make: (plane: Plane) => Plane[]) =>
    view.setSections(view.sections.flatMap((plane, own) => (own === index ? make(plane) : plane))),
  );

  /** Through the middle of the active item, and facing the camera. */
  const add = workspace.action(async (across: 0 | 1 | 2) => {
    const [box, { eye, target }] = await Promise.all([(document.selection.active ?? document.root).bounds(), view.camera()]);
    const point = vectorOf(axis => (box ? (box.min[axis] + box.max[axis]) / 2 : 0));
    const normal = vectorOf(axis => (axis === across ? Math.sign(target[axis] - eye[axis]) || 1 : 0));
    await view.setSections([...view.sections, { point, normal }]);
  });

  function controlsOf(index: number) {
    const name = `section ${index + 1}`;
    const moveTo = (place: number) =>
      change(index, plane => {
        const along = directionOf(plane);
        return [{ ...plane, point: vectorOf(axis => plane.point[axis] + along[axis] * (place - dot(plane.point, along))) }];
      });
    const title = element('strong', { className: 'grow' });
    const number = element('input', { type: 'number', step: 'any', ariaLabel: `Place of ${name}` });
    const slider = element('input', { type: 'range', step: 'any', ariaLabel: `Slide ${name}` });
    number.addEventListener('change', () => number.value && moveTo(number.valueAsNumber));
    slider.addEventListener('input', () => moveTo(slider.valueAsNumber));
    const flip = () => change(index, plane => [{ ...plane, normal: vectorOf(axis => -plane.normal[axis]) }]);
    const buttons = [iconButton('arrowLeftRight', `Flip ${name}`, flip), iconButton('x', `Remove ${name}`, () => change(index, () => []))];
    return {
      element: element('div', { className: 'plane' }, row(title, number, ...buttons), slider),
      show(plane: Plane, { min, max }: Bounds) {
        const along = directionOf(plane);
        const end = (low: Vector, high: Vector) => dot(along, vectorOf(axis => (along[axis] > 0 ? low : high)[axis]));
        const axis = AXES[along.findIndex(own => own > 1 - 1e-9)];
        title.textContent = axis ? `Across ${axis}` : 'Oblique';
        Object.assign(slider, { min: end(min, max), max: end(max, min) });
        if (!slider.matches(':active')) slider.valueAsNumber = dot(plane.point, along);
        number.value = formatNumber(dot(plane.point, along), 6);
      },
    };
  }

  const refresh = async () => {
    if (view.sections.length && bounds === undefined) bounds = await document.root.bounds();
    if (controls.length !== view.sections.length || !list.hasChildNodes()) {
      controls = view.sections.map((_, index) => controlsOf(index));
      refill(list, ...controls.map(own => own.element), hint(controls.length ? HELP_TO_MOVE : HELP_TO_CUT));
    }
    view.sections.forEach((plane, index) => controls[index]!.show(plane, bounds ?? { min: plane.point, max: plane.point }));
  };

  const buttons = ([0, 1, 2] as const).map(axis =>
    Object.assign(button(`Across ${AXES[axis]}`, () => add(axis)), { ariaLabel: `Cut across ${AXES[axis]}` }),
  );
  return { element: element('section', {}, element('div', { className: 'tools three' }, ...buttons), list), triggers: ['change', 'view'], refresh };
}
