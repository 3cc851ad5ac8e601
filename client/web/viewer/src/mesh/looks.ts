/** Ordered so that the classes below are ranges. */
export enum Shape {
  Empty,
  Gas,
  /** No material has this shape or the next. They are for liquid that barely wets the ground, or is in the air. */
  Film,
  Stream,
  Liquid,
  Molten,
  /** Nor has any this one. It holds the place of a body, which is drawn apart, so it hides nothing. */
  StandIn,
  Glass,
  Solid,
  Powder,
}

export const isOpen = (shape: Shape) => shape <= Shape.Stream;
export const isLiquid = (shape: Shape) => shape === Shape.Liquid || shape === Shape.Molten;
export const isBlock = (shape: Shape) => shape >= Shape.Glass;
export const isOpaque = (shape: Shape) => shape >= Shape.Solid;

/** How each material is drawn, by id. It is plain data, so that workers can be sent it. */
export interface Looks {
  shapes: Shape[];
  colours: number[];
  /** From 0 to 255. */
  glows: number[];
  palette: number[];
  /** The materials that oozes can be made of. */
  oozes: number[];
}

export function colourOf(looks: Looks, material: number, variant: number): number {
  return variant > 0 && variant <= looks.palette.length ? looks.palette[variant - 1] : looks.colours[material];
}

export function blend(from: number, to: number, share: number): number {
  const part = (shift: number) => Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share);
  return (part(16) << 16) | (part(8) << 8) | part(0);
}
