import { cellsOfChunk, keyOf, type Point } from "@cairn/client";
import { type BufferGeometry, Mesh, type ShaderMaterial, Sphere, Vector3, Vector4 } from "three";

import type { ChunkMesh } from "../mesh/mesher.js";
import type { Surface } from "../mesh/quads.js";
import type { MeshSink } from "../world/remesher.js";
import { puffGeometry, surfaceGeometry } from "./geometry.js";
import { materials, MOST_FIRES, setProgress, uniforms } from "./shading.js";
import type { Stage } from "./stage.js";
import { SHADOW_LAYER } from "./sun.js";

interface Shown {
  chunk: Point;
  blobs?: Surface;
  parts: Mesh[];
  fires: Vector4[];
  sinceMs: number;
}

// With room for falling grains and halos.
const CHUNK_SPHERE = new Sphere(new Vector3(16, 16, 16), 40);
const LONGEST_EASE_MS = 250;

/** The chunks' meshes in the scene. */
export class Terrain implements MeshSink {
  /** How long a change is eased for when it follows no other. */
  tickMs = 50;
  onBlobChange?: () => void;
  readonly #shown = new Map<string, Shown>();

  constructor(private readonly stage: Stage) {
    stage.beforeDrawing(() => this.#chooseFires());
  }

  setTickRate(ticksPerSecond: number): void {
    this.tickMs = 1000 / ticksPerSecond;
    uniforms.ticksPerSecond.value = ticksPerSecond;
  }

  chunks(): Point[] {
    return [...this.#shown.values()].map(({ chunk }) => chunk);
  }

  blobOf(chunk: Point): Surface | undefined {
    return this.#shown.get(keyOf(chunk))?.blobs;
  }

  show(chunk: Point, mesh: ChunkMesh | undefined): void {
    const last = this.#shown.get(keyOf(chunk));
    if (!last && !mesh) return;
    for (const part of last?.parts ?? []) {
      part.removeFromParent();
      part.geometry.dispose();
    }
    this.#shown.delete(keyOf(chunk));

    const sinceMs = performance.now();
    // A chunk that is meshed less often than it changes has further to go each time.
    const gapMs = sinceMs - (last?.sinceMs ?? -Infinity);
    const easeMs = Math.min(gapMs < LONGEST_EASE_MS ? Math.max(gapMs, this.tickMs) : this.tickMs, LONGEST_EASE_MS);
    this.stage.worldChanged(easeMs);
    if (last?.blobs ?? mesh?.blobs) this.onBlobChange?.();
    if (!mesh) return;

    const origin = cellsOfChunk(chunk).low;
    const parts: Mesh[] = [];
    const add = (geometry: BufferGeometry, material: ShaderMaterial, renderOrder: number) => {
      geometry.boundingSphere = CHUNK_SPHERE;
      const part = Object.assign(new Mesh(geometry, material), { renderOrder, matrixAutoUpdate: false });
      part.matrix.setPosition(origin.x, origin.y, origin.z);
      part.matrixWorldNeedsUpdate = true;
      part.onBeforeRender = () => setProgress(material, this.stage.progress(sinceMs, easeMs));
      parts.push(part);
      this.stage.scene.add(part);
      return part;
    };
    for (const solid of [mesh.opaque, mesh.blobs]) {
      if (solid) add(surfaceGeometry(solid), materials.opaque, 0).layers.enable(SHADOW_LAYER);
    }
    if (mesh.clear) add(surfaceGeometry(mesh.clear), materials.clear, 1);
    if (mesh.puffs.length > 0) add(puffGeometry(mesh.puffs), materials.puffs, 2);
    const fires = mesh.lights.map(
      ({ x, y, z, cells }) => new Vector4(origin.x + x, origin.y + y + 2, origin.z + z, 9 * Math.sqrt(cells)),
    );
    this.#shown.set(keyOf(chunk), { chunk, blobs: mesh.blobs, parts, fires, sinceMs });
  }

  /** Only the fires that look brightest from the camera cast light. */
  #chooseFires(): void {
    const eye = this.stage.camera.position;
    const brightness = (fire: Vector4) => fire.w / (10 + eye.distanceTo(new Vector3(fire.x, fire.y, fire.z)));
    const fires = [...this.#shown.values()].flatMap((shown) => shown.fires);
    const chosen = fires.sort((a, b) => brightness(b) - brightness(a)).slice(0, MOST_FIRES);
    const slide = this.stage.scene.position;
    chosen.forEach(({ x, y, z, w }, at) => uniforms.fires.value[at].set(x + slide.x, y + slide.y, z + slide.z, w));
    uniforms.fireCount.value = chosen.length;
  }
}
