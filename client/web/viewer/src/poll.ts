import { type Client, Disconnected, Refused } from "@cairn/client";

/** Rethrows all but the failures that any request may meet. */
export function ignoreRequestFailure(error: unknown): void {
  if (!(error instanceof Refused || error instanceof Disconnected)) throw error;
}

/** Asks again and again with one question in flight, which keeps within the server's limits. A refusal slows it. */
export function poll(client: Client, pauseMs: number, ask: () => Promise<void>): void {
  const once = async () => {
    let waitMs = pauseMs;
    try {
      if (client.connected && !document.hidden) await ask();
    } catch (error) {
      waitMs += 1000;
      ignoreRequestFailure(error);
    } finally {
      setTimeout(() => void once(), waitMs);
    }
  };
  setTimeout(() => void once());
}
