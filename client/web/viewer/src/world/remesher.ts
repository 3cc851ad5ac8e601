import {
  AXES,
  cellsOfChunk,
  type Client,
  intersection,
  keyOf,
  type Mirror,
  type Point,
  pointsIn,
  type Region,
} from "@cairn/client";

import { INFLUENCE } from "../mesh/density.js";
import type { Looks } from "../mesh/looks.js";
import type { ChunkMesh } from "../mesh/mesher.js";
import { type ScaleName, SCALES } from "../mesh/scales.js";
import type { Batch, Meshes } from "../mesh/worker.js";
import type { WaitingEdits } from "../tools/waiting.js";
import { Borders } from "./borders.js";
import { gather, overwrite } from "./gather.js";
import { type BodySink, Handover } from "./handover.js";
import { Particles } from "./particles.js";
import { chunksOf, grown } from "./region.js";
import { Stirring } from "./stirring.js";

export interface Appearance {
  looks: Looks;
  visible: Region;
  scale?: ScaleName;
}

export interface MeshSink {
  /** With no mesh, the chunk is gone. */
  show(chunk: Point, mesh: ChunkMesh | undefined): void;
  /** Those that have a mesh. */
  chunks(): Point[];
}

interface StaleChunk {
  position: Point;
  eases: boolean;
  /** The batches that it has missed. */
  waited: number;
  /** It must be in the next batch, since a body comes or goes there. */
  isUrgent: boolean;
}

const CHUNKS_PER_BATCH = 48;

/** Keeps the meshes in step with the mirrors and the waiting edits. Workers mesh a tick's changes, shown together. */
export class Remesher {
  readonly #workers: Worker[];
  readonly #stale = new Map<string, StaleChunk>();
  readonly #handover: Handover;
  #particles = new Particles([]);
  #appearance?: Appearance;
  #busy = false;
  #midTick = false;

