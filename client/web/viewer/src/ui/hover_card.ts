import type { Point, protocol } from "@cairn/client";

import type { Verdict } from "../tools/judge.js";
import { byId, element } from "./dom.js";
import { describeCell } from "./figures.js";

export interface Findings {
  cell?: Point;
  material?: string;
  /** The cell is as a waiting edit will leave it. */
  waits?: boolean;
  info?: protocol.CellInfo;
  hasQuantity?: boolean;
  /** Why a click would do nothing, or less than it seems. */
  warning?: string;
  verdict?: Verdict;
}

const GAP_PIXELS = 22;

/** What is under the pointer, and what a click would do. */
export class HoverCard {
  readonly #card = byId("hover", HTMLElement);
  #shown = "";

  /** It floats beside `at`, or else stands with the messages, clear of the finger. With nothing to say, it is hidden. */
  show(findings: Findings, at?: { x: number; y: number }): void {
    const card = this.#card;
    card.hidden = !findings.cell && !findings.warning && !findings.verdict;
    if (card.hidden) return;
    this.#fill(findings);
    card.classList.toggle("floats", at !== undefined);
    if (!at) return;
    const beside = (pointer: number, size: number, room: number) =>
      pointer + GAP_PIXELS + size < room ? pointer + GAP_PIXELS : Math.max(pointer - GAP_PIXELS - size, 0);
    card.style.left = `${beside(at.x, card.offsetWidth, innerWidth)}px`;
    card.style.top = `${beside(at.y, card.offsetHeight, innerHeight)}px`;
  }

  #fill({ cell, material = "", waits, info, hasQuantity = false, warning, verdict }: Findings): void {
    const place = cell ? `${cell.x}, ${cell.y}, ${cell.z}` : "";
    const rows = info ? describeCell(info, hasQuantity) : [];
    const mood = verdict?.problems ? (verdict.problems.length === 0 ? "stands" : "fails") : "";
    const lines = [
      ["waits", waits ? "Waits for the next tick" : ""],
      ["warns", warning ?? ""],
      [mood, verdict?.text ?? ""],
      ["", verdict?.basis ?? ""],
    ].filter(([, text]) => text !== "");

    const described = JSON.stringify([material, place, rows, lines]);
    if (described === this.#shown) return;
    this.#shown = described;
    this.#card.replaceChildren(
      element("header", "", element("strong", "", material), " ", element("span", "", place)),
      element("dl", "", ...rows.flatMap(([term, value]) => [element("dt", "", term), element("dd", "", value)])),
      ...lines.map(([className, text]) => element("p", className, text)),
    );
  }
}
