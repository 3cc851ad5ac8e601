import { blend } from "./looks.js";

export type ScaleName = "utilisation" | "generation" | "heat" | "quantity";

export interface Scale {
  channel: "stress" | "heat" | "quantity";
  stops: { value: number; colour: number }[];
  /** From planes 0 and 1 of the scale's channel. */
  read(low: number, high: number): number;
}

const stops = (values: number[], colours: number[]) => values.map((value, at) => ({ value, colour: colours[at] }));

export const FARTHEST_GENERATION = 64;

export const SCALES: Record<ScaleName, Scale> = {
  utilisation: {
    channel: "stress",
    stops: stops([0, 10, 25, 50, 75, 100], [0xd9dde3, 0x3d8fd9, 0x35c2a0, 0xf2e04b, 0xf78f2e, 0xe02828]),
    read: (_, hundredths) => hundredths,
  },
  generation: {
    channel: "stress",
    stops: stops(
      [0, 1, 4, 16, FARTHEST_GENERATION, FARTHEST_GENERATION + 1],
      [0xd9dde3, 0x4a62d8, 0x2cb5c9, 0x6fd65a, 0xfbe540, 0xe0289c],
    ),
    read: (stored) => (stored === 255 ? FARTHEST_GENERATION + 1 : Math.min(stored - 1, FARTHEST_GENERATION)),
  },
  // In degrees above the ambient.
  heat: {
    channel: "heat",
    stops: stops([-30, 0, 30, 150, 500, 1200], [0x7fdcff, 0x4a5268, 0x8e3a9e, 0xe2432f, 0xffa325, 0xfff7c2]),
    read: (low, high) => Math.round((((high << 24) >> 16) | low) / 8),
  },
  quantity: {
    channel: "quantity",
    stops: stops([0, 0.1, 0.25, 0.5, 0.75, 1], [0x2b2f4a, 0x4a4fb0, 0x2a9bc4, 0x3fc98a, 0xc4e046, 0xfff3a8]),
    read: (low, high) => ((high << 8) | low) / 16_384,
  },
};

// Few enough that neighbouring faces still merge.
const SHADES_PER_STOP = 8;

/** A reading as a small number, which stands for a colour. */
export function shadeOf(scale: Scale, low: number, high: number): number {
  const value = scale.read(low, high);
  const next = scale.stops.findIndex((stop) => stop.value > value);
  if (next === 0) return 0;
  if (next < 0) return (scale.stops.length - 1) * SHADES_PER_STOP;
  const [from, to] = [scale.stops[next - 1].value, scale.stops[next].value];
  return Math.round((next - 1 + (value - from) / (to - from)) * SHADES_PER_STOP);
}

export function colourOfShade(scale: Scale, shade: number): number {
  const place = shade / SHADES_PER_STOP;
  return blend(scale.stops[Math.floor(place)].colour, scale.stops[Math.ceil(place)].colour, place % 1);
}
