// The viewer as an anywidget. `pleach/_notebook.py` of the Python package is the other end.

import { element } from '../package/dom.ts';
import { type Document, type Item, type SubshapeKind, setWasm } from '../package/index.ts';

/** A path, with the kind, the body and the id of a subshape. */
type Selected = [string] | [string, SubshapeKind, string, string];

interface Traits {
  wasm: DataView<ArrayBuffer>;
  model: DataView<ArrayBuffer>;
  name: string;
  height: number;
  selected: Selected[];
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
  setWasm(async () => new Response(new Blob([model.get('wasm')]).stream().pipeThrough(new DecompressionStream('gzip'))));
  const viewer = element('pleach-viewer');
  viewer.style.height = `${model.get('height')}px`;
  const theme = document.body.dataset['jpThemeLight'];
  if (theme) viewer.setAttribute('theme', theme === 'true' ? 'light' : 'dark');
  // JupyterLab would take the right button and the arrow keys.
  Object.assign(viewer.dataset, { jpSuppressContextMenu: '', lmSuppressShortcuts: '' });
  viewer.addEventListener('contextmenu', event => event.stopPropagation());

  /** What was last sent or shown, so that neither side echoes the other. */
  let agreed = '';
  let isShowing = 0;
  const show = async () => {
    const [own, selected] = [viewer.document, model.get('selected')];
    if (!own || agreed === (agreed = JSON.stringify(selected))) return;
    isShowing++;
    try {
      await own.selection.set((await Promise.all(selected.map(entry => itemOf(own, entry)))).flat());
    } finally {
      isShowing--;
    }
  };
  viewer.addEventListener('load', () => ((agreed = ''), show()));
  viewer.addEventListener('selectionchange', async () => {
    if (isShowing) return;
    const selected = await selectedIn(viewer.document!);
    agreed = JSON.stringify(selected);
    model.set('selected', selected);
    model.save_changes();
  });
  model.on('change:selected', show);
  el.append(viewer);
  // The viewer shows any error.
  viewer.open(model.get('model'), { name: model.get('name'), journal: false }).catch(() => {});
  return () => {
    model.off('change:selected', show);
    viewer.remove();
  };
}

export default { render };
