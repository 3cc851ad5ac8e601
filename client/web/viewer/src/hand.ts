import { type Client, contains, keyOf, messageOf, type Point, type protocol, Refused, regionOf } from "@cairn/client";

import type { Driver } from "./ooze/driver.js";
import { Pointer } from "./pointer.js";
import { poll } from "./poll.js";
import { type Outline, Outlines } from "./render/outlines.js";
import type { Stage } from "./render/stage.js";
import { type Plan, planFor, type ToolName } from "./tools.js";
import { colourOfField } from "./ui/figures.js";
import type { HoverCard } from "./ui/hover_card.js";
import { toast } from "./ui/toast.js";
import type { Toolbar } from "./ui/toolbar.js";
import type { View } from "./view.js";

const BRUSH_COLOURS: Record<ToolName, number> = {
  look: 0xffffff,
  place: 0xffffff,
  dig: 0xffffff,
  pour: 0x6cc4ff,
  ignite: 0xffa033,
  explode: 0xff6a3d,
  ooze: 0xb6ff7a,
};
const STANDS = 0x3ddc84;
const FAILS = 0xff3b3b;
const MOST_PROBLEMS_MARKED = 16;
const HOLD_TO_POUR_MS = 300;
// What-ifs are costly, so an unmoved brush is judged again only this often.
const VERDICT_LIFE_MS = 2000;

/** Uses the chosen tool where the pointer is, and shows beforehand what is there and what would happen. */
export class Hand {
  readonly #pointer: Pointer;
  readonly #outlines: Outlines;
  #cell?: Point;
  #plan?: Plan;
  /** Stands for the plan, to tell whether an answer still applies. */
  #aim = "";
  #worldChanged = false;
  #inspected?: { cell: Point; info: protocol.CellInfo };
  #verdict?: { aim: string; problems: protocol.Problem[]; atMs: number };
  #paused = false;

  constructor(
    private readonly client: Client,
    stage: Stage,
    private readonly view: View,
    private readonly toolbar: Toolbar,
    private readonly card: HoverCard,
    private readonly driver: Driver,
  ) {
    this.#pointer = new Pointer(stage, view, () => {
      this.#takeAim();
      void this.#act();
    });
    this.#outlines = new Outlines(stage);
    stage.everyFrame(() => {
      this.#takeAim();
      this.#show();
    });
    client.cells.on("change", () => (this.#worldChanged = true));
    client.on("tick", ({ paused }) => (this.#paused = paused));
    poll(client, 250, () => this.#inspect());
    poll(client, 300, () => this.#judge());
    poll(client, 150, async () => {
      if (toolbar.tool.name === "pour" && this.#pointer.heldMs > HOLD_TO_POUR_MS && !this.#paused) await this.#act();
    });
  }

  #takeAim(): void {
    const { tool } = this.toolbar;
    const hit = this.client.connected ? this.#pointer.hit(tool.name === "place" || tool.name === "ooze") : undefined;
    const aim = hit ? JSON.stringify([hit, tool]) : "";
    if (aim === this.#aim && !this.#worldChanged) return;
    this.#aim = aim;
    this.#worldChanged = false;
    this.#cell = hit && contains(this.client.bounds, hit.cell) ? hit.cell : undefined;
    this.#plan = hit && planFor(tool, hit, this.client, this.view, this.driver);
  }

  #show(): void {
    const { name } = this.toolbar.tool;
    const [cell, plan, inspected] = [this.#cell, this.#plan, this.#inspected];
    const info = cell && inspected && keyOf(cell) === keyOf(inspected.cell) ? inspected.info : undefined;
    const problems = plan && this.#verdict?.aim === this.#aim ? this.#verdict.problems : undefined;

    const outlines: Outline[] = [];
    if (plan) {
      const colour = problems ? (problems.length === 0 ? STANDS : FAILS) : BRUSH_COLOURS[name];
      outlines.push({ region: plan.region, colour, fill: problems ? 0.55 : 0.3, round: name === "explode" });
    } else if (cell) {
      outlines.push({ region: { low: cell, high: cell }, colour: BRUSH_COLOURS.look });
    }
    for (const { place } of problems?.slice(0, MOST_PROBLEMS_MARKED) ?? []) {
      outlines.push({ region: regionOf(place), colour: FAILS });
    }
    if (info?.field) outlines.push({ region: regionOf(info.field.bounds), colour: colourOfField(info.field) });
    this.#outlines.show(outlines);
    this.card.show((cell ?? plan) && this.#pointer.at, { cell, info, problems });
  }

  async #act(): Promise<void> {
    if (!this.#plan) return;
    if (this.#paused) toast("The world is paused, so this edit waits for the next tick.");
    try {
      await this.#plan.apply();
      this.#verdict = undefined;
    } catch (error) {
      toast(`${error instanceof Refused ? "Refused" : "The edit may be lost"}: ${messageOf(error)}`);
    }
  }

  async #inspect(): Promise<void> {
    const cell = this.#cell;
    if (cell) this.#inspected = { cell, info: await this.client.inspect(cell) };
  }

  async #judge(): Promise<void> {
    const [aim, cells, last] = [this.#aim, this.#plan?.cells, this.#verdict];
    if (!cells || (last?.aim === aim && performance.now() - last.atMs < VERDICT_LIFE_MS)) return;
    this.#verdict = { aim, problems: await this.client.whatIf(cells), atMs: performance.now() };
  }
}
