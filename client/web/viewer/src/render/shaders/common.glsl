uniform float time;
// From 0 to 1 as a chunk goes from its last state to this one.
uniform float progress;
uniform vec3 toSun;
// Where the mirrored region stops short of the world's edge: its low x and z, then its high x and z.
uniform vec4 rims;
uniform float hazeWidth;
// The plane of the cutaway: the way to what it hides, and how far along that it is.
uniform vec4 cut;

const vec3 HORIZON = vec3(0.83, 0.88, 0.93);

float hash(vec3 cell) {
  uvec3 bits = uvec3(ivec3(floor(cell))) * uvec3(73856093u, 19349663u, 83492791u);
  uint mixed = (bits.x ^ bits.y ^ bits.z) * 2654435769u;
  return float(((mixed ^ (mixed >> 15)) * 2246822519u) >> 8) / 16777216.0;
}

float noise(vec2 at, float seed) {
  vec2 blend = smoothstep(0.0, 1.0, fract(at));
  vec3 cell = vec3(at, seed);
  return mix(mix(hash(cell), hash(cell + vec3(1, 0, 0)), blend.x),
             mix(hash(cell + vec3(0, 1, 0)), hash(cell + vec3(1, 1, 0)), blend.x), blend.y);
}

vec3 skyColour(vec3 direction) {
  vec3 above = mix(HORIZON, vec3(0.36, 0.58, 0.87), smoothstep(0.0, 0.6, direction.y));
  return mix(above, vec3(0.42, 0.53, 0.68), smoothstep(0.0, 0.9, -direction.y));
}

bool isCutAway(vec3 place) {
  return dot(place, cut.xyz) > cut.w + 0.01;
}

float hazeAt(vec3 place) {
  vec2 inside = min(place.xz - rims.xy, rims.zw - place.xz);
  return smoothstep(0.0, 1.0, length(max(1.0 - inside / hazeWidth, 0.0)));
}
