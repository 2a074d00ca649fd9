// Choosing and dropping files.

import { element } from '../package/element/dom.ts';
import type { PleachViewer } from '../package/index.ts';
import { leave, showDialog } from './dialog.ts';
import { button, hint } from './widgets.ts';

const MODEL = /\.(pleach|step|stp|stpz|p21|gltf|glb|3mf|stl|obj|ply)$/i;
const MAX_FILES = 10_000;
const MAX_OFFERED = 200;

/** Files by their paths. */
type Files = Map<string, File>;

export function chooseFiles(viewer: PleachViewer): void {
  // Without `accept`, since a phone greys out the types that it does not know.
  const input = element('input', { type: 'file', multiple: true });
  input.addEventListener('change', () => openFiles(viewer, new Map(Array.from(input.files!, file => [file.name, file]))));
  input.click();
}

export function acceptDrops(viewer: PleachViewer): void {
  const mark = (isOver: boolean) => document.body.classList.toggle('dropping', isOver);
  addEventListener('dragover', event => {
    if (mark(event.dataTransfer?.types.includes('Files') ?? false)) event.preventDefault();
  });
  addEventListener('dragleave', () => mark(false));
  addEventListener('drop', async event => {
    mark(false);
    const items = [...event.dataTransfer!.items].filter(item => item.kind === 'file');
    if (!items.length) return;
    event.preventDefault();
    const files: Files = new Map();
    try {
      await Promise.all(items.map(item => collect(item.webkitGetAsEntry() ?? item.getAsFile()!, files)));
      openFiles(viewer, files);
    } catch (error) {
      viewer.say(`What was dropped cannot be read: ${(error as Error).message}`);
    }
  });
}

async function collect(entry: FileSystemEntry | File, files: Files): Promise<void> {
  if (files.size > MAX_FILES) throw new Error(`it has more than ${MAX_FILES} files`);
  if (entry instanceof File) {
    files.set(entry.name, entry);
  } else if (entry.isFile) {
    files.set(entry.fullPath.slice(1), await new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle)));
  } else {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    for (let batch; (batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle))).length; ) {
      for (const child of batch) await collect(child, files);
    }
  }
}

function openFiles(viewer: PleachViewer, files: Files): void {
  const open = (path: string) => {
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    const below = [...files].filter(([own]) => own.startsWith(folder));
    const sideFiles = new Map(below.map(([own, file]) => [own.slice(folder.length), file]));
    // The viewer shows any error.
    void leave(viewer.document, () => viewer.open(files.get(path)!, { sideFiles }).catch(() => {}));
  };
  const paths = [...files.keys()].toSorted();
  const models = paths.filter(path => MODEL.test(path));
  if (models.length > 1) {
    const offers = models.slice(0, MAX_OFFERED).map(path => button(path, () => (dialog.close(), open(path))));
    const dialog = showDialog('Which model?', hint('The others serve as its side files.'), element('div', { className: 'list' }, ...offers));
  } else if (paths.length) {
    open(models[0] ?? paths[0]!);
  }
}
