import { type Body, bodyOf } from "./body.js";
import { Chunk, tryToApply } from "./chunk.js";
import { Emitter } from "./emitter.js";
import { type Point, pointFrom } from "./geometry.js";
import type { Shape, Tick } from "./protocol.js";
import { BodyShape, partOf, type ShapePart } from "./shape.js";

export interface BodiesEvents {
  /** A body arrived, moved or took a new shape. `before` is absent if it arrived. */
  change: [body: Body, before: Body | undefined];
  /** It left the region or the world, its blocks are in the cells again, or a new connection began. */
  gone: [body: Body];
  /** A shape failed its checksum or lacked a part. Its body reads as absent until it has another. */
  mismatch: [id: number];
}

interface Unfinished {
  first: Shape;
  parts: ShapePart[];
}

/** Protobuf may leave out a point, which is then the origin. */
const pointOf = (point: Point | undefined) => pointFrom((axis) => point?.[axis] ?? 0);

/** The client's copy of the bodies that reach into its region. */
export class Bodies extends Emitter<BodiesEvents> {
  readonly #bodies = new Map<number, Body>();
  readonly #unfinished = new Map<number, Unfinished>();
  /** Whole shapes that wait for a pose, since the last one was of another centre. */
  readonly #finished = new Map<number, BodyShape>();

  get size(): number {
    return this.#bodies.size;
  }

  get(id: number): Body | undefined {
    return this.#bodies.get(id);
  }

  [Symbol.iterator](): IterableIterator<Body> {
    return this.#bodies.values();
  }

  receive(message: Shape): void {
    const { body: id, part, chunk: data } = message;
    if (part === 0) this.#unfinished.set(id, { first: message, parts: [] });
    const unfinished = this.#unfinished.get(id);
    // The rest of a shape that has failed.
    if (!unfinished) return;
    const { first, parts } = unfinished;
    const chunk = new Chunk(pointOf(data?.chunk));
    const isSound = data && tryToApply(chunk, data.data) !== undefined && chunk.checksum === data.checksum;
    if (!isSound || part !== parts.length) {
      this.#drop(id);
      this.emit("mismatch", id);
      return;
    }
    const size = pointOf(first.size);
    if (parts.push(partOf(chunk, size)) < first.parts) return;
    this.#unfinished.delete(id);
    this.#finished.set(id, new BodyShape(size, pointOf(first.centre), first.weight, parts));
  }

  follow({ bodies, bodiesGone }: Pick<Tick, "bodies" | "bodiesGone">): void {
    for (const id of bodiesGone) this.#drop(id);
    for (const pose of bodies) {
      const before = this.#bodies.get(pose.id);
      const shape = this.#finished.get(pose.id) ?? before?.shape;
      if (!shape) continue;
      this.#finished.delete(pose.id);
      const body = bodyOf(pose, shape);
      this.#bodies.set(body.id, body);
      this.emit("change", body, before);
    }
  }

  /** For a new connection, which is sent them all again. */
  clear(): void {
    this.#unfinished.clear();
    this.#finished.clear();
    for (const id of this.#bodies.keys()) this.#drop(id);
  }

  #drop(id: number): void {
    const body = this.#bodies.get(id);
    for (const held of [this.#bodies, this.#unfinished, this.#finished]) held.delete(id);
    if (body) this.emit("gone", body);
  }
}
