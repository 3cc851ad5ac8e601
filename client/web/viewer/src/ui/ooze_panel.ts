import type { Ooze } from "@cairn/client";

import { byId, setText } from "./dom.js";
import { describeParticles } from "./figures.js";

/** With no ooze, the row is hidden. */
export function showDriven(ooze: Ooze | undefined): void {
  byId("driven", HTMLElement).hidden = !ooze;
  if (!ooze) return;
  const { x, y, z } = ooze.head;
  setText("driven-figures", `${describeParticles(ooze.particles)} at ${x}, ${y}, ${z}`);
}
