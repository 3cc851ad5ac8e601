import { type Avatar, type Client, contains, type Point, protocol } from "@cairn/client";
import { Vector3 } from "three";

import { type Figure, Figures } from "../render/figures.js";
import type { Stage } from "../render/stage.js";
import { NameTags } from "../ui/name_tags.js";
import type { View } from "../view.js";
import { isFluid } from "../world/materials.js";
import { type Limbs, limbsAfter } from "./limbs.js";
import { colourOf } from "./teams.js";
import type { Walking } from "./walking.js";

/** In cells: how far beneath an avatar its shadow is looked for. */
const DEEPEST_SHADOW = 4;

/** Shows the avatars: the others, and the page's own when it is seen from behind. */
export class Crowd {
  readonly #figures: Figures;
  readonly #tags: NameTags;
  #limbs = new Map<number, Limbs>();

  constructor(
    private readonly client: Client,
    stage: Stage,
    view: View,
    walking: Walking,
  ) {
    this.#figures = new Figures(stage);
    this.#tags = new NameTags(stage);
    stage.everyFrame(() => {
      const { visible, cut } = view;
      const isShown = ({ position }: Avatar): boolean =>
        !cut || (visible !== undefined && contains(visible, new Vector3().copy(position).floor()));
      const others = client.avatars.shown().filter(isShown);
      const own = walking.figure && client.welcome.player;
      const self = own ? [{ ...own, ...walking.figure, id: client.avatar.id, player: own.number }] : [];
      this.#draw([...others, ...self]);
      this.#tags.show(others);
    });
  }

  #draw(avatars: Avatar[]): void {
    const [before, nowMs] = [this.#limbs, performance.now()];
    this.#limbs = new Map();
    const figures = avatars.map((avatar): Figure => {
      const limbs = limbsAfter(before.get(avatar.id), avatar, nowMs);
      this.#limbs.set(avatar.id, limbs);
      const drop = avatar.stance === protocol.Stance.STANDING ? 0 : this.#dropUnder(avatar.position);
      return { ...avatar, ...limbs, colour: colourOf(avatar), drop };
    });
    this.#figures.show(figures);
  }

  #dropUnder(soles: Point): number | undefined {
    const cell = new Vector3().copy(soles).floor();
    for (; cell.y > soles.y - DEEPEST_SHADOW; cell.y--) {
      const id = this.client.cells.byte(cell, 0);
      const material = this.client.welcome.materials.find((each) => each.id === id);
      if (material && !isFluid(material)) return Math.max(soles.y - cell.y - 1, 0);
    }
    return undefined;
  }
}
