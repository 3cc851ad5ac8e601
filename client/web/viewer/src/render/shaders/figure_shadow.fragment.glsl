in vec2 fromMiddle;
in float darkness;

void main() {
  gl_FragColor = vec4(0.02, 0.03, 0.06, darkness * (1.0 - smoothstep(0.3, 1.0, length(fromMiddle))));
}
