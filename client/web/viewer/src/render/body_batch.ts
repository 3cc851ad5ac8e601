import type { Point } from "@cairn/client";
import { Matrix4, Mesh, type ShaderMaterial, Sphere, Vector3 } from "three";

import type { Surface } from "../mesh/quads.js";
import type { Track } from "../world/track.js";
import { surfaceGeometry } from "./geometry.js";
import { FLOATS_PER_POSE, materials, MOST_POSES } from "./shading.js";
import type { Stage } from "./stage.js";
import { SHADOW_LAYER } from "./sun.js";

/** Some faces of a body, whose vertices are counted from `corner` of its track's frame. */
export interface Member {
  track: Track;
  corner: Point;
  surface: Surface;
}

// All are copied whenever one member comes or goes.
const MOST_VERTICES = 32_768;
const EVERYWHERE = new Sphere(new Vector3(), Infinity);
const matrix = new Matrix4();

/** Bodies that are drawn in one call. Each vertex names its member, whose pose is a uniform. */
export class BodyBatch {
  readonly #poses = new Float32Array(MOST_POSES * FLOATS_PER_POSE);
  #members: Member[] = [];
  #vertices = 0;
  #meshes: Mesh[] = [];
  #stale = false;

  constructor(
    private readonly stage: Stage,
    readonly isClear: boolean,
  ) {}

  get isEmpty(): boolean {
    return this.#members.length === 0;
  }

  hasRoomFor(surface: Surface): boolean {
    return this.#members.length < MOST_POSES && this.#vertices + verticesOf(surface) <= MOST_VERTICES;
  }

  add(member: Member): void {
    this.#members.push(member);
    this.#vertices += verticesOf(member.surface);
    this.#stale = true;
  }

  remove(track: Track): void {
    this.#members = this.#members.filter((member) => member.track !== track);
    this.#vertices = this.#members.reduce((sum, { surface }) => sum + verticesOf(surface), 0);
    this.#stale = true;
    if (this.isEmpty) this.#discardMeshes();
  }

  /** Call it before each frame is drawn. */
  pose(nowMs: number): void {
    if (this.#stale) this.#rebuild();
    const slide = this.stage.scene.position;
    this.#members.forEach(({ track, corner }, number) => {
      const { elements } = track.place(matrix, corner, nowMs);
      elements[12] += slide.x;
      elements[13] += slide.y;
      elements[14] += slide.z;
      // A pose has no use for its last row, which takes the corner instead.
      [elements[3], elements[7], elements[11]] = [corner.x + slide.x, corner.y + slide.y, corner.z + slide.z];
      this.#poses.set(elements, number * FLOATS_PER_POSE);
    });
  }

  #discardMeshes(): void {
    for (const mesh of this.#meshes.splice(0)) {
      mesh.removeFromParent();
      mesh.geometry.dispose();
    }
  }

  #rebuild(): void {
    this.#stale = false;
    this.#discardMeshes();
    const geometry = surfaceGeometry(joined(this.#members.map(({ surface }) => surface)));
    geometry.boundingSphere = EVERYWHERE;
    const add = (material: ShaderMaterial, renderOrder: number) => {
      const mesh = Object.assign(new Mesh(geometry, material), { renderOrder, frustumCulled: false });
      mesh.onBeforeRender = () => {
        material.uniforms.poses.value = this.#poses;
        material.uniformsNeedUpdate = true;
      };
      this.#meshes.push(mesh);
      this.stage.scene.add(mesh);
      return mesh;
    };
    if (this.isClear) {
      add(materials.clearBody, 1);
    } else {
      add(materials.opaqueBody, 0);
      add(materials.bodyShadow, 0).layers.set(SHADOW_LAYER);
    }
  }
}

const verticesOf = ({ corners }: Surface) => corners.length / 4;

/** No block of a body has a rise, so its place in each vertex takes the number of the surface. */
function joined(surfaces: Surface[]): Surface {
  const total = (array: "corners" | "indices") => surfaces.reduce((sum, surface) => sum + surface[array].length, 0);
  const corners = new Int16Array(total("corners"));
  const [colours, details] = [new Uint8Array(corners.length), new Uint8Array(corners.length)];
  const indices = new Uint32Array(total("indices"));
  let [first, written] = [0, 0];
  surfaces.forEach((surface, number) => {
    corners.set(surface.corners, first);
    colours.set(surface.colours, first);
    details.set(surface.details, first);
    for (let at = 3; at < surface.corners.length; at += 4) corners[first + at] = number;
    for (const index of surface.indices) indices[written++] = first / 4 + index;
    first += surface.corners.length;
  });
  return { corners, colours, details, indices };
}
