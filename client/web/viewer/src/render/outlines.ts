import { AXES, type Region } from "@cairn/client";
import {
  BoxGeometry,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  SphereGeometry,
} from "three";

import { centreOf } from "../world/region.js";
import type { Stage } from "./stage.js";

export interface Outline {
  region: Region;
  colour: number;
  /** The opacity of its faces. */
  fill?: number;
  round?: boolean;
  /** In cells, to tell apart outlines of the same region. */
  inset?: number;
}

const CUBE = new BoxGeometry();
const CUBE_EDGES = new EdgesGeometry(CUBE);
const BALL = new SphereGeometry(0.5, 32, 16);

/** A set of marked regions, which is replaced whole. Their edges show through the world. */
export class Outlines {
  readonly #group = new Group();
  // Few colours are ever used, so their materials are kept.
  readonly #faces = new Map<string, MeshBasicMaterial>();
  readonly #edges = new Map<number, LineBasicMaterial>();
  #shown = "[]";

  constructor(private readonly stage: Stage) {
    this.#group.renderOrder = 1;
    stage.scene.add(this.#group);
  }

  show(outlines: Outline[]): void {
    const described = JSON.stringify(outlines);
    if (described === this.#shown) return;
    this.#shown = described;
    this.#group.clear();
    for (const { region, colour, fill = 0, round = false, inset = -0.03 } of outlines) {
      const parts = [];
      if (fill > 0) parts.push(new Mesh(round ? BALL : CUBE, this.#faceMaterial(colour, fill)));
      if (!round) parts.push(new LineSegments(CUBE_EDGES, this.#edgeMaterial(colour)));
      for (const part of parts) {
        part.position.copy(centreOf(region));
        part.scale.fromArray(AXES.map((axis) => region.high[axis] - region.low[axis] + 1 - 2 * inset));
        this.#group.add(part);
      }
    }
    this.stage.redraw();
  }

  #faceMaterial(color: number, opacity: number): MeshBasicMaterial {
    const key = `${color} ${opacity}`;
    const material =
      this.#faces.get(key) ?? new MeshBasicMaterial({ color, opacity, transparent: true, depthWrite: false });
    this.#faces.set(key, material);
    return material;
  }

  #edgeMaterial(color: number): LineBasicMaterial {
    const material = this.#edges.get(color) ?? new LineBasicMaterial({ color, transparent: true, depthTest: false });
    this.#edges.set(color, material);
    return material;
  }
}
