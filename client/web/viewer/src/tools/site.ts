import {
  type Body,
  type Chunk,
  chunkOf,
  type Client,
  FILLER_LEVEL,
  indexInChunk,
  type Ooze,
  PARTICLE_LEVEL,
  type Point,
  protocol,
  type Region,
  STAND_IN_LEVEL,
} from "@cairn/client";

import { FULL_LEVEL, isFluid } from "../world/materials.js";
import type { WaitingEdits } from "./waiting.js";

export interface Contents {
  material: protocol.Material;
  level: number;
  burn: number;
}

/** What the tools know of the world at one moment. */
export interface Site {
  welcome: protocol.Welcome;
  bounds: Region;
  /** What is mirrored and not cut away. */
  visible: Region;
  /** Chunks are still to come, and read as air until then. */
  loading: boolean;
  oozes: readonly Ooze[];
  bodies: Iterable<Body>;
  drivenOoze?: number;
  /** Of the page's avatar, if it has one. */
  eyes?: Point;
  at(cell: Point): Contents;
}

export const isAir = ({ material }: Contents) => material.id === 0;
export const isParticle = ({ material, level }: Contents) => material.ooze && level === PARTICLE_LEVEL;
export const isLiquid = ({ material }: Contents) => material.kind === protocol.Material_Kind.LIQUID;
export const isBlock = ({ material }: Contents) => !isFluid(material);
export const isStandIn = (contents: Contents) =>
  isBlock(contents) && (contents.level === STAND_IN_LEVEL || contents.level === FILLER_LEVEL);

/** Reads the world as it is drawn, with the edits that wait. It must not be kept past a change. */
export function readerOf(client: Client, waiting: WaitingEdits): Site["at"] {
  const materials = new Map(client.welcome.materials.map((material) => [material.id, material]));
  const materialOf = (id: number) => materials.get(id) ?? client.welcome.materials[0];
  // A blast reads tens of thousands of cells, and finding a chunk costs far more than reading it.
  let last: { position: Point; chunk?: Chunk } | undefined;
  return (cell) => {
    const awaited = waiting.materialAt(cell);
    if (awaited !== undefined) {
      const material = materialOf(awaited);
      return { material, level: isFluid(material) ? FULL_LEVEL : 0, burn: 0 };
    }
    const position = chunkOf(cell);
    if (last?.position.x !== position.x || last.position.y !== position.y || last.position.z !== position.z) {
      last = { position, chunk: client.cells.chunk(position) };
    }
    const [planes, index] = [last.chunk?.planes, indexInChunk(cell)];
    const byte = (plane: number) => planes?.[plane]?.[index] ?? 0;
    return { material: materialOf(byte(0)), level: byte(1), burn: byte(3) };
  };
}
