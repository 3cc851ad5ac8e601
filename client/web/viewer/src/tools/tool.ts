export type ToolName = "look" | "place" | "dig" | "pour" | "ignite" | "explode" | "ooze";

export interface Tool {
  name: ToolName;
  size: number;
  material: number;
}

/** As many as the brush has cells, so the largest brush makes the largest ooze. */
export const particlesFor = (size: number) => size ** 3;
