import { type Child, element, fill } from '../package/element/dom.ts';
import { type Icon, icon } from './icons.ts';

const FOCUSABLE = 'button, input, select';

export function button(label: string, onclick: () => unknown, picture?: Icon): HTMLButtonElement {
  return element('button', { type: 'button', onclick: () => void onclick() }, picture && icon(picture), label);
}

export function iconButton(picture: Icon, label: string, onclick: () => unknown): HTMLButtonElement {
  return element('button', { type: 'button', className: 'icon', ariaLabel: label, title: label, onclick: () => void onclick() }, icon(picture));
}

export function field(label: string, control: HTMLElement): HTMLLabelElement {
  return element('label', { className: 'field' }, element('span', {}, label), control);
}

export function checkbox(label: string, checked: boolean, onChange: (isChecked: boolean) => unknown): HTMLLabelElement {
  const input = element('input', { type: 'checkbox', checked, onchange: () => void onChange(input.checked) });
  return element('label', { className: 'check' }, input, label);
}

export function choice<T extends string>(labels: Record<T, string>, value: T, onChange: (value: T) => unknown): HTMLSelectElement {
  const options = Object.entries<string>(labels).map(([own, label]) => element('option', { value: own, selected: own === value }, label));
  const select = element('select', { onchange: () => void onChange(select.value as T) }, ...options);
  return select;
}

export function form(submit: () => unknown, ...children: Child[]): HTMLFormElement {
  const own = element('form', {}, ...children);
  own.addEventListener('submit', event => {
    event.preventDefault();
    submit();
  });
  return own;
}

export function row(...children: Child[]): HTMLDivElement {
  return element('div', { className: 'row' }, ...children);
}

export function heading(text: string): HTMLHeadingElement {
  return element('h2', {}, text);
}

export function hint(text: string): HTMLParagraphElement {
  return element('p', { className: 'hint' }, text);
}

/** Leaves out the facts that have no value. */
export function facts(entries: (readonly [string, string | false | null | undefined])[]): HTMLDListElement {
  const given = entries.filter(([, value]) => value);
  return element('dl', {}, ...given.flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]));
}

/** Replaces an element's children, and keeps the focus on the control that takes the place of the focused one. */
export function refill(parent: Element, ...children: Child[]): void {
  const focused = [...parent.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement!);
  const controls = fill(parent, ...children).querySelectorAll<HTMLElement>(FOCUSABLE);
  if (focused >= 0) (controls[Math.min(focused, controls.length - 1)] ?? parent.closest<HTMLElement>('[tabindex]'))?.focus();
}

export function formatNumber(value: number, digits = 4): string {
  return value.toLocaleString('en', { maximumSignificantDigits: digits, useGrouping: false });
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
