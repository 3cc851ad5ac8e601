import { AXES, type Point, type Region } from "@cairn/client";
import { Euler, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import { isShortcut } from "../ui/keys.js";
import { centreOf } from "../world/region.js";
import { isFlat } from "../world/survey.js";
import type { Stage } from "./stage.js";

export type CameraMode = "orbit" | "fly";

// Right, up and back. They go by a key's place, so they suit any layout.
const MOVES = new Map([
  ["KeyW", new Vector3(0, 0, -1)],
  ["KeyS", new Vector3(0, 0, 1)],
  ["KeyA", new Vector3(-1, 0, 0)],
  ["KeyD", new Vector3(1, 0, 0)],
  ["KeyE", new Vector3(0, 1, 0)],
  ["KeyQ", new Vector3(0, -1, 0)],
]);
const FLYING_CELLS_PER_SECOND = 36;
const RADIANS_PER_PIXEL = 0.004;
const FLYING_FOCUS_DISTANCE = 48;
/** From what is looked at to the camera. */
const FROM_SOUTH_EAST = new Vector3(0.3, 0.48, 0.82);
const FROM_OVERHEAD = new Vector3(0, 0.95, 0.3);
const LANDSCAPE_DISTANCE = 150;
/** Long enough to smooth out a head that moves a whole cell at a time. */
const FOLLOWING_LAG_SECONDS = 0.3;
const CLOSE_ENOUGH = 0.02;
/** A walker sees more widely, and stands closer to walls. */
const WALKING_LENS = { fov: 70, near: 0.1 };
/** The angle is from top to bottom, so a phone that is held upright needs more. */
const UPRIGHT_WALKING_FOV = 95;
/** In cells: where the camera goes when a walk ends. */
const AFTER_WALKING = { back: 30, up: 28 };

/** Moves the camera: around a point, freely, or with a walker. */
export class Cameras {
  readonly #orbit: OrbitControls;
  readonly #held = new Set<string>();
  #hurries = false;
  /** The camera moves as `reached` does, so the keys and the mouse can still move it too. */
  #chase?: { goal: Vector3; reached: Vector3 };
  #keptUpMs = 0;
  #mode: CameraMode = "orbit";
  /** While it is there, the keys and the mouse are the walker's. */
  #walk?: { soles: Vector3; lensBefore: typeof WALKING_LENS };

  constructor(private readonly stage: Stage) {
    const { camera, canvas } = stage;
    this.#orbit = new OrbitControls(camera, canvas);
    Object.assign(this.#orbit, { zoomToCursor: true, screenSpacePanning: false, minDistance: 3, maxDistance: 2000 });
    this.#orbit.addEventListener("change", () => stage.redraw());
    addEventListener("keydown", (event) => {
      this.#hurries = event.shiftKey;
      if (isShortcut(event) && MOVES.has(event.code)) this.#held.add(event.code);
    });
    addEventListener("keyup", (event) => {
      this.#hurries = event.shiftKey;
      this.#held.delete(event.code);
    });
    addEventListener("blur", () => this.#held.clear());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    // Not every browser gives a finger's movement, so it is worked out.
    let drag: PointerEvent | undefined;
    canvas.addEventListener("pointerdown", (event) => (drag = event));
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 0 || event.pointerId !== drag?.pointerId) return;
      if (this.#flies) this.#turn(event.clientX - drag.clientX, event.clientY - drag.clientY);
      drag = event;
    });
    const onWheel = ({ deltaY }: WheelEvent) => {
      if (this.#flies) this.#move(new Vector3(0, 0, 4 * Math.sign(deltaY)));
    };
    canvas.addEventListener("wheel", onWheel, { passive: true });
    stage.everyFrame((seconds) => {
      if (this.#walk) return;
      this.#obeyKeys(seconds);
      this.#keepUp();
    });
  }

  get mode(): CameraMode {
    return this.#mode;
  }

  set mode(mode: CameraMode) {
    this.#orbit.target.copy(this.focus);
    this.#mode = mode;
    this.#orbit.enabled = mode === "orbit" && !this.#walk;
  }

  get isWalking(): boolean {
    return this.#walk !== undefined;
  }

  get #flies(): boolean {
    return this.#mode === "fly" && !this.#walk;
  }

  /** What the camera is looking at, around which the world is mirrored. */
  get focus(): Point {
    if (this.#walk) return this.#walk.soles;
    if (this.mode === "orbit") return this.#orbit.target;
    const { camera } = this.stage;
    return camera.getWorldDirection(new Vector3()).multiplyScalar(FLYING_FOCUS_DISTANCE).add(camera.position);
  }

  /** How far it has turned left from north, in radians. */
  get yaw(): number {
    const right = new Vector3(1, 0, 0).applyQuaternion(this.stage.camera.quaternion);
    return Math.atan2(-right.z, right.x);
  }

  startWalking(): void {
    const { fov, near } = this.stage.camera;
    this.#walk = { soles: new Vector3().copy(this.focus), lensBefore: { fov, near } };
    this.#orbit.enabled = false;
    Object.assign(this.stage.camera, WALKING_LENS).updateProjectionMatrix();
    this.stage.redraw();
  }

  /** For each frame of a walk. */
  lookFrom(eye: Vector3, direction: Point, soles: Point): void {
    const { camera } = this.stage;
    this.#walk?.soles.copy(soles);
    const [position, quaternion] = [camera.position.clone(), camera.quaternion.clone()];
    const fov = camera.aspect < 1 ? UPRIGHT_WALKING_FOV : WALKING_LENS.fov;
    if (fov !== camera.fov) Object.assign(camera, { fov }).updateProjectionMatrix();
    camera.position.copy(eye);
    camera.lookAt(eye.clone().add(direction));
    if (!position.equals(camera.position) || !quaternion.equals(camera.quaternion)) this.stage.redraw();
  }

  /** It then looks down on where the walker stood. */
  stopWalking(): void {
    if (!this.#walk) return;
    const { soles, lensBefore } = this.#walk;
    this.#walk = undefined;
    this.#orbit.enabled = this.#mode === "orbit";
    Object.assign(this.stage.camera, lensBefore).updateProjectionMatrix();
    const { back, up } = AFTER_WALKING;
    this.look(new Vector3(back * Math.sin(this.yaw), up, back * Math.cos(this.yaw)).add(soles), soles);
  }

  /** Glides to a cell, and then keeps up with each that it is given. With none, it stays where it is. */
  follow(cell: Point | undefined): void {
    const reached = this.#chase?.reached ?? new Vector3().copy(this.focus);
    this.#chase = cell && { goal: new Vector3().copy(cell).addScalar(0.5), reached };
  }

  /** After a jump, brings what it follows back to the middle. */
  recentre(): void {
    if (!this.#chase || this.#walk) return;
    this.#shift(this.#chase.reached.clone().sub(this.#orbit.target));
  }

  /** Right, up and back, as shares of the full speed. */
  travel(way: Point, seconds: number): void {
    const step = new Vector3().copy(way).clampLength(0, 1);
    if (step.lengthSq() === 0) return;
    const speed = this.mode === "fly" ? FLYING_CELLS_PER_SECOND : Math.max(this.#orbit.getDistance() / 2, 16);
    this.#move(step.multiplyScalar(speed * seconds * (this.#hurries ? 4 : 1)));
  }

  look(from: Point, at: Point): void {
    if (this.#walk) return;
    this.stage.camera.position.copy(from);
    this.#orbit.target.copy(at);
    this.#orbit.update();
    this.stage.redraw();
  }

  /** Takes in a whole region, from the south-east and above, or a flat one from overhead. */
  frame(region: Region): void {
    const [width, height, depth] = AXES.map((axis) => region.high[axis] - region.low[axis] + 1);
    const at = new Vector3().copy(centreOf(region)).setY(region.low.y + 0.14 * height);
    const reach = Math.max(Math.hypot(width, depth), 1.9 * height, 24);
    const flat = isFlat(region);
    // The toolbar would hide the nearest rows.
    if (flat) at.z += 0.15 * depth;
    const distance = (flat ? 1.4 : 1.2) * reach * Math.max(1, 1.5 / this.stage.camera.aspect);
    this.look((flat ? FROM_OVERHEAD : FROM_SOUTH_EAST).clone().setLength(distance).add(at), at);
  }

  /** For land too wide to take in. */
  hoverOver(ground: Point): void {
    this.look(FROM_SOUTH_EAST.clone().setLength(LANDSCAPE_DISTANCE).add(ground), ground);
  }

  /** By the clock, since a frame's time is capped, and a slow page would be left behind. */
  #keepUp(): void {
    const seconds = (performance.now() - this.#keptUpMs) / 1000;
    this.#keptUpMs += 1000 * seconds;
    if (!this.#chase) return;
    const gap = this.#chase.goal.clone().sub(this.#chase.reached);
    if (gap.length() < CLOSE_ENOUGH) return;
    gap.multiplyScalar(1 - Math.exp(-seconds / FOLLOWING_LAG_SECONDS));
    this.#chase.reached.add(gap);
    this.#shift(gap);
  }

  #turn(right: number, down: number): void {
    const { quaternion } = this.stage.camera;
    const angles = new Euler().setFromQuaternion(quaternion, "YXZ");
    const pitch = Math.min(Math.max(angles.x - down * RADIANS_PER_PIXEL, -1.55), 1.55);
    quaternion.setFromEuler(angles.set(pitch, angles.y - right * RADIANS_PER_PIXEL, 0));
    this.stage.redraw();
  }

  #obeyKeys(seconds: number): void {
    const way = new Vector3();
    for (const [code, move] of MOVES) if (this.#held.has(code)) way.add(move);
    this.travel(way, seconds);
  }

  /** Forward is where the camera points when it flies, and level when it orbits. */
  #move(step: Vector3): void {
    const { camera } = this.stage;
    const angles = new Euler().setFromQuaternion(camera.quaternion, "YXZ");
    if (this.mode === "orbit") angles.x = 0;
    const shift = new Vector3(step.x, 0, step.z).applyEuler(angles);
    shift.y += step.y;
    this.#shift(shift);
  }

  #shift(by: Vector3): void {
    this.stage.camera.position.add(by);
    this.#orbit.target.add(by);
    this.stage.redraw();
  }
}
