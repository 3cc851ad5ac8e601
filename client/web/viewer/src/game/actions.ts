import type { Client, Point, protocol } from "@cairn/client";

export interface Action {
  /** The same in each hud that has it, whatever its label. */
  id: string;
  name: string;
  label: string;
  aimed: boolean;
  /** A capital letter. */
  key: string;
}

// No other control has these, and they are in the same places on QWERTY, QWERTZ and AZERTY keyboards.
const KEYS = ["F", "T", "B", "H", "N", "J", "K", "L"];

/** Keys go by place, so that a script's author knows them. */
export function actionsOf(hud: protocol.Hud | undefined): Action[] {
  return (hud?.actions ?? [])
    .map(({ name, label, aimed }) => ({
      id: `${aimed ? "aimed" : "plain"} ${name}`,
      name,
      label: label || name,
      aimed,
    }))
    .filter(({ id }, at, all) => all.findIndex((each) => each.id === id) === at)
    .slice(0, KEYS.length)
    .map((action, at) => ({ ...action, key: KEYS[at] }));
}

/** With a cell, if it is an aimed one. */
export function sendAction(client: Pick<Client, "sendGame">, name: string, cell?: Point): Promise<unknown> {
  return client.sendGame(name, cell && { x: cell.x, y: cell.y, z: cell.z });
}
