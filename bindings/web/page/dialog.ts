import { type Child, element } from '../package/element/dom.ts';
import type { Document } from '../package/index.ts';
import { button, hint, iconButton } from './widgets.ts';

/** Shows a modal dialog in place of any other. */
export function showDialog(title: string, ...children: Child[]): HTMLDialogElement {
  document.querySelector('dialog')?.close();
  const top = element('div', { className: 'title' }, element('h1', {}, title), iconButton('x', 'Close', () => dialog.close()));
  const dialog: HTMLDialogElement = element('dialog', { ariaLabel: title, onclose: () => dialog.remove() }, top, ...children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Leaves a document, but asks first if the browser cannot keep its unsaved work. */
export async function leave(document: Document | null, proceed: () => unknown): Promise<void> {
  if (!document?.isModified || (await document.syncJournal())) return void proceed();
  const dialog = showDialog(
    'Lose the unsaved work?',
    hint(`This browser could not keep the work on ${document.name}. Stay to save or export it.`),
    button('Stay', () => dialog.close()),
    button('Lose the work', () => (dialog.close(), proceed())),
  );
}
