// Who gets a key: the viewer, or the control that has the focus.

const LIST_OPENERS = ["Enter", " ", "Tab", "Shift", "F4"];

/** Whether a key press is the viewer's, and not the browser's, a list's or a text field's. */
export function isShortcut({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const isListsOwn = target instanceof HTMLSelectElement && target === document.activeElement;
  const isTyping = target instanceof Element && target.closest("dialog[open]");
  return !isListsOwn && !isTyping && !ctrlKey && !metaKey && !altKey;
}

/**
 * A list keeps the focus once it closes, and no event tells that it was dismissed. So a closed one gives the focus up
 * at the first key that is the viewer's. If the keyboard brought the focus there, the arrows stay the list's.
 */
export function takeKeysFromClosedLists(): void {
  let clicked: EventTarget | null = null;
  addEventListener("pointerdown", ({ target }) => {
    clicked = (target instanceof HTMLLabelElement && target.control) || target;
  });
  addEventListener("focusin", ({ target }) => {
    if (target !== clicked) clicked = null;
  });
  const onKey = (event: KeyboardEvent) => {
    const { target, key, ctrlKey, metaKey, altKey } = event;
    if (key === "Tab") clicked = null;
    if (!(target instanceof HTMLSelectElement) || isOpen(target)) return;
    if (ctrlKey || metaKey || altKey || LIST_OPENERS.includes(key)) return;
    if (key.length > 1 && key !== "Escape" && !(target === clicked && key.startsWith("Arrow"))) return;
    // Or the key would also choose from the list.
    event.preventDefault();
    target.blur();
  };
  addEventListener("keydown", onKey, { capture: true });
}

/** Most browsers keep an open list's keys from the page anyway. */
function isOpen(list: HTMLSelectElement): boolean {
  return CSS.supports("selector(:open)") && list.matches(":open");
}
