import type { Action } from "../game/actions.js";
import { byId, element, setChildren } from "./dom.js";
import { isShortcut } from "./keys.js";

/** The buttons and keys of a script's actions. */
export class ActionBar {
  readonly #row = byId("actions", HTMLElement);
  #actions: Action[] = [];
  /** By id. A button lasts as long as its action, and so keeps the focus and a press that has begun. */
  #buttons = new Map<string, HTMLButtonElement>();

  constructor(private readonly onPress: (action: Action) => void) {
    addEventListener("keydown", (event) => {
      if (isShortcut(event) && !event.repeat) this.#press(({ key }) => event.code === `Key${key}`);
    });
  }

  show(actions: Action[], chosen: Action | undefined): void {
    this.#actions = actions;
    this.#buttons = new Map(actions.map((action) => [action.id, this.#buttonFor(action, action.id === chosen?.id)]));
    setChildren(this.#row, [...this.#buttons.values()]);
    this.#row.hidden = actions.length === 0;
  }

  #buttonFor({ id, name, label, aimed, key }: Action, isChosen: boolean): HTMLButtonElement {
    const button = this.#buttons.get(id) ?? this.#newButton(id);
    [key, label].forEach((text, at) => {
      if (button.children[at].textContent !== text) button.children[at].textContent = text;
    });
    button.dataset.action = name;
    button.title = label;
    button.setAttribute("aria-label", label);
    button.setAttribute("aria-keyshortcuts", key);
    if (aimed) button.setAttribute("aria-pressed", String(isChosen));
    return button;
  }

  #newButton(id: string): HTMLButtonElement {
    const button = element("button", "", element("kbd", ""), element("bdi", ""));
    button.addEventListener("click", () => this.#press((action) => action.id === id));
    return button;
  }

  #press(isMeant: (action: Action) => boolean): void {
    const action = this.#actions.find(isMeant);
    if (action) this.onPress(action);
  }
}
