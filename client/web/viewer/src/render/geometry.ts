import {
  BufferAttribute,
  BufferGeometry,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
} from "three";

import { PUFF_FLOATS } from "../mesh/puffs.js";
import type { Surface } from "../mesh/quads.js";

export function surfaceGeometry({ corners, colours, details, currents, indices }: Surface): BufferGeometry {
  const geometry = new BufferGeometry()
    .setAttribute("corner", new BufferAttribute(corners, 4))
    .setAttribute("colour", new BufferAttribute(colours, 4, true))
    .setAttribute("detail", new BufferAttribute(details, 4))
    .setIndex(new BufferAttribute(indices, 1));
  return currents ? geometry.setAttribute("current", new BufferAttribute(currents, 4, true)) : geometry;
}

export function puffGeometry(puffs: Float32Array): BufferGeometry {
  const instances = new InstancedInterleavedBuffer(puffs, PUFF_FLOATS);
  const geometry = new InstancedBufferGeometry()
    .setAttribute("position", new BufferAttribute(Float32Array.of(-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0), 3))
    .setAttribute("sphere", new InterleavedBufferAttribute(instances, 4, 0))
    .setAttribute("colour", new InterleavedBufferAttribute(instances, 3, 4))
    .setAttribute("state", new InterleavedBufferAttribute(instances, 3, 7))
    .setIndex([0, 1, 2, 0, 2, 3]);
  geometry.instanceCount = puffs.length / PUFF_FLOATS;
  return geometry;
}
