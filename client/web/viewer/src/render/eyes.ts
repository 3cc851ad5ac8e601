import { cellsOfChunk, type Ooze, pointsIn } from "@cairn/client";
import { Mesh, SphereGeometry, Vector3 } from "three";

import { UNITS_PER_CELL } from "../mesh/quads.js";
import { SkinWriter } from "../mesh/skin.js";
import { chunksOf, grown } from "../world/region.js";
import { surfaceGeometry } from "./geometry.js";
import { materials } from "./shading.js";
import type { Stage } from "./stage.js";
import type { Terrain } from "./terrain.js";

interface Eye {
  white: Mesh;
  pupil: Mesh;
  from: Vector3;
  /** Absent while there is no skin to sit on. */
  to?: Vector3;
}

interface Face {
  ooze: Ooze;
  /** The last heading that it had. */
  forward: Vector3;
  eyes: Eye[];
}

const UP = new Vector3(0, 1, 0);
/** In cells: how far a head may have gone ahead of the skin that is drawn. */
const LONGEST_LAG = 8;
const WHITE = ballOf(0xffffff);
const PUPIL = ballOf(0x10141a);

/** A pair of eyes on each ooze, over its head, that look where it is going. */
export class Eyes {
  readonly #faces = new Map<number, Face>();
  /** When the first change came that the eyes have not been aimed for. */
  #staleSinceMs?: number;
  #easedSinceMs = 0;

  constructor(
    private readonly stage: Stage,
    private readonly terrain: Terrain,
  ) {
    terrain.onBlobChange = () => this.#markStale();
    stage.beforeDrawing(() => {
      if (this.#staleSinceMs !== undefined) {
        for (const face of this.#faces.values()) this.#aim(face);
        // From the change and not from this frame, or on a slow page they would never set off.
        this.#easedSinceMs = this.#staleSinceMs;
        this.#staleSinceMs = undefined;
      }
      for (const face of this.#faces.values()) this.#place(face);
    });
  }

  show(oozes: readonly Ooze[]): void {
    for (const [id, { eyes }] of this.#faces) {
      if (oozes.some((ooze) => ooze.id === id)) continue;
      this.stage.scene.remove(...eyes.flatMap(({ white, pupil }) => [white, pupil]));
      this.#faces.delete(id);
      this.stage.redraw();
    }
    for (const ooze of oozes) {
      const known = this.#faces.get(ooze.id);
      if (JSON.stringify(known?.ooze) === JSON.stringify(ooze)) continue;
      const face = Object.assign(known ?? this.#newFace(ooze), { ooze });
      const { x, z } = ooze.heading;
      if (x !== 0 || z !== 0) face.forward.set(x, 0, z).normalize();
      this.#faces.set(ooze.id, face);
      this.#markStale();
    }
  }

  #markStale(): void {
    this.#staleSinceMs ??= performance.now();
    this.stage.redraw(this.terrain.tickMs);
  }

  /** It looks at the camera until it first moves. */
  #newFace(ooze: Ooze): Face {
    const eyes = [0, 1].map(() => {
      const [white, pupil] = [WHITE, PUPIL].map((ball) =>
        Object.assign(new Mesh(ball, materials.opaque), { visible: false }),
      );
      this.stage.scene.add(white, pupil);
      return { white, pupil, from: new Vector3() };
    });
    return { ooze, eyes, forward: this.stage.camera.position.clone().sub(ooze.head).setY(0).normalize() };
  }

  /** High on the body, so that they show from behind too. */
  #aim({ ooze, forward, eyes }: Face): void {
    const radius = radiusOf(ooze);
    const brow = new Vector3(0.5, 0.5 + 0.85 * radius, 0.5).add(ooze.head).addScaledVector(forward, 0.3 * radius);
    const right = forward.clone().cross(UP);
    eyes.forEach((eye, side) => {
      const to = this.#skinNear(
        brow.clone().addScaledVector(right, (side - 0.5) * 0.72 * radius),
        radius + LONGEST_LAG,
      );
      if (to) eye.from.copy(eye.to ? eye.white.position : to);
      eye.to = to;
    });
  }

  /** The drawn skin, and not the mirror, which may be a tick ahead of it. */
  #skinNear(place: Vector3, reach: number): Vector3 | undefined {
    let [nearest, least]: [Vector3 | undefined, number] = [undefined, reach ** 2];
    const vertex = new Vector3();
    for (const chunk of pointsIn(chunksOf(grown({ low: place, high: place }, reach)))) {
      const corners = this.terrain.blobOf(chunk)?.corners ?? [];
      const origin = cellsOfChunk(chunk).low;
      for (let at = 0; at < corners.length; at += 4) {
        const squared = vertex.fromArray(corners, at).divideScalar(UNITS_PER_CELL).add(origin).distanceToSquared(place);
        if (squared < least) [nearest, least] = [vertex.clone(), squared];
      }
    }
    return nearest;
  }

  #place({ ooze, forward, eyes }: Face): void {
    const size = 0.2 + 0.17 * radiusOf(ooze);
    const gaze = forward
      .clone()
      .setY(0.4)
      .setLength(0.6 * size);
    for (const { white, pupil, from, to } of eyes) {
      white.visible = pupil.visible = to !== undefined;
      if (!to) continue;
      white.position.lerpVectors(from, to, this.stage.progress(this.#easedSinceMs, this.terrain.tickMs));
      white.scale.setScalar(size);
      pupil.position.addVectors(white.position, gaze);
      pupil.scale.setScalar(0.55 * size);
    }
  }
}

/** Of the dome that its particles make on level ground. */
function radiusOf({ particles }: Ooze): number {
  return Math.cbrt(particles / 2);
}

function ballOf(colour: number) {
  const sphere = new SphereGeometry(1, 20, 14);
  const skin = new SkinWriter();
  const points = [...sphere.attributes.position.array];
  for (let at = 0; at < points.length; at += 3) skin.vertex(points.slice(at, at + 3), points.slice(at, at + 3), colour);
  skin.indices.push(...(sphere.index?.array ?? []));
  sphere.computeBoundingSphere();
  return Object.assign(surfaceGeometry(skin.pack()), { boundingSphere: sphere.boundingSphere });
}
