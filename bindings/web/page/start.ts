// The screen that shows while no model does.

import { element } from '../package/element/dom.ts';
import { type PleachViewer, type Work, abandoned } from '../package/index.ts';
import { chooseFiles } from './files.ts';
import { button, facts, heading, hint, refill, row } from './widgets.ts';

const MOUSE = [['Orbit', 'Drag'], ['Pan', 'Middle drag, or Shift+right drag'], ['Zoom', 'Wheel']] as const;
const TOUCH = [['Orbit', 'One finger'], ['Pan', 'Two fingers'], ['Zoom', 'Pinch']] as const;

export function createStartScreen(viewer: PleachViewer, openSample: () => void): { element: HTMLElement; refresh(): Promise<void> } {
  const unsaved = element('div', { className: 'unsaved' });
  const offer = (work: Work) => {
    const when = work.time.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
    const detail = [work.isSaved && 'Downloaded', work.lastStep, when].filter(Boolean).join(' · ');
    const recover = button('Recover', () => viewer.open(work).catch(() => {}));
    const discard = button('Discard', () => work.discard().then(refresh));
    for (const own of [recover, discard]) own.ariaLabel = `${own.textContent} ${work.name}`;
    return row(element('div', { className: 'grow' }, element('strong', {}, work.name), hint(detail)), recover, discard);
  };
  const refresh = async () => {
    const all = await abandoned();
    refill(unsaved, all.length > 0 && heading('Work that this browser has kept'), ...all.map(offer));
  };
  const choose = Object.assign(button('Choose a model', () => chooseFiles(viewer), 'folderOpen'), { className: 'primary' });
  const card = element(
    'div',
    { className: 'card' },
    element('h1', {}, 'Pleach'),
    element('p', {}, 'Drop a model here, with its side files or its folder. Nothing leaves this device.'),
    row(choose, button('Open the sample', openSample, 'boxes')),
    hint('STEP, glTF, GLB, 3MF, STL, OBJ, PLY and .pleach'),
    unsaved,
    heading('Looking around'),
    facts([...(matchMedia('(pointer: coarse)').matches ? TOUCH : MOUSE)]),
  );
  return { element: element('div', { className: 'start' }, card), refresh };
}
