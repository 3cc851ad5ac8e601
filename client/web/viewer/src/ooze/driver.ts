import { type Client, type Point, protocol, Refused, STILL } from "@cairn/client";

import { describeFailure } from "../refusals.js";
import type { Cameras } from "../render/cameras.js";
import type { Stage } from "../render/stage.js";
import { byId } from "../ui/dom.js";
import { isShortcut } from "../ui/keys.js";
import { showDriven } from "../ui/ooze_panel.js";
import { Stick } from "../ui/stick.js";
import { toast } from "../ui/toast.js";
import { ArrowKeys } from "./arrow_keys.js";
import { headingFor } from "./heading.js";
import { Reins } from "./reins.js";

const DEATH = "Your ooze has died.";

/** Drives one ooze by the keys or a stick, with the camera in tow. */
export class Driver {
  readonly #keys: ArrowKeys;
  readonly #stick = new Stick("ooze-stick", () => this.#steer());
  #paused = false;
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
    byId("let-go", HTMLElement).addEventListener("click", () => this.#letGo());
    byId("dissolve", HTMLElement).addEventListener("click", () => this.#dissolve());
    client.on("tick", ({ tick, paused }) => {
      this.#paused = paused;
      this.#watch(tick);
    });
    // The next connection may be to another world, where the id is another ooze's.
    client.on("disconnected", () => this.#forget());
  }

  /** The id of the one that is being driven. */
  get ooze(): number | undefined {
    return this.#driven?.reins.ooze;
  }

  async spawn(head: Point, material: number, particles: number): Promise<protocol.Ack> {
    const ack = await this.client.spawnOoze(head, material, particles);
    this.#hold(ack.ooze, ack.tick);
    return ack;
  }

  /** Stopping it claims it, or shows that it is another player's. */
  async takeOver(ooze: number): Promise<protocol.Ack> {
    const ack = await this.client.steerOoze(ooze, STILL);
    this.#hold(ooze, ack.tick);
    return ack;
  }

  #hold(ooze: number, sinceTick: bigint): void {
    if (ooze === this.ooze) return;
    this.#letGo();
    const reins = new Reins(this.client, ooze, (error) => {
      if (this.#driven?.reins !== reins) return;
      this.#forget();
      explain(error);
    });
    this.#driven = { reins, sinceTick };
  }

  #steer(): void {
    const [keys, stick] = [this.#keys.push, this.#stick.push];
    const push = { right: keys.right + stick.right, forward: keys.forward + stick.forward };
    this.#driven?.reins.pull(headingFor(push, this.cameras.yaw));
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
    const { ooze } = this;
    if (ooze === undefined) return;
    this.#letGo();
    if (this.#paused) toast("The world is paused, so your ooze dissolves in the next tick.");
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
  const isDead = error instanceof Refused && error.reason === protocol.Refusal_Reason.FAILED;
  toast(isDead ? DEATH : describeFailure(error));
}
