import { AXES } from "@cairn/client";

import type { Cameras } from "../render/cameras.js";
import type { Stage } from "../render/stage.js";
import type { Cut, View } from "../view.js";
import { byId, setText } from "./dom.js";

const CAMERA_HINTS = {
  orbit: "Drag to turn, right-drag or WASD to move, scroll to zoom.",
  fly: "Drag to look, WASD to fly, Q and E for down and up, Shift to hurry.",
};

export function wireCameraChoice(cameras: Cameras): void {
  const choice = byId("camera", HTMLSelectElement);
  const choose = () => {
    cameras.mode = choice.value === "fly" ? "fly" : "orbit";
    setText("camera-hint", CAMERA_HINTS[cameras.mode]);
  };
  choice.addEventListener("change", choose);
  choose();
  // A list that was clicked gives up the focus, or the keys that steer would go on choosing from it.
  let usesPointer = false;
  addEventListener("pointerdown", () => (usesPointer = true));
  addEventListener("keydown", () => (usesPointer = false));
  addEventListener("change", ({ target }) => {
    if (usesPointer && target instanceof HTMLSelectElement) target.blur();
  });
}

export function wireCutaway(stage: Stage, view: View): void {
  const choice = byId("cut", HTMLSelectElement);
  const slider = byId("cut-at", HTMLInputElement);
  let plane: Omit<Cut, "at"> | undefined;

  const slide = () => {
    view.setCut(plane && { ...plane, at: slider.valueAsNumber });
    setText("cut-value", slider.value);
  };
  const choose = () => {
    const axis = AXES.find((each) => each === choice.value);
    plane = undefined;
    if (axis && view.region) {
      const [low, high] = [view.region.low[axis], view.region.high[axis]];
      const middle = Math.floor((low + high) / 2);
      Object.assign(slider, { min: low, max: high, value: middle });
      plane = { axis, hides: axis === "y" || stage.camera.position[axis] > middle ? "high" : "low" };
    }
    byId("cut-choice", HTMLElement).hidden = !plane;
    slide();
  };
  choice.addEventListener("change", choose);
  slider.addEventListener("input", slide);
  // The slider spans the region, which may have moved since.
  slider.addEventListener("pointerenter", () => {
    if (!plane || !view.region) return;
    const [low, high, at] = [view.region.low[plane.axis], view.region.high[plane.axis], slider.valueAsNumber];
    Object.assign(slider, { min: Math.min(low, at), max: Math.max(high, at) });
  });
}
