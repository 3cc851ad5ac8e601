import type { Pose } from "@cairn/client";
import {
  type BufferGeometry,
  Color,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  PlaneGeometry,
} from "three";

import { figureGeometry } from "./figure_model.js";
import { materials } from "./shading.js";
import type { Stage } from "./stage.js";

export interface Figure extends Pose {
  /** As in `Limbs`. */
  swing: number;
  spread: number;
  colour: number;
  /** How far beneath it its shadow lies, if it has one. */
  drop?: number;
}

/** As many as a world may have. */
const MOST_FIGURES = 4096;
const FLOATS = 11;
const NO_SHADOW = 100;

/**
 * All avatars, in two draw calls. Each has a soft patch for a shadow, since a true one would have the whole world's
 * shadow map drawn again in every frame.
 */
export class Figures {
  readonly #instances = new InstancedInterleavedBuffer(new Float32Array(MOST_FIGURES * FLOATS), FLOATS);
  readonly #meshes: Mesh<InstancedBufferGeometry>[];
  #count = 0;

  constructor(private readonly stage: Stage) {
    this.#instances.setUsage(DynamicDrawUsage);
    this.#meshes = [
      new Mesh(this.#instanced(figureGeometry()), materials.figure),
      new Mesh(this.#instanced(new PlaneGeometry(2, 2).rotateX(-Math.PI / 2)), materials.figureShadow),
    ];
    for (const mesh of this.#meshes) stage.scene.add(Object.assign(mesh, { frustumCulled: false, visible: false }));
  }

  /** In place of all before. If nothing differs, nothing is drawn. */
  show(figures: Figure[]): void {
    const [floats, origin, colour] = [this.#instances.array, this.stage.scene.position, new Color()];
    const count = Math.min(figures.length, MOST_FIGURES);
    let differs = count !== this.#count;
    for (let index = 0; index < count; index++) {
      const { position, yaw, pitch, swing, spread, drop = NO_SHADOW } = figures[index];
      const { r, g, b } = colour.set(figures[index].colour);
      // Slid here, where the numbers are still doubles.
      const [x, y, z] = [position.x + origin.x, position.y + origin.y, position.z + origin.z];
      const values = [x, y, z, yaw % (2 * Math.PI), swing, pitch, spread, drop, r, g, b];
      differs ||= values.some((value, at) => Math.fround(value) !== floats[index * FLOATS + at]);
      floats.set(values, index * FLOATS);
    }
    if (!differs) return;
    this.#count = count;
    this.#instances.clearUpdateRanges();
    this.#instances.addUpdateRange(0, count * FLOATS);
    this.#instances.needsUpdate = true;
    for (const mesh of this.#meshes) [mesh.geometry.instanceCount, mesh.visible] = [count, count > 0];
    this.stage.redraw();
  }

  #instanced({ attributes, index }: BufferGeometry): InstancedBufferGeometry {
    const geometry = new InstancedBufferGeometry().setIndex(index);
    for (const [name, attribute] of Object.entries(attributes)) geometry.setAttribute(name, attribute);
    return geometry
      .setAttribute("stand", new InterleavedBufferAttribute(this.#instances, 4, 0))
      .setAttribute("posture", new InterleavedBufferAttribute(this.#instances, 4, 4))
      .setAttribute("team", new InterleavedBufferAttribute(this.#instances, 3, 8));
  }
}
