import type { Region } from "@cairn/client";
import { Mesh } from "three";

import { CORNERS, TOP } from "../mesh/grid.js";
import { Finish, QuadWriter } from "../mesh/quads.js";
import { isFlat } from "../world/survey.js";
import { surfaceGeometry } from "./geometry.js";
import { materials } from "./shading.js";
import type { Stage } from "./stage.js";

const SLATE = { colour: 0x39424f, finish: Finish.Plain, glow: 0 };

/** A floor under a world of one layer, whose cells would otherwise hang in the sky with nothing to aim at. */
export class Board {
  readonly #mesh: Mesh;

  constructor(stage: Stage) {
    const square = new QuadWriter();
    for (const [z, x] of CORNERS) square.vertex(TOP, SLATE, [x, 0, z], 0, 3, 1);
    this.#mesh = Object.assign(new Mesh(surfaceGeometry(square.pack()), materials.opaque), {
      visible: false,
      frustumCulled: false,
    });
    stage.scene.add(this.#mesh);
  }

  layUnder({ low, high }: Region, bounds: Region): void {
    this.#mesh.visible = isFlat(bounds);
    this.#mesh.position.copy(low);
    this.#mesh.scale.set(high.x - low.x + 1, 1, high.z - low.z + 1);
  }
}
