import { AXES, type Point, pointFrom } from "@cairn/client";
import { DoubleSide, FrontSide } from "three";

import type { PartMesh } from "../mesh/shapes.js";
import type { Cut } from "../view.js";
import type { BodySink } from "../world/handover.js";
import type { Track } from "../world/track.js";
import { BodyBatch, type Member } from "./body_batch.js";
import { materials, uniforms } from "./shading.js";
import type { Stage } from "./stage.js";

/** The bodies' meshes in the scene. Thousands of bodies take tens of draw calls. */
export class BodyMeshes implements BodySink {
  readonly #batches = new Set<BodyBatch>();
  readonly #batchesOf = new Map<Track, Set<BodyBatch>>();
  #movesUntilMs = 0;
  #posedMs = 0;

  constructor(
    private readonly stage: Stage,
    private readonly cut: () => Cut | undefined,
  ) {
    stage.beforeDrawing(() => {
      // A shadow that lagged would flicker on the body that casts it.
      if (this.#posedMs <= this.#movesUntilMs) stage.shadowsMoved();
      this.#posedMs = stage.easingMs;
      for (const batch of this.#batches) batch.pose(this.#posedMs);
      this.#applyCut();
    });
  }

  show(track: Track, parts: PartMesh[], origin: Point): void {
    for (const batch of this.#batchesOf.get(track) ?? []) {
      batch.remove(track);
      if (batch.isEmpty) this.#batches.delete(batch);
    }
    const batches = new Set<BodyBatch>();
    for (const { low, opaque, clear } of parts) {
      const corner = pointFrom((axis) => origin[axis] + low[axis]);
      if (opaque) batches.add(this.#add({ track, corner, surface: opaque }, false));
      if (clear) batches.add(this.#add({ track, corner, surface: clear }, true));
    }
    if (batches.size > 0) this.#batchesOf.set(track, batches);
    else this.#batchesOf.delete(track);
    this.stage.worldChanged(0);
  }

  moved(easeMs: number): void {
    this.#movesUntilMs = Math.max(this.#movesUntilMs, performance.now() + easeMs);
    this.stage.worldChanged(easeMs);
  }

  #add(member: Member, isClear: boolean): BodyBatch {
    const roomy = [...this.#batches].find((batch) => batch.isClear === isClear && batch.hasRoomFor(member.surface));
    const batch = roomy ?? new BodyBatch(this.stage, isClear);
    batch.add(member);
    this.#batches.add(batch);
    return batch;
  }

  /** A body moves through the cut, so the shader makes it, and paints the inside that it lays bare as a cut face. */
  #applyCut(): void {
    const cut = this.cut();
    materials.opaqueBody.side = materials.bodyShadow.side = cut ? DoubleSide : FrontSide;
    const plane = uniforms.cut.value.set(0, 0, 0, 1);
    if (!cut) return;
    const outward = cut.hides === "high" ? 1 : -1;
    plane.setComponent(AXES.indexOf(cut.axis), outward);
    plane.w = outward * (cut.at + 0.5 + this.stage.scene.position[cut.axis]) + 0.5;
  }
}
