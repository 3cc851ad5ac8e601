centroid in vec3 place;

void main() {
#ifdef BODY
  if (isCutAway(place)) discard;
#endif
  gl_FragColor = vec4(1);
}
