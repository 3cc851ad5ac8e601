import {
  type DepthTexture,
  Matrix4,
  ShaderMaterial,
  type ShaderMaterialParameters,
  Vector2,
  Vector3,
  Vector4,
} from "three";

import { Puff } from "../mesh/puffs.js";
import { Finish, UNITS_PER_CELL } from "../mesh/quads.js";
import common from "./shaders/common.glsl";
import figureVertex from "./shaders/figure.vertex.glsl";
import figureShadowFragment from "./shaders/figure_shadow.fragment.glsl";
import figureShadowVertex from "./shaders/figure_shadow.vertex.glsl";
import puffFragment from "./shaders/puff.fragment.glsl";
import puffVertex from "./shaders/puff.vertex.glsl";
import shadowFragment from "./shaders/shadow.fragment.glsl";
import skyFragment from "./shaders/sky.fragment.glsl";
import skyVertex from "./shaders/sky.vertex.glsl";
import surfaceFragment from "./shaders/surface.fragment.glsl";
import surfaceVertex from "./shaders/surface.vertex.glsl";

export const MOST_FIRES = 12;
// WebGL 2 promises a vertex shader 256 vectors, and a pose takes four.
export const MOST_POSES = 48;
export const FLOATS_PER_POSE = 16;

/** Shared by every material. */
export const uniforms = {
  time: { value: 0 },
  ticksPerSecond: { value: 20 },
  toSun: { value: new Vector3(-0.42, 0.7, 0.58).normalize() },
  rims: { value: new Vector4() },
  hazeWidth: { value: 1 },
  cut: { value: new Vector4() },
  shadowMap: { value: null as DepthTexture | null },
  toShadowMap: { value: new Matrix4() },
  shadowTexel: { value: new Vector2() },
  fires: { value: Array.from({ length: MOST_FIRES }, () => new Vector4()) },
  fireCount: { value: 0 },
};

function definesOf(prefix: string, members: Record<string, string | number>): Record<string, number> {
  const numbered = Object.entries(members).filter((entry): entry is [string, number] => typeof entry[1] === "number");
  return Object.fromEntries(numbered.map(([name, value]) => [`${prefix}_${name}`, value]));
}

const defines = {
  MOST_FIRES,
  MOST_POSES,
  UNITS_PER_CELL: UNITS_PER_CELL.toFixed(1),
  ...definesOf("FINISH", Finish),
  ...definesOf("PUFF", Puff),
};

function material(vertex: string, fragment: string, options: ShaderMaterialParameters = {}): ShaderMaterial {
  const shaders = { vertexShader: common + vertex, fragmentShader: common + fragment };
  const made = new ShaderMaterial({
    ...shaders,
    defines,
    uniforms: { ...uniforms, progress: { value: 1 } },
    ...options,
  });
  // A surface on which nothing moves has no currents.
  Object.assign(made.defaultAttributeValues, { current: [0, 0, 0, 0] });
  return made;
}

function bodyMaterial(fragment: string, options: ShaderMaterialParameters = {}): ShaderMaterial {
  const made = material(surfaceVertex, fragment, { ...options, defines: { ...defines, BODY: 1 } });
  made.uniforms.poses = { value: new Float32Array(MOST_POSES * FLOATS_PER_POSE) };
  // The sun's own material knows nothing of poses.
  made.allowOverride = false;
  return made;
}

const seeThrough = { transparent: true, depthWrite: false };

export const materials = {
  opaque: material(surfaceVertex, surfaceFragment),
  clear: material(surfaceVertex, surfaceFragment, seeThrough),
  shadow: material(surfaceVertex, shadowFragment, { colorWrite: false }),
  opaqueBody: bodyMaterial(surfaceFragment),
  clearBody: bodyMaterial(surfaceFragment, seeThrough),
  bodyShadow: bodyMaterial(shadowFragment, { colorWrite: false }),
  figure: material(figureVertex, surfaceFragment, { defines: { ...defines, FIGURE: 1 } }),
  figureShadow: material(figureShadowVertex, figureShadowFragment, seeThrough),
  puffs: material(puffVertex, puffFragment, { ...seeThrough, premultipliedAlpha: true }),
  sky: material(skyVertex, skyFragment, { depthTest: false, depthWrite: false }),
};

/** Call it just before each object is drawn, since objects share their materials. */
export function setProgress(shared: ShaderMaterial, progress: number): void {
  if (shared.uniforms.progress.value === progress) return;
  shared.uniforms.progress.value = progress;
  shared.uniformsNeedUpdate = true;
}
