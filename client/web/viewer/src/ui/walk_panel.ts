import { protocol } from "@cairn/client";

import { byId, cssColour, hasTouch, showText } from "./dom.js";

export interface WalkingState {
  /** A script has taken the avatar away, and the camera is where that was. */
  bereft: boolean;
  captured: boolean;
  wantsMouse: boolean;
  swims: boolean;
  /** The colour of the liquid that the camera is in. */
  under?: number;
}

const KEYS_HINT = "WASD walks, Space jumps, Shift dives, V changes the view and G leaves.";
const HARM_MS = 1500;
const HARM_COLOURS = new Map([
  [protocol.Event_Kind.BURNED, "#ff6a00"],
  [protocol.Event_Kind.SCORCHED, "#ff9d2e"],
  [protocol.Event_Kind.DROWNING, "#04122e"],
]);

let shown = "";
let harmTimer: ReturnType<typeof setTimeout> | undefined;

export function onWalkButtons(toggle: () => void, toggleView: () => void): void {
  for (const id of ["walk", "bar-walk"]) byId(id, HTMLElement).addEventListener("click", toggle);
  byId("behind", HTMLElement).addEventListener("click", toggleView);
}

/** With no state, the page is not walking. */
export function showWalking(state: WalkingState | undefined): void {
  const described = JSON.stringify(state ?? null);
  if (described === shown) return;
  shown = described;
  document.body.classList.toggle("walks", state !== undefined);
  document.body.classList.toggle("captured", state?.captured ?? false);
  for (const id of ["walk", "bar-walk"])
    byId(id, HTMLElement).setAttribute("aria-pressed", String(state !== undefined));
  for (const id of ["walk-pad", "jump-pad"]) byId(id, HTMLElement).hidden = !state || state.bereft;
  byId("dive", HTMLElement).hidden = !state?.swims;
  showText("walk-hint", state ? hintFor(state) : "");
  const veil = byId("veil", HTMLElement);
  veil.hidden = state?.under === undefined;
  veil.style.background = cssColour(state?.under ?? 0);
}

function hintFor({ bereft, captured, wantsMouse }: WalkingState): string {
  if (bereft) return `You have no avatar for now. ${hasTouch() ? "Walk" : "G"} frees the camera.`;
  if (captured || hasTouch()) return "";
  return `${wantsMouse ? "Click to look around, and Esc to get the mouse back." : "Drag to look around."} ${KEYS_HINT}`;
}

/** Colours the rim of the screen for a moment, and says why. */
export function showHarm(kind: protocol.Event_Kind, text: string): void {
  const sign = byId("harm", HTMLElement);
  sign.style.setProperty("--harm", HARM_COLOURS.get(kind) ?? "#e01414");
  showText("harm", text);
  for (const animation of sign.getAnimations()) animation.currentTime = 0;
  clearTimeout(harmTimer);
  harmTimer = setTimeout(() => showText("harm", ""), HARM_MS);
}
