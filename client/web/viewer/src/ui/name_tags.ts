import { type Avatar, AVATAR_SIZE } from "@cairn/client";
import { Vector3 } from "three";

import type { Stage } from "../render/stage.js";
import { colourOf, nameOf } from "../walk/teams.js";
import { byId, cssColour, element } from "./dom.js";

const MOST_TAGS = 32;
// In cells.
const OVER_HEAD = 0.15;
const FULL_SIZE_WITHIN = 12;
const SMALLEST_SCALE = 0.75;

/** The names over the nearest avatars that are on the screen. */
export class NameTags {
  readonly #layer = byId("names", HTMLElement);
  readonly #tags = new Map<number, HTMLElement>();

  constructor(private readonly stage: Stage) {}

  show(avatars: Avatar[]): void {
    const { camera } = this.stage;
    camera.updateMatrixWorld();
    const nearest = avatars
      .map((avatar) => {
        const top = new Vector3(0, AVATAR_SIZE.height + OVER_HEAD, 0).add(avatar.position);
        return { avatar, distance: top.distanceTo(camera.position), at: top.project(camera) };
      })
      .filter(({ at }) => Math.max(Math.abs(at.x), Math.abs(at.y), Math.abs(at.z)) < 1)
      .sort((a, b) => a.distance - b.distance)
      .slice(0, MOST_TAGS);
    for (const [id, tag] of this.#tags) {
      if (nearest.some(({ avatar }) => avatar.id === id)) continue;
      tag.remove();
      this.#tags.delete(id);
    }
    nearest.forEach(({ avatar, distance, at }, rank) => {
      const tag = this.#tags.get(avatar.id) ?? this.#layer.appendChild(element("bdi", ""));
      this.#tags.set(avatar.id, tag);
      if (tag.textContent !== nameOf(avatar)) tag.textContent = nameOf(avatar);
      const [x, y] = [((1 + at.x) * innerWidth) / 2, ((1 - at.y) * innerHeight) / 2];
      const scale = Math.max(Math.min(FULL_SIZE_WITHIN / distance, 1), SMALLEST_SCALE);
      tag.style.transform = `translate(${x}px, ${y}px) scale(${scale}) translate(-50%, -100%)`;
      tag.style.zIndex = String(MOST_TAGS - rank);
      tag.style.setProperty("--team", cssColour(colourOf(avatar)));
    });
  }
}
