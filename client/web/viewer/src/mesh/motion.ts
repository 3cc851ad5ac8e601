import { PADDED_CELLS, UP } from "./grid.js";
import { Shape } from "./looks.js";
import { BLOCKS, type Subject } from "./subject.js";

/** Marks a cell that is not part of the standing world. The bits below it hold how many cells it has just fallen. */
export const LOOSE = 8;
const LONGEST_FALL = LOOSE - 1;
const LONGEST_POWDER_FALL = 4;

/** The stream says only what each cell holds, so how blocks moved is guessed from two states of a chunk. */
export function findMotion(now: Subject, before: Subject | undefined): Uint8Array {
  const motion = new Uint8Array(PADDED_CELLS);
  const falling: number[] = [];
  const classify = (index: number) => {
    if (now.shape(index) === Shape.Powder) {
      const fall = before ? fallOfGrain(now, before, index, motion[index - UP] & ~LOOSE) : 0;
      if (fall > 0) motion[index] = LOOSE | fall;
    } else if (now.cells.level[index] === 1) {
      falling.push(index);
    }
  };
  now.forEach(BLOCKS, classify, 1);
  const fall = before ? fallOfPieces(now, before, falling) : 0;
  for (const index of falling) motion[index] = LOOSE | fall;
  return motion;
}

function fallOfGrain(now: Subject, before: Subject, index: number, fallBelow: number): number {
  const material = now.cells.material[index];
  const cameFrom = (fall: number) => before.cells.material[index + fall * UP] === material;
  // Inside a falling column a cell looks unchanged, so it goes with the grain under it.
  if (cameFrom(0)) return cameFrom(fallBelow) ? fallBelow : 0;
  for (let fall = 1; fall <= LONGEST_POWDER_FALL; fall++) if (cameFrom(fall)) return fall;
  return 0;
}

/** The shortest fall that best explains the falling blocks. A piece that turns has none, and is not eased. */
function fallOfPieces(now: Subject, before: Subject, falling: number[]): number {
  let best = { fall: 0, fit: 0.9 };
  for (let fall = 0; fall <= LONGEST_FALL; fall++) {
    const sources = falling.filter((index) => index + fall * UP < PADDED_CELLS);
    const matches = sources.filter((index) => before.cells.material[index + fall * UP] === now.cells.material[index]);
    const fit = matches.length / sources.length;
    if (fit > best.fit) best = { fall, fit };
  }
  return best.fall;
}
