import type { Bearing } from "./bearing.js";

const RADIANS_PER_PIXEL = 0.0025;
const RADIANS_PER_PIXEL_DRAGGED = 0.006;
const STEEPEST = 1.55;

/** Where a walker looks. A captured mouse turns it, and so does a drag. */
export class Gaze implements Bearing {
  yaw = 0;
  pitch = 0;
  #active = false;
  /** A browser may refuse to capture the mouse, as in a frame. Clicks are then the tools'. */
  #isRefused = false;

  constructor(private readonly canvas: HTMLElement) {
    // Not every browser gives a finger's movement, so it is worked out.
    let drag: PointerEvent | undefined;
    canvas.addEventListener("pointerdown", (event) => (drag = event));
    canvas.addEventListener("pointermove", (event) => {
      if (!this.#active) return;
      if (this.isCaptured) {
        this.turn(event.movementX * RADIANS_PER_PIXEL, -event.movementY * RADIANS_PER_PIXEL);
      } else if (event.buttons !== 0 && event.pointerId === drag?.pointerId) {
        const [right, up] = [event.clientX - drag.clientX, drag.clientY - event.clientY];
        this.turn(right * RADIANS_PER_PIXEL_DRAGGED, up * RADIANS_PER_PIXEL_DRAGGED);
        drag = event;
      }
    });
    // Chromium also refuses for a second after Esc, which is no reason to give up.
    let hasWorked = false;
    document.addEventListener("pointerlockchange", () => (hasWorked = true));
    document.addEventListener("pointerlockerror", () => (this.#isRefused = !hasWorked));
  }

  get isCaptured(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  /** Whether a click should capture the mouse. */
  get wantsMouse(): boolean {
    return this.#active && !this.isCaptured && !this.#isRefused && "requestPointerLock" in this.canvas;
  }

  capture(): void {
    // Older browsers return nothing, and all tell of a refusal by an event too.
    Promise.resolve(this.canvas.requestPointerLock()).catch(() => undefined);
  }

  start({ yaw, pitch }: Bearing): void {
    [this.#active, this.yaw, this.pitch] = [true, yaw, 0];
    this.turn(0, pitch);
  }

  stop(): void {
    this.#active = false;
    if (this.isCaptured) document.exitPointerLock();
  }

  turn(right: number, up: number): void {
    this.yaw += right;
    this.pitch = Math.min(Math.max(this.pitch + up, -STEEPEST), STEEPEST);
  }
}
