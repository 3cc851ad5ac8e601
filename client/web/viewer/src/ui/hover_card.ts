import type { Client, Point, protocol } from "@cairn/client";

import { byId, element } from "./dom.js";
import { describeCell, describeProblems } from "./figures.js";

export interface Findings {
  cell?: Point;
  info?: protocol.CellInfo;
  problems?: protocol.Problem[];
}

const GAP_PIXELS = 22;

/** The figures beside the pointer. */
export class HoverCard {
  readonly #card = byId("hover", HTMLElement);
  #shown = "";

  constructor(private readonly client: Client) {}

  /** With no place on the page, it is hidden. */
  show(at: { x: number; y: number } | undefined, { cell, info, problems }: Findings): void {
    const card = this.#card;
    card.hidden = !at || (!cell && !problems);
    if (!at) return;
    const id = cell && this.client.cells.byte(cell, 0);
    const name = this.client.welcome.materials.find((material) => material.id === id)?.name ?? "";
    const place = cell ? `${cell.x}, ${cell.y}, ${cell.z}` : "";
    const rows = info ? describeCell(info, this.client.welcome.hasQuantity) : [];
    const verdict = problems && describeProblems(problems);

    const described = JSON.stringify([name, place, rows, verdict]);
    if (described !== this.#shown) {
      this.#shown = described;
      card.replaceChildren(
        element("header", "", element("strong", "", name), " ", element("span", "", place)),
        element("dl", "", ...rows.flatMap(([term, value]) => [element("dt", "", term), element("dd", "", value)])),
      );
      if (verdict) card.append(element("p", problems.length === 0 ? "stands" : "fails", verdict));
    }
    const beside = (pointer: number, size: number, room: number) =>
      pointer + GAP_PIXELS + size < room ? pointer + GAP_PIXELS : Math.max(pointer - GAP_PIXELS - size, 0);
    card.style.left = `${beside(at.x, card.offsetWidth, innerWidth)}px`;
    card.style.top = `${beside(at.y, card.offsetHeight, innerHeight)}px`;
  }
}
