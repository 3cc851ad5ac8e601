import { type CellToSet, type Client, type Forecast, Refused } from "@cairn/client";

import { isPassing } from "../refusals.js";
import { counted, describeForecast } from "../ui/figures.js";
import type { WaitingEdits } from "./waiting.js";

// What-ifs are costly, so an unmoved brush is judged again only this often.
const VERDICT_LIFE_MS = 2000;

export interface Verdict {
  text: string;
  /** What it makes of the waiting edits. */
  basis?: string;
  /** Absent if the server would not say. */
  problems?: Forecast["problems"];
}

/** Asks the server what an edit would bring down. `aim` stands for the edit, to tell whether an answer still applies. */
export class Judge {
  #last?: { question: string; verdict: Verdict; atMs: number };

  constructor(
    private readonly client: Pick<Client, "forecast">,
    private readonly waiting: Pick<WaitingEdits, "version" | "paused" | "shown">,
  ) {}

  verdictOn(aim: string): Verdict | undefined {
    return this.#last?.question === this.#question(aim) ? this.#last.verdict : undefined;
  }

  /** A refusal is thrown on, so that the caller slows down. */
  async consider(aim: string, cells: CellToSet[]): Promise<void> {
    const [question, basis] = [this.#question(aim), this.#basis()];
    if (this.#last?.question === question && performance.now() - this.#last.atMs < VERDICT_LIFE_MS) return;
    const keep = (verdict: Verdict) => (this.#last = { question, verdict, atMs: performance.now() });
    try {
      const forecast = await this.client.forecast(cells);
      keep({ text: describeForecast(forecast), basis, problems: forecast.problems });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (!isPassing(error)) keep({ text: `No verdict: ${error.message}` });
      else keep(this.verdictOn(aim) ?? { text: "No verdict yet: the server is busy" });
      throw error;
    }
  }

  #question(aim: string): string {
    return JSON.stringify([aim, this.waiting.version, this.waiting.paused]);
  }

  /** In a pause, the server judges as if the waiting cells were set. It cannot foresee the other edits. */
  #basis(): string | undefined {
    const { paused, shown } = this.waiting;
    const included = paused ? shown.filter(({ kind }) => kind === "set").length : 0;
    const omitted = shown.filter(({ kind }) => kind !== "takeOver").length - included;
    if (included === 0) return omitted > 0 ? `Not counting your ${counted(omitted, "waiting edit")}` : undefined;
    if (omitted === 0) return `Counting your ${counted(included, "waiting edit")}`;
    return `Counting ${included} of your ${included + omitted} waiting edits: no blast, fire or ooze`;
  }
}
