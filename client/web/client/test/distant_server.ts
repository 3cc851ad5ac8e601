import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { setImmediate as turn } from "node:timers/promises";

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";

import { Client, type Dial, type Point, protocol, type TransportListener } from "../src/index.js";
import { type Cuboid, inPoints, moved, sum, ZERO } from "../src/walking/cuboid.js";
import { type Intent, walk, type Walker } from "../src/walking/walk.js";
import { cellsFrom, encode, type Run } from "./encoding.js";
import { origin, type ServerBody } from "./scripted_server.js";

export const TICK_MS = 50;
export const FRAME_MS = 10;
export const [STONE, WATER] = [1, 2];
const gait = { speed: 922, jump: 1024, gravity: 100, step: 4096 };
const bounds = { low: origin, high: { x: 63, y: 31, z: 31 } };
const { GAS, SOLID, LIQUID } = protocol.Material_Kind;
const materials = [GAS, SOLID, LIQUID].map((kind, id) => ({ id, kind }));

/** Walks one avatar in a world of two chunks, at the far end of a slow line. Time passes only when it is told to. */
export class DistantServer {
  /** There and back. */
  delayMs = 150;
  /** Up to so much more each way. */
  jitterMs = 0;
  tickMs = TICK_MS;
  paused = false;
  pendingChunks = 0;
  tick = 1000;
  walker: Walker = { position: inPoints({ x: 8.5, y: 1, z: 8.5 }), velocity: ZERO, stance: protocol.Stance.STANDING };
  /** The first chunk. The second is air. */
  cells = cellsFrom([[0, 0, 1024, STONE]]);
  avatars: Cuboid[] = [];
  /** The blocks of a body under the avatar, which go by `carry`. */
  deck: Cuboid[] = [];
  carry: Point = ZERO;
  poses: () => protocol.Body[] = () => [];
  /** All that have come. */
  readonly inputs: { input: protocol.Input; early: number; atMs: number }[] = [];
  nowMs = 0;
  readonly client: Client;
  #listener?: TransportListener;
  readonly #lines: Record<"up" | "down", { atMs: number; arrive: () => void }[]> = { up: [], down: [] };
  #due: { number: bigint; input: protocol.Input; early: number }[] = [];
  #acks: bigint[] = [];
  #intent: Intent = { x: 0, z: 0, jump: false, dive: false };
  #applied = { input: 0n, early: 0 };
  #told = "";
  #spawned = false;
  #subscription = 0n;
  #tickedMs = 0;
  #seed = 1;

