import { isBlock, isOpen, Shape } from "./mesh/looks.js";
import type { Stage } from "./render/stage.js";
import type { View } from "./view.js";
import { type Hit, pick } from "./world/pick.js";

const DRAG_PIXELS = 5;

/** The mouse or finger over the canvas. A drag belongs to the camera, and a click to the tool. */
export class Pointer {
  /** On the page; absent while it is elsewhere or dragging. */
  at?: { x: number; y: number };
  #press?: { x: number; y: number; sinceMs: number };

  constructor(
    private readonly stage: Stage,
    private readonly view: View,
    onClick: () => void,
  ) {
    const { canvas } = stage;
    canvas.addEventListener("pointerdown", ({ clientX: x, clientY: y, button, isPrimary }) => {
      this.at = { x, y };
      this.#press = button === 0 && isPrimary ? { x, y, sinceMs: performance.now() } : undefined;
    });
    canvas.addEventListener("pointermove", ({ clientX: x, clientY: y, buttons }) => {
      if (this.#press && Math.hypot(x - this.#press.x, y - this.#press.y) > DRAG_PIXELS) this.#press = undefined;
      this.at = buttons === 0 || this.#press ? { x, y } : undefined;
    });
    canvas.addEventListener("pointerup", ({ clientX: x, clientY: y }) => {
      this.at = { x, y };
      if (this.#press) onClick();
      this.#press = undefined;
    });
    for (const type of ["pointerleave", "pointercancel"]) {
      canvas.addEventListener(type, () => (this.at = this.#press = undefined));
    }
  }

  /** How long the button has been down without a drag. */
  get heldMs(): number {
    return this.#press ? performance.now() - this.#press.sinceMs : 0;
  }

  hit(throughLiquid: boolean): Hit | undefined {
    const { visible } = this.view;
    if (!this.at || !visible) return undefined;
    const { origin, direction } = this.stage.rayAt(this.at.x, this.at.y);
    return pick(origin, direction, visible, (cell) => {
      const shape = this.view.shapeAt(cell) ?? Shape.Empty;
      return throughLiquid ? isBlock(shape) : !isOpen(shape);
    });
  }
}
