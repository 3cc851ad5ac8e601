import { type CellToSet, type Client, type Forecast, Refused } from "@cairn/client";

import { isPassing } from "../refusals.js";
import { counted, describeForecast } from "../ui/figures.js";
import type { WaitingEdits } from "./waiting.js";

// What-ifs are costly, so an unmoved brush is judged again only this often.
const VERDICT_LIFE_MS = 2000;
// The server works on no more for one client, and none can be called off.
const MOST_OVERDUE = 2;

export interface Verdict {
  text: string;
  /** What it makes of the waiting edits. */
  basis?: string;
  /** Absent if the server would not say, or has yet to. */
  problems?: Forecast["problems"];
}

/** Asks the server what an edit would bring down. `aim` stands for the edit, to tell whether an answer still applies. */
export class Judge {
  #last?: { question: string; verdict: Verdict; atMs: number };
  #wanted?: string;
  /** A large structure's answer may take seconds, which should not hold up the next question. */
  readonly #overdue = new Set<string>();

  constructor(
    private readonly client: Pick<Client, "forecast">,
    private readonly waiting: Pick<WaitingEdits, "version" | "paused" | "shown">,
    private readonly patienceMs = 400,
  ) {}

  verdictOn(aim: string): Verdict | undefined {
    const question = this.#question(aim);
    if (this.#last?.question === question) return this.#last.verdict;
    return this.#wanted === question && this.#overdue.size > 0 ? { text: "Working out the verdict…" } : undefined;
  }

  /** Ends when the answer has come or is overdue. A prompt refusal is thrown on, so that the caller slows down. */
  async consider(aim: string, cells: CellToSet[]): Promise<void> {
    const question = (this.#wanted = this.#question(aim));
    if (this.#last?.question === question && performance.now() - this.#last.atMs < VERDICT_LIFE_MS) return;
    if (this.#overdue.has(question) || this.#overdue.size >= MOST_OVERDUE) return;
    let timer;
    const overdue = new Promise((resolve) => {
      timer = setTimeout(() => resolve(this.#overdue.add(question)), this.patienceMs);
    });
    try {
      await Promise.race([this.#ask(question, cells), overdue]);
    } finally {
      clearTimeout(timer);
    }
  }

  async #ask(question: string, cells: CellToSet[]): Promise<void> {
    const basis = this.#basis();
    const keep = (verdict: Verdict) => {
      // A late answer must not push out that to a later question.
      if (question === this.#wanted) this.#last = { question, verdict, atMs: performance.now() };
    };
    try {
      const forecast = await this.client.forecast(cells);
      keep({ text: describeForecast(forecast), basis, problems: forecast.problems });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (!isPassing(error)) keep({ text: `No verdict: ${error.message}` });
      else
        keep(this.#last?.question === question ? this.#last.verdict : { text: "No verdict yet: the server is busy" });
      throw error;
    } finally {
      this.#overdue.delete(question);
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
    return `Counting ${included} of your ${included + omitted} waiting edits: no blast, fire, ooze or body`;
  }
}
