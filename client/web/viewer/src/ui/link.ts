import { type Client, type Disconnected, protocol } from "@cairn/client";

import { takeToken } from "../address.js";
import { ignoreRequestFailure } from "../poll.js";
import { byId, setText } from "./dom.js";

const RETRY_MS = 2000;
const TOKEN_KEY = "cairn-token";

/** It stays until it is replaced. With no text, it is hidden. */
export function showNotice(text: string, offersReconnection = false): void {
  setText("notice-text", text);
  byId("notice", HTMLElement).hidden = text === "";
  byId("reconnect", HTMLElement).hidden = !offersReconnection;
}

/** Keeps the page connected, says when it is not, and asks for a token when one is needed. */
export class Link {
  readonly #prompt = byId("token-prompt", HTMLDialogElement);
  #token = withStorage((storage) => storage.getItem(TOKEN_KEY)) ?? "";
  #retryTimer?: ReturnType<typeof setTimeout>;

  constructor(private readonly client: Client) {
    client.on("connected", () => {
      showNotice("");
      withStorage((storage) => storage.setItem(TOKEN_KEY, this.#token));
    });
    client.on("disconnected", (why, retrying) => this.#explain(why, retrying));

    const field = byId("token", HTMLInputElement);
    byId("token-form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.#prompt.close();
      this.connect(field.value.trim());
      field.value = "";
    });
    byId("token-cancel", HTMLElement).addEventListener("click", () => this.#prompt.close());
    byId("role", HTMLElement).addEventListener("click", () => this.#askForToken("Another token may allow you more."));
    byId("reconnect", HTMLElement).addEventListener("click", () => this.connect());
    addEventListener("hashchange", () => {
      const token = takeToken();
      if (token === undefined) return;
      this.#prompt.close();
      this.connect(token);
    });
  }

  connect(token = this.#token): void {
    this.#token = token;
    this.#dial();
    showNotice("Connecting…");
  }

  #dial(): void {
    this.client.connect(this.#token).catch(ignoreRequestFailure);
    // After, since closing the last connection sets it.
    clearTimeout(this.#retryTimer);
  }

  #explain(why: Disconnected, retrying: boolean): void {
    showNotice(`Disconnected: ${why.message}.${why.lasting ? "" : " Reconnecting…"}`, why.lasting);
    if (why.reason === protocol.Goodbye_Reason.BAD_TOKEN) {
      this.#askForToken(this.#token ? "The server did not accept that token." : "This server needs a token.");
    }
    // The client retries by itself only once it has been connected.
    if (!why.lasting && !retrying) this.#retryTimer = setTimeout(() => this.#dial(), RETRY_MS);
  }

  #askForToken(reason: string): void {
    setText("token-reason", reason);
    if (!this.#prompt.open) this.#prompt.showModal();
  }
}

/** The tab's own storage lets a reload keep its token. A browser may forbid it. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
