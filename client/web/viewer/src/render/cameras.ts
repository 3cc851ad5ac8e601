import { AXES, type Point, type Region } from "@cairn/client";
import { Euler, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import { isShortcut } from "../ui/dom.js";
import { centreOf } from "../world/region.js";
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

/** Moves the camera: around a point, or freely. */
export class Cameras {
  readonly #orbit: OrbitControls;
  readonly #held = new Set<string>();
  #hurries = false;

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
    canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (this.mode === "fly" && buttons !== 0) this.#turn(movementX, movementY);
    });
    const onWheel = ({ deltaY }: WheelEvent) => {
      if (this.mode === "fly") this.#move(new Vector3(0, 0, 4 * Math.sign(deltaY)));
    };
    canvas.addEventListener("wheel", onWheel, { passive: true });
    stage.everyFrame((seconds) => this.#travel(seconds));
  }

  get mode(): CameraMode {
    return this.#orbit.enabled ? "orbit" : "fly";
  }

  set mode(mode: CameraMode) {
    this.#orbit.target.copy(this.focus);
    this.#orbit.enabled = mode === "orbit";
  }

  /** What the camera is looking at, around which the world is mirrored. */
  get focus(): Point {
    if (this.mode === "orbit") return this.#orbit.target;
    const { camera } = this.stage;
    return camera.getWorldDirection(new Vector3()).multiplyScalar(FLYING_FOCUS_DISTANCE).add(camera.position);
  }

  look(from: Point, at: Point): void {
    this.stage.camera.position.copy(from);
    this.#orbit.target.copy(at);
    this.#orbit.update();
    this.stage.redraw();
  }

  /** Takes in a whole region, from the south-east and above. */
  frame(region: Region): void {
    const [width, height, depth] = AXES.map((axis) => region.high[axis] - region.low[axis] + 1);
    const at = new Vector3().copy(centreOf(region)).setY(region.low.y + 0.14 * height);
    const reach = Math.max(Math.hypot(width, depth), 1.9 * height, 24);
    const distance = 1.2 * reach * Math.max(1, 1.5 / this.stage.camera.aspect);
    this.look(new Vector3(0.3, 0.48, 0.82).setLength(distance).add(at), at);
  }

  #turn(right: number, down: number): void {
    const { quaternion } = this.stage.camera;
    const angles = new Euler().setFromQuaternion(quaternion, "YXZ");
    const pitch = Math.min(Math.max(angles.x - down * RADIANS_PER_PIXEL, -1.55), 1.55);
    quaternion.setFromEuler(angles.set(pitch, angles.y - right * RADIANS_PER_PIXEL, 0));
    this.stage.redraw();
  }

  #travel(seconds: number): void {
    const step = new Vector3();
    for (const [code, move] of MOVES) if (this.#held.has(code)) step.add(move);
    if (step.lengthSq() === 0) return;
    const speed = this.mode === "fly" ? FLYING_CELLS_PER_SECOND : Math.max(this.#orbit.getDistance() / 2, 16);
    this.#move(step.setLength(speed * seconds * (this.#hurries ? 4 : 1)));
  }

  /** Forward is where the camera points when it flies, and level when it orbits. */
  #move(step: Vector3): void {
    const { camera } = this.stage;
    const angles = new Euler().setFromQuaternion(camera.quaternion, "YXZ");
    if (this.mode === "orbit") angles.x = 0;
    const shift = new Vector3(step.x, 0, step.z).applyEuler(angles);
    shift.y += step.y;
    camera.position.add(shift);
    this.#orbit.target.add(shift);
    this.stage.redraw();
  }
}
