import { type CellToSet, type Client, keyOf, type Point, type protocol, type Region } from "@cairn/client";

import type { Edit } from "./edit.js";

// An edit in a running world is mostly answered in the next tick, and showing that wait would only flicker.
const TICKS_UNTIL_SHOWN = 4;

interface Entry {
  edit: Edit;
  shown: boolean;
  ticksWaited: number;
  appliedAt?: bigint;
}

/** This page's edits that the world does not show yet: those of a pause, and those that the server is slow to take. */
export class WaitingEdits {
  paused = false;
  /** It changes whenever an edit is sent or settled. */
  version = 0;
  readonly #entries = new Set<Entry>();
  readonly #listeners: ((region: Region) => void)[] = [];
  /** Made when it is next needed, since a tick may settle hundreds of edits at once. */
  #cells?: Map<string, CellToSet>;
  #tick = 0n;

  constructor(client: Pick<Client, "on">) {
    client.on("tick", ({ tick, paused }) => {
      this.#tick = tick;
      this.paused = paused;
      for (const entry of this.#entries) {
        entry.ticksWaited++;
        this.#review(entry);
      }
    });
    client.on("disconnected", () => {
      this.paused = false;
      for (const entry of this.#entries) this.#drop(entry);
    });
  }

  /** In the order in which they were sent. */
  get shown(): Edit[] {
    return [...this.#entries].filter(({ shown }) => shown).map(({ edit }) => edit);
  }

  /** What the shown edits would leave in each cell that they set. */
  cells(): IterableIterator<CellToSet> {
    return this.#byCell().values();
  }

  materialAt(cell: Point): number | undefined {
    const cells = this.#byCell();
    return cells.size > 0 ? cells.get(keyOf(cell))?.material : undefined;
  }

  /** Tells of each region in which `cells` has changed. */
  onCellsChanged(listener: (region: Region) => void): void {
    this.#listeners.push(listener);
  }

  /** Holds an edit until it is refused, or until the tick that shows it, which its Ack overtakes. */
  async track(edit: Edit, reply: Promise<protocol.Ack>): Promise<protocol.Ack> {
    const entry: Entry = { edit, shown: false, ticksWaited: 0 };
    this.#entries.add(entry);
    this.version++;
    this.#review(entry);
    try {
      const ack = await reply;
      entry.appliedAt = ack.tick;
      this.#review(entry);
      return ack;
    } catch (error) {
      this.#drop(entry);
      throw error;
    }
  }

  #byCell(): Map<string, CellToSet> {
    return (this.#cells ??= new Map(
      this.shown.flatMap((edit) => (edit.kind === "set" ? edit.cells : [])).map((cell) => [keyOf(cell.position), cell]),
    ));
  }

  #review(entry: Entry): void {
    if (entry.appliedAt !== undefined) {
      if (entry.appliedAt <= this.#tick) this.#drop(entry);
    } else if (!entry.shown && (this.paused || entry.ticksWaited >= TICKS_UNTIL_SHOWN)) {
      entry.shown = true;
      this.#changed(entry);
    }
  }

  #drop(entry: Entry): void {
    if (this.#entries.delete(entry)) this.#changed(entry);
  }

  #changed({ edit, shown }: Entry): void {
    this.version++;
    if (!shown || edit.kind !== "set") return;
    this.#cells = undefined;
    for (const listener of this.#listeners) listener(edit.region);
  }
}
