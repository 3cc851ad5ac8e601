import { Color, SRGBColorSpace } from "three";

const NAMED = new Map([
  ["red", 0xe5484d],
  ["orange", 0xf28c28],
  ["yellow", 0xf2cf3b],
  ["green", 0x3fb862],
  ["blue", 0x3e7bfa],
  ["purple", 0x9a5ce0],
  ["pink", 0xf07ab8],
  ["white", 0xf0f0f0],
  ["black", 0x30343c],
]);
/** Each step of it around a circle lands far from all before. */
const GOLDEN_TURN = 0.381966;

/** A team's, as 0xRRGGBB. A player with no team has a paler one of its own. */
export function colourOf({ team, player }: { team: string; player: number }): number {
  const named = NAMED.get(team.toLowerCase());
  if (named !== undefined) return named;
  const number = team
    ? Array.from(team).reduce((hash, letter) => (31 * hash + letter.charCodeAt(0)) % 9973, 0)
    : player;
  return new Color().setHSL((number * GOLDEN_TURN) % 1, team ? 0.75 : 0.45, 0.55, SRGBColorSpace).getHex();
}

export function nameOf({ name, player }: { name: string; player: number }): string {
  return name.trim() || `Player ${player}`;
}
