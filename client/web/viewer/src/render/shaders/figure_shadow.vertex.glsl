// As for the figure.
attribute vec4 stand;
attribute vec4 posture;

out vec2 fromMiddle;
out float darkness;

void main() {
  fromMiddle = position.xz;
  darkness = 0.5 * max(1.0 - posture.w / 4.0, 0.0);
  gl_Position = projectionMatrix * viewMatrix * vec4(stand.xyz + 0.5 * position + vec3(0, 0.03 - posture.w, 0), 1);
}
