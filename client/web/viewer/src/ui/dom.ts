export function byId<Type extends HTMLElement>(id: string, type: new () => Type): Type {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return found;
}

/** Strings among the children become text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function setText(id: string, text: string): void {
  const target = byId(id, HTMLElement);
  // A screen reader would say it again.
  if (target.textContent !== text) target.textContent = text;
}

/** With no text, the element is hidden. */
export function showText(id: string, text: string): void {
  setText(id, text);
  byId(id, HTMLElement).hidden = text === "";
}

/** Unlike `replaceChildren`, it leaves alone those that are in place, so the focus stays and a list stays open. */
export function setChildren(parent: Element, children: Element[]): void {
  for (const old of [...parent.children]) if (!children.includes(old)) old.remove();
  children.forEach((child, at) => {
    if (parent.children.item(at) !== child) parent.insertBefore(child, parent.children.item(at));
  });
}

export function cssColour(colour: number): string {
  return `#${colour.toString(16).padStart(6, "0")}`;
}

/** Whether fingers are the main way to point. */
export function hasTouch(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}
