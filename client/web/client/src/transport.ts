/** Carries whole Protobuf messages. */
export interface Transport {
  send(message: Uint8Array): void;
  close(): void;
}

export interface TransportListener {
  opened(): void;
  received(message: Uint8Array): void;
  /** Also when the connection could not be made. */
  closed(why: string): void;
}

/** Starts a connection, and tells the listener of it from a later turn of the event loop. */
export type Dial = (listener: TransportListener) => Transport;

/** Dials a `ws://` or `wss://` address. The server's path is `/ws`, on its HTTP port. */
export function webSocket(url: string | URL, open = (address: string) => new WebSocket(address)): Dial {
  return (listener) => {
    const socket = open(url.toString());
    socket.binaryType = "arraybuffer";
    socket.onopen = () => listener.opened();
    socket.onmessage = ({ data }) => {
      if (data instanceof ArrayBuffer) listener.received(new Uint8Array(data));
      else listener.closed("the server sent text");
    };
    // Browsers give no reason for an error, but Node does.
    socket.onerror = (event) => listener.closed("message" in event ? String(event.message) : "the connection failed");
    socket.onclose = ({ reason }) => listener.closed(reason || "the connection closed");
    return { send: (message) => socket.send(message), close: () => socket.close() };
  };
}
