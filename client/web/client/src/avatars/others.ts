import { Emitter } from "../emitter.js";
import type { Point } from "../geometry.js";
import type { Avatars as AvatarsMessage } from "../protocol.js";
import { difference, sum, ZERO } from "../walking/cuboid.js";
import { Playhead, TickClock } from "./clock.js";
import { movesIn } from "./moves.js";
import {
  type Avatar,
  avatarOf,
  between,
  lengthOf,
  LONGEST_GLIDE,
  RADIANS_PER_STEP,
  scaled,
  STEPS_PER_CELL,
} from "./pose.js";

export interface AvatarsEvents {
  /** An avatar arrived, moved or turned. `before` is absent if it arrived. */
  change: [avatar: Avatar, before: Avatar | undefined];
  /** It left the region or the world, or the connection ended. */
  gone: [avatar: Avatar];
}

interface Sample {
  tick: number;
  avatar: Avatar;
}

export const TICKS_PER_MESSAGE = 2;
// In ticks. They are shown so far in the past that the next message has nearly always come.
const LEAST_DELAY = TICKS_PER_MESSAGE + 0.5;
const MOST_JITTER = 4;
const MOST_SAMPLES = 12;

const last = (trail: Sample[]): Sample => trail[trail.length - 1];

/** The other players' avatars in the client's region. */
export class Avatars extends Emitter<AvatarsEvents> {
  readonly #trails = new Map<number, Sample[]>();
  #clock = new TickClock(1, 0, 0);
  #playhead = new Playhead(1);

  get size(): number {
    return this.#trails.size;
  }

  get(id: number): Avatar | undefined {
    const trail = this.#trails.get(id);
    return trail && last(trail).avatar;
  }

  *[Symbol.iterator](): IterableIterator<Avatar> {
    for (const trail of this.#trails.values()) yield last(trail).avatar;
  }

  /** Each as it should be drawn at this moment: a few ticks ago, and eased between messages. */
  shown(nowMs = performance.now()): Avatar[] {
    const clock = this.#clock;
    const delay = clock.paused ? 0 : LEAST_DELAY + Math.min(clock.jitter, MOST_JITTER);
    const tick = this.#playhead.advance(nowMs, clock.at(nowMs) - delay, clock.latest);
    return Array.from(this.#trails.values(), (trail) => along(trail, tick));
  }

  /** Where one would be at a tick still to come, if it kept its way over the ground. */
  foresee({ id, position }: Avatar, tick: number): Point {
    const trail = this.#trails.get(id) ?? [];
    const [before, latest] = [trail.at(-2), trail.at(-1)];
    if (!before || !latest || this.#clock.latest > latest.tick + TICKS_PER_MESSAGE) return position;
    const way = { ...difference(position, before.avatar.position), y: 0 };
    const isSteady = latest.tick > before.tick && lengthOf(way) < LONGEST_GLIDE;
    return sum(position, isSteady ? scaled(way, (tick - latest.tick) / (latest.tick - before.tick)) : ZERO);
  }

  /** For a new connection. */
  start(clock: TickClock): void {
    this.#clock = clock;
    this.#playhead = new Playhead(clock.tickMs);
  }

  /** If it throws `Malformed`, nothing has changed. */
  follow(message: AvatarsMessage): void {
    const [tick, moves] = [Number(message.tick), movesIn(message.moves)];
    for (const id of message.gone) this.#drop(id);
    for (const entered of message.entered) this.#add(tick, avatarOf(entered));
    for (const { id, by, yaw, pitch, stance } of moves) {
      const before = this.get(id);
      if (!before) continue;
      const position = sum(before.position, scaled(by, 1 / STEPS_PER_CELL));
      this.#add(tick, { ...before, position, yaw: yaw * RADIANS_PER_STEP, pitch: pitch * RADIANS_PER_STEP, stance });
    }
  }

  clear(): void {
    for (const id of this.#trails.keys()) this.#drop(id);
  }

  #add(tick: number, avatar: Avatar): void {
    const before = this.get(avatar.id);
    const trail = this.#trails.get(avatar.id) ?? [];
    // Nothing is said of one that stands still, so it set off only since the last message was due.
    const setOff = tick - TICKS_PER_MESSAGE;
    if (before && last(trail).tick < setOff) trail.push({ tick: setOff, avatar: before });
    trail.push({ tick, avatar });
    this.#trails.set(avatar.id, trail.slice(-MOST_SAMPLES));
    this.emit("change", avatar, before);
  }

  #drop(id: number): void {
    const avatar = this.get(id);
    this.#trails.delete(id);
    if (avatar) this.emit("gone", avatar);
  }
}

function along(trail: Sample[], tick: number): Avatar {
  const next = trail.findIndex((sample) => sample.tick > tick);
  if (next <= 0) return (next === 0 ? trail[0] : last(trail)).avatar;
  const [{ avatar: from, tick: since }, { avatar: to, tick: until }] = [trail[next - 1], trail[next]];
  if (lengthOf(difference(to.position, from.position)) > LONGEST_GLIDE) return from;
  const share = (tick - since) / (until - since);
  const turn = Math.atan2(Math.sin(to.yaw - from.yaw), Math.cos(to.yaw - from.yaw));
  return {
    ...(share < 0.5 ? from : to),
    position: between(from.position, to.position, share),
    yaw: from.yaw + turn * share,
    pitch: from.pitch + (to.pitch - from.pitch) * share,
  };
}
