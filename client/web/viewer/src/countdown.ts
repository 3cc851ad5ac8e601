import type { protocol } from "@cairn/client";

const SECONDS_CALLED_OFF = 4;

export interface Announcement {
  when: string;
  /** The scene's own words. */
  what: string;
  advice: string;
}

/** Follows the ticks of one connection, and says what the scene is about to do. */
export class Countdown {
  #due?: protocol.Notice;
  #calledOff?: { what: string; untilTick: bigint };

  constructor(private readonly ticksPerSecond: number) {}

  at({ tick, paused, notice }: Pick<protocol.Tick, "tick" | "paused" | "notice">): Announcement | undefined {
    const last = this.#due;
    this.#due = notice;
    if (notice) {
      this.#calledOff = undefined;
      const seconds = Math.max(Math.ceil(Number(notice.tick - tick) / this.ticksPerSecond), 0);
      const when = paused ? `${seconds} s after the pause` : `In ${seconds} s`;
      return { when, what: notice.text, advice: notice.unlessEdited ? "Any edit calls it off." : "" };
    }
    if (last?.unlessEdited && tick < last.tick) {
      this.#calledOff = { what: last.text, untilTick: tick + BigInt(SECONDS_CALLED_OFF * this.ticksPerSecond) };
    }
    if (!this.#calledOff || tick >= this.#calledOff.untilTick) return undefined;
    return { when: "Called off", what: this.#calledOff.what, advice: "" };
  }
}
