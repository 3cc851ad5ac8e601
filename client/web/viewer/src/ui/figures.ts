import { type Forecast, protocol } from "@cairn/client";

const { Problem_Kind: Kind, Problem_Stress: Stress } = protocol;

const FAILURES = new Map([
  [Kind.FLOATING, "would fall"],
  [Kind.JOINT, "would break off"],
  [Kind.CRUSHING, "would be crushed"],
  [Kind.TEARING, "would tear away"],
  [Kind.TOPPLING, "would topple"],
  [Kind.SLIDING, "would slide"],
]);
const STRESSES = new Map([
  [Stress.BENDING, "bending"],
  [Stress.TENSION, "tension"],
  [Stress.SHEAR, "shear"],
  [Stress.TORSION, "torsion"],
  [Stress.COMPRESSION, "compression"],
]);

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export const figure = (value: number | bigint) => numbers.format(value);
export const percent = (share: number) => `${figure(Math.round(100 * share))}%`;
export const counted = (count: number | bigint, noun: string) =>
  `${figure(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;

export function colourOfField({ holds }: protocol.Field): number {
  return holds ? 0x35d6ff : 0xff3b3b;
}

export function describeField({ demand, power, holds }: protocol.Field): string {
  return `${figure(demand)} of ${figure(power)}${holds ? "" : ", failed"}`;
}

/** The answer to a what-if, whose worst problem comes first. */
export function describeForecast({ problems, blocksDown }: Forecast): string {
  if (problems.length === 0) return "Everything would stand";
  const [{ kind, blocks, stress }] = problems;
  const more = problems.length > 1 ? `, with trouble in ${counted(problems.length - 1, "other place")}` : "";
  const failure = FAILURES.get(kind) ?? "would fail";
  const cause = STRESSES.has(stress) ? ` (${STRESSES.get(stress)})` : "";
  if (blocksDown <= blocks) return `${counted(blocks, "block")} ${failure}${cause}${more}`;
  return `${counted(blocksDown, "block")} would come down: ${figure(blocks)} ${failure} first${cause}${more}`;
}

export function describeCell(info: protocol.CellInfo, hasQuantity: boolean): string[][] {
  const { level, burn, flow, figures, temperature, field, quantity } = info;
  const rows = [["Temperature", `${figure(temperature)} °C`]];
  if (hasQuantity) rows.unshift(["Quantity", quantity.toFixed(3)]);
  if (burn > 0) rows.push(["Burning", `${burn} of 8 left`]);
  if (flow) {
    rows.push(["Level", `${level} of 255`], ["Flow", `${Math.hypot(flow.x, flow.y, flow.z).toFixed(2)} cells a tick`]);
  }
  if (figures) {
    rows.push(["Utilisation", percent(figures.utilisation)], ["Load", figure(figures.load)]);
    rows.push(["Generation", figures.generation < 0 ? "loose" : figure(figures.generation)]);
    rows.push(["Stress", figure(figures.stress)]);
  }
  if (field) rows.push(["Field's demand", describeField(field)]);
  return rows;
}

export function describeRate(bytesPerSecond: number): string {
  const [unit, size] = bytesPerSecond < 1e6 ? ["kB", 1e3] : ["MB", 1e6];
  return `${figure(bytesPerSecond / size)} ${unit}/s`;
}
