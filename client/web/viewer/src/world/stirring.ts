import { keyOf, type Mirror, type Point } from "@cairn/client";

import { Borders } from "./borders.js";

const PERIOD_MS = 250;

/** Whether any liquid moves in a chunk of the flow channel. */
export function isStirred(flow: Mirror, chunk: Point): boolean {
  return (flow.chunk(chunk)?.checksum ?? 0n) !== 0n;
}

/**
 * Says which meshes the flow channel has put out of date. It does so only a few times a second, since velocities change
 * in every tick, and a chunk whose cells change too is meshed with the latest anyway.
 */
export class Stirring {
  readonly #borders = new Borders();
  readonly #changed = new Map<string, Point>();
  readonly #moving = new Set<string>();
  #takenMs = -Infinity;

  constructor(private readonly flow: Mirror) {
    flow.on("change", (position) => {
      const key = keyOf(position);
      // Every chunk gets a snapshot, and in most nothing moves.
      if (this.#moving.delete(key) || isStirred(flow, position)) this.#changed.set(key, position);
      if (isStirred(flow, position)) this.#moving.add(key);
    });
  }

  /** `isLast` says that no more changes are on the way, so that none should wait. */
  takeDue(nowMs: number, isLast: boolean): Point[] {
    if (this.#changed.size === 0 || (!isLast && nowMs - this.#takenMs < PERIOD_MS)) return [];
    this.#takenMs = nowMs;
    const due = [...this.#changed.values()].flatMap((at) => this.#borders.affectedBy(at, this.flow.chunk(at)));
    this.#changed.clear();
    return due;
  }
}
