import type { Client, protocol } from "@cairn/client";

import { ignoreRequestFailure } from "../poll.js";
import { byId, cssColour, element } from "../ui/dom.js";
import { showHarm } from "../ui/walk_panel.js";
import { describeDeed, describeHarm, sortOf } from "./news.js";
import { colourOf, nameOf } from "./teams.js";

interface Line {
  /** Who did or suffered it, and who is to blame for that, if another is. */
  player: number;
  culprit: number;
  text: string;
  blocks: bigint;
  untilMs: number;
}

const MOST_LINES = 4;
const LIFE_MS = 8000;
const MOST_NAMES_KEPT = 1024;

/** Lists what players set off and suffer, while there are avatars about, and signals harm to the page's own. */
export class Feed {
  /** The latest last. */
  readonly #lines = new Map<string, Line>();
  /** Absent while one is asked for. */
  readonly #players = new Map<number, protocol.Player | undefined>();

  constructor(private readonly client: Client) {
    client.on("connected", () => {
      this.#lines.clear();
      this.#players.clear();
      this.#show();
    });
    client.on("tick", ({ events }) => {
      const nowMs = performance.now();
      const stale = [...this.#lines].filter(([, { untilMs }]) => untilMs < nowMs);
      for (const [key] of stale) this.#lines.delete(key);
      const isGame = client.avatar.id !== 0 || client.avatars.size > 0;
      const news = isGame ? events.filter((event) => this.#note(event, nowMs)) : [];
      if (stale.length + news.length === 0) return;
      this.#show();
      this.#learnNames().catch(ignoreRequestFailure);
    });
  }

  /** Returns whether it is worth a line. */
  #note(event: protocol.Event, nowMs: number): boolean {
    const { avatar, avatars, welcome } = this.client;
    const [harm, sort, untilMs] = [describeHarm(event), sortOf(event), nowMs + LIFE_MS];
    if (harm) {
      const isOwn = event.avatar === avatar.id;
      const player = isOwn ? welcome.player?.number : avatars.get(event.avatar)?.player;
      if (isOwn) showHarm(event.kind, `You ${harm}`);
      if (!player) return false;
      const culprit = event.player === player ? 0 : event.player;
      this.#put(`${player} ${event.kind}`, { player, culprit, text: harm, blocks: 0n, untilMs });
    } else if (sort && event.player !== 0) {
      const key = `${event.player} ${sort}`;
      const blocks = event.blocks + (this.#lines.get(key)?.blocks ?? 0n);
      this.#put(key, { player: event.player, culprit: 0, text: describeDeed(sort, blocks), blocks, untilMs });
    } else {
      return false;
    }
    return true;
  }

  #put(key: string, line: Line): void {
    this.#lines.delete(key);
    this.#lines.set(key, line);
    for (const old of [...this.#lines.keys()].slice(0, -MOST_LINES)) this.#lines.delete(old);
  }

  async #learnNames(): Promise<void> {
    if (this.#players.size > MOST_NAMES_KEPT) this.#players.clear();
    const named = new Set([...this.#lines.values()].flatMap(({ player, culprit }) => [player, culprit]));
    const unknown = [...named].filter((number) => number !== 0 && !this.#players.has(number));
    if (unknown.length === 0) return;
    for (const number of unknown) this.#players.set(number, undefined);
    try {
      for (const player of await this.client.askPlayers(unknown)) this.#players.set(player.number, player);
    } catch (error) {
      for (const number of unknown) this.#players.delete(number);
      throw error;
    }
    this.#show();
  }

  #show(): void {
    const lines = [...this.#lines.values()].map(({ player, culprit, text }) => {
      const blame = culprit === 0 ? [] : [", thanks to ", this.#mention(culprit, "you")];
      return element("li", "", this.#mention(player, "You"), ` ${text}`, ...blame);
    });
    byId("feed", HTMLElement).replaceChildren(...lines);
  }

  #mention(player: number, ifOwn: string): HTMLElement {
    const seen = [...this.client.avatars].find((avatar) => avatar.player === player);
    const { name = "", team = "" } = this.#players.get(player) ?? seen ?? {};
    const isOwn = player === this.client.welcome.player?.number;
    const mention = element("bdi", "", isOwn ? ifOwn : nameOf({ name, player }));
    mention.style.setProperty("--team", cssColour(colourOf({ team, player })));
    return mention;
  }
}
