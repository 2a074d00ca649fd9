import { type Child, element } from '../package/element/dom.ts';
import { iconButton } from './widgets.ts';

/** Shows a modal dialog in place of any other. */
export function showDialog(title: string, ...children: Child[]): HTMLDialogElement {
  document.querySelector('dialog')?.close();
  const top = element('div', { className: 'title' }, element('h1', {}, title), iconButton('x', 'Close', () => dialog.close()));
  const dialog: HTMLDialogElement = element('dialog', { ariaLabel: title, onclose: () => dialog.remove() }, top, ...children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
