import { PADDED_CELLS, UP } from "./grid.js";
import { POWDERS, type Subject } from "./subject.js";

const LONGEST_FALL = 4;

/** How many cells each grain has just fallen. The stream says only what each cell holds, so it is a guess. */
export function findFalls(now: Subject, before: Subject | undefined): Uint8Array {
  const falls = new Uint8Array(PADDED_CELLS);
  if (before) now.forEach(POWDERS, (index) => (falls[index] = fallOfGrain(now, before, index, falls[index - UP])), 1);
  return falls;
}

function fallOfGrain(now: Subject, before: Subject, index: number, fallBelow = 0): number {
  const material = now.cells.material[index];
  const cameFrom = (fall: number) => before.cells.material[index + fall * UP] === material;
  // Inside a falling column a cell looks unchanged, so it goes with the grain under it.
  if (cameFrom(0)) return cameFrom(fallBelow) ? fallBelow : 0;
  for (let fall = 1; fall <= LONGEST_FALL; fall++) if (cameFrom(fall)) return fall;
  return 0;
}