  constructor(
    private readonly client: Client,
    private readonly waiting: WaitingEdits,
    private readonly sink: MeshSink,
    bodySink: BodySink,
    private readonly focus: () => Point,
    onFault: (message: string) => void,
  ) {
    const count = Math.min(Math.max(navigator.hardwareConcurrency - 2, 1), 4);
    this.#workers = Array.from({ length: count }, () => new Worker(new URL("mesher.js", import.meta.url)));
    for (const worker of this.#workers) worker.onerror = () => onFault("The mesher has stopped. Reload the page.");

    this.#handover = new Handover(client, bodySink, (position, isArrival) => {
      // Its stand-ins may have come before it, and been drawn.
      if (isArrival) this.#mark(position, true);
      const entry = this.#stale.get(keyOf(position));
      if (entry) entry.isUrgent = true;
    });
    const borders = new Borders();
    client.cells.on("change", (position) => {
      this.#midTick = true;
      const chunk = client.cells.chunk(position);
      for (const affected of borders.affectedBy(position, chunk)) this.#mark(affected, true);
      for (const affected of this.#particles.update(position, chunk)) this.#mark(affected, true);
    });
    for (const mirror of [client.stress, client.heat, client.quantity]) {
      mirror.on("change", (position) => {
        if (mirror === this.#readings()) this.#mark(position, true);
      });
    }
    waiting.onCellsChanged((region) => {
      for (const position of pointsIn(chunksOf(grown(region, 1)))) this.#mark(position, false);
      // Once all that are settled together have been heard of.
      queueMicrotask(() => void this.#work());
    });
    const endTick = () => {
      this.#midTick = false;
      void this.#work();
    };
    const stirring = new Stirring(client.flow);
    client.on("tick", ({ atRest, paused }) => {
      for (const position of stirring.takeDue(performance.now(), atRest || paused)) this.#mark(position, true);
      endTick();
    });
    client.on("disconnected", endTick);
  }

  /** The chunks and bodies whose meshes are out of date. */
  get backlog(): number {
    return this.#stale.size + this.#handover.backlog + (this.#busy ? 1 : 0);
  }

  setAppearance(next: Appearance): void {
    const last = this.#appearance;
    this.#appearance = next;
    const isRepainted = last?.looks !== next.looks || last.scale !== next.scale;
    if (last?.looks !== next.looks) this.#findParticles(next.looks);
    const mirrored = [...this.client.cells.chunks(), ...(this.#readings()?.chunks() ?? [])];
    for (const position of [...mirrored.map((chunk) => chunk.position), ...this.sink.chunks()]) {
      if (isRepainted || visiblePart(position, last.visible) !== visiblePart(position, next.visible)) {
        this.#mark(position, false);
      }
    }
    void this.#work();
  }

  #findParticles({ oozes }: Looks): void {
    this.#particles = new Particles(oozes);
    for (const chunk of this.client.cells.chunks()) {
      for (const affected of this.#particles.update(chunk.position, chunk)) this.#mark(affected, false);
    }
  }

  /** A chunk of air is not mirrored, yet a blob, the quantity or a waiting edit may be in it. */
  #hasSomethingToShow(chunk: Point, { scale, visible }: Appearance): boolean {
    if (this.client.cells.chunk(chunk) || (scale === "quantity" && this.client.quantity.chunk(chunk))) return true;
    if (this.waiting.shown.some(({ region }) => intersection(region, cellsOfChunk(chunk)))) return true;
    return this.#particles.around(chunk, visible).size > 0;
  }

  #readings(): Mirror | undefined {
    const scale = this.#appearance?.scale;
    return scale && this.client[SCALES[scale].channel];
  }

  #mark(position: Point, eases: boolean): void {
    const entry = this.#stale.get(keyOf(position));
    if (entry) entry.eases &&= eases;
    else this.#stale.set(keyOf(position), { position, eases, waited: 0, isUrgent: false });
  }

  async #work(): Promise<void> {
    if (this.#busy) return;
    this.#busy = true;
    while (this.#appearance && this.#stale.size + this.#handover.backlog > 0) {
      const batch = this.#takeBatch(this.#appearance);
      if (batch.length + this.#handover.backlog === 0) break;
      await this.#meshBatch(batch, this.#appearance);
      if (this.#midTick) break;
    }
    this.#busy = false;
  }

  async #meshBatch(batch: StaleChunk[], appearance: Appearance): Promise<void> {
    const { looks, scale, visible } = appearance;
    const bodies = this.#handover.take();
    const hasBodies = this.client.bodies.size > 0;
    const emptied = batch.filter(({ position }) => !this.#hasSomethingToShow(position, appearance));
    const filled = batch.filter((entry) => !emptied.includes(entry));
    const done = await Promise.all(
      this.#workers.map(async (worker, number) => {
        // A chunk always goes to the same worker, which remembers how it last was.
        const share = filled.filter(
          ({ position: { x, y, z } }) => Math.abs(x + y + 3 * z) % this.#workers.length === number,
        );
        const jobs = share.map(({ position, eases }) => {
          const planes = gather(position, visible, this.client.cells, this.#readings(), this.client.flow);
          overwrite(planes, position, appearance, this.waiting.cells());
          return {
            key: keyOf(position),
            eases,
            cells: { ...planes, hasBodies, particles: this.#particles.around(position, visible) },
          };
        });
        const reshapings = bodies.reshapings.filter((_, at) => at % this.#workers.length === number);
        const meshes = await ask(worker, { looks, scale, jobs, shapes: reshapings.map(({ shape }) => shape.parts) });
        return {
          chunks: share.map(({ position }, at) => ({ position, mesh: meshes.chunks[at] })),
          shapes: reshapings.map((reshaping, at) => [reshaping, meshes.shapes[at]] as const),
        };
      }),
    );
    for (const { position } of emptied) this.sink.show(position, undefined);
    for (const { position, mesh } of done.flatMap(({ chunks }) => chunks)) this.sink.show(position, mesh);
    bodies.show(new Map(done.flatMap(({ shapes }) => shapes)));
  }

  /** The nearest first, but a distant chunk gains on them while it waits, so that a busy scene cannot starve it. */
  #takeBatch(appearance: Appearance): StaleChunk[] {
    for (const [key, { position, isUrgent }] of this.#stale) {
      if (isUrgent || this.#handover.holdsBack(position) || this.#hasSomethingToShow(position, appearance)) continue;
      this.sink.show(position, undefined);
      this.#stale.delete(key);
    }
    const focus = this.focus();
    const due = [...this.#stale.values()].filter(({ position }) => !this.#handover.holdsBack(position));
    const ranked = due.map((entry) => {
      const distance = Math.hypot(...AXES.map((axis) => entry.position[axis] + 0.5 - focus[axis] / 32));
      return { entry, rank: distance - entry.waited++ };
    });
    const batch = ranked
      .sort((a, b) => a.rank - b.rank)
      .filter(({ entry }, at) => at < CHUNKS_PER_BATCH || entry.isUrgent);
    for (const { entry } of batch) this.#stale.delete(keyOf(entry.position));
    return batch.map(({ entry }) => entry);
  }
}

/** What shows of the cells that shape a chunk's mesh, as text to compare. */
function visiblePart(chunk: Point, visible: Region): string {
  return JSON.stringify(intersection(grown(cellsOfChunk(chunk), INFLUENCE), visible) ?? null);
}

function ask(worker: Worker, batch: Batch): Promise<Meshes> {
  const planes = batch.jobs.flatMap(({ cells: c }) => [
    c.material,
    c.level,
    c.variant,
    c.burn,
    ...c.readings,
    ...(c.flow ?? []),
  ]);
  return new Promise((resolve) => {
    worker.onmessage = ({ data }: MessageEvent<Meshes>) => resolve(data);
    worker.postMessage(batch, { transfer: planes.map((plane) => plane.buffer) });
  });
}
