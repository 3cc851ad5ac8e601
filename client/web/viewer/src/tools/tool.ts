export type ToolName = "look" | "place" | "dig" | "pour" | "ignite" | "explode" | "ooze" | "loosen" | "throw" | "push";

export interface Tool {
  name: ToolName;
  size: number;
  material: number;
}

/** As many as the brush has cells, so the largest brush makes the largest ooze. */
export const particlesFor = (size: number) => size ** 3;
