import { type Client, messageOf, type Point, protocol, Refused, STILL } from "@cairn/client";

import type { Cameras } from "../render/cameras.js";
import type { Stage } from "../render/stage.js";
import { isShortcut } from "../ui/dom.js";
import { showDriven } from "../ui/ooze_panel.js";
import { toast } from "../ui/toast.js";
import { ArrowKeys } from "./arrow_keys.js";
import { headingFor } from "./heading.js";
import { Reins } from "./reins.js";

const DEATH = "Your ooze has died.";

/** Drives one ooze from the keyboard, with the camera in tow. */
export class Driver {
  readonly #keys: ArrowKeys;
  /** Replies overtake the stream, so ticks up to `sinceTick` may not know of the ooze. */
  #driven?: { reins: Reins; sinceTick: bigint };

  constructor(
    private readonly client: Client,
    stage: Stage,
    private readonly cameras: Cameras,
  ) {
    // Also on each key, since a hidden page has no frames.
    this.#keys = new ArrowKeys(
      () => this.#driven !== undefined,
      () => this.#steer(),
    );
    stage.everyFrame(() => this.#steer());
    addEventListener("keydown", (event) => {
      if (!isShortcut(event)) return;
      if (event.code === "Escape") this.#letGo();
      if (event.code === "KeyX") this.#dissolve();
    });
    client.on("tick", ({ tick }) => this.#watch(tick));
    // The next connection may be to another world, where the id is another ooze's.
    client.on("disconnected", () => this.#forget());
  }

  async spawn(head: Point, material: number, particles: number): Promise<void> {
    const { ooze, tick } = await this.client.spawnOoze(head, material, particles);
    this.#hold(ooze, tick);
  }

  /** Stopping it claims it, or shows that it is another player's. */
  async takeOver(ooze: number): Promise<void> {
    if (ooze === this.#driven?.reins.ooze) return;
    this.#hold(ooze, (await this.client.steerOoze(ooze, STILL)).tick);
  }

  #hold(ooze: number, sinceTick: bigint): void {
    if (ooze === this.#driven?.reins.ooze) return;
    this.#letGo();
    const reins = new Reins(this.client, ooze, (error) => {
      if (this.#driven?.reins !== reins) return;
      this.#forget();
      explain(error);
    });
    this.#driven = { reins, sinceTick };
  }

  #steer(): void {
    this.#driven?.reins.pull(headingFor(this.#keys.push, this.cameras.yaw));
  }

  #watch(tick: bigint): void {
    if (!this.#driven) return;
    const { reins, sinceTick } = this.#driven;
    const ooze = this.client.oozes.find(({ id }) => id === reins.ooze);
    if (ooze) {
      this.cameras.follow(ooze.head);
      showDriven(ooze);
    } else if (tick > sinceTick) {
      this.#letGo();
      // The event of a death names no ooze, so only the answer to a request tells the dead from the distant.
      this.client
        .steerOoze(reins.ooze, STILL)
        .then(() => toast("Your ooze is out of range, and has stopped."), explain);
    }
  }

  #dissolve(): void {
    const ooze = this.#driven?.reins.ooze;
    if (ooze === undefined) return;
    this.#letGo();
    this.client.dissolveOoze(ooze).then(() => toast("Your ooze has dissolved."), explain);
  }

  #letGo(): void {
    this.#driven?.reins.pull(STILL);
    this.#forget();
  }

  #forget(): void {
    this.#driven = undefined;
    this.cameras.follow(undefined);
    showDriven(undefined);
  }
}

function explain(error: unknown): void {
  if (!(error instanceof Refused)) toast(`The ooze may not have heard: ${messageOf(error)}`);
  else toast(error.reason === protocol.Refusal_Reason.FAILED ? DEATH : `Refused: ${error.message}`);
}
