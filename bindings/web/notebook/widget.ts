// The viewer as an anywidget. `pleach/notebook.py` of the Python package is the other end.

import { element } from '../package/element/dom.ts';
import { type Document, type Item, type SubshapeKind, setWasm } from '../package/index.ts';
import { type Look, applyLook, lookOf } from '../package/look.ts';

/** A path, with the kind, the body and the id of a subshape. */
type Selected = [string] | [string, SubshapeKind, string, string];

interface Traits {
  _wasm: DataView<ArrayBuffer>;
  _model: DataView<ArrayBuffer>;
  _name: string;
  _height: number;
  _look: Look | null;
  _selected: Selected[];
}

interface Model {
  get<K extends keyof Traits>(key: K): Traits[K];
  set<K extends keyof Traits>(key: K, value: Traits[K]): void;
  save_changes(): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
}

async function selectedIn({ selection }: Document): Promise<Selected[]> {
  const [instances, subshapes] = await Promise.all([selection.instances(), selection.subshapes()]);
  const partial = new Set(subshapes.map(own => own.instance));
  return [
    ...instances.filter(own => !partial.has(own)).map((own): Selected => [own.path]),
    ...subshapes.map((own): Selected => [own.instance.path, own.kind, own.body, own.id]),
  ];
}

async function itemOf(document: Document, [path, kind, body, id]: Selected): Promise<Item[]> {
  const instance = await document.find(path);
  if (!kind) return [instance];
  const all = await instance[({ face: 'faces', edge: 'edges', vertex: 'vertices' } as const)[kind]]();
  return all.filter(own => own.body === body && own.id === id);
}

function render({ model, el }: { model: Model; el: HTMLElement }): () => void {
  // Each widget runs a copy of this script. The first copy defines the element, and so compiles the module for all.
  setWasm(async () => new Response(new Blob([model.get('_wasm')]).stream().pipeThrough(new DecompressionStream('gzip'))));
  const viewer = element('pleach-viewer');
  viewer.style.height = `${model.get('_height')}px`;
  const theme = document.body.dataset['jpThemeLight'];
  if (theme) viewer.setAttribute('theme', theme === 'true' ? 'light' : 'dark');
  // JupyterLab would take the right button and the arrow keys.
  Object.assign(viewer.dataset, { jpSuppressContextMenu: '', lmSuppressShortcuts: '' });
  viewer.addEventListener('contextmenu', event => event.stopPropagation());

  /** What was last sent or shown, so that neither side echoes the other. */
  let agreed = '';
  /** While the viewer catches up with Python, its selection is not the user's, or is of the last model. */
  let behind = 0;
  const catchUp = (work: () => Promise<unknown>) => async () => {
    behind++;
    // The viewer shows any error of opening, and a selection of the next model is shown with that.
    await work().catch(() => {});
    behind--;
  };
  const select = catchUp(async () => {
    const [own, selected] = [await viewer.ready, model.get('_selected')];
    if (agreed === (agreed = JSON.stringify(selected))) return;
    await own.selection.set((await Promise.all(selected.map(entry => itemOf(own, entry)))).flat());
  });
  const open = catchUp(async () => {
    const look = viewer.view ? await lookOf(viewer.view) : model.get('_look');
    await viewer.open(model.get('_model'), { name: model.get('_name'), journal: false });
    if (look) await applyLook(viewer.view!, look);
  });
  viewer.addEventListener('load', () => ((agreed = ''), select()));
  viewer.addEventListener('selectionchange', async () => {
    if (behind) return;
    const selected = await selectedIn(viewer.document!);
    agreed = JSON.stringify(selected);
    model.set('_selected', selected);
    model.save_changes();
  });
  model.on('change:_selected', select);
  model.on('change:_model', open);
  el.append(viewer);
  void open();
  return () => {
    model.off('change:_selected', select);
    model.off('change:_model', open);
    viewer.remove();
  };
}

export default { render };
