import { Density, SAMPLES_PER_CELL, SKIN } from "./density.js";
import { CORNERS, EDGE, FACES, type Triple } from "./grid.js";
import type { Surface } from "./quads.js";
import { SkinWriter } from "./skin.js";
import type { Subject } from "./subject.js";

const SAMPLES_PER_EDGE = EDGE * SAMPLES_PER_CELL;
/** In samples. A part of the skin that has moved further is new, and is not eased. */
const LONGEST_SWELL = 4;

/** The corners of a cube of samples, with a bit for each axis, and the pairs of them that are its edges. */
const CUBE = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [bits & 1, (bits >> 1) & 1, bits >> 2]);
const CUBE_EDGES = CUBE.flatMap((corner, from) =>
  [0, 1, 2].filter((axis) => corner[axis] === 0).map((axis) => ({ from, to: from + (1 << axis), axis })),
);

// A worker keeps a chunk's last subject to ease from, and with it these.
const densities = new WeakMap<Triple[], Density>();

function densityOf(particles: Triple[]): Density {
  const density = densities.get(particles) ?? new Density(particles);
  densities.set(particles, density);
  return density;
}

/** The smooth skin of the oozes in a chunk. */
export function meshBlobs(now: Subject, before: Subject | undefined): Surface | undefined {
  const skin = new SkinWriter();
  for (const [material, particles] of now.cells.particles) {
    const earlier = before?.cells.particles.get(material);
    writeNet(skin, now.looks.colours[material], densityOf(particles), earlier && densityOf(earlier));
  }
  return skin.finish();
}

/** A surface net: a vertex in each cube that the skin cuts, and a quad around each edge that it cuts. */
function writeNet(skin: SkinWriter, colour: number, now: Density, before: Density | undefined): void {
  const vertices = new Map<number, number>();
  const vertexIn = (cube: number[]) => {
    const key = cube.reduce((sum, part) => sum * (SAMPLES_PER_EDGE + 1) + part + 1, 0);
    let vertex = vertices.get(key);
    if (vertex !== undefined) return vertex;
    const at = middleOfCuts(now, cube);
    const outward = now.outwardAt(at);
    const swell = before ? freedomAt(at) * (distanceToSkin(before, at, outward) ?? 0) : 0;
    const inCells = at.map((part) => part / SAMPLES_PER_CELL);
    vertex = skin.vertex(inCells, outward, colour, swell / SAMPLES_PER_CELL);
    vertices.set(key, vertex);
    return vertex;
  };
  const writeQuad = (sample: number[], axis: number, facesBack: boolean) => {
    const { u, v } = FACES[2 * axis + Number(facesBack)];
    const cubes = CORNERS.map(([alongU, alongV]) =>
      sample.map((part, each) => part + (each === u ? alongU - 1 : each === v ? alongV - 1 : 0)),
    );
    skin.quad(cubes.map(vertexIn));
  };

  // Each edge belongs to the chunk that holds its first sample, so none is drawn twice.
  const low = now.low.map((part) => Math.max(part, 0));
  const high = now.high.map((part) => Math.min(part, SAMPLES_PER_EDGE - 1));
  for (let y = low[1]; y <= high[1]; y++) {
    for (let z = low[2]; z <= high[2]; z++) {
      for (let x = low[0]; x <= high[0]; x++) {
        const isOutside = now.sample(x, y, z) < SKIN;
        if (now.sample(x + 1, y, z) < SKIN !== isOutside) writeQuad([x, y, z], 0, isOutside);
        if (now.sample(x, y + 1, z) < SKIN !== isOutside) writeQuad([x, y, z], 1, isOutside);
        if (now.sample(x, y, z + 1) < SKIN !== isOutside) writeQuad([x, y, z], 2, isOutside);
      }
    }
  }
}

function middleOfCuts(density: Density, cube: number[]): number[] {
  const depths = CUBE.map(([x, y, z]) => density.sample(cube[0] + x, cube[1] + y, cube[2] + z) - SKIN);
  const sum = [0, 0, 0];
  let cuts = 0;
  for (const { from, to, axis } of CUBE_EDGES) {
    if (depths[from] < 0 === depths[to] < 0) continue;
    CUBE[from].forEach((part, each) => (sum[each] += part));
    sum[axis] += depths[from] / (depths[from] - depths[to]);
    cuts++;
  }
  return cube.map((part, axis) => part + sum[axis] / cuts);
}

/** Each chunk is eased by its own clock, so the vertices that it shares with others stay put. */
function freedomAt(at: number[]): number {
  const toBorder = Math.min(...at.map((part) => Math.min(part, SAMPLES_PER_EDGE - 1 - part)));
  return Math.min(Math.max(toBorder / LONGEST_SWELL, 0), 1);
}

/** Along `outward`; negative if the skin lies the other way. */
function distanceToSkin(density: Density, [x, y, z]: number[], outward: number[]): number | undefined {
  const depthAt = (far: number) => density.at(x + far * outward[0], y + far * outward[1], z + far * outward[2]) - SKIN;
  let depth = depthAt(0);
  const way = depth < 0 ? -1 : 1;
  for (let steps = 0; steps < LONGEST_SWELL; steps++) {
    const next = depthAt(way * (steps + 1));
    if (next < 0 !== depth < 0) return way * (steps + depth / (depth - next));
    depth = next;
  }
  return undefined;
}
