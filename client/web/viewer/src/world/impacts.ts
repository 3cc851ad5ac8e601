import { protocol } from "@cairn/client";

const { HIT, LANDED, SPLASHED } = protocol.Event_Kind;

// In cells a second.
const SLOWEST = 3;
const FASTEST = 30;
const MOST_BLOCKS = 1000;
const FAINTEST = 0.06;

export const isImpact = (kind: protocol.Event_Kind) => kind === HIT || kind === LANDED || kind === SPLASHED;

/** How much dust or spray an impact raises, from 0 to 1. */
export function strengthOf({ speed, drop, blocks }: protocol.Event, gravity: number): number {
  // Older bakes give only the drop.
  const pace = Math.min(Math.max((speed || Math.sqrt(2 * gravity * drop)) - SLOWEST, 0) / (FASTEST - SLOWEST), 1);
  const bulk = Math.min(Math.cbrt(Number(blocks) / MOST_BLOCKS), 1);
  return Math.sqrt(pace) * (0.2 + 0.8 * bulk);
}

/** The impacts of a tick that are worth showing, the strongest first. A collapse has hundreds. */
export function strongestImpacts(events: protocol.Event[], gravity: number, most: number) {
  return events
    .filter(({ kind }) => isImpact(kind))
    .map((event) => ({ event, strength: strengthOf(event, gravity) }))
    .filter(({ strength }) => strength >= FAINTEST)
    .sort((a, b) => b.strength - a.strength)
    .slice(0, most);
}
