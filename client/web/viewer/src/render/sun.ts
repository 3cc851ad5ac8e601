import {
  DepthTexture,
  LessEqualCompare,
  LinearFilter,
  OrthographicCamera,
  type Scene,
  Sphere,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";

import { materials, uniforms } from "./shading.js";

/** Objects in this layer cast shadows. */
export const SHADOW_LAYER = 1;
const MAP_SIZE = 2048;

/** Draws the shadow map, and only when the world or the lit part of it has changed. */
export class Sun {
  stale = true;
  readonly #camera = new OrthographicCamera();
  readonly #target: WebGLRenderTarget;
  readonly #lit = new Sphere();

  constructor() {
    const depthTexture = new DepthTexture(MAP_SIZE, MAP_SIZE);
    depthTexture.compareFunction = LessEqualCompare;
    depthTexture.minFilter = depthTexture.magFilter = LinearFilter;
    this.#target = new WebGLRenderTarget(MAP_SIZE, MAP_SIZE, { depthTexture });
    uniforms.shadowMap.value = depthTexture;
    this.#camera.layers.set(SHADOW_LAYER);
  }

  shineOn(sphere: Sphere): void {
    if (sphere.equals(this.#lit)) return;
    const { center, radius } = this.#lit.copy(sphere);
    const camera = Object.assign(this.#camera, { left: -radius, right: radius, bottom: -radius, top: radius });
    Object.assign(camera, { near: 0, far: 4 * radius }).updateProjectionMatrix();
    camera.position.copy(center).addScaledVector(uniforms.toSun.value, 2 * radius);
    camera.lookAt(center);
    camera.updateMatrixWorld();
    uniforms.toShadowMap.value.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    uniforms.shadowTexel.value.set(1 / MAP_SIZE, (2 * radius) / MAP_SIZE);
    this.stale = true;
  }

  draw(renderer: WebGLRenderer, scene: Scene): void {
    if (!this.stale) return;
    this.stale = false;
    scene.overrideMaterial = materials.shadow;
    renderer.setRenderTarget(this.#target);
    renderer.render(scene, this.#camera);
    renderer.setRenderTarget(null);
    scene.overrideMaterial = null;
  }
}
