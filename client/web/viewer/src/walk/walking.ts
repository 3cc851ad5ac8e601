import { type Client, Disconnected, type OwnPose, type Point, protocol, Refused } from "@cairn/client";
import { Vector3 } from "three";

import { cameraInAddress } from "../address.js";
import { ignoreRequestFailure } from "../poll.js";
import { describeFailure } from "../refusals.js";
import type { Cameras } from "../render/cameras.js";
import type { Stage } from "../render/stage.js";
import { NOT_CONNECTED } from "../tools/rules.js";
import { isShortcut } from "../ui/keys.js";
import type { Link } from "../ui/link.js";
import type { NamePrompt } from "../ui/name_prompt.js";
import { toast } from "../ui/toast.js";
import { onWalkButtons, showWalking } from "../ui/walk_panel.js";
import { FULL_LEVEL, isFluid } from "../world/materials.js";
import { centreOf } from "../world/region.js";
import { type Bearing, bearingOf, directionOf, wayFor, yawToward } from "./bearing.js";
import { Controls } from "./controls.js";
import { Gaze } from "./gaze.js";
import { Viewpoint } from "./viewpoint.js";

const RADIANS_PER_SECOND_BY_KEYS = 2;
const FIRST_PITCH = -0.15;

/** The mode in which the page is a player in the world. */
export class Walking {
  readonly gaze: Gaze;
  /** The page's own avatar in this frame. */
  pose?: OwnPose;
  readonly #controls: Controls;
  readonly #viewpoint = new Viewpoint();
  /** From when it asks for an avatar or is given one, and through a reconnection. */
  #wanted = false;
  /** A script has taken the avatar away. The mode goes on, so that the mouse is still captured when the next comes. */
  #bereft = false;
  #lastPose?: OwnPose;
  /** As the script last said, which may be before or after the avatar comes. */
  #facing?: Bearing;
  #paused = false;

