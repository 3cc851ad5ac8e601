import { byId, setText } from "./dom.js";

/** The dialog that asks for a token. It stays open while one is tried, so that a mistake can be mended. */
export class TokenPrompt {
  readonly #dialog = byId("token-prompt", HTMLDialogElement);

  constructor(onToken: (token: string) => void, onCancel: () => void) {
    const field = byId("token", HTMLInputElement);
    byId("token-form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      field.focus();
      field.select();
      setText("token-reason", "Trying that token…");
      onToken(field.value.trim());
    });
    this.#dialog.addEventListener("cancel", onCancel);
    this.#dialog.addEventListener("close", () => (field.value = ""));
    byId("token-cancel", HTMLElement).addEventListener("click", () => {
      this.close();
      onCancel();
    });
  }

  ask(reason: string): void {
    setText("token-reason", reason);
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  close(): void {
    this.#dialog.close();
  }
}
