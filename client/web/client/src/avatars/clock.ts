// A client hears each tick some time after it ran, and that time varies. The clock follows the ticks that came soonest,
// and a playhead follows the clock without ever jerking.

/** How long a tick's time of arrival is heeded. A server under load ticks later, and the clock must fall back with it. */
const MEMORY_MS = 1000;
// In ticks.
const LONGEST_CHASE = 10;
const TICKS_TO_CATCH_UP = 8;
/** As a share of the pace of time. */
const MOST_HASTE = 0.2;

/** Which of the server's ticks is arriving at any moment, with its fraction. */
export class TickClock {
  /** The newest that has been heard of. */
  latest: number;
  paused = false;
  /** Each is the tick that would have come at the time 0, going by one that came at `atMs`. */
  #origins: { tick: number; atMs: number }[] = [];

  constructor(
    readonly tickMs: number,
    tick: number,
    nowMs: number,
  ) {
    this.latest = tick;
    this.hear(tick, nowMs);
  }

  hear(tick: number, nowMs: number, paused = this.paused): void {
    this.latest = Math.max(this.latest, tick);
    this.paused = paused;
    this.#origins = paused ? [] : this.#origins.filter(({ atMs }) => atMs > nowMs - MEMORY_MS);
    this.#origins.push({ tick: tick - nowMs / this.tickMs, atMs: nowMs });
  }

  at(nowMs: number): number {
    return this.paused ? this.latest : Math.max(...this.#origins.map(({ tick }) => tick)) + nowMs / this.tickMs;
  }

  /** By how many ticks the slowest of late was behind the clock. */
  get jitter(): number {
    const ticks = this.#origins.map(({ tick }) => tick);
    return Math.max(...ticks) - Math.min(...ticks);
  }
}

/** A time in ticks that never runs backward. It keeps to a goal by running a little faster or slower. */
export class Playhead {
  tick = -Infinity;
  #atMs = 0;

  constructor(private readonly tickMs: number) {}

  /** It stops at `limit`. Far behind its goal it leaps, and far ahead it waits. */
  advance(nowMs: number, goal: number, limit: number): number {
    const passed = Math.max(nowMs - this.#atMs, 0) / this.tickMs;
    this.#atMs = Math.max(nowMs, this.#atMs);
    const lag = goal - (this.tick + passed);
    const most = MOST_HASTE * passed;
    const haste = Math.min(Math.max(lag * Math.min(passed / TICKS_TO_CATCH_UP, 1), -most), most);
    const next = Math.abs(lag) > LONGEST_CHASE ? goal : this.tick + passed + haste;
    return (this.tick = Math.max(this.tick, Math.min(next, limit)));
  }
}
