import type { Push } from "../ooze/heading.js";
import { byId } from "./dom.js";

// Of the way from the middle to the rim. A thumb is never quite in the middle.
const DEAD_ZONE = 0.25;
const KNOB_TRAVEL_PERCENT = 60;

/** A thumb stick on the screen. */
export class Stick {
  /** At most 1 long, and nothing once it is released. */
  push: Push = { right: 0, forward: 0 };
  readonly #base: HTMLElement;
  #thumb?: number;

  constructor(
    id: string,
    private readonly onChange?: () => void,
  ) {
    const base = (this.#base = byId(id, HTMLElement));
    base.addEventListener("pointerdown", (event) => {
      this.#thumb = event.pointerId;
      base.setPointerCapture(event.pointerId);
      this.#follow(event);
    });
    base.addEventListener("pointermove", (event) => {
      if (event.pointerId === this.#thumb) this.#follow(event);
    });
    // On the window, since the stick may be hidden while it is held.
    for (const type of ["pointerup", "pointercancel"] as const) {
      addEventListener(type, ({ pointerId }) => {
        if (pointerId === this.#thumb) this.#release();
      });
    }
    for (const type of ["blur", "pagehide", "visibilitychange"]) addEventListener(type, () => this.#release());
    base.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  #follow({ clientX, clientY }: PointerEvent): void {
    const { left, top, width, height } = this.#base.getBoundingClientRect();
    const [right, forward] = [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height];
    const length = Math.hypot(right, forward);
    const scale = Math.max(length, 1);
    if (width === 0 || length < DEAD_ZONE) this.#set(0, 0);
    else this.#set(right / scale, forward / scale);
  }

  #release(): void {
    this.#thumb = undefined;
    this.#set(0, 0);
  }

  #set(right: number, forward: number): void {
    this.push = { right, forward };
    this.#base.style.setProperty("--knob", `${KNOB_TRAVEL_PERCENT * right}% ${-KNOB_TRAVEL_PERCENT * forward}%`);
    this.onChange?.();
  }
}
