import { cellsOfChunk, type Client, type Region, regionOf } from "@cairn/client";

import { FARTHEST_GENERATION, type ScaleName, SCALES } from "./mesh/scales.js";
import { poll } from "./poll.js";
import { type Outline, Outlines } from "./render/outlines.js";
import type { Stage } from "./render/stage.js";
import { byId } from "./ui/dom.js";
import { colourOfField, describeField } from "./ui/figures.js";
import { type Swatch, showLegend } from "./ui/legend.js";
import type { View } from "./view.js";

const SCALE_TEXTS: Record<ScaleName, { caption: string; label(value: number, ambient: number): string }> = {
  utilisation: { caption: "Load against strength. Past 100% a block breaks.", label: (value) => `${value}%` },
  generation: {
    caption: "Sideways steps to the ground.",
    label: (value) => (value > FARTHEST_GENERATION ? "loose" : String(value)),
  },
  heat: { caption: "Temperature in °C.", label: (value, ambient) => String(Math.round(value + ambient)) },
  quantity: { caption: "The scene's graded quantity.", label: (value) => String(value) },
};
const PHASE_COLOURS = [0x38b6ff, 0xffb020, 0xff4f9a, 0x6fe26f, 0xb388ff, 0xff6a3d, 0x3ee6d2, 0xf4f06a];
const MOST_CHUNKS_OF_A_PHASE = 512;
const MOST_FIELDS_LISTED = 8;

interface Marks {
  caption: string;
  outlines: Outline[];
  swatches: Swatch[];
}

const isScale = (name: string): name is ScaleName => name in SCALES;

/** The overlay that the panel has chosen, and its legend. */
export class Overlays {
  readonly #choice = byId("overlay", HTMLSelectElement);
  readonly #outlines: Outlines;
  // So that a phase keeps its colour as others come and go.
  readonly #phasesSeen: string[] = [];

  constructor(
    private readonly client: Client,
    stage: Stage,
    private readonly view: View,
  ) {
    this.#outlines = new Outlines(stage);
    this.#choice.addEventListener("change", () => this.#choose());
    client.on("connected", ({ hasQuantity }) => {
      const option = byId("quantity-option", HTMLOptionElement);
      option.hidden = option.disabled = !hasQuantity;
      if (option.selected && !hasQuantity) this.#choice.value = "none";
      this.#choose();
    });
    poll(client, 400, () => this.#mark());
  }

  #choose(): void {
    const name = this.#choice.value;
    this.view.setScale(isScale(name) ? name : undefined);
    this.#outlines.show([]);
    if (!isScale(name)) {
      showLegend("", [], "list");
      return;
    }
    const ambient = this.client.connected ? this.client.welcome.ambient : 0;
    const texts = SCALE_TEXTS[name];
    const swatches = SCALES[name].stops.map(({ value, colour }) => ({ colour, label: texts.label(value, ambient) }));
    showLegend(texts.caption, swatches, "ramp");
  }

  async #mark(): Promise<void> {
    const name = this.#choice.value;
    const { region } = this.view;
    if (!region || (name !== "awake" && name !== "fields")) return;
    const marks = await (name === "awake" ? this.#awakeChunks(region) : this.#fields(region));
    if (name !== this.#choice.value) return;
    this.#outlines.show(marks.outlines);
    showLegend(marks.caption, marks.swatches, "list");
  }

  async #awakeChunks(region: Region): Promise<Marks> {
    const phases = (await this.client.askAwake(region)).filter(({ chunks }) => chunks.length > 0);
    const caption = phases.length > 0 ? "Chunks that still have work, by rule." : "Every chunk here is asleep.";
    const marks: Marks = { caption, outlines: [], swatches: [] };
    for (const { name, chunks } of phases) {
      if (!this.#phasesSeen.includes(name)) this.#phasesSeen.push(name);
      const number = this.#phasesSeen.indexOf(name) % PHASE_COLOURS.length;
      const colour = PHASE_COLOURS[number];
      marks.swatches.push({ colour, label: `${name}: ${chunks.length}` });
      for (const chunk of chunks.slice(0, MOST_CHUNKS_OF_A_PHASE)) {
        marks.outlines.push({ region: cellsOfChunk(chunk), colour, fill: 0.07, inset: 0.3 + 0.5 * number });
      }
    }
    return marks;
  }

  async #fields(region: Region): Promise<Marks> {
    const fields = await this.client.listFields(region);
    return {
      caption: fields.length > 0 ? "Demand against power. A red field has failed." : "No power source reaches here.",
      outlines: fields.map((field) => ({ region: regionOf(field.bounds), colour: colourOfField(field), fill: 0.1 })),
      swatches: fields
        .slice(0, MOST_FIELDS_LISTED)
        .map((field) => ({ colour: colourOfField(field), label: describeField(field) })),
    };
  }
}
