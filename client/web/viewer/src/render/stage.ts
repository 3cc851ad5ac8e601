import { AXES, type Region } from "@cairn/client";
import {
  Mesh,
  PerspectiveCamera,
  PlaneGeometry,
  Raycaster,
  type Ray,
  Scene,
  Sphere,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";

import { centreOf } from "../world/region.js";
import { materials, uniforms } from "./shading.js";
import { Sun } from "./sun.js";

// Shaders work in floats, which cannot tell cells apart millions out, so the scene is slid to keep the region near 0.
const ORIGIN_STEP = 4096;

/** The canvas. It draws only while something on it moves, so a world at rest costs nothing. */
export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(40, 1, 0.5, 6000);
  /** Whether flames flicker and water ripples. */
  animated = false;
  readonly #renderer: WebGLRenderer;
  readonly #eye = new PerspectiveCamera();
  readonly #sun = new Sun();
  readonly #everyFrame: ((seconds: number) => void)[] = [];
  readonly #beforeDrawing: (() => void)[] = [];
  readonly #calm = matchMedia("(prefers-reduced-motion: reduce)");
  #frameMs = 0;
  #drawnMs = -1;
  #drawUntilMs = 0;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    const sky = new Mesh(new PlaneGeometry(2, 2), materials.sky);
    this.scene.add(Object.assign(sky, { frustumCulled: false, renderOrder: -1 }));
    new ResizeObserver(() => this.#resize()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.worldChanged(0));
    this.#renderer.setAnimationLoop(() => this.#frame());
  }

  /** Whether the canvas shows all that it has been told of. */
  get settled(): boolean {
    return this.#drawnMs > this.#drawUntilMs;
  }

  everyFrame(work: (seconds: number) => void): void {
    this.#everyFrame.push(work);
  }

  beforeDrawing(work: () => void): void {
    this.#beforeDrawing.push(work);
  }

  redraw(forMs = 0): void {
    this.#drawUntilMs = Math.max(this.#drawUntilMs, performance.now() + forMs);
  }

  worldChanged(easeMs: number): void {
    this.#sun.stale = true;
    this.redraw(this.#calm.matches ? 0 : easeMs);
  }

  /** For what moves from frame to frame. */
  shadowsMoved(): void {
    this.#sun.stale = true;
  }

  /** The time to which changes are eased in this frame. */
  get easingMs(): number {
    return this.#calm.matches ? Infinity : this.#frameMs;
  }

  /** How far a change has been eased in this frame, from 0 to 1. */
  progress(sinceMs: number, lengthMs: number): number {
    return Math.min((this.easingMs - sinceMs) / lengthMs, 1);
  }

  /** Fits the shadows to the mirrored region, and hides its rim in haze if the world goes on beyond it. */
  setRegion(region: Region, bounds: Region): void {
    const centre = new Vector3().copy(centreOf(region));
    this.scene.position.copy(centre).divideScalar(-ORIGIN_STEP).round().multiplyScalar(ORIGIN_STEP);
    centre.add(this.scene.position);
    this.#sun.stale = true;
    const sizes = AXES.map((axis) => region.high[axis] - region.low[axis] + 1);
    this.#sun.shineOn(new Sphere(centre, 0.53 * Math.hypot(...sizes)));
    const rim = (end: "low" | "high", axis: "x" | "z") => {
      const outward = end === "low" ? -1 : 1;
      return region[end][axis] === bounds[end][axis] ? outward * 1e9 : region[end][axis] + this.scene.position[axis];
    };
    uniforms.rims.value.set(rim("low", "x"), rim("low", "z"), rim("high", "x"), rim("high", "z"));
    uniforms.hazeWidth.value = Math.min(sizes[0], sizes[2]) / 5;
    this.redraw();
  }

  /** Through a point of the page. */
  rayAt(clientX: number, clientY: number): Ray {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const raycaster = new Raycaster();
    this.camera.updateMatrixWorld();
    raycaster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return raycaster.ray;
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    this.#renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, 2));
    this.camera.aspect = clientWidth / Math.max(clientHeight, 1);
    this.camera.updateProjectionMatrix();
    this.redraw();
  }

  #frame(): void {
    const seconds = Math.min((performance.now() - this.#frameMs) / 1000, 0.1);
    for (const work of this.#everyFrame) work(seconds);
    this.#frameMs = performance.now();
    const animates = this.animated && !this.#calm.matches;
    if (this.settled && !animates) return;
    // It wraps, since a float would lose the fractions in a day.
    if (animates) uniforms.time.value = (uniforms.time.value + seconds) % 3600;
    for (const work of this.#beforeDrawing) work();
    this.#sun.draw(this.#renderer, this.scene);
    const eye = this.#eye.copy(this.camera);
    eye.position.add(this.scene.position);
    this.#renderer.render(this.scene, eye);
    this.#drawnMs = this.#frameMs;
  }
}
