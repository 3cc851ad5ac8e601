in vec3 direction;

void main() {
  float dither = (hash(vec3(gl_FragCoord.xy, 0)) - 0.5) / 255.0;
  gl_FragColor = vec4(skyColour(normalize(direction)) + dither, 1);
}
