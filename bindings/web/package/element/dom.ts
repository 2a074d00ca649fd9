// Building elements. Strings become text nodes, so nothing from a model can become markup.

export type Child = Node | string | false | null | undefined;

type Properties<E> = Partial<Omit<E, 'innerHTML' | 'outerHTML' | 'style' | 'children' | 'part'>>;

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Properties<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

/** Replaces an element's children. */
export function fill<E extends Element>(parent: E, ...children: Child[]): E {
  parent.replaceChildren(...children.filter(child => typeof child === 'string' || child instanceof Node));
  return parent;
}

/** A sheet that is made in this way is allowed by any content security policy. */
export function adoptStyle(root: DocumentOrShadowRoot, css: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}
