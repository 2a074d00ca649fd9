// Saving and exporting, as downloads.

import { element } from '../package/element/dom.ts';
import { lookOf } from '../package/look.ts';
import { webPage } from './bundle.ts';
import { showDialog } from './dialog.ts';
import { button, checkbox, choice, field, heading, hint, row } from './widgets.ts';
import type { Workspace } from './workspace.ts';

const FORMATS = { step: 'STEP', glb: 'GLB', '3mf': '3MF', stl: 'STL', obj: 'OBJ', ply: 'PLY', pleach: 'Pleach, without history' };
/** A browser reads a download's URL some time after the click. */
const URL_LIFE = 60_000;

export function download(...files: File[]): void {
  for (const file of files) {
    const href = URL.createObjectURL(file);
    element('a', { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), URL_LIFE);
  }
}

export function showSaveDialog(workspace: Workspace): void {
  const { document, view } = workspace;
  let format: keyof typeof FORMATS = 'step';
  let isPartial = false;
  const exported = async (extension: string) => {
    const instances = isPartial ? await workspace.selected() : undefined;
    const { files, warnings } = await document.export(document.fileName(extension), { instances });
    if (warnings.length) workspace.say(`${files[0]!.name}:\n${warnings.join('\n')}`);
    return files;
  };
  const page = async () => {
    const [model] = await exported('pleach');
    return [new File([await webPage(model!, { name: model!.name, look: await lookOf(view) })], document.fileName('html'))];
  };
  const status = element('p', { className: 'hint', role: 'status' });
  const offer = (label: string, make: () => Promise<File[]>) =>
    button(label, async () => {
      if (status.textContent) return;
      status.textContent = 'Writing…';
      await workspace.action(async () => download(...(await make())))();
      dialog.close();
    });
  const save = offer('Save the document', async () => [await document.save()]);
  Object.assign(save, { className: 'primary', autofocus: true });
  const dialog = showDialog(
    'Save or export',
    save,
    hint('A .pleach file with the undo history, for this page and the desktop editor.'),
    heading('Share without the history'),
    document.selection.size > 0 && checkbox('Only the selection', false, isChecked => (isPartial = isChecked)),
    offer('Save as web page', page),
    hint('One HTML file with this viewer and the model, hidden parts too. It opens without a network.'),
    row(field('Format', choice(FORMATS, format, own => (format = own))), offer('Export', () => exported(format))),
    heading('Other'),
    row(offer('Picture', async () => [await view.picture()]), offer('Parts list as CSV', async () => [await document.exportPartsList()])),
    status,
  );
}
