// The sprites of bursts, in cells from where each is centred.
import { AXES, type Point, type Region } from "@cairn/client";

import { blend } from "../mesh/looks.js";
import { puff, Puff } from "../mesh/puffs.js";

const DUST = 0xc9bca6;
const FLASH = 0xff8c2e;

const reachOf = ({ low, high }: Region) => AXES.map((axis) => (high[axis] - low[axis] + 1) / 2);
const scattered = (reach: number[]) => reach.map((most) => most * (Math.random() - 0.5) * 1.6);
const several = (count: number, make: () => number[]) => Array.from({ length: Math.round(count) }, make);

export function blast(region: Region): number[][] {
  const reach = reachOf(region);
  const radius = Math.min(1.5 + Math.max(...reach) / 3, 8);
  const smoke = several(24, () => puff(Puff.Cloud, scattered(reach), radius, DUST, 0.5, 0));
  return [...smoke, puff(Puff.Halo, [0, 0, 0], 1.5 * reach[0] + 1, FLASH, 1.1, 0)];
}

/** Round the foot of a region, since what struck hides the middle. `strength` is from 0 to 1. */
export function dust(region: Region, strength: number): number[][] {
  const [east, , south] = reachOf(region).map((reach) => 1.2 * reach + 4 * strength);
  const radius = Math.min(0.9 + strength * (4 + Math.max(east, south) / 3), 8);
  return several(2 + 30 * strength, () => {
    const turn = 2 * Math.PI * Math.random();
    const at = [east * Math.cos(turn), (radius * Math.random()) / 2, south * Math.sin(turn)];
    return puff(Puff.Cloud, at, radius, DUST, 0.45 + 0.4 * strength, 0);
  });
}

export function wisp({ x, y, z }: Point): number[][] {
  return [0, 1, 2].map((fall) => puff(Puff.Cloud, [x, y - fall, z], 1.1 + 0.3 * fall, DUST, 0.5 - 0.12 * fall, 0));
}

/** A crown of drops round a region. */
export function spray(region: Region, strength: number, colour: number): number[][] {
  const [east, , south] = reachOf(region);
  // Water froths white. Lava and oil have little blue, and keep their colour.
  const froth = (0.1 + 0.8 * ((colour & 255) / 255)) ** 2;
  return several(24 + 200 * strength, () => {
    const [turn, outward] = [2 * Math.PI * Math.random(), Math.random() * (1 + 6 * strength)];
    const height = (0.2 + 0.8 * Math.random() ** 2) * (1.5 + 12 * strength);
    const at = [(1.5 * east + outward) * Math.cos(turn), height, (1.5 * south + outward) * Math.sin(turn)];
    const radius = (0.18 + 0.5 * strength) * (0.6 + Math.random());
    return puff(Puff.Drop, at, radius, blend(colour, 0xffffff, Math.min(froth * (0.5 + Math.random()), 1)), 1, 0);
  });
}
