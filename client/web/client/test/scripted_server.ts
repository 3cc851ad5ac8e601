import { setImmediate as turn } from "node:timers/promises";

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";

import { type Dial, protocol, type TransportListener } from "../src/index.js";

export type ServerBody = MessageInitShape<typeof protocol.ServerMessageSchema>["body"];

export const origin = { x: 0, y: 0, z: 0 };
export const world = { low: origin, high: { x: 127, y: 31, z: 31 } };
export const ack = { case: "ack", value: {} } as const;

/** Plays the server's part by hand, for what a real one will not do on demand. */
export class ScriptedServer {
  #listener?: TransportListener;
  readonly #inbox: protocol.ClientMessage[] = [];

  readonly dial: Dial = (listener) => {
    this.#listener = listener;
    queueMicrotask(() => listener.opened());
    return {
      send: (bytes) => this.#inbox.push(fromBinary(protocol.ClientMessageSchema, bytes)),
      close: () => undefined,
    };
  };

  send(body: ServerBody, number = 0n): void {
    const schema = protocol.ServerMessageSchema;
    this.#listener?.received(toBinary(schema, create(schema, { number, body })));
  }

  hangUp(): void {
    this.#listener?.closed("cut");
  }

  async next(): Promise<protocol.ClientMessage> {
    while (this.#inbox.length === 0) await turn();
    return this.#inbox.splice(0, 1)[0];
  }

  async answer(body: ServerBody): Promise<protocol.ClientMessage> {
    const request = await this.next();
    this.send(body, request.number);
    await turn();
    return request;
  }

  welcome(idleSeconds = 0, scripted = false): Promise<protocol.ClientMessage> {
    const value = { bounds: world, ticksPerSecond: 20, limits: { idleSeconds }, scripted };
    return this.answer({ case: "welcome", value });
  }
}
