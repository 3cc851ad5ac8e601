import { AVATAR_SIZE, type OwnPose, type Point, protocol } from "@cairn/client";
import { Vector3 } from "three";

import { directionOf, wayFor } from "./bearing.js";

/** Whether a cell hides what is behind it. */
export type IsOpaque = (cell: Point) => boolean;

// In cells.
const BEHIND = 4;
const BESIDE = 0.7;
const ABOVE = 0.45;
const CLEARANCE = 0.2;
const PROBE = 0.1;
const HIGHEST_STEP = 2.5;
const STEP_SECONDS = 0.09;
const BOOM_SECONDS = 0.15;
const SETTLED = 1e-3;

/** Where the camera of a walker is: in its eyes, or over its shoulder. */
export class Viewpoint {
  fromBehind = false;
  /** Eased over steps, which an avatar takes in one tick. */
  readonly soles = new Vector3(0, -Infinity, 0);
  /** How far out the camera is, from 0 to 1. */
  #boom = 0;

  /** Whether the camera is clear of the walker's own figure. */
  get seesSelf(): boolean {
    return this.#boom > 0.2;
  }

  place(pose: OwnPose, seconds: number, isOpaque: IsOpaque): Vector3 {
    const rise = pose.position.y - this.soles.y;
    const isStep = pose.stance === protocol.Stance.STANDING && rise > SETTLED && rise < HIGHEST_STEP;
    this.soles.copy(pose.position).y -= isStep ? rise * Math.exp(-seconds / STEP_SECONDS) : 0;
    const eyes = this.soles.clone().setY(this.soles.y + AVATAR_SIZE.eyes);

    const { x, z } = wayFor({ right: BESIDE, forward: 0 }, pose.yaw);
    const arm = new Vector3(x, ABOVE, z).addScaledVector(directionOf(pose), -BEHIND);
    const gap = Number(this.fromBehind) - this.#boom;
    this.#boom += Math.abs(gap) < SETTLED ? gap : gap * (1 - Math.exp(-seconds / BOOM_SECONDS));
    if (this.#boom > 0) this.#boom = Math.min(this.#boom, clearShare(eyes, arm, isOpaque));
    return eyes.addScaledVector(arm, this.#boom);
  }
}

/** How much of an arm has room for the camera. */
function clearShare(from: Vector3, arm: Vector3, isOpaque: IsOpaque): number {
  const [step, probe] = [PROBE / arm.length(), new Vector3()];
  for (let share = step; share < 1; share += step) {
    for (let corner = 0; corner < 8; corner++) {
      const side = (bit: number): number => (corner & bit ? CLEARANCE : -CLEARANCE);
      probe.set(side(1), side(2), side(4)).add(from).addScaledVector(arm, share);
      if (isOpaque(probe.floor())) return share - step;
    }
  }
  return 1;
}
