import { AXES } from "@cairn/client";

import type { Stage } from "../render/stage.js";
import type { Cut, View } from "../view.js";
import { byId, setText } from "./dom.js";
import { toast } from "./toast.js";

/** The choice of a plane, and the slider that moves it. */
export class Cutaway {
  readonly #choice = byId("cut", HTMLSelectElement);
  readonly #slider = byId("cut-at", HTMLInputElement);
  #plane?: Omit<Cut, "at">;

  constructor(
    private readonly stage: Stage,
    private readonly view: View,
  ) {
    this.#choice.addEventListener("change", () => this.#choose());
    this.#slider.addEventListener("input", () => this.#slide());
    // The slider spans the region, which may have moved since.
    for (const type of ["pointerenter", "focus"]) {
      this.#slider.addEventListener(type, () => this.#span(this.#slider.valueAsNumber));
    }
  }

  clear(): void {
    this.#choice.value = "none";
    this.#choose();
  }

  #choose(): void {
    const axis = AXES.find((each) => each === this.#choice.value);
    const seen = axis && this.view.cellInTheMiddle();
    this.#plane = undefined;
    if (axis && seen) {
      this.#plane = { axis, hides: axis === "y" || this.stage.camera.position[axis] > seen[axis] ? "high" : "low" };
      this.#span(seen[axis]);
    } else if (axis) {
      toast("There is no world to cut yet.");
      this.#choice.value = "none";
    }
    byId("cut-choice", HTMLElement).hidden = !this.#plane;
    this.#slide();
  }

  #span(value: number): void {
    const { region } = this.view;
    if (!this.#plane || !region) return;
    const { axis } = this.#plane;
    const [min, max] = [Math.min(region.low[axis], value), Math.max(region.high[axis], value)];
    Object.assign(this.#slider, { min, max, value });
  }

  #slide(): void {
    this.view.setCut(this.#plane && { ...this.#plane, at: this.#slider.valueAsNumber });
    setText("cut-value", this.#slider.value);
  }
}
