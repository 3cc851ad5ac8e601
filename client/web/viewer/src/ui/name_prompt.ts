import { byId } from "./dom.js";

/** The dialog that asks a player with no JWT for a name. */
export class NamePrompt {
  readonly #dialog = byId("name-prompt", HTMLDialogElement);
  #answer?: (name: string | undefined) => void;

  constructor() {
    byId("name-form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.#close(byId("name", HTMLInputElement).value);
    });
    byId("name-cancel", HTMLElement).addEventListener("click", () => this.#close(undefined));
    // Esc gives no "cancel" on a page that has not been touched yet.
    this.#dialog.addEventListener("close", () => {
      if (!this.#dialog.open) this.#answer?.(undefined);
    });
  }

  /** Gives no name if the player declines. Only the last to ask is answered. */
  ask(): Promise<string | undefined> {
    if (!this.#dialog.open) this.#dialog.showModal();
    return new Promise((resolve) => (this.#answer = resolve));
  }

  #close(name: string | undefined): void {
    this.#dialog.close();
    this.#answer?.(name);
  }
}
