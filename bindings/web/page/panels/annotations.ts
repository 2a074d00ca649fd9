// Dimensions, notes and tolerances.

import { element } from '../../package/element/dom.ts';
import type { Annotation } from '../../package/index.ts';
import { button, checkbox, hint, refill } from '../widgets.ts';
import type { Panel, Workspace } from '../workspace.ts';

const PAGE = 300;

export function annotationsPanel(workspace: Workspace): Panel {
  const { document, view } = workspace;
  const list = element('div', { className: 'list' });
  const show = checkbox('Show in the model', true, workspace.action(isShown => view.showOverlay('annotations', isShown)));
  let focused: string | null = null;
  let limit = PAGE;

  const entryOf = ({ id, name, text }: Annotation) => {
    const focus = workspace.action(async () => {
      focused = focused === id ? null : id;
      for (const own of list.querySelectorAll('[aria-pressed]')) own.ariaPressed = String(own === entry && focused !== null);
      await Promise.all([view.showAnnotations(focused), view.focusAnnotation(focused)]);
    });
    const entry = Object.assign(button(text || name, focus), { className: 'entry', title: name, ariaPressed: String(id === focused) });
    return entry;
  };

  const refresh = async () => {
    const all = await document.annotations();
    show.hidden = !all.length;
    refill(
      list,
      hint(all.length ? 'Choose one to see it alone, and again to see all.' : 'The model has no dimensions, notes or tolerances.'),
      ...all.slice(0, limit).map(entryOf),
      all.length > limit && button('List more', workspace.action(() => ((limit += PAGE), refresh()))),
    );
  };
  return { element: element('section', {}, show, list), triggers: ['change'], refresh };
}
