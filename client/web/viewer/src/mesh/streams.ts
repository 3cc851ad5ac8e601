// Liquid in the air. Each such cell has a joint, and draws a four-sided tube from it to the joint of the liquid that lies
// most nearly ahead. Tubes that run side by side widen until they meet, and so make a sheet.
import { pointFrom, pointsIn } from "@cairn/client";

import { type Current, THICKEST_FOAM } from "./currents.js";
import { CORNERS, EDGE, type Face, FACES, paddedIndex, type Triple } from "./grid.js";
import { paintOfLiquid } from "./liquids.js";
import { isOpen, Shape } from "./looks.js";
import type { QuadWriter } from "./quads.js";
import { FULL, STREAMS, type Subject } from "./subject.js";

const DOWN: Triple = [0, -1, 0];
// In cells. A thinner leak would be lost between pixels.
const THINNEST = 0.12;
// A loose end tapers over so many cells.
const TAPER = 1;
// A stream whose heading has less than this along an axis does not travel along it.
const LEAST_DRIFT = 0.15;
const FOAM = Math.round(0.45 * THICKEST_FOAM);

const dot = (a: Triple, b: Triple) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const moved = (from: Triple, along: Triple, by = 1): Triple => [
  from[0] + along[0] * by,
  from[1] + along[1] * by,
  from[2] + along[2] * by,
];
const scaled = (vector: Triple, by: number) => moved([0, 0, 0], vector, by);
const unit = (vector: Triple) => scaled(vector, 1 / Math.sqrt(dot(vector, vector)));
const indexOf = (cell: Triple) => paddedIndex(cell[0], cell[1], cell[2]);
const centreOf = (cell: Triple) => moved(cell, [0.5, 0.5, 0.5]);

/** To the cells on the shell of a cube, the nearest first. */
function stepsOf(reach: number) {
  return [...pointsIn({ low: pointFrom(() => -reach), high: pointFrom(() => reach) })]
    .map(({ x, y, z }): Triple => [x, y, z])
    .filter((step) => step.some((part) => Math.abs(part) === reach))
    .sort((a, b) => dot(a, a) - dot(b, b))
    .map((step) => ({ step, direction: unit(step) }));
}
const STEPS = stepsOf(1);
const LEAPS = stepsOf(2);
const LONG_LEAPS = stepsOf(3);

/** A cut across a stream. Side n runs from corner n to the next. */
interface Section {
  corners: Triple[];
  /** The nearest to the way that each side faces. */
  faces: Face[];
  /** Whether each side meets another stream, and so is not drawn. */
  joined: boolean[];
  current: Current;
  opacity: number;
}

interface Joint {
  at: Triple;
  heading: Triple;
  section: Section;
  /** Where it begins, unless another cell in the air leads to it. */
  start?: Section;
}

/** Writes leaks, falls and jets. */
export function meshStreams(now: Subject, opaque: QuadWriter, clear: QuadWriter): void {
  const tracer = new Tracer(now);
  now.forEach(STREAMS, (index, x, y, z) => {
    const paint = paintOfLiquid(now, index);
    const writer = now.looks.shapes[now.cells.material[index]] === Shape.Molten ? opaque : clear;
    const tube = (from: Section, to: Section) => {
      for (let side = 0; side < 4; side++) {
        if (from.joined[side] && to.joined[side]) continue;
        for (let vertex = 0; vertex < 4; vertex++) {
          const { corners, current, opacity } = vertex < 2 ? from : to;
          const at = corners[(side + CORNERS[vertex][0]) % 4];
          writer.vertex(from.faces[side], paint, at, 0, 3, writer === opaque ? 1 : opacity);
          writer.stir(current);
        }
      }
    };
    const { start, section } = tracer.jointOf([x, y, z]);
    if (start) tube(start, section);
    tube(section, tracer.endOf([x, y, z]));
  });
}

function faceToward(way: Triple): Face {
  const [x, y, z] = [Math.abs(way[0]), Math.abs(way[1]), Math.abs(way[2])];
  const axis = x >= y && x >= z ? 0 : y >= z ? 1 : 2;
  return FACES[2 * axis + (way[axis] < 0 ? 1 : 0)];
}

