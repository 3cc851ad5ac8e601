import type { ShapePart } from "@cairn/client";

import type { Neighbourhood } from "./grid.js";
import type { Looks } from "./looks.js";
import { type ChunkMesh, meshChunk } from "./mesher.js";
import type { ScaleName } from "./scales.js";
import { meshShape, type PartMesh } from "./shapes.js";
import { Subject } from "./subject.js";

export interface Batch {
  looks: Looks;
  scale?: ScaleName;
  /** `eases` is false when the view changed, and not the world. */
  jobs: { key: string; cells: Neighbourhood; eases: boolean }[];
  shapes: (readonly ShapePart[])[];
}

/** In the order of the batch. */
export interface Meshes {
  chunks: ChunkMesh[];
  shapes: PartMesh[][];
}

// Only chunks that change need a past, and those are the ones meshed last.
const MOST_REMEMBERED = 192;
const latest = new Map<string, Subject>();

function remember(key: string, subject: Subject): void {
  latest.delete(key);
  latest.set(key, subject);
  for (const oldest of latest.keys()) {
    if (latest.size <= MOST_REMEMBERED) break;
    latest.delete(oldest);
  }
}

function buffersOf({ opaque, clear, blobs, puffs }: ChunkMesh): ArrayBufferLike[] {
  const arrays = [opaque, clear, blobs].flatMap((each) =>
    each ? [each.corners, each.colours, each.details, each.indices, ...(each.currents ? [each.currents] : [])] : [],
  );
  return [puffs, ...arrays].map((array) => array.buffer);
}

self.onmessage = ({ data: { looks, scale, jobs, shapes } }: MessageEvent<Batch>) => {
  const chunks = jobs.map(({ key, cells, eases }) => {
    const [now, before] = [new Subject(cells, looks, scale), latest.get(key)];
    remember(key, now);
    return meshChunk(now, eases ? before : undefined);
  });
  const meshes: Meshes = { chunks, shapes: shapes.map((parts) => meshShape(parts, looks)) };
  // The shapes' arrays are many and small, and so are quicker to copy.
  self.postMessage(meshes, { transfer: chunks.flatMap(buffersOf) });
};
