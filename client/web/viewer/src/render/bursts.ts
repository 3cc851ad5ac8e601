import { AXES, intersection, type Point, protocol, type Region, regionOf } from "@cairn/client";
import { Mesh } from "three";

import { puff, Puff } from "../mesh/puffs.js";
import { centreOf } from "../world/region.js";
import { puffGeometry } from "./geometry.js";
import { materials, setProgress } from "./shading.js";
import type { Stage } from "./stage.js";

const { EXPLODED, LANDED, SLID, STRAINING } = protocol.Event_Kind;

const MOST_BURSTS = 24;
// Events that repeat leave room for those that come once.
const MOST_BURSTS_FOR_REPEATS = 8;
const FEWEST_BLOCKS_TO_RAISE_DUST = 8;
const WISPS = 10;
const LIFE_MS = 900;
const DUST = 0xc9bca6;
const FLASH = 0xff8c2e;

interface Burst {
  kind: protocol.Event_Kind;
  region: Region;
  sinceMs: number;
}

/** The flash of an explosion, and the dust of what lands, slides or strains, from a tick's events. */
export class Bursts {
  readonly #live = new Map<Mesh, Burst>();

  constructor(
    private readonly stage: Stage,
    private readonly placesForDust: (region: Region, most: number) => Point[],
  ) {
    stage.everyFrame(() => {
      for (const [mesh, burst] of this.#live) this.#age(mesh, burst);
    });
  }

  add({ kind, place, blocks }: protocol.Event): void {
    const raisesDust = (kind === LANDED || kind === SLID) && blocks >= FEWEST_BLOCKS_TO_RAISE_DUST;
    if (kind !== EXPLODED && kind !== STRAINING && !raisesDust) return;
    const burst = { kind, region: regionOf(place), sinceMs: performance.now() };
    if (!this.#hasRoomFor(burst)) return;
    const centre = centreOf(burst.region);
    if (raisesDust) centre.y = burst.region.low.y + 1;
    const puffs = kind === STRAINING ? this.#wisps(burst.region, centre) : cloud(burst);
    if (puffs.length === 0) return;

    const mesh = new Mesh(puffGeometry(new Float32Array(puffs.flat())), materials.puffs);
    mesh.position.copy(centre);
    mesh.onBeforeRender = () => {
      const progress = this.stage.progress(burst.sinceMs, LIFE_MS);
      // A cloud is there at once, but a wisp swells and fades.
      setProgress(materials.puffs, kind === STRAINING ? (2 * progress - 1) ** 2 : Math.sqrt(progress));
    };
    this.stage.scene.add(Object.assign(mesh, { frustumCulled: false, renderOrder: 3 }));
    this.#live.set(mesh, burst);
  }

  #hasRoomFor({ kind, region }: Burst): boolean {
    if (kind !== STRAINING && kind !== SLID) return this.#live.size < MOST_BURSTS;
    const isShown = [...this.#live.values()].some((live) => live.kind === kind && intersection(live.region, region));
    return !isShown && this.#live.size < MOST_BURSTS_FOR_REPEATS;
  }

  #wisps(region: Region, centre: Point): number[][] {
    return this.placesForDust(region, WISPS).flatMap((cell) => {
      const [x, y, z] = AXES.map((axis) => cell[axis] + 0.5 - centre[axis]);
      return [0, 1, 2].map((fall) => puff(Puff.Cloud, [x, y - fall, z], 1.1 + 0.3 * fall, DUST, 0.5 - 0.12 * fall, 0));
    });
  }

  #age(mesh: Mesh, { kind, sinceMs }: Burst): void {
    const progress = this.stage.progress(sinceMs, LIFE_MS);
    // Wisps stay by their blocks.
    if (kind !== STRAINING) mesh.scale.setScalar(0.6 + Math.sqrt(Math.max(progress, 0)));
    this.stage.redraw();
    if (progress < 1) return;
    mesh.removeFromParent();
    mesh.geometry.dispose();
    this.#live.delete(mesh);
  }
}

function cloud({ kind, region }: Burst): number[][] {
  const isBlast = kind === EXPLODED;
  const reach = AXES.map((axis) => (region.high[axis] - region.low[axis] + 1) / 2);
  if (!isBlast) reach[1] = 1;
  const radius = Math.min(1.5 + Math.max(...reach) / 3, 8);
  const scattered = () => reach.map((most) => most * (Math.random() - 0.5) * 1.6);
  const puffs = Array.from({ length: isBlast ? 24 : 10 }, () => puff(Puff.Cloud, scattered(), radius, DUST, 0.5, 0));
  if (isBlast) puffs.push(puff(Puff.Halo, [0, 0, 0], 1.5 * reach[0] + 1, FLASH, 1.1, 0));
  return puffs;
}