/** Two directions across a heading: x and z, turned as little as takes straight down to it, so that no tube twists. */
function axesAcross([x, y, z]: Triple): [Triple, Triple] {
  if (y > 0.999)
    return [
      [-1, 0, 0],
      [0, 0, 1],
    ];
  const k = 1 / (1 - y);
  return [
    [1 - k * x * x, x, -k * x * z],
    [-k * x * z, z, 1 - k * z * z],
  ];
}

/** Finds the course of a chunk's streams. Cells are counted from its corner. */
class Tracer {
  readonly #joints = new Map<number, Joint>();

  constructor(private readonly subject: Subject) {}

  jointOf(cell: Triple): Joint {
    let joint = this.#joints.get(indexOf(cell));
    if (!joint) this.#joints.set(indexOf(cell), (joint = this.#makeJoint(cell)));
    return joint;
  }

  /** Where a cell's tube ends: at the next joint, in a pool, or in a point. */
  endOf(cell: Triple): Section {
    const { at, heading } = this.jointOf(cell);
    const isWet = (other: Triple) => this.#unitsAt(other, cell) > 0;
    // A slow jet turns down within one cell.
    const next = this.#along(cell, heading, isWet) ?? this.#toward(cell, DOWN, 0.5, isWet);
    if (next && this.#isStream(next, cell)) return this.jointOf(next).section;
    if (next) return this.#section(cell, this.#middleOfPool(next), heading);
    return this.#section(cell, moved(at, heading, TAPER), heading, 0);
  }

  #makeJoint(cell: Triple): Joint {
    const velocity = this.#velocityOf(cell);
    const heading = dot(velocity, velocity) === 0 ? DOWN : unit(velocity);
    const back = scaled(heading, -1);
    const at = this.#smoothed(cell, heading);
    let start: Section | undefined;
    if (!this.#along(cell, back, (other) => this.#isStream(other, cell))) {
      // What feeds a fall may be beside it.
      const source = this.#toward(
        cell,
        back,
        -0.1,
        (other) => this.#unitsAt(other, cell) > 0 && !this.#isStream(other, cell),
      );
      if (source) {
        const away: Triple = [cell[0] - source[0], 0, cell[2] - source[2]];
        const lip = moved(this.#middleOfPool(source), away, 0.5);
        if (source[1] === cell[1]) at[1] = Math.min(at[1], lip[1] + 0.25 * heading[1]);
        start = this.#section(cell, lip, dot(away, away) === 0 ? heading : unit(away));
      } else {
        start = this.#section(cell, moved(at, back, TAPER), heading, 0);
      }
    }
    return { at, heading, start, section: this.#section(cell, at, heading) };
  }

  /** The cell's centre, drawn toward the rest of its stream, which turns a stair of cells into an arc. */
  #smoothed(cell: Triple, heading: Triple): Triple {
    // Two chunks must agree on a joint at their border, so it goes only by the cells that both see.
    const reachOf = (axis: number) =>
      Math.abs(heading[axis]) >= LEAST_DRIFT && cell[axis] > 0 && cell[axis] < EDGE - 1 ? 1 : 0;
    const [east, up, south] = [reachOf(0), reachOf(1), reachOf(2)];
    let [sum, count]: [Triple, number] = [[0, 0, 0], 0];
    for (let y = -up; y <= up; y++) {
      for (let z = -south; z <= south; z++) {
        for (let x = -east; x <= east; x++) {
          if (!this.#isStream([cell[0] + x, cell[1] + y, cell[2] + z], cell)) continue;
          sum = moved(sum, [x, y, z]);
          count++;
        }
      }
    }
    const mean = scaled(sum, 1 / count);
    return moved(moved(centreOf(cell), mean), heading, -dot(mean, heading));
  }

  /** Its area follows the cell's amount, times the square of `size`. */
  #section(cell: Triple, at: Triple, heading: Triple, size = 1): Section {
    const fill = this.#unitsAt(cell, cell) / FULL;
    const [u, v] = axesAcross(heading);
    const beside = [
      this.#abreast(cell, v, 2, -1),
      this.#abreast(cell, u, 0, 1),
      this.#abreast(cell, v, 2, 1),
      this.#abreast(cell, u, 0, -1),
    ];
    // In a sheet, neighbours share their thickness where they meet.
    const reach = (ahead: number, shared: number) =>
      ahead > 0 ? 0.5 : (size * Math.max(shared > 0 ? (fill + shared) / 2 : Math.sqrt(fill), THINNEST)) / 2;
    const corner = (alongU: number, alongV: number) => {
      const [besideU, besideV] = [beside[2 - alongU], beside[1 + alongV]];
      return moved(moved(at, u, alongU * reach(besideU, besideV)), v, alongV * reach(besideV, besideU));
    };
    const joined = beside.map((other) => other > 0);
    const [faceU, faceV] = [faceToward(u), faceToward(v)];
    const [x, y, z] = this.#velocityOf(cell);
    return {
      corners: [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)],
      faces: [FACES[faceV.id ^ 1], faceU, faceV, FACES[faceU.id ^ 1]],
      joined,
      current: [x, y, z, FOAM],
      // A sheet cannot show how little it holds by being narrow.
      opacity: joined.includes(true) ? 0.3 + 0.52 * Math.sqrt(fill) : 0.8,
    };
  }

  /** The fill of the stream that runs beside a cell's, on one side along `across`, if that keeps to an axis. */
  #abreast(cell: Triple, across: Triple, axis: number, side: number): number {
    if (Math.abs(across[axis]) < 1 - LEAST_DRIFT ** 2 / 2) return 0;
    const other: Triple = [cell[0], cell[1], cell[2]];
    other[axis] += side * Math.sign(across[axis]);
    return this.#isStream(other, cell) ? this.#unitsAt(other, cell) / FULL : 0;
  }

  /** The next cell of a stream that `suits`. Liquid leaves a lip in pulses, so there may be a gap before it. */
  #along(cell: Triple, way: Triple, suits: (other: Triple) => boolean): Triple | undefined {
    const isAcrossAir = (other: Triple) =>
      suits(other) &&
      [1 / 3, 2 / 3].every((share) => {
        const [x, y, z] = moved(cell, moved(other, cell, -1), share);
        return isOpen(this.subject.shape(paddedIndex(Math.round(x), Math.round(y), Math.round(z))));
      });
    return (
      this.#toward(cell, way, 0.5, suits) ??
      this.#toward(cell, way, 0.88, isAcrossAir, LEAPS) ??
      this.#toward(cell, way, 0.94, isAcrossAir, LONG_LEAPS)
    );
  }

  /** The neighbour that `suits` and is most nearly in a direction, if its cosine is over `least`. */
  #toward(
    cell: Triple,
    way: Triple,
    least: number,
    suits: (other: Triple) => boolean,
    steps = STEPS,
  ): Triple | undefined {
    let best: Triple | undefined;
    for (const { step, direction } of steps) {
      const cosine = dot(direction, way);
      if (cosine <= least || !suits(moved(cell, step))) continue;
      best = moved(cell, step);
      least = cosine;
    }
    return best;
  }

  /** Of the same liquid as `like` holds. Beyond the border there is none. */
  #unitsAt(cell: Triple, like: Triple): number {
    const { material, level } = this.subject.cells;
    if (Math.min(cell[0], cell[1], cell[2]) < -1 || Math.max(cell[0], cell[1], cell[2]) > EDGE) return 0;
    return material[indexOf(cell)] === material[indexOf(like)] ? level[indexOf(cell)] : 0;
  }

  #isStream(cell: Triple, like: Triple): boolean {
    return this.#unitsAt(cell, like) > 0 && this.subject.shape(indexOf(cell)) === Shape.Stream;
  }

  #middleOfPool(cell: Triple): Triple {
    return moved(cell, [0.5, this.#unitsAt(cell, cell) / FULL / 2, 0.5]);
  }

  #velocityOf(cell: Triple): Triple {
    const index = indexOf(cell);
    return [this.subject.speed(index, 0), this.subject.speed(index, 1), this.subject.speed(index, 2)];
  }
}
