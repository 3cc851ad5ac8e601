import { type Client, type Heading, STILL } from "@cairn/client";

import { isPassing } from "../refusals.js";
import { isSameHeading } from "./heading.js";

const RETRY_MS = 200;

/** Tells the server where one ooze is to go: only of changes, and with one request in flight. */
export class Reins {
  #wanted: Heading = STILL;
  #told: Heading = STILL;
  #busy = false;

  /** The ooze must be still. `onFailure` hears of what another try would not mend, and nothing is sent after it. */
  constructor(
    private readonly client: Pick<Client, "steerOoze">,
    readonly ooze: number,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  pull(heading: Heading): void {
    this.#wanted = heading;
    if (!this.#busy) void this.#tell();
  }

  async #tell(): Promise<void> {
    this.#busy = true;
    while (!isSameHeading(this.#told, this.#wanted)) {
      const heading = this.#wanted;
      try {
        await this.client.steerOoze(this.ooze, heading);
        this.#told = heading;
      } catch (error) {
        if (!isPassing(error)) {
          this.onFailure(error);
          return;
        }
        // A stop that was lost would leave the ooze running.
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    this.#busy = false;
  }
}
