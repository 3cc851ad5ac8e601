import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";

import { Disconnected, Malformed, messageOf, Refused } from "./errors.js";
import { LARGEST_MESSAGE } from "./framing.js";
import {
  ClientMessageSchema,
  Refusal_Reason,
  type ServerMessage,
  ServerMessageSchema,
  type Welcome,
} from "./protocol.js";
import type { Dial, Transport } from "./transport.js";

export type RequestBody = NonNullable<MessageInitShape<typeof ClientMessageSchema>["body"]>;
export type RequestTerms = Pick<MessageInitShape<typeof ClientMessageSchema>, "expect" | "reportRemoved">;
export type ServerBody = ServerMessage["body"];
export type ReplyName = NonNullable<ServerBody["case"]>;
export type Reply<Name extends ReplyName> = Extract<ServerBody, { case: Name }>["value"];

export interface Credentials {
  token: string;
  name: string;
}

export interface SessionListener {
  welcomed(welcome: Welcome): void;
  streamed(body: ServerBody): void;
  /** Of a message that was told, and not requested. */
  refused(number: bigint): void;
  ended(why: Disconnected): void;
}

const PROTOCOL_VERSION = 1;
const CHECK_PERIOD_MS = 250;
/** A slower Welcome has more likely waited for the world to load. */
const LONGEST_ROUND_TRIP_MS = 500;

/** One connection: it says Hello, pairs requests with replies, and keeps itself alive. */
export class Session {
  readonly #transport: Transport;
  readonly #waiting = new Map<bigint, { resolve(body: ServerBody): void; reject(error: Error): void }>();
  readonly #timer = setInterval(() => this.#check(), CHECK_PERIOD_MS);
  #lastNumber = 0n;
  #state: "dialling" | "loading" | "open" | "ended" = "dialling";
  #pingPeriodMs = Infinity;
  #lastSentMs = 0;
  #roundTripMs = 0;
  // Counted in checks, since a process that was suspended has not listened for all the time that has passed.
  #silentChecks = 0;

  constructor(
    dial: Dial,
    credentials: Credentials,
    private readonly silenceMs: number,
    private readonly listener: SessionListener,
  ) {
    try {
      this.#transport = dial({
        opened: () => {
          this.#state = "loading";
          this.#send({ case: "hello", value: { version: PROTOCOL_VERSION, ...credentials, compactDeltas: true } });
        },
        received: (message) => this.#receive(message),
        closed: (why) => this.end(new Disconnected(why)),
      });
    } catch (error) {
      clearInterval(this.#timer);
      throw error;
    }
  }

  get open(): boolean {
    return this.#state === "open";
  }

  /** From Hello to Welcome. */
  get roundTripMs(): number {
    return this.#roundTripMs;
  }

  /** The number of the latest request. */
  get lastNumber(): bigint {
    return this.#lastNumber;
  }

  async request<Name extends ReplyName>(body: RequestBody, expected: Name, terms?: RequestTerms): Promise<Reply<Name>> {
    if (!this.open) throw new Disconnected("not connected");
    const reply = await new Promise<ServerBody>((resolve, reject) => {
      this.#waiting.set(this.#send(body, terms), { resolve, reject });
    });
    if (reply.case === "refusal") throw new Refused(reply.value.reason, reply.value.detail);
    if (reply.case !== expected)
      throw new Malformed(`expected ${expected}, and got ${reply.case ?? "an unknown reply"}`);
    return reply.value as Reply<Name>;
  }

  /** For what is answered only if it is refused. Gives its number. */
  tell(body: RequestBody): bigint {
    return this.#send(body);
  }

  end(why: Disconnected): void {
    if (this.#state === "ended") return;
    this.#state = "ended";
    clearInterval(this.#timer);
    this.#transport.close();
    for (const request of this.#waiting.values()) request.reject(why);
    this.#waiting.clear();
    this.listener.ended(why);
  }

  #send(body: RequestBody, { expect, reportRemoved }: RequestTerms = {}): bigint {
    const number = ++this.#lastNumber;
    const bytes = toBinary(ClientMessageSchema, create(ClientMessageSchema, { number, body, expect, reportRemoved }));
    // The server would close the connection over it.
    if (bytes.length > LARGEST_MESSAGE) throw new Refused(Refusal_Reason.TOO_LARGE, "a message is at most 1 MiB");
    this.#lastSentMs = performance.now();
    this.#transport.send(bytes);
    return number;
  }

  #receive(bytes: Uint8Array): void {
    if (this.#state === "ended") return;
    this.#silentChecks = 0;
    let message;
    try {
      message = fromBinary(ServerMessageSchema, bytes);
    } catch (error) {
      this.end(new Disconnected(`the server sent a malformed message: ${messageOf(error)}`));
      return;
    }
    this.#route(message);
    // Browsers slow the timers of a hidden tab, but not its messages.
    this.#pingIfDue();
  }

  #route({ number, body }: ServerMessage): void {
    if (body.case === "goodbye") {
      this.end(new Disconnected(body.value.detail, body.value.reason));
    } else if (body.case === "welcome") {
      this.#state = "open";
      this.#roundTripMs = Math.min(performance.now() - this.#lastSentMs, LONGEST_ROUND_TRIP_MS);
      this.#pingPeriodMs = Math.min(1000 * (body.value.limits?.idleSeconds || Infinity), this.silenceMs) / 3;
      this.listener.welcomed(body.value);
    } else if (number === 0n) {
      this.listener.streamed(body);
    } else if (body.case === "refusal" && !this.#waiting.has(number)) {
      this.listener.refused(number);
    } else {
      this.#waiting.get(number)?.resolve(body);
      this.#waiting.delete(number);
    }
  }

  #check(): void {
    // A large world may take minutes to load, and the server says nothing meanwhile.
    if (this.#state === "loading") return;
    if (++this.#silentChecks * CHECK_PERIOD_MS > this.silenceMs) this.end(new Disconnected("the server is silent"));
    this.#pingIfDue();
  }

  #pingIfDue(): void {
    if (!this.open || performance.now() - this.#lastSentMs < this.#pingPeriodMs) return;
    this.#send({ case: "ping", value: {} });
  }
}
