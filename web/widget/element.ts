type Attributes = Record<string, string | undefined>;
export type Child = Node | string | false | null | undefined;

/** Strings become text nodes. Nothing in the widget parses HTML, which also suits a page that demands Trusted Types. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value !== undefined) made.setAttribute(name, value);
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

export function button(attributes: Attributes, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element('button', { type: 'button', ...attributes }, ...children);
  made.onclick = onClick;
  return made;
}

/** Leaves equal text alone, or a screen reader would say it again. */
export function setText(target: Element, text = ''): void {
  if (target.textContent !== text) target.textContent = text;
}
