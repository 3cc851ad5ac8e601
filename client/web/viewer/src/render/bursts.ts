import { AXES, protocol, regionOf } from "@cairn/client";
import { Mesh } from "three";

import { puff, Puff } from "../mesh/puffs.js";
import { centreOf } from "../world/region.js";
import { puffGeometry } from "./geometry.js";
import { materials, setProgress } from "./shading.js";
import type { Stage } from "./stage.js";

const MOST_BURSTS = 24;
const LIFE_MS = 900;
const DUST = 0xc9bca6;
const FLASH = 0xff8c2e;

/** The flash of an explosion, and the dust of a landing, from a tick's events. */
export class Bursts {
  readonly #live = new Map<Mesh, number>();

  constructor(private readonly stage: Stage) {
    stage.everyFrame(() => {
      for (const [mesh, sinceMs] of this.#live) this.#age(mesh, stage.progress(sinceMs, LIFE_MS));
    });
  }

  add({ kind, place, blocks }: protocol.Event): void {
    const isBlast = kind === protocol.Event_Kind.EXPLODED;
    const isThud = kind === protocol.Event_Kind.LANDED && blocks >= 8;
    if ((!isBlast && !isThud) || this.#live.size === MOST_BURSTS) return;
    const region = regionOf(place);
    const reach = AXES.map((axis) => (region.high[axis] - region.low[axis] + 1) / 2);
    if (isThud) reach[1] = 1;
    const radius = Math.min(1.5 + Math.max(...reach) / 3, 8);
    const scattered = () => reach.map((most) => most * (Math.random() - 0.5) * 1.6);
    const puffs = Array.from({ length: isBlast ? 24 : 10 }, () => puff(Puff.Cloud, scattered(), radius, DUST, 0.5, 0));
    if (isBlast) puffs.push(puff(Puff.Halo, [0, 0, 0], 1.5 * reach[0] + 1, FLASH, 1.1, 0));

    const mesh = new Mesh(puffGeometry(new Float32Array(puffs.flat())), materials.puffs);
    mesh.position.copy(centreOf(region));
    if (isThud) mesh.position.y = region.low.y + 1;
    const sinceMs = performance.now();
    mesh.onBeforeRender = () => setProgress(materials.puffs, Math.sqrt(this.stage.progress(sinceMs, LIFE_MS)));
    this.stage.scene.add(Object.assign(mesh, { frustumCulled: false, renderOrder: 3 }));
    this.#live.set(mesh, sinceMs);
  }

  #age(mesh: Mesh, progress: number): void {
    mesh.scale.setScalar(0.6 + Math.sqrt(Math.max(progress, 0)));
    this.stage.redraw();
    if (progress < 1) return;
    mesh.removeFromParent();
    mesh.geometry.dispose();
    this.#live.delete(mesh);
  }
}
