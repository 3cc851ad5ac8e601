attribute vec4 sphere;
attribute vec3 colour;
// The kind, the opacity before, and the opacity now.
attribute vec3 state;

out vec2 offset;
flat out vec4 paint;
flat out float seed;
flat out int kind;

void main() {
  kind = int(state.x);
  offset = position.xy;
  vec3 centre = (modelMatrix * vec4(sphere.xyz, 1)).xyz;
  seed = hash(centre * 3.0);
  if (kind == PUFF_Drop) {
    float outward = mix(0.55, 1.0, progress);
    centre = (modelMatrix * vec4(sphere.xyz * vec3(outward, 4.0 * progress * (1.0 - progress), outward), 1)).xyz;
  }
  paint = vec4(colour, mix(state.y, state.z, progress) * (1.0 - hazeAt(centre)));
  vec3 scatter = vec3(seed, fract(seed * 37.0), fract(seed * 1013.0)) - 0.5;
  vec2 size = vec2(sphere.w);
  if (kind == PUFF_Cloud) {
    centre += scatter * 1.4 + 0.3 * sin(time * 0.9 + scatter * 30.0);
    size *= 1.0 + 0.5 * scatter.y;
  } else if (kind == PUFF_Flame) {
    float age = fract(time * 1.3 + seed * 7.0);
    centre += scatter * 0.6 + vec3(0, age * (1.0 + 2.6 * seed * seed), 0);
    size *= vec2(0.9, 1.5) * (1.0 - 0.55 * age);
    paint.a *= sqrt(4.0 * age * (1.0 - age));
    paint.g *= 1.25 - 0.8 * age;
  } else if (kind == PUFF_Drop) {
    // It fades only as it comes down.
    paint.a = min(3.0 * paint.a, 1.0);
  }
  vec4 seen = viewMatrix * vec4(centre, 1);
  // A halo is drawn nearer than it is, so that the ground does not cut it in half.
  if (kind == PUFF_Halo) seen.xyz *= max(1.0 - sphere.w / length(seen.xyz), 0.5);
  // Sprites fade before the camera enters them.
  paint.a *= smoothstep(0.5, 2.0, -seen.z / sphere.w);
  gl_Position = projectionMatrix * (seen + vec4(offset * size, 0, 0));
}
