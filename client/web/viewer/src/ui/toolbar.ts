import { type Client, protocol } from "@cairn/client";

import { particlesFor, type Tool, type ToolName } from "../tools.js";
import { widestBrush } from "../world/brush.js";
import { isFluid } from "../world/materials.js";
import { byId, cssColour, element, isShortcut, setText } from "./dom.js";
import { describeParticles } from "./figures.js";

interface Entry {
  name: ToolName;
  label: string;
  hint: string;
  size: number;
  /** By name, since ids change with the world. */
  material?: string;
  /** Which materials it offers; all, if this is absent. */
  takes?: (material: protocol.Material) => boolean;
}

const pours = (material: protocol.Material) => isFluid(material) || material.kind === protocol.Material_Kind.POWDER;

/** The choice of tool, with each tool's own size and material. */
export class Toolbar {
  readonly #entries: Entry[] = [
    {
      name: "look",
      label: "Look",
      hint: "Point at a cell for its figures, or pick a tool and click the world.",
      size: 1,
    },
    {
      name: "place",
      label: "Place",
      hint: "Click to build. Green would stand; red would not.",
      size: 1,
      material: "wood",
    },
    { name: "dig", label: "Dig", hint: "Click to remove. Red means that something would fall.", size: 3 },
    { name: "pour", label: "Pour", hint: "Click, or hold still, to pour.", size: 4, material: "water", takes: pours },
    { name: "ignite", label: "Ignite", hint: "Click something that burns, such as wood, leaves or oil.", size: 3 },
    { name: "explode", label: "Explode", hint: "Click to blast. The size is the radius.", size: 8 },
    {
      name: "ooze",
      label: "Ooze",
      hint: "Click to spawn one, or click one to take it over.",
      size: 6,
      material: "ooze",
      takes: ({ ooze }) => ooze,
    },
  ];
  readonly #buttons: HTMLButtonElement[];
  readonly #size = byId("size", HTMLInputElement);
  readonly #material = byId("material", HTMLSelectElement);
  #chosen = this.#entries[0];
  #materials: protocol.Material[] = [];
  #mayEdit = false;
  #cellsPerEdit = 0;

  constructor(client: Client) {
    this.#buttons = this.#entries.map((entry, at) => {
      const button = element("button", "", element("kbd", "", String(at + 1)), entry.label);
      button.setAttribute("aria-label", entry.label);
      button.addEventListener("click", () => this.#choose(entry));
      return button;
    });
    byId("tools", HTMLElement).append(...this.#buttons);
    this.#size.addEventListener("input", () => this.#resize(this.#size.valueAsNumber));
    this.#material.addEventListener("change", () => {
      this.#chosen.material = this.#material.value;
      this.#choose(this.#chosen);
    });
    addEventListener("keydown", (event) => {
      if (!isShortcut(event)) return;
      this.#buttons.find(({ hidden }, at) => !hidden && event.code === `Digit${at + 1}`)?.click();
      if (event.key === "[" || event.key === "]") this.#resize(this.#chosen.size + (event.key === "[" ? -1 : 1));
    });
    client.on("connected", ({ role, materials, limits }) => {
      this.#mayEdit = role !== protocol.Role.VIEWER;
      this.#materials = materials.filter(
        ({ id, restricted }) => id !== 0 && (!restricted || role === protocol.Role.OPERATOR),
      );
      this.#cellsPerEdit = limits?.cellsPerEdit ?? 0;
      this.#choose(this.#mayEdit && this.#isOffered(this.#chosen) ? this.#chosen : this.#entries[0]);
    });
    this.#choose(this.#chosen);
  }

  get tool(): Tool {
    return { name: this.#chosen.name, size: this.#chosen.size, material: this.#chosenMaterial()?.id ?? 0 };
  }

  #isOffered({ name }: Entry): boolean {
    return name !== "ooze" || this.#materials.some(({ ooze }) => ooze);
  }

  #chosenMaterial(): protocol.Material | undefined {
    return this.#materials.find(({ name }) => name === this.#material.value);
  }

  #choose(chosen: Entry): void {
    this.#chosen = chosen;
    this.#entries.forEach((entry, at) => {
      this.#buttons[at].setAttribute("aria-pressed", String(entry === chosen));
      this.#buttons[at].disabled = entry.name !== "look" && !this.#mayEdit;
      this.#buttons[at].hidden = !this.#isOffered(entry);
    });
    const names = this.#materials.filter((each) => chosen.takes?.(each) ?? true).map(({ name }) => name);
    this.#material.replaceChildren(
      ...names.sort().map((name) => new Option(name, name, false, name === chosen.material)),
    );
    byId("material-swatch", HTMLElement).style.background = cssColour(this.#chosenMaterial()?.colour ?? 0);
    byId("material-choice", HTMLElement).hidden = chosen.material === undefined;
    byId("size-choice", HTMLElement).hidden = chosen.name === "look";
    setText("hint", this.#mayEdit ? chosen.hint : "Point at a cell for its figures.");
    this.#size.max = String(widestBrush(this.#cellsPerEdit, chosen.name === "explode" ? "radius" : "edge"));
    this.#resize(chosen.size);
  }

  #resize(size: number): void {
    // The slider holds it to its range.
    this.#size.valueAsNumber = size;
    this.#chosen.size = this.#size.valueAsNumber;
    const isOoze = this.#chosen.name === "ooze";
    setText("size-value", isOoze ? describeParticles(particlesFor(this.#chosen.size)) : this.#size.value);
  }
}
