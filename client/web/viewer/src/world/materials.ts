import { protocol } from "@cairn/client";

import { type Looks, Shape } from "../mesh/looks.js";

const { Material_Kind: Kind } = protocol;

export const FULL_LEVEL = 255;

// Welcome does not say what shines or lets light through, so built-in materials are known by name.
const SHAPES_BY_NAME = new Map([
  ["air", Shape.Empty],
  ["glass", Shape.Glass],
  ["ice", Shape.Glass],
  ["lava", Shape.Molten],
]);
const GLOWS_BY_NAME = new Map([
  ["core", 200],
  ["furnace", 220],
  ["vent", 160],
]);
const SHAPES_BY_KIND = new Map([
  [Kind.GAS, Shape.Gas],
  [Kind.LIQUID, Shape.Liquid],
  [Kind.POWDER, Shape.Powder],
]);

export function looksOf({ materials, palette }: Pick<protocol.Welcome, "materials" | "palette">): Looks {
  const table = <Value>(value: Value) => new Array<Value>(256).fill(value);
  const oozes = materials.filter(({ ooze }) => ooze).map(({ id }) => id);
  const looks = { shapes: table<Shape>(Shape.Empty), colours: table(0), glows: table(0), palette, oozes };
  for (const { id, name, kind, colour } of materials) {
    looks.shapes[id] = SHAPES_BY_NAME.get(name) ?? SHAPES_BY_KIND.get(kind) ?? Shape.Solid;
    looks.colours[id] = colour;
    looks.glows[id] = GLOWS_BY_NAME.get(name) ?? 0;
  }
  return looks;
}

export function isFluid({ kind }: protocol.Material): boolean {
  return kind === Kind.LIQUID || kind === Kind.GAS;
}
