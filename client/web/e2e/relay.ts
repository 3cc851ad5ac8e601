import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { protocol } from "@cairn/client";
import type { Page } from "playwright-core";

const { ClientMessageSchema, ServerMessageSchema } = protocol;
/** No request of the page's has it, so the page ignores the reply. */
const OWN_NUMBER = 1n << 40n;

/** Stands between a page and its server, for what a real one will not do on demand. */
export class Relay {
  /** Requests for which this gives a refusal never reach the server. */
  refuses?: (request: protocol.ClientMessage["body"]) => MessageInitShape<typeof protocol.RefusalSchema> | undefined;
  amends?: (tick: protocol.Tick) => void;
  /** A reply for which this gives a promise is held back until that is kept. */
  delays?: (reply: protocol.ServerMessage["body"]) => Promise<void> | undefined;
  /** The Welcome claims a script. */
  scripted = false;
  /** These two are for the latest connection. */
  tellPage?: (body: MessageInitShape<typeof ServerMessageSchema>["body"]) => void;
  askServer?: (body: MessageInitShape<typeof ClientMessageSchema>["body"]) => void;

  /** Before the page loads. */
  static async of(page: Page): Promise<Relay> {
    const relay = new Relay();
    await page.routeWebSocket(/\/ws$/, (toPage) => {
      const toServer = toPage.connectToServer();
      const tell = (message: protocol.ServerMessage) =>
        toPage.send(Buffer.from(toBinary(ServerMessageSchema, message)));
      relay.tellPage = (body) => tell(create(ServerMessageSchema, { body }));
      relay.askServer = (body) =>
        toServer.send(
          Buffer.from(toBinary(ClientMessageSchema, create(ClientMessageSchema, { number: OWN_NUMBER, body }))),
        );
      toPage.onMessage((bytes) => {
        const { number, body } = fromBinary(ClientMessageSchema, bytes as Buffer);
        const value = relay.refuses?.(body);
        if (value) tell(create(ServerMessageSchema, { number, body: { case: "refusal", value } }));
        else toServer.send(bytes);
      });
      toServer.onMessage((bytes) => {
        const message = fromBinary(ServerMessageSchema, bytes as Buffer);
        if (message.body.case === "welcome") message.body.value.scripted ||= relay.scripted;
        if (message.body.case === "tick") relay.amends?.(message.body.value);
        const delay = relay.delays?.(message.body);
        if (delay) void delay.then(() => tell(message));
        else tell(message);
      });
    });
    return relay;
  }
}
