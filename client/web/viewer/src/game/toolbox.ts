// What a script's toolbox leaves on offer. With none, that is everything.
import type { protocol } from "@cairn/client";

import type { ToolName } from "../tools/tool.js";

export function offersTool(toolbox: protocol.Hud_Toolbox | undefined, tool: ToolName): boolean {
  return !toolbox || tool === "look" || toolbox.tools.includes(tool);
}

export function offersMaterial(toolbox: protocol.Hud_Toolbox | undefined, material: number): boolean {
  return !toolbox || toolbox.materials.length === 0 || toolbox.materials.includes(material);
}
