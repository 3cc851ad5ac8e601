/** "aim" is for any aimed action of a script's. */
export type ToolName =
  "aim" | "look" | "place" | "dig" | "pour" | "ignite" | "explode" | "ooze" | "loosen" | "throw" | "push";

export interface Tool {
  name: ToolName;
  size: number;
  material: number;
  /** For "aim": the name of the action. */
  action?: string;
}

/** As many as the brush has cells, so the largest brush makes the largest ooze. */
export const particlesFor = (size: number) => size ** 3;
