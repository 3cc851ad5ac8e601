// Its height, and its shares of the posture's first three angles.
attribute vec4 joint;
// A colour, and the share of the team's.
attribute vec4 dye;
// The place of the soles, and the yaw.
attribute vec4 stand;
// Swing, pitch, spread, and the drop to the shadow.
attribute vec4 posture;
attribute vec3 team;

// All that the surfaces' fragment shader takes.
centroid out vec3 place;
centroid out vec3 restingPlace;
centroid out vec4 paint;
centroid out float openness;
centroid out vec3 facing;
centroid out vec4 stir;
flat out vec3 restingFacing;
flat out float glow;
flat out int finish;

const float SHOULDER = 0.26;

mat2 turn(float angle) {
  return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

vec3 bent(vec3 arm) {
  arm.zy = turn(joint.w * posture.z) * arm.zy;
  arm.xy = turn(dot(joint.yz, posture.xy)) * arm.xy;
  return arm;
}

void main() {
  vec3 pivot = vec3(0, joint.x, joint.w * SHOULDER);
  vec3 local = pivot + bent(position - pivot);
  facing = bent(normal);
  local.xz = turn(stand.w) * local.xz;
  facing.xz = turn(stand.w) * facing.xz;
  restingPlace = place = stand.xyz + local;
  restingFacing = facing;
  paint = vec4(mix(dye.rgb, team, dye.a), 1);
  openness = 1.0;
  stir = vec4(0);
  glow = 0.0;
  finish = 0;
  gl_Position = projectionMatrix * viewMatrix * vec4(place, 1);
}
