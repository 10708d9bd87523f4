/** An element of index.html. */
export function element<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Replaces the buttons of a fieldset, which is hidden if there are none. */
export function setButtons(id: string, actions: [label: string, act: () => void][]): void {
  const group = element(id, HTMLFieldSetElement);
  for (const button of group.querySelectorAll("button")) button.remove();
  group.append(...actions.map(([label, onclick]) => create("button", { onclick }, label)));
  group.hidden = actions.length === 0;
}
