import type { CellToSet, Point, Region } from "@cairn/client";

/** What a click asks of the server. `region` is all that it may touch. */
export type Edit = { region: Region } & (
  | { kind: "set"; cells: CellToSet[] }
  | { kind: "ignite" }
  | { kind: "explode"; centre: Point; radius: number }
  | { kind: "spawn"; material: number; particles: number }
  | { kind: "takeOver"; ooze: number }
);
