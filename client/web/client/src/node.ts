import { connect } from "node:net";

import NodeWebSocket from "ws";

import { messageOf } from "./errors.js";
import { frame, FrameReader, LARGEST_MESSAGE } from "./framing.js";
import { type Dial, webSocket as standardWebSocket } from "./transport.js";

/** Dials the server's game port. */
export function tcp(host: string, port: number): Dial {
  return (listener) => {
    const socket = connect({ host, port, noDelay: true });
    const reader = new FrameReader();
    socket.on("connect", () => listener.opened());
    socket.on("data", (bytes) => {
      reader.append(bytes);
      try {
        for (let message = reader.next(); message; message = reader.next()) listener.received(message);
      } catch (error) {
        listener.closed(messageOf(error));
      }
    });
    socket.on("error", (error) => listener.closed(error.message));
    socket.on("close", () => listener.closed("the connection closed"));
    return { send: (message) => void socket.write(frame(message)), close: () => void socket.destroy() };
  };
}

/** As the main module's `webSocket`, for versions of Node that have no WebSocket of their own. */
export function webSocket(url: string | URL): Dial {
  const open = (address: string) => new NodeWebSocket(address, { maxPayload: LARGEST_MESSAGE });
  return standardWebSocket(url, (address) => open(address) as unknown as WebSocket);
}