  constructor(
    private readonly client: Client,
    stage: Stage,
    private readonly cameras: Cameras,
    private readonly link: Link,
    private readonly prompt: NamePrompt,
    /** The arrows are then the ooze's. */
    private readonly drivesOoze: () => boolean,
  ) {
    this.gaze = new Gaze(stage.canvas);
    // Also on each key, since a slow page may have no frame between a press and its release.
    this.#controls = new Controls(
      () => this.#isOn,
      () => this.#steer(),
    );
    const toggleView = (): void => void (this.#viewpoint.fromBehind = !this.#viewpoint.fromBehind);
    onWalkButtons(() => this.#toggle(), toggleView);
    addEventListener("keydown", (event) => {
      if (!isShortcut(event) || event.repeat) return;
      if (event.code === "KeyV" && this.#isOn) toggleView();
      if (event.code !== "KeyG") return;
      // Or the letter would land in the prompt.
      event.preventDefault();
      this.#toggle();
    });
    client.avatar.on("entered", () => this.#begin());
    client.avatar.on("gone", (returning, refusal) => {
      // The end of the last walk may be told after the next has been asked for.
      if (returning || (client.connected && !this.#isOn)) return;
      this.#bereft = client.connected && client.welcome.scripted;
      if (refusal) toast(describeFailure(refusal));
      else if (client.connected && !this.#bereft) toast("Your avatar was removed, or is now played elsewhere.");
      if (!this.#bereft) this.#end();
    });
    client.on("face", (direction) => {
      this.#facing = bearingOf(direction);
      if (this.#isOn) this.gaze.start(this.#facing);
    });
    client.on("disconnected", () => {
      this.#facing = undefined;
      if (this.#bereft) this.#end();
    });
    client.on("tick", ({ paused }) => (this.#paused = paused));
    stage.everyFrame((seconds) => this.#frame(seconds));
  }

  /** Its figure, if the camera is outside that. */
  get figure(): OwnPose | undefined {
    return this.pose && this.#viewpoint.seesSelf ? { ...this.pose, position: this.#viewpoint.soles } : undefined;
  }

  get #isOn(): boolean {
    return this.cameras.isWalking;
  }

  #toggle(): void {
    const { client } = this;
    if (this.#wanted) {
      void this.#leave();
    } else if (!client.connected) {
      toast(NOT_CONNECTED);
    } else if (client.welcome.role === protocol.Role.VIEWER) {
      toast("A viewer's token cannot walk. The Viewer button takes another.");
    } else if (this.link.name === undefined && !client.welcome.player?.subject) {
      void this.prompt.ask().then((name) => (name === undefined ? undefined : this.#enterAs(name)));
    } else {
      void this.#enterAs(undefined);
    }
  }

  /** A name is given only with Hello, so a new one takes a new connection. */
  async #enterAs(name: string | undefined): Promise<void> {
    try {
      if (name !== undefined) await this.link.rename(name);
      this.#wanted = true;
      if (this.#paused) toast("The world is paused, so you join it in the next tick.");
      await this.client.spawnAvatar();
    } catch (error) {
      // The client goes on with it once it has reconnected.
      if (error instanceof Disconnected && this.#wanted) return;
      // A script may have given one meanwhile.
      this.#wanted = this.#isOn;
      toast(describeFailure(error));
    }
  }

  async #leave(): Promise<void> {
    const wasBereft = this.#bereft;
    this.#end();
    try {
      if (!wasBereft) await this.client.removeAvatar();
    } catch (error) {
      ignoreRequestFailure(error);
      if (!(error instanceof Refused) || this.client.avatar.id === 0) return;
      toast(describeFailure(error));
      this.#wanted = true;
      this.#begin();
    }
  }

  #begin(): void {
    const isGift = (!this.#wanted || this.#bereft) && this.client.welcome.scripted;
    this.#wanted ||= isGift;
    this.#bereft = false;
    // The player may have thought better of it while the spawn was on its way.
    if (!this.#wanted) this.client.removeAvatar().catch(ignoreRequestFailure);
    if (!this.#wanted) return;
    // Also after a death, since the way that the last avatar faced means nothing at the new place.
    if (isGift) this.gaze.start(this.#facing ?? { yaw: this.#yawOfGift(), pitch: 0 });
    if (this.#isOn) return;
    this.#lastPose = this.client.avatar.pose();
    if (!isGift) this.gaze.start({ yaw: -this.cameras.yaw - Math.PI / 2, pitch: FIRST_PITCH });
    this.cameras.startWalking();
    // A list or a slider would keep the keys. A prompt must.
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && !focused.closest("dialog[open]")) focused.blur();
    this.#steer();
  }

  /** A script's gift may come before the camera has been placed, so that is no guide. */
  #yawOfGift(): number {
    const { avatar, bounds } = this.client;
    const middle = centreOf(bounds);
    const { from, at } = cameraInAddress() ?? { from: avatar.confirmed ?? middle, at: middle };
    return yawToward(from, at);
  }

  #end(): void {
    this.#wanted = this.#bereft = false;
    this.pose = undefined;
    this.gaze.stop();
    if (this.#isOn) this.cameras.stopWalking();
    showWalking(undefined);
  }

  #steer(): void {
    if (!this.#isOn) return;
    const [{ stride, jump, dive }, { yaw, pitch }] = [this.#controls, this.gaze];
    this.client.avatar.steer({ ...wayFor(stride, yaw), jump, dive, yaw, pitch });
  }

  #frame(seconds: number): void {
    if (!this.#isOn) return;
    const turn = this.drivesOoze() ? 0 : RADIANS_PER_SECOND_BY_KEYS * seconds;
    const { right, forward } = this.#controls.glance;
    this.gaze.turn(right * turn, forward * turn);
    this.#steer();
    this.pose = this.client.avatar.pose();
    this.#lastPose = this.pose ?? this.#lastPose;
    if (!this.#lastPose) return;
    const pose = { ...this.#lastPose, yaw: this.gaze.yaw, pitch: this.gaze.pitch };
    const eye = this.#viewpoint.place(pose, seconds, (cell) => this.#isOpaque(cell));
    this.cameras.lookFrom(eye, directionOf(pose), pose.position);
    showWalking({
      bereft: this.#bereft,
      captured: this.gaze.isCaptured,
      wantsMouse: this.gaze.wantsMouse,
      swims: pose.stance === protocol.Stance.SWIMMING,
      under: this.#liquidAt(eye)?.colour,
    });
  }

  #materialAt(cell: Point): protocol.Material | undefined {
    const id = this.client.cells.byte(cell, 0);
    return this.client.welcome.materials.find((each) => each.id === id);
  }

  #isOpaque(cell: Point): boolean {
    const material = this.#materialAt(cell);
    return material !== undefined && !isFluid(material);
  }

  #liquidAt(point: Point): protocol.Material | undefined {
    const cell = new Vector3().copy(point).floor();
    const material = this.#materialAt(cell);
    const isUnder = point.y - cell.y < this.client.cells.byte(cell, 1) / FULL_LEVEL;
    return material?.kind === protocol.Material_Kind.LIQUID && isUnder ? material : undefined;
  }
}
