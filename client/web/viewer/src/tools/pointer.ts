const DRAG_PIXELS = 5;
// A finger rolls a little as it taps.
const DRAG_PIXELS_BY_TOUCH = 12;

/** The mouse or finger over the canvas. A drag or a pinch belongs to the camera, and a click to the tool. */
export class Pointer {
  byTouch = false;
  #at?: { x: number; y: number };
  #press?: { x: number; y: number; sinceMs: number };
  /** Those on the canvas. A thumb on a stick elsewhere must not spoil a tap. */
  readonly #down = new Set<number>();

  constructor(
    private readonly canvas: HTMLElement,
    onClick: () => void,
  ) {
    canvas.addEventListener("pointerdown", ({ clientX: x, clientY: y, button, pointerId, pointerType, isPrimary }) => {
      this.byTouch = pointerType === "touch";
      if (isPrimary) this.#down.clear();
      this.#down.add(pointerId);
      this.#press = button === 0 && this.#down.size === 1 ? { x, y, sinceMs: performance.now() } : undefined;
      this.#at = this.#press && { x, y };
    });
    canvas.addEventListener("pointermove", ({ clientX: x, clientY: y, buttons, pointerType }) => {
      this.byTouch = pointerType === "touch";
      const slack = this.byTouch ? DRAG_PIXELS_BY_TOUCH : DRAG_PIXELS;
      if (this.isCaptured) return;
      if (this.#press && Math.hypot(x - this.#press.x, y - this.#press.y) > slack) this.#press = undefined;
      this.#at = buttons === 0 || this.#press ? { x, y } : undefined;
    });
    canvas.addEventListener("pointerup", ({ clientX: x, clientY: y, pointerId }) => {
      if (this.#press || !this.byTouch) this.#at = { x, y };
      if (this.#press) onClick();
      this.#press = undefined;
      this.#down.delete(pointerId);
    });
    canvas.addEventListener("pointercancel", ({ pointerId }) => {
      this.#at = this.#press = undefined;
      this.#down.delete(pointerId);
    });
    canvas.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType !== "touch") this.#at = this.#press = undefined;
    });
  }

  /** On the page; absent while it is elsewhere or dragging. After a tap, it is where that was. */
  get at(): { x: number; y: number } | undefined {
    return this.isCaptured ? { x: innerWidth / 2, y: innerHeight / 2 } : this.#at;
  }

  /** By a walker, who aims with the middle of the view. */
  get isCaptured(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  /** Whether `at` is only where a finger was. */
  get lifted(): boolean {
    return this.byTouch && this.#down.size === 0;
  }

  /** How long the button has been down without a drag. */
  get heldMs(): number {
    return this.#press ? performance.now() - this.#press.sinceMs : 0;
  }
}
