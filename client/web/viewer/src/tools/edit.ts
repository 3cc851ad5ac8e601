import type { CellToSet, Motion, Point, Region } from "@cairn/client";

/** What a click asks of the server. `region` is all that it may touch. */
export type Edit = { region: Region } & (
  | { kind: "set"; cells: CellToSet[] }
  | { kind: "ignite" }
  | { kind: "explode"; centre: Point; radius: number }
  | { kind: "spawn"; material: number; particles: number }
  | { kind: "takeOver"; ooze: number }
  | { kind: "loosen" }
  | ({ kind: "launch"; material: number; target: Point } & Motion)
  | { kind: "push"; body: number; impulse: Point; at: Point }
);
