import { isShortcut } from "../ui/keys.js";
import type { Push } from "./heading.js";

const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowDown", "ArrowUp"];

/** The arrow keys that are down. The letters are the cameras'. */
export class ArrowKeys {
  readonly #held = new Set<string>();

  /** While `areWanted` is false, the keys are left to the page's sliders. */
  constructor(areWanted: () => boolean, onChange: () => void) {
    addEventListener("keydown", (event) => {
      if (!areWanted() || !isShortcut(event) || !ARROWS.includes(event.code)) return;
      event.preventDefault();
      this.#held.add(event.code);
      onChange();
    });
    const releaseAll = () => {
      this.#held.clear();
      onChange();
    };
    addEventListener("keyup", ({ code, key }) => {
      // macOS reports no release of a key while Command is down.
      if (key === "Meta") releaseAll();
      else if (this.#held.delete(code)) onChange();
    });
    // After any of these, a release may never be heard.
    for (const type of ["blur", "pagehide", "visibilitychange"]) addEventListener(type, releaseAll);
  }

  get push(): Push {
    const [left, right, down, up] = ARROWS.map((code) => Number(this.#held.has(code)));
    return { right: right - left, forward: up - down };
  }
}
