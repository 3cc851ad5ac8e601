import { type Client, intersection, protocol, type Region, regionOf } from "@cairn/client";

import type { Driver } from "../ooze/driver.js";
import { describeFailure } from "../refusals.js";
import { toast } from "../ui/toast.js";
import type { Edit } from "./edit.js";
import type { WaitingEdits } from "./waiting.js";

// Enough to break stone through most of the radius.
const FORCE_PER_CELL_OF_RADIUS = 14;

const IF_TOO_LARGE: Record<Edit["kind"], string> = {
  set: "Try a smaller size.",
  ignite: "Try a smaller size.",
  explode: "Try a smaller size.",
  spawn: "Dissolve an ooze of yours first.",
  takeOver: "Dissolve an ooze of yours first.",
  loosen: "Try a smaller size.",
  launch: "Try a smaller size.",
  push: "Try a lower speed.",
};

/** Sends edits, and says so if one comes to nothing. */
export class Sender {
  /** Blasts that are acknowledged, and whose ticks are still to come. */
  #blasts: { tick: bigint; place: string }[] = [];

  constructor(
    private readonly client: Client,
    private readonly driver: Driver,
    private readonly waiting: WaitingEdits,
  ) {
    client.on("tick", (tick) => this.#reportDuds(tick));
    client.on("disconnected", () => (this.#blasts = []));
  }

  async send(edit: Edit): Promise<void> {
    // Powder is thrown, which the blast's event does not count.
    const shouldBreak = edit.kind === "explode" && !this.#isPowder(this.client.cell(edit.centre).material);
    try {
      const { tick } = await this.waiting.track(edit, this.#request(edit));
      if (shouldBreak) this.#blasts.push({ tick, place: this.#placeOf(edit.region) });
    } catch (error) {
      toast(describeFailure(error, IF_TOO_LARGE[edit.kind]));
    }
  }

  #request(edit: Edit): Promise<protocol.Ack> {
    switch (edit.kind) {
      case "set":
        return this.client.set(edit.cells);
      case "ignite":
        return this.client.ignite(edit.region);
      case "explode":
        return this.client.explode(edit.centre, edit.radius, FORCE_PER_CELL_OF_RADIUS * edit.radius);
      case "spawn":
        return this.driver.spawn(edit.region.low, edit.material, edit.particles);
      case "takeOver":
        return this.driver.takeOver(edit.ooze);
      case "loosen":
        return this.client.loosen(edit.region);
      case "launch":
        return this.client.launch(edit.region, edit.material, edit);
      case "push":
        return this.client.push(edit.body, edit.impulse, edit.at);
    }
  }

  #isPowder(material: number): boolean {
    return this.client.welcome.materials.find(({ id }) => id === material)?.kind === protocol.Material_Kind.POWDER;
  }

  #placeOf(region: Region): string {
    return JSON.stringify(intersection(region, this.client.bounds));
  }

  /** Welcome does not give a material's resistance, so a blast that is too weak is known only by its event. */
  #reportDuds({ tick, events }: protocol.Tick): void {
    for (const blast of this.#blasts.filter((each) => each.tick === tick)) {
      const own = events.filter(
        ({ kind, place }) => kind === protocol.Event_Kind.EXPLODED && this.#placeOf(regionOf(place)) === blast.place,
      );
      if (own.length > 0 && own.every(({ blocks }) => blocks === 0n)) {
        toast("The blast broke nothing. A larger one is stronger.");
      }
    }
    this.#blasts = this.#blasts.filter((each) => each.tick > tick);
  }
}
