#include "proto/avatars.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include "proto/enums.hpp"
#include "proto/geometry.hpp"

namespace cairn::proto {
namespace {

using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

static_assert(on_wire<v1::Stance>(sim::Stance::swimming) == v1::STANCE_SWIMMING);

constexpr int dropped_bits = sim::Point::bits - AvatarPose::bits;
constexpr int pitch_step = 4, level_pitch = 16, stances = 4;

/// From so many bits fewer than a point has.
sim::Point checked_point(std::int64_t x, std::int64_t y, std::int64_t z, int fewer_bits = 0) {
  const std::int64_t most = 4 * sim::Point::cell * sim::farthest_origin >> fewer_bits;
  if (std::min({x, y, z}) < -most || std::max({x, y, z}) > most) throw Malformed("an avatar is out of range");
  return {x << fewer_bits, y << fewer_bits, z << fewer_bits};
}

sim::Point read_speed(const v1::Position& from) {
  if (!sim::Box::around({}, 4 * sim::Walker::top_speed).contains(read_cell(from)))
    throw Malformed("an avatar is too fast");
  return {from.x(), from.y(), from.z()};
}

void write_speed(sim::Point from, v1::Position* to) {
  write(sim::CellPos{static_cast<int>(from.x), static_cast<int>(from.y), static_cast<int>(from.z)}, to);
}

void apply_move(CodedInputStream& moves, AvatarsById& avatars) {
  std::uint32_t id = 0;
  std::array<std::uint64_t, 3> steps{};
  std::array<std::uint8_t, 2> bytes{};
  const bool is_whole = moves.ReadVarint32(&id) &&
                        std::ranges::all_of(steps, [&](std::uint64_t& step) { return moves.ReadVarint64(&step); }) &&
                        moves.ReadRaw(bytes.data(), bytes.size());
  const auto found = avatars.find(id);
  if (!is_whole || found == avatars.end()) throw Malformed("a move is cut short, or of an unknown avatar");
  sim::AvatarReport& avatar = found->second;
  const auto step = [&](std::size_t axis) { return WireFormatLite::ZigZagDecode64(steps[axis]); };
  const auto [x, y, z] = avatar.walker.position + checked_point(step(0), step(1), step(2), dropped_bits);
  avatar.walker.position = checked_point(x, y, z);
  avatar.walker.stance = off_wire(bytes[1] % stances, sim::Stance::swimming);
  avatar.intent.yaw = bytes[0];
  avatar.intent.pitch = (bytes[1] / stances - level_pitch) * pitch_step;
}

}  // namespace

AvatarPose AvatarPose::of(const sim::AvatarReport& avatar) {
  const auto [x, y, z] = avatar.walker.position;
  return {{x >> dropped_bits, y >> dropped_bits, z >> dropped_bits},
          static_cast<std::uint8_t>(avatar.intent.yaw),
          static_cast<std::uint8_t>(stances * (avatar.intent.pitch / pitch_step + level_pitch) +
                                    on_wire<int>(avatar.walker.stance))};
}

void append_move(sim::ObjectId id, const AvatarPose& from, const AvatarPose& to, std::string& moves) {
  std::array<std::uint8_t, 40> bytes;
  std::uint8_t* end = CodedOutputStream::WriteVarint32ToArray(id, bytes.data());
  const auto [x, y, z] = to.place - from.place;
  for (const std::int64_t step : {x, y, z})
    end = CodedOutputStream::WriteVarint64ToArray(WireFormatLite::ZigZagEncode64(step), end);
  *end++ = to.yaw;
  *end++ = to.bearing;
  moves.append(reinterpret_cast<const char*>(bytes.data()), end - bytes.data());
}

void write(const sim::AvatarReport& from, v1::Avatar* to) {
  const sim::Point place = AvatarPose::of(from).place;
  to->set_id(from.id);
  to->set_player(from.player);
  to->set_name(from.name);
  to->set_team(from.team);
  to->set_x(place.x);
  to->set_y(place.y);
  to->set_z(place.z);
  to->set_yaw(from.intent.yaw);
  to->set_pitch(from.intent.pitch);
  to->set_stance(on_wire<v1::Stance>(from.walker.stance));
}

sim::AvatarReport read_avatar(const v1::Avatar& from) {
  return {
      from.id(),
      from.player(),
      from.name(),
      from.team(),
      {checked_point(from.x(), from.y(), from.z(), dropped_bits), {}, off_wire(from.stance(), sim::Stance::swimming)},
      {.yaw = static_cast<std::uint8_t>(from.yaw()),
       .pitch = std::clamp(from.pitch(), -sim::Intent::steepest, sim::Intent::steepest)}};
}

void write(const sim::AvatarReport& from, v1::OwnAvatar* to) {
  to->set_id(from.id);
  to->set_x(from.walker.position.x);
  to->set_y(from.walker.position.y);
  to->set_z(from.walker.position.z);
  to->set_stance(on_wire<v1::Stance>(from.walker.stance));
  if (from.walker.velocity != sim::Point{}) write_speed(from.walker.velocity, to->mutable_velocity());
  if (from.carry != sim::Point{}) write_speed(from.carry, to->mutable_carry());
  if (from.current != sim::Point{}) write_speed(from.current, to->mutable_current());
}

sim::AvatarReport read_own_avatar(const v1::OwnAvatar& from) {
  return {.id = from.id(),
          .walker = {checked_point(from.x(), from.y(), from.z()), read_speed(from.velocity()),
                     off_wire(from.stance(), sim::Stance::swimming)},
          .carry = read_speed(from.carry()),
          .current = read_speed(from.current())};
}

void write(const sim::Gait& from, v1::Gait* to) {
  to->set_speed(from.speed);
  to->set_jump(from.jump);
  to->set_gravity(from.gravity);
  to->set_step(from.step);
}

sim::Gait read_gait(const v1::Gait& from) { return {from.speed(), from.jump(), from.gravity(), from.step()}; }

void apply(const v1::Avatars& update, AvatarsById& avatars) {
  for (const sim::ObjectId id : update.gone()) avatars.erase(id);
  for (const v1::Avatar& avatar : update.entered()) avatars[avatar.id()] = read_avatar(avatar);
  const auto size = static_cast<int>(update.moves().size());
  CodedInputStream moves(reinterpret_cast<const std::uint8_t*>(update.moves().data()), size);
  while (moves.CurrentPosition() < size) apply_move(moves, avatars);
}

}  // namespace cairn::proto
