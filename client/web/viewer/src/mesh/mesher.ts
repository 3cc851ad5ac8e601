import { meshBlobs } from "./blobs.js";
import { meshBlocks } from "./blocks.js";
import { meshLiquids } from "./liquids.js";
import { type Light, meshPuffs } from "./puffs.js";
import { QuadWriter, type Surface } from "./quads.js";
import { meshStreams } from "./streams.js";
import type { Subject } from "./subject.js";

export interface ChunkMesh {
  opaque?: Surface;
  clear?: Surface;
  blobs?: Surface;
  puffs: Float32Array;
  lights: Light[];
}

/** With `before`, the mesh also holds where things were, so that it can be eased from there. */
export function meshChunk(now: Subject, before?: Subject): ChunkMesh {
  const [opaque, clear] = [new QuadWriter(), new QuadWriter()];
  meshBlocks(now, before, opaque, clear);
  meshLiquids(now, before, opaque, clear);
  meshStreams(now, opaque, clear);
  return { opaque: opaque.finish(), clear: clear.finish(), blobs: meshBlobs(now, before), ...meshPuffs(now, before) };
}
