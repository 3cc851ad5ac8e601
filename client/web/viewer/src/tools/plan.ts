import type { Point, Region } from "@cairn/client";

import type { Edit } from "./edit.js";
import type { Obstacle } from "./rules.js";

/** What a click would do, with a remark if that is less than it seems; or else why it would do nothing. */
export type Plan =
  | { edit: Edit; remark?: string; action?: never; obstacle?: never }
  | { action: string; cell: Point; edit?: never; obstacle?: never }
  | { obstacle: Obstacle; brush?: Region; edit?: never; action?: never };

export const futile = (why: string, brush?: Region): Plan => ({ obstacle: { why }, brush });
