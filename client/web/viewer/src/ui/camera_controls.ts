import type { Cameras } from "../render/cameras.js";
import type { Stage } from "../render/stage.js";
import { byId, hasTouch, setText } from "./dom.js";
import { isShortcut } from "./keys.js";
import { Stick } from "./stick.js";

const HINTS = {
  orbit: "Drag to turn, right-drag or WASD to move, scroll to zoom.",
  fly: "Drag to look, WASD to fly, Q and E for down and up, Shift to hurry.",
};
const TOUCH_HINTS = {
  orbit: "Drag to turn. Move and zoom with two fingers.",
  fly: "Drag to look, and fly with the sticks.",
};

export function wireCameraChoice(cameras: Cameras): void {
  const choice = byId("camera", HTMLSelectElement);
  const choose = () => {
    cameras.mode = choice.value === "fly" ? "fly" : "orbit";
    setText("camera-hint", (hasTouch() ? TOUCH_HINTS : HINTS)[cameras.mode]);
    byId("fly-pad", HTMLElement).hidden = cameras.mode !== "fly";
  };
  choice.addEventListener("change", choose);
  choose();
}

export function wireFlyPad(stage: Stage, cameras: Cameras): void {
  const [travel, climb] = [new Stick("fly-stick"), new Stick("climb-stick")];
  stage.everyFrame((seconds) => {
    cameras.travel({ x: travel.push.right, y: climb.push.forward, z: -travel.push.forward }, seconds);
  });
}

export function onResetOfView(reset: () => void): void {
  for (const id of ["reset", "bar-reset"]) byId(id, HTMLElement).addEventListener("click", reset);
  addEventListener("keydown", (event) => {
    if (isShortcut(event) && event.code === "KeyR") reset();
  });
}
