// What events mean to a player, in words.
import { protocol } from "@cairn/client";

import { counted } from "../ui/figures.js";

const { BROKE, CAME_LOOSE, TOPPLED, EXPLODED, FIELD_FAILED, BURNED, SCORCHED, DROWNING, FELL, STRUCK } =
  protocol.Event_Kind;

/** What befell an avatar: to follow "You" or a name. Nothing, if the event is no harm. */
export function describeHarm({ kind, speed, degrees, body, blocks }: protocol.Event): string | undefined {
  if (kind === BURNED) return "got burned";
  if (kind === SCORCHED) return `got scorched at ${degrees} °C`;
  if (kind === DROWNING) return "ran out of air";
  if (kind === FELL) return `hit the ground at ${speed} m/s`;
  if (kind === STRUCK) return body === 0 ? "got caught in a blast" : `got struck by ${counted(blocks, "block")}`;
  return undefined;
}

/** Events of one sort by one player are told as one, with their blocks added up. */
export function sortOf({ kind }: protocol.Event): "blast" | "collapse" | "field" | undefined {
  if (kind === EXPLODED) return "blast";
  if (kind === FIELD_FAILED) return "field";
  return kind === BROKE || kind === CAME_LOOSE || kind === TOPPLED ? "collapse" : undefined;
}

/** To follow a name. */
export function describeDeed(sort: NonNullable<ReturnType<typeof sortOf>>, blocks: bigint): string {
  if (sort === "field") return "made a power field fail";
  if (sort === "collapse") return `brought down ${counted(blocks, "block")}`;
  return blocks > 0n ? `blew up ${counted(blocks, "block")}` : "set off a blast";
}
