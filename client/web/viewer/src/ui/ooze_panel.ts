import type { Ooze } from "@cairn/client";

import { byId, setText } from "./dom.js";
import { counted } from "./figures.js";

/** With no ooze, its row and its stick are hidden. */
export function showDriven(ooze: Ooze | undefined): void {
  for (const id of ["driven", "ooze-pad"]) byId(id, HTMLElement).hidden = !ooze;
  if (!ooze) return;
  const { x, y, z } = ooze.head;
  setText("driven-figures", `${counted(ooze.particles, "particle")} at ${x}, ${y}, ${z}`);
}
