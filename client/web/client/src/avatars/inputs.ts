import { FULL_INTENT, type Intent } from "../walking/walk.js";
import { RADIANS_PER_STEP } from "./pose.js";

/** What a player wants of an avatar. */
export interface Wish {
  /** The way to go, along the world's axes. A length of 1 is full speed, and more is no faster. */
  x: number;
  z: number;
  /** In liquid: swim up. */
  jump: boolean;
  dive: boolean;
  /** Where it looks, as in `Pose`. */
  yaw: number;
  pitch: number;
}

/** A wish in the units of `Input`. */
export interface Order extends Intent {
  yaw: number;
  pitch: number;
}

interface Sent {
  number: bigint;
  tick: number;
  order: Order;
  /** Of the clock, in ticks, when it was sent. */
  ahead: number;
}

export const IDLE: Readonly<Wish> = Object.freeze({ x: 0, z: 0, jump: false, dive: false, yaw: 0, pitch: 0 });
const STEEPEST = 64;
const STEPS_PER_TURN = 256;

// In ticks.
const MOST_LEAD = 30;
const SPARE_LEAD = 0.5;
/** For how long one slow input keeps the lead long, if others follow it. */
const LEAD_MEMORY = 60;

export function orderOf({ x, z, jump, dive, yaw, pitch }: Wish): Order {
  // The "or" takes care of -0 and NaN.
  const whole = (value: number): number => Math.round(value) || 0;
  const scale = FULL_INTENT / Math.max(Math.hypot(x, z), 1);
  return {
    x: whole(x * scale),
    z: whole(z * scale),
    jump,
    dive,
    yaw: whole(yaw / RADIANS_PER_STEP) & (STEPS_PER_TURN - 1),
    pitch: Math.min(Math.max(whole(pitch / RADIANS_PER_STEP), -STEEPEST), STEEPEST),
  };
}

/** The inputs that the server has yet to act on, and how far ahead they must be stamped to reach it in time. */
export class Inputs {
  /** In force at the last state that the server gave. */
  settled: Order = IDLE;
  #pending: Sent[] = [];
  /** The last that was sent, unless the server may not have it. */
  #told?: Order = IDLE;
  #needs: { tick: number; lead: number }[];

  /** `roundTrip` is in ticks. */
  constructor(roundTrip: number) {
    this.#needs = [{ tick: -Infinity, lead: roundTrip + 1 }];
  }

  /** In ticks. */
  get lead(): number {
    return Math.min(Math.max(0, ...this.#needs.map(({ lead }) => lead)) + SPARE_LEAD, MOST_LEAD);
  }

  isNews(order: Order): boolean {
    const told = this.#told;
    return !told || (Object.keys(order) as (keyof Order)[]).some((part) => order[part] !== told[part]);
  }

  add(sent: Sent): void {
    this.#pending.push(sent);
    this.#told = sent.order;
  }

  /** The server has dropped what it was told. */
  doubt(): void {
    this.#told = undefined;
  }

  refuse(number: bigint): void {
    if (this.#pending.at(-1)?.number === number) this.doubt();
    this.#pending = this.#pending.filter((sent) => sent.number !== number);
  }

  /** All up to `number` have taken effect. */
  settle(number: bigint, early: number): void {
    const last = this.#pending.filter((sent) => sent.number <= number).at(-1);
    if (!last) return;
    this.settled = last.order;
    this.#pending = this.#pending.filter((sent) => sent.number > number);
    this.#needs = this.#needs.filter(({ tick }) => tick > last.tick - LEAD_MEMORY);
    this.#needs.push({ tick: last.tick, lead: last.ahead - early });
  }

  /** Gives the order for each tick in turn, by the server's rule: the last that is due, or one that starts a jump. */
  replay(): (tick: number) => Order {
    let [order, next] = [this.settled, 0];
    const pending = this.#pending;
    return (tick) => {
      const jumped = order.jump;
      while (next < pending.length && pending[next].tick <= tick) {
        order = pending[next++].order;
        if (order.jump && !jumped && !pending.at(next)?.order.jump) break;
      }
      return order;
    };
  }
}
