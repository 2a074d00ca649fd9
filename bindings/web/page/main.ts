// The viewer page.

import { adoptStyle, element, fill } from '../package/element/dom.ts';
import { type Document, sample, setWasm } from '../package/index.ts';
import { applyLook } from '../package/look.ts';
import { embeddedModel, wasm } from './bundle.ts';
import { leave } from './dialog.ts';
import { acceptDrops, chooseFiles } from './files.ts';
import css from './page.css';
import { createStartScreen } from './start.ts';
import { showPanels } from './tabs.ts';
import { createToolbar } from './toolbar.ts';
import { counted, iconButton } from './widgets.ts';
import { Workspace } from './workspace.ts';

setWasm(wasm);
adoptStyle(document, css);

const viewer = element('pleach-viewer');
const start = createStartScreen(viewer, () => void viewer.show(sample(), 'Sample car').catch(() => {}));
const commands = element('div', { className: 'commands' });
const name = element('h1', { className: 'name' });
const status = element('footer', {}, element('span', { role: 'status' }));
const places = {
  tree: element('nav', { ariaLabel: 'Model' }),
  tabs: element('div', { className: 'tabs', role: 'tablist', ariaLabel: 'Panels' }),
  panels: element('div', { className: 'panels' }),
};
const close = iconButton('x', 'Close the model', () => leave(viewer.document, () => (viewer.document = null)));
const theme = iconButton('sunMoon', 'Switch between light and dark', () => {
  const isDark = (viewer.getAttribute('theme') ?? (matchMedia('(prefers-color-scheme: dark)').matches && 'dark')) === 'dark';
  viewer.setAttribute('theme', (document.documentElement.style.colorScheme = isDark ? 'light' : 'dark'));
});
theme.classList.add('minor');
close.classList.add('close');

let shown: { document: Document; life: AbortController } | undefined;

/** Follows the document that the viewer shows. */
function follow(): void {
  const before = shown;
  before?.life.abort();
  shown = viewer.document ? { document: viewer.document, life: new AbortController() } : undefined;
  void Promise.resolve(before?.document.release()).then(() => (shown ? undefined : start.refresh()));
  document.body.classList.toggle('empty', !shown);
  document.title = 'Pleach';
  for (const own of [commands, name, places.tree, places.tabs, places.panels]) fill(own);
  if (!shown) return;
  if (before?.document.isModified && !before.document.isAtRisk) {
    viewer.say(`The unsaved work on ${before.document.name} is kept. Close this model to recover it.`);
  }
  const { signal } = shown.life;
  const workspace = new Workspace(viewer);
  const toolbar = createToolbar(workspace);
  fill(commands, ...toolbar.buttons);
  addEventListener('keydown', toolbar.handleKey, { signal });
  showPanels(workspace, places, signal);
  const describe = () => {
    const { name: file, isModified, selection: { size, active } } = workspace.document;
    name.textContent = isModified ? `${file} •` : file;
    name.ariaLabel = name.title = isModified ? `${file}, not saved` : file;
    document.title = `${name.textContent} – Pleach`;
    status.firstChild!.textContent = active ? `Selected: ${size > 1 ? counted(size, 'item') : active.name}` : 'Nothing is selected.';
  };
  workspace.on(['change', 'selection'], describe);
  describe();
}

async function openFirst(): Promise<void> {
  const embedded = await embeddedModel();
  const query = new URLSearchParams(location.search);
  const source = embedded?.model ?? query.get('src');
  if (!source) return;
  // The viewer shows any error.
  const opened = await viewer.open(source, { name: embedded?.name ?? query.get('name') ?? undefined }).catch(() => {});
  if (opened && embedded) await applyLook(viewer.view!, embedded.look);
}

document.body.append(
  element('header', {}, iconButton('folderOpen', 'Open a model', () => chooseFiles(viewer)), commands, name, theme, close),
  places.tree,
  element('main', {}, fill(viewer, start.element)),
  element('aside', { ariaLabel: 'Inspector' }, places.tabs, places.panels),
  status,
);
viewer.addEventListener('load', follow);
viewer.addEventListener('unload', follow);
addEventListener('beforeunload', event => viewer.document?.isAtRisk && event.preventDefault());
acceptDrops(viewer);
follow();
void openFirst();
