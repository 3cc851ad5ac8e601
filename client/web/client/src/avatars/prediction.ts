// The avatar's own tick runs ahead of the server's by a round trip, so that an input stamped with it arrives just in
// time, and the server makes the same step that the client has made. Each state from the server is run on to the own
// tick with the inputs that it does not show yet. If that ends elsewhere, the difference is drawn as an offset that fades.
import { type Point, pointFrom } from "../geometry.js";
import type { OwnAvatar as OwnMessage } from "../protocol.js";
import { difference, inCells, sum, ZERO } from "../walking/cuboid.js";
import { Playhead, type TickClock } from "./clock.js";
import { Foresight, type State, type Surroundings } from "./foresight.js";
import { Inputs, type Order, orderOf, type Wish } from "./inputs.js";
import { TICKS_PER_MESSAGE } from "./others.js";
import { between, lengthOf, LONGEST_GLIDE, type Pose, scaled } from "./pose.js";

export interface OwnPose extends Pose {
  /** In cells a second, apart from what it rides. */
  velocity: Point;
}

export interface Line {
  clock: TickClock;
  /** As the connection was made. */
  roundTripMs: number;
  surroundings(): Surroundings;
  /** Gives the input's number. */
  send(tick: number, order: Order): bigint;
}

/** The server takes no input for a tick further ahead. */
const MOST_TICKS_AHEAD = 40;
const MOST_TICKS_UNHEARD = 10;
const FADING_MS = 120;
/** In cells. */
const NO_OFFSET = 1e-4;

/** One avatar's life on one connection. Time is an argument, in milliseconds. */
export class Prediction {
  readonly inputs: Inputs;
  readonly #playhead: Playhead;
  /** The last state that the server gave. */
  confirmed: State;
  #wish: Wish;
  /** A jump that was let go before its tick began still counts. */
  #jumps = false;
  #run!: { foresight: Foresight; orderAt: (tick: number) => Order; before: State; after: State };
  #offset: Point = ZERO;
  /** What it rides is drawn as the stream has it, and the avatar must be drawn on that, not ahead of it. In points. */
  #setBack: Point = ZERO;
  #fadedMs: number;

  constructor(
    private readonly line: Line,
    first: State,
    wish: Wish,
    roundTripMs: number,
    nowMs: number,
  ) {
    this.inputs = new Inputs(roundTripMs / line.clock.tickMs);
    this.#playhead = new Playhead(line.clock.tickMs);
    [this.confirmed, this.#wish, this.#fadedMs] = [first, wish, nowMs];
    this.#runTo(first.tick);
    this.advance(nowMs);
  }

  /** How long until its next tick begins, if it has something to send then. */
  get dueInMs(): number | undefined {
    if (this.#playhead.tick >= this.#limit() || !this.inputs.isNews(this.#order())) return undefined;
    return Math.max(this.#run.after.tick - this.#playhead.tick, 0) * this.line.clock.tickMs;
  }

  steer(wish: Wish, nowMs: number): void {
    this.advance(nowMs);
    this.#jumps ||= wish.jump && !this.#wish.jump;
    this.#wish = wish;
  }

  pose(nowMs: number): OwnPose {
    this.advance(nowMs);
    const { stance, velocity } = this.#run.after;
    return {
      position: sum(this.#place(), this.#offset),
      velocity: scaled(inCells(velocity), 1000 / this.line.clock.tickMs),
      yaw: this.#wish.yaw,
      pitch: this.#wish.pitch,
      stance,
    };
  }

  /** Runs the ticks that have begun, and sends the wish with the last of them if it has changed. */
  advance(nowMs: number): void {
    const { clock } = this.line;
    const offset = scaled(this.#offset, Math.exp(Math.min(this.#fadedMs - nowMs, 0) / FADING_MS));
    this.#offset = lengthOf(offset) < NO_OFFSET ? ZERO : offset;
    this.#fadedMs = Math.max(this.#fadedMs, nowMs);
    const goal = clock.at(nowMs) + this.inputs.lead;
    const tick = Math.floor(this.#playhead.advance(nowMs, goal, this.#limit())) + 1;
    if (tick <= this.#run.after.tick) return;
    const order = this.#order();
    this.#jumps = false;
    if (this.inputs.isNews(order)) {
      this.inputs.add({ number: this.line.send(tick, order), tick, order, ahead: tick - clock.at(nowMs) });
    }
    this.#stepTo(tick);
  }

  correct(state: State, { input, early }: Pick<OwnMessage, "input" | "early">, nowMs: number): void {
    this.advance(nowMs);
    this.inputs.settle(input, early);
    this.#restart(state);
  }

  /** The server says nothing of an avatar that stays as it is, whatever the client foresaw. */
  hear(tick: number, nowMs: number): void {
    this.advance(nowMs);
    const { confirmed } = this;
    const isStill = lengthOf(confirmed.velocity) + lengthOf(confirmed.carry) === 0;
    const settled = tick - TICKS_PER_MESSAGE;
    // Silence of one that was moving is more likely a delay. But the ticks to run again must stay few.
    if (settled > confirmed.tick + (isStill ? 0 : MOST_TICKS_AHEAD)) this.#restart({ ...confirmed, tick: settled });
  }

  /** The own tick never runs back, so what it gains on a server that has stalled must be waited out. */
  #limit(): number {
    const { latest, paused } = this.line.clock;
    return latest + Math.min(this.inputs.lead + (paused ? 0 : MOST_TICKS_UNHEARD), MOST_TICKS_AHEAD - 1);
  }

  #order(): Order {
    return orderOf({ ...this.#wish, jump: this.#wish.jump || this.#jumps });
  }

  #restart(state: State): void {
    const shown = this.#place();
    this.confirmed = state;
    this.#runTo(this.#run.after.tick);
    this.#setBack = scaled(this.#run.after.carry, this.inputs.lead + 1);
    const offset = sum(this.#offset, difference(shown, this.#place()));
    this.#offset = lengthOf(offset) > LONGEST_GLIDE ? ZERO : offset;
  }

  #runTo(tick: number): void {
    const start = this.confirmed;
    const foresight = new Foresight(this.line.surroundings(), start);
    this.#run = { foresight, orderAt: this.inputs.replay(), before: start, after: start };
    this.#stepTo(tick);
  }

  #stepTo(tick: number): void {
    const run = this.#run;
    while (run.after.tick < tick) {
      run.before = run.after;
      run.after = run.foresight.step(run.before, run.orderAt(run.before.tick + 1));
    }
  }

  /** In cells, without the offset. */
  #place(): Point {
    const { before, after } = this.#run;
    const share = Math.min(Math.max(this.#playhead.tick - before.tick, 0), 1);
    return inCells(difference(between(before.position, after.position, share), this.#setBack));
  }
}

export function stateOf(own: OwnMessage, tick: number): State {
  const pointOf = (point: Point | undefined): Point => pointFrom((axis) => point?.[axis] ?? 0);
  return {
    tick,
    position: pointFrom((axis) => Number(own[axis])),
    velocity: pointOf(own.velocity),
    stance: own.stance,
    carry: pointOf(own.carry),
    current: pointOf(own.current),
  };
}
