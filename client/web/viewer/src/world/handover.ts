import {
  type Body,
  type BodyShape,
  cellsAround,
  cellsOfChunk,
  type Client,
  intersection,
  type Point,
  pointsIn,
  protocol,
  type Region,
  regionOf,
} from "@cairn/client";

import type { PartMesh } from "../mesh/shapes.js";
import { chunksOf, grown } from "./region.js";
import { Track } from "./track.js";

export interface BodySink {
  /** With no parts, the body is gone. `origin` is that of their shape, in the track's frame. */
  show(track: Track, parts: PartMesh[], origin: Point): void;
  /** Some tracks will move for so long. */
  moved(easeMs: number): void;
}

export interface Reshaping {
  track: Track;
  shape: BodyShape;
  origin: Point;
}

const { CAME_LOOSE, TOPPLED } = protocol.Event_Kind;

// A pose is eased for longer than a tick, or a body would stop whenever the next was a little late.
const TICKS_OF_EASE = 1.5;
const LONGEST_TICK_MS = 250;
const LONGEST_WAIT_FOR_SHAPE_MS = 1500;
// In cells: how far a body may be from the cells that it has left, or comes to rest in.
const SLACK = 3;

/**
 * Follows the bodies, and says what of them is to be meshed or removed. Blocks pass between the cells and a body within
 * a tick, so the body must come or go in the same frame as the meshes of those cells.
 */
export class Handover {
  readonly #tracks = new Map<number, Track>();
  readonly #unmeshed = new Set<Track>();
  readonly #gone: Track[] = [];
  /** Pieces that have left the cells, and whose shapes are still to come. */
  readonly #awaited = new Map<number, { place: Region; sinceMs: number }>();
  #lastTickMs = -Infinity;
  /** Of the poses in this tick. */
  #longestEaseMs = 0;

  /** `onHandover` is told of each chunk that must be meshed along with the next `take`. */
  constructor(
    private readonly client: Pick<Client, "bodies" | "on" | "welcome">,
    private readonly sink: BodySink,
    onHandover: (chunk: Point, isArrival: boolean) => void,
  ) {
    const tell = (body: Body, isArrival: boolean) => {
      for (const chunk of pointsIn(chunksOf(grown(cellsAround(body), SLACK)))) onHandover(chunk, isArrival);
    };
    client.bodies.on("change", (body, before) => {
      const track = this.#tracks.get(body.id) ?? new Track(body, 1 / client.welcome.ticksPerSecond);
      this.#tracks.set(body.id, track);
      const nowMs = performance.now();
      const easeMs = this.#easeMs(track, nowMs);
      track.follow(body, nowMs, easeMs);
      this.#longestEaseMs = Math.max(this.#longestEaseMs, easeMs);
      if (body.shape !== before?.shape) this.#unmeshed.add(track);
      if (!before) tell(body, true);
    });
    client.bodies.on("gone", (body) => {
      const track = this.#tracks.get(body.id);
      if (!track) return;
      this.#tracks.delete(body.id);
      this.#unmeshed.delete(track);
      this.#gone.push(track);
      tell(body, false);
    });
    client.on("tick", (tick) => this.#endTick(tick));
    client.on("disconnected", () => this.#awaited.clear());
  }

  get backlog(): number {
    return this.#unmeshed.size + this.#gone.length;
  }

  /** Whether a chunk should keep its old mesh, since that is all there is to show of a piece. */
  holdsBack(chunk: Point): boolean {
    for (const { place } of this.#awaited.values()) if (intersection(place, cellsOfChunk(chunk))) return true;
    return false;
  }

  /** The shapes to mesh, and a function that shows their meshes and removes the bodies that were gone by now. */
  take(): { reshapings: Reshaping[]; show: (meshes: Map<Reshaping, PartMesh[]>) => void } {
    const reshapings = [...this.#unmeshed].map((track) => ({ track, shape: track.shape, origin: track.origin }));
    this.#unmeshed.clear();
    const gone = this.#gone.splice(0);
    const show = (meshes: Map<Reshaping, PartMesh[]>) => {
      for (const track of gone) this.sink.show(track, [], track.origin);
      for (const [{ track, origin }, parts] of meshes) this.sink.show(track, parts, origin);
    };
    return { reshapings, show };
  }

  /** A slow server's ticks are further apart than it says, and a crowded one sends poses only in some of them. */
  #easeMs(track: Track, nowMs: number): number {
    const wasMoving = nowMs - track.sinceMs < 2 * LONGEST_TICK_MS;
    const gapMs = nowMs - (wasMoving ? track.sinceMs : this.#lastTickMs);
    const tickMs = 1000 / this.client.welcome.ticksPerSecond;
    return TICKS_OF_EASE * Math.min(Math.max(gapMs, tickMs), LONGEST_TICK_MS);
  }

  #endTick({ bodiesGone, events, pendingChunks }: protocol.Tick): void {
    const nowMs = performance.now();
    if (this.#longestEaseMs > 0) this.sink.moved(this.#longestEaseMs);
    this.#longestEaseMs = 0;
    this.#lastTickMs = nowMs;
    for (const { kind, body, place } of events) {
      if (body === 0 || (kind !== CAME_LOOSE && kind !== TOPPLED)) continue;
      this.#awaited.set(body, { place: regionOf(place), sinceMs: nowMs });
    }
    for (const id of bodiesGone) this.#awaited.delete(id);
    for (const [id, { sinceMs }] of this.#awaited) {
      const isOverdue = pendingChunks === 0 || nowMs - sinceMs > LONGEST_WAIT_FOR_SHAPE_MS;
      if (isOverdue || this.#tracks.has(id)) this.#awaited.delete(id);
    }
  }
}
