import { Chunk, tryToApply } from "./chunk.js";
import { Emitter } from "./emitter.js";
import { chunkOf, indexInChunk, keyOf, type Point } from "./geometry.js";
import type { Channel, ChunkData } from "./protocol.js";

const ALL_LAYERS = 0xffffffff;

export interface MirrorEvents {
  /** A chunk arrived, changed or left. Bit y of `layers` is set for each layer that may differ. */
  change: [chunk: Point, layers: number];
  /** A chunk failed its checksum. It reads as absent until its fresh snapshot comes. */
  mismatch: [chunk: Point];
}

/** The client's copy of one channel. It holds only chunks that passed their checksums. */
export class Mirror extends Emitter<MirrorEvents> {
  readonly #chunks = new Map<string, Chunk>();
  readonly #damaged = new Map<string, { position: Point; asked: boolean }>();

  constructor(readonly channel: Channel) {
    super();
  }

  chunk(position: Point): Chunk | undefined {
    return this.#chunks.get(keyOf(position));
  }

  chunks(): IterableIterator<Chunk> {
    return this.#chunks.values();
  }

  /** One plane's byte for a cell; 0 where nothing is mirrored. */
  byte(cell: Point, plane: number): number {
    return this.chunk(chunkOf(cell))?.planes[plane]?.[indexInChunk(cell)] ?? 0;
  }

  /** Whether no chunk is waiting to be sent again. */
  get intact(): boolean {
    return this.#damaged.size === 0;
  }

  receive(kind: "snapshot" | "delta", message: Pick<ChunkData, "data" | "checksum"> & { chunk?: Point }): void {
    const { x, y, z } = message.chunk ?? { x: 0, y: 0, z: 0 };
    const position = { x, y, z };
    const key = keyOf(position);
    if (kind === "delta" && this.#damaged.has(key)) return;
    const chunk = (kind === "delta" ? this.#chunks.get(key) : undefined) ?? new Chunk(position);
    const layers = tryToApply(chunk, message.data);
    if (layers === undefined || chunk.checksum !== message.checksum) {
      this.drop(position);
      this.#damaged.set(key, { position, asked: false });
      this.emit("mismatch", position);
      return;
    }
    this.#damaged.delete(key);
    this.#chunks.set(key, chunk);
    this.emit("change", position, kind === "snapshot" ? ALL_LAYERS : layers);
  }

  drop(position: Point): void {
    this.#damaged.delete(keyOf(position));
    if (this.#chunks.delete(keyOf(position))) this.emit("change", position, ALL_LAYERS);
  }

  /** For a new connection, which knows nothing of what the last one owed. */
  keepOnly(keeps: (chunk: Chunk) => boolean): void {
    this.#damaged.clear();
    for (const chunk of this.#chunks.values()) if (!keeps(chunk)) this.drop(chunk.position);
  }

  /** Hands `ask` some damaged chunks that nobody has asked for. If it fails, a later call offers them again. */
  repair(most: number, ask: (chunks: Point[]) => Promise<unknown>): void {
    const due = [...this.#damaged.values()].filter((entry) => !entry.asked).slice(0, most);
    if (due.length === 0) return;
    for (const entry of due) entry.asked = true;
    ask(due.map((entry) => entry.position)).catch(() => {
      for (const entry of due) entry.asked = false;
    });
  }
}
