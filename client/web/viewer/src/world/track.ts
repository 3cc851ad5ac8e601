import { type Body, type BodyShape, type Point, toShape } from "@cairn/client";
import { type Matrix4, Quaternion, Vector3 } from "three";

const [ONE, arm, position, rotation] = [new Vector3(1, 1, 1), new Vector3(), new Vector3(), new Quaternion()];

/**
 * Where a body is drawn, between ticks. A new shape may have another origin and centre, and the old mesh is drawn until
 * the new one is made. So all of a body's shapes are laid in one frame: about that of the world when it was first seen.
 */
export class Track {
  /** Of the latest shape, in the frame. It is a whole cell, and a new object for each shape. */
  origin: Point;
  #body: Body;
  /** The latest shape's centre, in the frame. The two poses are of this point. */
  readonly #pivot = new Vector3();
  readonly #from = { position: new Vector3(), rotation: new Quaternion() };
  readonly #to = { position: new Vector3(), rotation: new Quaternion() };
  #sinceMs = -Infinity;
  #easeMs = 1;

  constructor(
    body: Body,
    private readonly tickSeconds: number,
  ) {
    this.#body = body;
    this.#aim(body);
    // It sets off from where it was a tick ago, which for a piece that has just come loose is its cells.
    this.#to.position.copy(this.#tickBefore(body));
    this.origin = this.#to.position.clone().sub(body.shape.centre).round();
    this.#pivot.addVectors(this.origin, body.shape.centre);
  }

  get shape(): BodyShape {
    return this.#body.shape;
  }

  /** When it last followed a pose. */
  get sinceMs(): number {
    return this.#sinceMs;
  }

  /** Goes on from wherever it is drawn now, so that a tick that comes early or late makes no jump. */
  follow(body: Body, nowMs: number, easeMs: number): void {
    this.#ease(nowMs);
    if (body.shape !== this.shape) {
      const shift = new Vector3().copy(toShape(this.#body, this.#tickBefore(body))).sub(body.shape.centre);
      this.origin = shift.round().add(this.origin);
      const pivot = new Vector3().addVectors(this.origin, body.shape.centre);
      position.add(arm.subVectors(pivot, this.#pivot).applyQuaternion(rotation));
      this.#pivot.copy(pivot);
    }
    this.#from.position.copy(position);
    this.#from.rotation.copy(rotation);
    this.#aim(body);
    [this.#body, this.#sinceMs, this.#easeMs] = [body, nowMs, easeMs];
  }

  /** Sets `matrix` to take points, counted from `corner` of the frame, into the world. */
  place(matrix: Matrix4, corner: Point, nowMs: number): Matrix4 {
    this.#ease(nowMs);
    position.add(arm.subVectors(corner, this.#pivot).applyQuaternion(rotation));
    return matrix.compose(position, rotation, ONE);
  }

  #tickBefore(body: Body): Vector3 {
    return new Vector3().copy(body.position).addScaledVector(body.velocity, -this.tickSeconds);
  }

  #aim({ position, rotation: { x, y, z, w } }: Body): void {
    this.#to.position.copy(position);
    this.#to.rotation.set(x, y, z, w);
  }

  #ease(nowMs: number): void {
    const progress = Math.min(Math.max((nowMs - this.#sinceMs) / this.#easeMs, 0), 1);
    position.lerpVectors(this.#from.position, this.#to.position, progress);
    rotation.slerpQuaternions(this.#from.rotation, this.#to.rotation, progress);
  }
}
