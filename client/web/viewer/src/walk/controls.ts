import type { Push } from "../ooze/heading.js";
import { byId } from "../ui/dom.js";
import { isShortcut } from "../ui/keys.js";
import { Stick } from "../ui/stick.js";

// They go by a key's place, so they suit any layout.
const STRIDES = ["KeyA", "KeyD", "KeyS", "KeyW"];
const GLANCES = ["ArrowLeft", "ArrowRight", "ArrowDown", "ArrowUp"];
const JUMPS = ["Space"];
const DIVES = ["ShiftLeft", "ShiftRight", "KeyC"];
const KEYS = [...STRIDES, ...GLANCES, ...JUMPS, ...DIVES];

/** The keys, stick and buttons of walking. */
export class Controls {
  readonly #held = new Set<string>();
  readonly #stick: Stick;
  /** The id of the button that each finger holds. */
  readonly #pressed = new Map<number, string>();

  /** While `areWanted` is false, the keys are left to the page. */
  constructor(areWanted: () => boolean, onChange: () => void) {
    this.#stick = new Stick("walk-stick", onChange);
    addEventListener("keydown", (event) => {
      if (!areWanted() || !isShortcut(event) || !KEYS.includes(event.code)) return;
      // Or Space would also press the tool that was last clicked.
      event.preventDefault();
      this.#held.add(event.code);
      onChange();
    });
    const releaseAll = (): void => {
      this.#held.clear();
      this.#pressed.clear();
      onChange();
    };
    addEventListener("keyup", ({ code, key }) => {
      // macOS reports no release of a key while Command is down.
      if (key === "Meta") releaseAll();
      else if (this.#held.delete(code)) onChange();
    });
    // Not clicks, which a second finger does not make.
    for (const id of ["jump", "dive"]) {
      byId(id, HTMLElement).addEventListener("pointerdown", ({ pointerId }) => {
        this.#pressed.set(pointerId, id);
        onChange();
      });
      byId(id, HTMLElement).addEventListener("contextmenu", (event) => event.preventDefault());
    }
    for (const type of ["pointerup", "pointercancel"] as const) {
      addEventListener(type, ({ pointerId }) => {
        if (this.#pressed.delete(pointerId)) onChange();
      });
    }
    // After any of these, a release may never be heard.
    for (const type of ["blur", "pagehide", "visibilitychange"]) addEventListener(type, releaseAll);
  }

  get stride(): Push {
    const [keys, stick] = [this.#pushOf(STRIDES), this.#stick.push];
    return { right: keys.right + stick.right, forward: keys.forward + stick.forward };
  }

  /** Forward is up. */
  get glance(): Push {
    return this.#pushOf(GLANCES);
  }

  get jump(): boolean {
    return this.#isHeld(JUMPS, "jump");
  }

  get dive(): boolean {
    return this.#isHeld(DIVES, "dive");
  }

  #isHeld(codes: string[], button: string): boolean {
    return codes.some((code) => this.#held.has(code)) || [...this.#pressed.values()].includes(button);
  }

  #pushOf(codes: string[]): Push {
    const [left, right, back, forward] = codes.map((code) => Number(this.#held.has(code)));
    return { right: right - left, forward: forward - back };
  }
}
