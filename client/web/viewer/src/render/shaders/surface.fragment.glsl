uniform highp sampler2DShadow shadowMap;
uniform mat4 toShadowMap;
// The width of one of its texels: in the map, and in cells.
uniform vec2 shadowTexel;
// A place and a strength.
uniform vec4 fires[MOST_FIRES];
uniform int fireCount;
uniform float ticksPerSecond;

centroid in vec3 place;
centroid in vec3 restingPlace;
centroid in vec4 paint;
centroid in float openness;
centroid in vec3 facing;
// A velocity in cells a tick, and foam from 0 to 1.
centroid in vec4 stir;
// As `restingPlace`, it does not turn with a body.
flat in vec3 restingFacing;
flat in float glow;
flat in int finish;

float sunShare() {
  vec3 at = (toShadowMap * vec4(place + facing * shadowTexel.y * 2.5, 1)).xyz * 0.5 + 0.5;
  float lit = 0.0;
  for (int tap = 0; tap < 4; tap++) {
    lit += textureLod(shadowMap, at + vec3(vec2(tap & 1, tap >> 1) - 0.5, 0) * shadowTexel.x * 1.4, 0.0);
  }
  vec3 fromMiddle = abs(at - 0.5);
  return mix(lit / 4.0, 1.0, smoothstep(0.47, 0.5, max(fromMiddle.x, max(fromMiddle.y, fromMiddle.z))));
}

vec3 fireLight() {
  float total = 0.0;
  for (int i = 0; i < fireCount; i++) {
    vec3 toFire = fires[i].xyz - place;
    float squared = dot(toFire, toFire);
    float faces = 0.3 + 0.7 * max(dot(facing, toFire) * inversesqrt(squared + 0.01), 0.0);
    total += fires[i].w * faces / (squared + 30.0);
  }
  return vec3(1.0, 0.3, 0.05) * 1.3 * total / (total + 2.0);
}

vec3 lightOn(vec3 normal, float sun, float open) {
  vec3 sky = mix(vec3(0.30, 0.27, 0.25), vec3(0.44, 0.52, 0.66), 0.5 + 0.5 * normal.y);
  vec3 direct = vec3(1.08, 0.94, 0.74) * max(dot(normal, toSun), 0.0) * sun;
  return (sky + fireLight()) * mix(0.3, 1.0, open) + direct * mix(0.6, 1.0, open);
}

// Bright colours bend toward white and do not clip.
vec3 toScreen(vec3 light) {
  vec3 over = max(light - 0.7, 0.0);
  return pow(min(light, 0.7) + 0.3 * over / (over + 0.3), vec3(1.0 / 2.2));
}

// A pattern that a current carried for ever would be torn apart. So two copies take turns: each drifts for a while, and
// jumps back when it has faded out. Gives their places, and returns the second's share.
float drift(out vec3 first, out vec3 second) {
  const float SECONDS = 0.75;
  // The turns are staggered, or a whole river would pulse.
  float turn = time / SECONDS + noise(place.xz * 0.2, 7.0);
  vec3 way = stir.xyz * ticksPerSecond * SECONDS;
  first = place - way * (fract(turn) - 0.5);
  second = place - way * (fract(turn + 0.5) - 0.5);
  return abs(2.0 * fract(turn) - 1.0);
}

// The slope of ripples along x and z, and the grain of foam, which on a side is drawn out into streaks.
vec3 ripplesAt(vec3 point) {
  vec2 at = point.xz + point.y * 0.4;
  vec2 slope = vec2(noise(at * 0.55 + time * 0.35, 1.0), noise(at * 0.55 - time * 0.3, 2.0)) - 0.5;
  vec2 across = facing.y == 0.0 ? vec2(2.5 * (point.x + point.z), 0.35 * point.y) : 1.4 * at;
  return vec3(slope, 0.65 * noise(across + time * 0.5, 3.0) + 0.35 * noise(across * 2.7 - time, 8.0));
}

vec4 liquid(vec3 toEye, float sun) {
  vec3 first, second;
  float share = drift(first, second);
  vec3 ripple = ripplesAt(first);
  if (first != second) ripple = mix(ripple, ripplesAt(second), share);
  float pace = smoothstep(0.0, 0.2, length(stir.xyz));
  float foam = smoothstep(0.0, 0.4, ripple.z - 0.8 + 0.7 * stir.w) * min(4.0 * stir.w, 0.85);
  // Running liquid is rougher, and is lit as if level, which hides its steps.
  vec3 normal = normalize(facing + vec3(0, 0.5 + 2.0 * pace, 0) + (0.25 + 0.9 * pace) * vec3(ripple.x, 0, ripple.y));
  float mirrors = (0.03 + 0.45 * pow(1.0 - abs(dot(normal, toEye)), 5.0)) * (1.0 - foam);
  float glint = pow(max(dot(normal, normalize(toEye + toSun)), 0.0), 160.0) * sun * (1.0 - foam);
  vec3 froth = mix(paint.rgb, vec3(1), min(0.1 + 1.3 * paint.b, 1.0));
  vec3 own = paint.rgb * (0.8 + (0.25 + 0.3 * pace) * ripple.x + 0.4 * pace * (ripple.z - 0.5));
  vec3 body = mix(own, froth, foam) * lightOn(normal, 0.25 + 0.75 * sun, 1.0);
  vec3 sky = pow(skyColour(reflect(-toEye, normal)), vec3(2.2));
  return vec4(mix(body, sky, mirrors) + glint * 0.3, min(paint.a + 0.4 * (mirrors + foam), 1.0));
}