  readonly #dial: Dial = (listener) => {
    this.#listener = listener;
    this.#post("down", () => listener.opened());
    return {
      send: (bytes) => this.#post("up", () => this.#take(fromBinary(protocol.ClientMessageSchema, bytes))),
      close: () => undefined,
    };
  };

  constructor(t: TestContext) {
    // Not a mock of the test runner's, which would keep a record of every call.
    Object.defineProperty(performance, "now", { value: () => this.nowMs, configurable: true });
    this.client = new Client(this.#dial);
    t.after(() => {
      this.client.close();
      Reflect.deleteProperty(performance, "now");
    });
  }

  /** Connects the client, and spawns its avatar: as it asks, or else as a script would. */
  async admit({ asks = true } = {}): Promise<this> {
    for (const step of [
      () => this.client.connect(),
      () => this.client.subscribe(bounds),
      () => (asks ? this.client.spawnAvatar() : Promise.resolve((this.#spawned = true))),
    ]) {
      const state = { done: false };
      void step().then(() => (state.done = true));
      while (!state.done) {
        this.run(FRAME_MS);
        await turn();
      }
    }
    this.run(500);
    return this;
  }

  /** Gives the avatar's place in each frame. */
  run(ms: number, everyFrame?: () => void): Point[] {
    const places: Point[] = [];
    for (const endMs = this.nowMs + ms; this.nowMs < endMs;) {
      this.nowMs++;
      for (const line of Object.values(this.#lines)) {
        while (line.length > 0 && line[0].atMs <= this.nowMs) line.shift()?.arrive();
      }
      if (this.nowMs >= this.#tickedMs + this.tickMs) this.#step();
      if (this.nowMs % FRAME_MS !== 0) continue;
      everyFrame?.();
      const pose = this.client.avatar.pose();
      if (pose) places.push(pose.position);
    }
    return places;
  }

  send(body: ServerBody, number = 0n): void {
    const bytes = toBinary(protocol.ServerMessageSchema, create(protocol.ServerMessageSchema, { number, body }));
    this.#post("down", () => this.#listener?.received(bytes));
  }

  /** On the floor. */
  build(runs: Run[]): void {
    this.cells = cellsFrom([[0, 0, 1024, STONE], ...runs]);
    this.send({ case: "snapshot", value: { chunk: origin, ...encode(cellsFrom([]), this.cells) } });
  }

  #post(way: "up" | "down", arrive: () => void): void {
    this.#seed = (this.#seed * 48271) % 0x7fffffff;
    this.#lines[way].push({ atMs: this.nowMs + this.delayMs / 2 + (this.#seed % (this.jitterMs + 1)), arrive });
  }

  #take({ number, body }: protocol.ClientMessage): void {
    if (body.case === "hello") {
      const welcome = { bounds, materials, gait, ticksPerSecond: 1000 / TICK_MS, tick: BigInt(this.tick) };
      this.send({ case: "welcome", value: welcome }, number);
    } else if (body.case === "input") {
      const early = Number(body.value.tick) - (this.tick + 1);
      assert.ok(early < 40, "an input is too far ahead");
      this.#due.push({ number, input: body.value, early });
      this.inputs.push({ input: body.value, early, atMs: this.nowMs });
    } else {
      if (body.case === "subscribe") {
        this.#subscription = number;
        this.build([]);
      }
      this.#spawned ||= body.case === "spawnAvatar";
      this.#acks.push(number);
    }
  }

  #step(): void {
    this.#tickedMs = this.nowMs;
    if (!this.paused) this.tick++;
    if (this.#spawned && !this.paused) this.#walk();
    for (const number of this.#acks.splice(0)) this.send({ case: "ack", value: {} }, number);
    const { paused, pendingChunks } = this;
    const tick = { tick: BigInt(this.tick), subscription: this.#subscription, bodies: this.poses() };
    if (this.#subscription > 0n) this.send({ case: "tick", value: { ...tick, paused, pendingChunks } });
  }

  #walk(): void {
    const jumped = this.#intent.jump;
    while (this.#due.length > 0 && this.#due[0].input.tick <= this.tick) {
      const [{ number, input, early }] = this.#due.splice(0, 1);
      [this.#intent, this.#applied] = [input, { input: number, early }];
      if (input.jump && !jumped && !this.#due.at(0)?.input.jump) break;
    }
    const ground = ({ x, y, z }: Point) => {
      if (x < 0 || x > 63 || y < 0 || z < 0 || z > 31) return { solid: true, liquid: 0 };
      const index = (y << 10) | (z << 5) | x;
      const [material, level] = x < 32 && y < 32 ? [this.cells[index], this.cells[32768 + index]] : [0, 0];
      return { solid: material === STONE && level === 0, liquid: material === WATER ? level : 0 };
    };
    this.deck = this.deck.map((block) => moved(block, this.carry));
    const around = { blocks: this.deck, avatars: this.avatars, carry: this.carry, current: ZERO };
    this.walker = walk(this.walker, this.#intent, gait, ground, around);
    const told = JSON.stringify([this.walker, String(this.#applied.input)]);
    if (this.tick % 2 !== 0 || told === this.#told) return;
    this.#told = told;
    const { position, velocity, stance } = this.walker;
    const [x, y, z] = [position.x, position.y, position.z].map(BigInt);
    const own = { id: 7, x, y, z, velocity, stance, carry: this.carry, ...this.#applied };
    this.send({ case: "avatars", value: { tick: BigInt(this.tick), own } });
  }

  /** As a blast would. */
  knock(by: Point): void {
    this.walker = { ...this.walker, velocity: sum(this.walker.velocity, by), stance: protocol.Stance.AIRBORNE };
  }
}
