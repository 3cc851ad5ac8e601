attribute vec4 corner;
attribute vec4 colour;
attribute vec4 detail;
// A velocity in cells a tick, and foam.
attribute vec4 current;

#ifdef BODY
// By corner.w. The last row of each holds where its mesh lies in the pattern of blocks.
uniform mat4 poses[MOST_POSES];
#endif

// Centroids, or a pixel that an edge only grazes would take its values from outside the face.
centroid out vec3 place;
centroid out vec3 restingPlace;
centroid out vec4 paint;
centroid out float openness;
centroid out vec3 facing;
centroid out vec4 stir;
flat out vec3 restingFacing;
flat out float glow;
flat out int finish;

void main() {
  int face = int(detail.x);
  facing = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2))) * (face % 2 == 0 ? 1.0 : -1.0);
  restingFacing = facing;
  finish = int(detail.w);
#ifdef BODY
  mat4 pose = poses[int(corner.w)];
  vec3 local = corner.xyz / UNITS_PER_CELL;
  restingPlace = local + vec3(pose[0].w, pose[1].w, pose[2].w);
  place = mat3(pose) * local + pose[3].xyz;
  facing = mat3(pose) * facing;
  gl_Position = projectionMatrix * viewMatrix * vec4(place, 1);
#else
  vec3 easedAlong = vec3(0, 1, 0);
  if (finish == FINISH_Skin) easedAlong = facing = detail.xyz / 127.5 - 1.0;
  restingPlace = (modelMatrix * vec4(corner.xyz / UNITS_PER_CELL, 1)).xyz;
  vec3 local = (corner.xyz + easedAlong * corner.w * (1.0 - progress)) / UNITS_PER_CELL;
  place = (modelMatrix * vec4(local, 1)).xyz;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(local, 1);
#endif
  paint = vec4(pow(colour.rgb, vec3(2.2)), colour.a);
  openness = detail.y / 3.0;
  stir = current;
  glow = detail.z / 255.0;
}
