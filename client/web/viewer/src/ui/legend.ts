import { byId, cssColour, element } from "./dom.js";

export interface Swatch {
  colour: number;
  label: string;
}

/** With no caption, the legend is hidden. */
export function showLegend(caption: string, swatches: Swatch[], layout: "ramp" | "list"): void {
  const legend = byId("legend", HTMLElement);
  legend.hidden = caption === "";
  legend.replaceChildren(element("p", "", caption), ...(layout === "ramp" ? ramp(swatches) : swatches.map(row)));
}

function ramp(swatches: Swatch[]): HTMLElement[] {
  const bar = element("div", "ramp");
  // Each colour lies over the middle of its label.
  const stops = swatches.map(({ colour }, at) => `${cssColour(colour)} ${(100 * (at + 0.5)) / swatches.length}%`);
  bar.style.background = `linear-gradient(to right, ${stops.join()})`;
  return [bar, element("div", "ramp-labels", ...swatches.map(({ label }) => element("span", "", label)))];
}

function row({ colour, label }: Swatch): HTMLElement {
  const swatch = element("span", "swatch");
  swatch.style.background = cssColour(colour);
  return element("div", "row", swatch, label);
}
