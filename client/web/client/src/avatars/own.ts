import { Emitter } from "../emitter.js";
import type { Refused } from "../errors.js";
import type { Point } from "../geometry.js";
import type { OwnAvatar as OwnMessage } from "../protocol.js";
import { inCells } from "../walking/cuboid.js";
import { IDLE, type Wish } from "./inputs.js";
import { type Line, type OwnPose, Prediction, stateOf } from "./prediction.js";

export interface OwnAvatarEvents {
  /** It is in the world, and has a pose. */
  entered: [id: number];
  /**
   * `returning` is true if the connection was lost, and the client will spawn it again with the next.
   * `refusal` is there if a spawn was refused.
   */
  gone: [returning: boolean, refusal?: Refused];
}

const LEAST_WAIT_MS = 2;

/** The client's own avatar, which it steers and predicts. */
export class OwnAvatar extends Emitter<OwnAvatarEvents> {
  #id = 0;
  #wish: Wish = IDLE;
  #prediction?: Prediction;
  #timer?: ReturnType<typeof setTimeout>;
  /** While a spawn awaits its reply. */
  #askedMs?: number;
  /** Of the last spawn. */
  #roundTripMs?: number;

  /** 0 while the client has none in the world. */
  get id(): number {
    return this.#id;
  }

  /** Where the server last said that its soles were, in cells. */
  get confirmed(): Point | undefined {
    return this.#prediction && inCells(this.#prediction.confirmed.position);
  }

  /** By how many ticks the prediction is ahead of what the client hears. */
  get lead(): number {
    return this.#prediction?.inputs.lead ?? 0;
  }

  /** What is left out stays as it was. Call it as often as you like: at most one change a tick is sent. */
  steer(wish: Partial<Wish>): void {
    this.#wish = { ...this.#wish, ...wish };
    this.#prediction?.steer(this.#wish, performance.now());
    this.#schedule();
  }

  /** How it should be drawn at this moment. */
  pose(nowMs = performance.now()): OwnPose | undefined {
    return this.#prediction?.pose(nowMs);
  }

  // The rest is for the client.

  /** Times a spawn, which leaves the avatar with nothing to do. */
  async spawning<Reply>(reply: Promise<Reply>): Promise<Reply> {
    const askedMs = (this.#askedMs = performance.now());
    this.#roundTripMs = undefined;
    try {
      const ack = await reply;
      this.#roundTripMs = performance.now() - askedMs;
      this.#prediction?.inputs.doubt();
      this.#schedule();
      return ack;
    } finally {
      if (this.#askedMs === askedMs) this.#askedMs = undefined;
    }
  }

  follow(line: Line, own: OwnMessage, tick: number, nowMs: number): void {
    if (own.id === 0) {
      this.end(false);
    } else if (own.id === this.#id) {
      this.#prediction?.correct(stateOf(own, tick), own, nowMs);
    } else {
      // The Ack waits for the disk, and this does not, so either may be first. A script's gift has no Ack.
      const roundTripMs = this.#askedMs === undefined ? (this.#roundTripMs ?? line.roundTripMs) : nowMs - this.#askedMs;
      this.#prediction = new Prediction(line, stateOf(own, tick), this.#wish, roundTripMs, nowMs);
      this.#id = own.id;
      this.emit("entered", own.id);
    }
    this.#schedule();
  }

  hear(tick: number, nowMs: number): void {
    this.#prediction?.hear(tick, nowMs);
    this.#schedule();
  }

  refused(number: bigint): void {
    this.#prediction?.inputs.refuse(number);
    this.#schedule();
  }

  end(returning: boolean, refusal?: Refused): void {
    clearTimeout(this.#timer);
    this.#timer = this.#prediction = undefined;
    this.#id = 0;
    if (!returning) this.#wish = IDLE;
    this.emit("gone", returning, refusal);
  }

  /** A client that draws nothing must still send its wish as the next tick begins. */
  #schedule(): void {
    const dueInMs = this.#prediction?.dueInMs;
    if (dueInMs === undefined || this.#timer !== undefined) return;
    const wake = (): void => {
      this.#timer = undefined;
      this.#prediction?.advance(performance.now());
      this.#schedule();
    };
    this.#timer = setTimeout(wake, Math.max(dueInMs, LEAST_WAIT_MS));
  }
}
