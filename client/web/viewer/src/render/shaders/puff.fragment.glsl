in vec2 offset;
flat in vec4 paint;
flat in float seed;
flat in int kind;

// The colour is premultiplied, so one pass can both cover, as smoke does, and add, as fire does.
void main() {
  if (kind == PUFF_Flame) {
    float tongue = 1.0 - length(offset * vec2(1.35 + 0.75 * offset.y, 1));
    float cover = smoothstep(0.0, 0.55, tongue) * paint.a;
    gl_FragColor = vec4(mix(paint.rgb, vec3(1.0, 0.85, 0.35), smoothstep(0.35, 1.0, tongue)), 0.9) * cover;
    return;
  }
  float disc = max(1.0 - dot(offset, offset), 0.0);
  float cover = disc * disc * paint.a;
  if (kind == PUFF_Halo) {
    gl_FragColor = vec4(paint.rgb * cover * disc, 0);
  } else {
    gl_FragColor = vec4(paint.rgb * (0.85 + 0.3 * seed + 0.25 * offset.y), 1) * cover;
  }
}
