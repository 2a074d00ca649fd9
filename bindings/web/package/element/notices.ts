// What a viewer says over its picture: progress, and messages.

import { element, fill } from './dom.ts';
import type { Progress } from '../types.ts';

export interface Action {
  label: string;
  run(): void;
}

export class Notices {
  readonly element = element('div', { className: 'notices' });
  readonly #message = element('div', { className: 'notice', role: 'alert' });
  readonly #loading = element('div', { className: 'notice loading', role: 'status' });

  constructor() {
    fill(this.element, this.#loading, this.#message);
  }

  /** Shows a message until one of its actions is chosen. */
  say(text: string, actions: Action[] = [{ label: 'Dismiss', run() {} }]): void {
    const buttons = actions.map(({ label, run }) => element('button', { type: 'button', onclick: () => (this.clear(), run()) }, label));
    this.clear();
    fill(this.#message, element('p', {}, text), ...buttons);
  }

  /** As `say`, but the progress does not show meanwhile. */
  ask(text: string, actions: Action[]): void {
    this.say(text, actions);
    this.#loading.hidden = true;
  }

  clear(): void {
    this.#loading.hidden = false;
    fill(this.#message);
  }

  /** Returns the function that moves the bar. */
  startLoading(name: string, cancel: () => void): (progress: Progress) => void {
    const text = element('p', {}, `Opening ${name}`);
    const bar = element('progress', { ariaLabel: `Opening ${name}` });
    fill(this.#loading, text, bar, element('button', { type: 'button', onclick: cancel }, 'Cancel'));
    return ({ stage, fraction }) => {
      const words = `${stage === 'download' ? 'Downloading' : 'Opening'} ${name}`;
      if (text.textContent !== words) text.textContent = words;
      if (fraction === null) bar.removeAttribute('value');
      else bar.value = fraction;
    };
  }

  endLoading(): void {
    fill(this.#loading);
  }
}
