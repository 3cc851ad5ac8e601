attribute vec4 corner;
attribute vec4 colour;
attribute vec4 detail;

// Centroids, or a pixel that an edge only grazes would take its values from outside the face.
centroid out vec3 place;
centroid out vec3 restingPlace;
centroid out vec4 paint;
centroid out float openness;
flat out vec3 facing;
flat out float glow;
flat out int finish;

void main() {
  int face = int(detail.x);
  facing = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2))) * (face % 2 == 0 ? 1.0 : -1.0);
  restingPlace = modelMatrix[3].xyz + corner.xyz / UNITS_PER_CELL;
  vec3 local = (corner.xyz + vec3(0, corner.w * (1.0 - progress), 0)) / UNITS_PER_CELL;
  place = modelMatrix[3].xyz + local;
  paint = vec4(pow(colour.rgb, vec3(2.2)), colour.a);
  openness = detail.y / 3.0;
  glow = detail.z / 255.0;
  finish = int(detail.w);
  gl_Position = projectionMatrix * modelViewMatrix * vec4(local, 1);
}
