import { intersection, type Point, pointFrom, protocol, type Region, regionOf } from "@cairn/client";
import { Mesh } from "three";

import type { View } from "../view.js";
import { strongestImpacts } from "../world/impacts.js";
import { centreOf } from "../world/region.js";
import { blast, dust, spray, wisp } from "./clouds.js";
import { puffGeometry } from "./geometry.js";
import { materials, setProgress } from "./shading.js";
import type { Stage } from "./stage.js";

const { EXPLODED, SLID, SPLASHED, STRAINING } = protocol.Event_Kind;

// Impacts leave room for blasts, and events that repeat leave room for both.
const MOST_BURSTS = 64;
const MOST_BURSTS_FOR_IMPACTS = 48;
const MOST_BURSTS_FOR_REPEATS = 8;
// Or one tick would take all the room, and the dust of a collapse would come in pulses.
const MOST_IMPACTS_PER_TICK = 4;
const FEWEST_BLOCKS_TO_RAISE_DUST = 8;
const STRENGTH_OF_SLIDING = 0.4;
const WISPS = 10;
const LIFE_MS = 900;

interface Burst {
  kind: protocol.Event_Kind;
  region: Region;
  sinceMs: number;
}

const footOf = (region: Region) => ({ ...centreOf(region), y: region.low.y + 1 });

/** The flash of an explosion, the spray of a splash, and the dust of what strikes, slides or strains. */
export class Bursts {
  readonly #live = new Map<Mesh, Burst>();

  constructor(
    private readonly stage: Stage,
    private readonly view: Pick<View, "placesForDust" | "liquidBy" | "visible">,
  ) {
    stage.everyFrame(() => {
      for (const [mesh, burst] of this.#live) this.#age(mesh, burst);
    });
  }

  /** Takes the events of one tick. */
  add(events: protocol.Event[], gravity: number): void {
    for (const { kind, place, blocks } of events) {
      const region = regionOf(place);
      if (kind === EXPLODED && this.#live.size < MOST_BURSTS) {
        this.#start(kind, region, centreOf(region), blast(region));
      } else if (kind === STRAINING && this.#mayRepeat(kind, region)) {
        this.#start(kind, region, region.low, this.#wisps(region));
      } else if (kind === SLID && blocks >= FEWEST_BLOCKS_TO_RAISE_DUST && this.#mayRepeat(kind, region)) {
        this.#start(kind, region, footOf(region), dust(region, STRENGTH_OF_SLIDING));
      }
    }
    const room = Math.max(Math.min(MOST_BURSTS_FOR_IMPACTS - this.#live.size, MOST_IMPACTS_PER_TICK), 0);
    for (const { event, strength } of strongestImpacts(events, gravity, room)) this.#strike(event, strength);
  }

  #strike({ kind, place }: protocol.Event, strength: number): void {
    const region = regionOf(place);
    if (!this.view.visible || !intersection(region, this.view.visible)) return;
    const liquid = this.view.liquidBy(region);
    if (kind === SPLASHED) {
      if (!liquid) return;
      this.#start(kind, region, { ...centreOf(region), y: liquid.surface }, spray(region, strength, liquid.colour));
    } else if (!liquid || liquid.surface < region.low.y + 1) {
      this.#start(kind, region, footOf(region), dust(region, strength));
    }
  }

  #mayRepeat(kind: protocol.Event_Kind, region: Region): boolean {
    if (this.#live.size >= MOST_BURSTS_FOR_REPEATS) return false;
    return ![...this.#live.values()].some((live) => live.kind === kind && intersection(live.region, region));
  }

  #wisps(region: Region): number[][] {
    const places = this.view.placesForDust(region, WISPS);
    return places.flatMap((cell) => wisp(pointFrom((axis) => cell[axis] + 0.5 - region.low[axis])));
  }

  #start(kind: protocol.Event_Kind, region: Region, at: Point, puffs: number[][]): void {
    if (puffs.length === 0) return;
    const sinceMs = performance.now();
    const mesh = new Mesh(puffGeometry(new Float32Array(puffs.flat())), materials.puffs);
    mesh.position.copy(at);
    mesh.onBeforeRender = () => {
      const progress = this.stage.progress(sinceMs, LIFE_MS);
      // A cloud is there at once, but a wisp swells and fades, and drops keep to their flight.
      const eased = kind === STRAINING ? (2 * progress - 1) ** 2 : Math.sqrt(progress);
      setProgress(materials.puffs, kind === SPLASHED ? progress : eased);
    };
    this.stage.scene.add(Object.assign(mesh, { frustumCulled: false, renderOrder: 3 }));
    this.#live.set(mesh, { kind, region, sinceMs });
  }

  #age(mesh: Mesh, { kind, sinceMs }: Burst): void {
    const progress = this.stage.progress(sinceMs, LIFE_MS);
    // Wisps stay by their blocks.
    if (kind !== STRAINING && kind !== SPLASHED) mesh.scale.setScalar(0.6 + Math.sqrt(Math.max(progress, 0)));
    this.stage.redraw();
    if (progress < 1) return;
    mesh.removeFromParent();
    mesh.geometry.dispose();
    this.#live.delete(mesh);
  }
}