vec3 skin(vec3 toEye, float sun) {
  vec3 normal = normalize(facing);
  float grazing = 1.0 - max(dot(normal, toEye), 0.0);
  // Jelly scatters light within it, so its shaded side glows and its thin rim is paler.
  vec3 body = paint.rgb * (0.72 * lightOn(normal, 0.3 + 0.7 * sun, 1.0) + 0.08 + 0.5 * grazing * grazing);
  vec3 mirrored = reflect(-toEye, normal);
  vec3 sky = pow(skyColour(mirrored), vec3(2.2));
  float towardSun = max(dot(mirrored, toSun), 0.0);
  float glint = (1.3 * pow(towardSun, 70.0) + 0.1 * pow(towardSun, 8.0)) * sun;
  // A patch of bright sky overhead keeps it wet in the shade.
  float sheen = 0.2 * pow(max(mirrored.y, 0.0), 24.0);
  return mix(body, sky, 0.02 + 0.25 * pow(grazing, 4.0)) + glint + sheen;
}

float lavaHeatAt(vec3 point) {
  vec2 at = point.xz + point.y * 0.7;
  return 0.6 * noise(at * 0.35 + time * 0.15, 4.0) + 0.4 * noise(at * 1.1 - time * 0.2, 5.0);
}

vec3 lava() {
  vec3 first, second;
  float share = drift(first, second);
  // Where water would foam, lava's crust breaks.
  float heat = mix(lavaHeatAt(first), lavaHeatAt(second), share) + 0.25 * stir.w;
  vec3 molten = mix(paint.rgb * 1.1, vec3(2.0, 0.7, 0.05), smoothstep(0.5, 0.85, heat));
  return mix(paint.rgb * 0.2, molten, smoothstep(0.15, 0.45, heat));
}

// `detail` falls to 0 as cells shrink toward a pixel, where patterns would shimmer.
vec3 block(float detail, float sun) {
  vec3 inside = restingPlace - restingFacing * 0.01;
  float shade = hash(inside) - 0.5;
  vec3 toEdge = 0.5 - abs(fract(inside) - 0.5) + abs(restingFacing);
  float seam = (1.0 - smoothstep(0.0, 0.07, min(toEdge.x, min(toEdge.y, toEdge.z)))) * detail * detail;
  if (finish == FINISH_Plain) {
    // Lit in white, so that the colour can be read against the legend.
    float light = dot(abs(facing), vec3(0.5, 1.0, 0.7)) * mix(0.45, 1.0, openness) * mix(0.72, 1.0, sun);
    return paint.rgb * light * (1.0 - 0.25 * seam);
  }
  float patches = noise(inside.xz * 0.09 + inside.y * 0.05, 6.0) - 0.5;
  float grains = finish == FINISH_Grains ? (hash(inside * 4.0) - 0.5) * detail : 0.0;
  vec3 albedo = paint.rgb * (1.0 + 0.24 * shade * (0.3 + 0.7 * sqrt(detail)) + 0.22 * patches + 0.35 * grains - 0.16 * seam);
  vec3 lit = albedo * lightOn(facing, sun, openness);
  if (finish != FINISH_Embers) return lit + albedo * glow * 1.6;
  float ember = glow * (0.55 + 0.45 * sin(time * 5.0 + shade * 40.0)) * (0.1 + hash(inside * 2.0));
  return lit + vec3(1.3, 0.22 * ember, 0.01) * ember * ember * ember;
}

void main() {
  float detail = 1.0 - smoothstep(0.05, 0.45, length(fwidth(place)));
  vec3 toEye = normalize(cameraPosition - place);
  float sun = sunShare();
  vec4 colour = paint;
#ifdef BODY
  if (isCutAway(place)) discard;
  colour.rgb = gl_FrontFacing ? block(detail, sun) : paint.rgb * lightOn(cut.xyz, 1.0, 1.0);
#elif defined(FIGURE)
  // A little light from the eye keeps a face readable against the sun.
  colour.rgb = paint.rgb * (lightOn(facing, sun, 1.0) + 0.15 * max(dot(facing, toEye), 0.0));
#else
  if (finish == FINISH_Liquid) {
    colour = liquid(toEye, sun);
  } else if (finish == FINISH_Skin) {
    colour.rgb = skin(toEye, sun);
  } else {
    colour.rgb = finish == FINISH_Molten ? lava() : block(detail, sun);
  }
#endif
  gl_FragColor = vec4(mix(toScreen(colour.rgb), skyColour(-toEye), hazeAt(place)), colour.a);
}
