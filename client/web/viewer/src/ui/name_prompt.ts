import { byId } from "./dom.js";

/** The dialog that asks a player with no JWT for a name. */
export class NamePrompt {
  readonly #dialog = byId("name-prompt", HTMLDialogElement);

  constructor(onName: (name: string) => void) {
    byId("name-form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.#dialog.close();
      onName(byId("name", HTMLInputElement).value);
    });
    byId("name-cancel", HTMLElement).addEventListener("click", () => this.#dialog.close());
  }

  ask(): void {
    if (!this.#dialog.open) this.#dialog.showModal();
  }
}
