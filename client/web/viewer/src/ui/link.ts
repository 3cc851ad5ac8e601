import { Client, type Dial, Disconnected, messageOf, protocol } from "@cairn/client";

import { nameInAddress, takeToken } from "../address.js";
import { ignoreRequestFailure } from "../poll.js";
import { byId, setText } from "./dom.js";
import { TokenPrompt } from "./token_prompt.js";

const RETRY_MS = 2000;
const TOKEN_KEY = "cairn-token";
const NAME_KEY = "cairn-name";
const LONGEST_NAME_BYTES = 64;
const NOT_ACCEPTED = "The server did not accept that token.";
// The second is for a token so long that the Hello is too large.
const TOKEN_FAULTS = [protocol.Goodbye_Reason.BAD_TOKEN, protocol.Goodbye_Reason.TOO_LARGE];

/** It stays until it is replaced. With no text, it is hidden. */
export function showNotice(text: string, offersReconnection = false): void {
  setText("notice-text", text);
  byId("notice", HTMLElement).hidden = text === "";
  byId("reconnect", HTMLElement).hidden = !offersReconnection;
}

/** Keeps the page connected, says when it is not, and asks for a token when one is needed. */
export class Link {
  readonly #prompt = new TokenPrompt(
    (token) => void this.#try(token),
    () => this.#endTrial(),
  );
  #token = withStorage((storage) => storage.getItem(TOKEN_KEY)) ?? "";
  #name = nameInAddress() ?? withStorage((storage) => storage.getItem(NAME_KEY)) ?? undefined;
  #retryTimer?: ReturnType<typeof setTimeout>;
  /** A second connection, on which a new token is tried. */
  #trial?: Client;

  constructor(
    private readonly client: Client,
    private readonly dial: Dial,
  ) {
    client.on("connected", () => {
      showNotice("");
      withStorage((storage) => storage.setItem(TOKEN_KEY, this.#token));
    });
    client.on("disconnected", (why, retrying) => this.#explain(why, retrying));
    byId("role", HTMLElement).addEventListener("click", () => this.#prompt.ask("Another token may allow you more."));
    byId("reconnect", HTMLElement).addEventListener("click", () => this.#connect());
    addEventListener("hashchange", () => {
      const token = takeToken();
      if (token !== undefined) void this.#try(token);
    });
  }

  /** With the token from the page's address, if it had one. */
  start(token: string | undefined): void {
    const rivalsKeptOne = token !== undefined && this.#token !== "" && token !== this.#token;
    this.#connect(rivalsKeptOne ? this.#token : token);
    if (rivalsKeptOne) void this.#try(token);
  }

  /** Absent until the player has been asked. */
  get name(): string | undefined {
    return this.#name;
  }

  /** Resolves once the server knows the page by that name. */
  async rename(name: string): Promise<void> {
    const isNew = fitted(name) !== fitted(this.#name);
    this.#name = name;
    withStorage((storage) => storage.setItem(NAME_KEY, name));
    if (!isNew) return;
    const welcome = this.#open();
    showNotice("");
    await welcome;
  }

  /** The page's connection and token are given up only for a token that the server has taken. */
  async #try(token: string): Promise<void> {
    this.#endTrial();
    const trial = (this.#trial = new Client(this.dial, { reconnect: false }));
    try {
      await trial.connect(token);
      this.#endTrial();
      this.#prompt.close();
      this.#connect(token);
    } catch (error) {
      if (this.#trial !== trial) return;
      const isWrong = error instanceof Disconnected && TOKEN_FAULTS.some((reason) => reason === error.reason);
      const why = isWrong ? NOT_ACCEPTED : `That token could not be tried: ${messageOf(error)}.`;
      this.#prompt.ask(this.client.connected ? `${why} You are still connected.` : why);
    }
  }

  #endTrial(): void {
    const trial = this.#trial;
    this.#trial = undefined;
    trial?.close();
  }

  #connect(token = this.#token): void {
    this.#token = token;
    this.#open().catch(ignoreRequestFailure);
    showNotice("Connecting…");
  }

  #open(): Promise<protocol.Welcome> {
    const welcome = this.client.connect(this.#token, fitted(this.#name));
    // After, since closing the last connection sets it.
    clearTimeout(this.#retryTimer);
    return welcome;
  }

  #explain(why: Disconnected, retrying: boolean): void {
    showNotice(`Disconnected: ${why.message}.${why.lasting ? "" : " Reconnecting…"}`, why.lasting);
    if (why.reason === protocol.Goodbye_Reason.BAD_TOKEN) {
      this.#prompt.ask(this.#token ? NOT_ACCEPTED : "This server needs a token.");
    }
    // The client retries by itself only once it has been connected.
    if (!why.lasting && !retrying)
      this.#retryTimer = setTimeout(() => void this.#open().catch(ignoreRequestFailure), RETRY_MS);
  }
}

/** As much of a name as the server takes, cut between letters. */
function fitted(name = ""): string {
  const plain = name.replace(/\p{Cc}/gu, "").trim();
  return plain.slice(0, new TextEncoder().encodeInto(plain, new Uint8Array(LONGEST_NAME_BYTES)).read);
}

/** The tab's own storage lets a reload keep its token. A browser may forbid it. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
