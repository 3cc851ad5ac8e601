#include "proto/bodies.hpp"

#include "proto/chunk_codec.hpp"
#include "proto/framing.hpp"
#include "proto/geometry.hpp"

namespace cairn::proto {
namespace {

constexpr double per_cell = 256, per_quaternion = 32768, per_speed = 16, per_spin = 256;
constexpr sim::Box shape_cells{{},
                               {sim::BodyShape::widest - 1, sim::BodyShape::widest - 1, sim::BodyShape::widest - 1}};

std::int32_t in_steps(double value, double per_unit) {
  return static_cast<std::int32_t>(std::lround(value * per_unit));
}

sim::CellPos in_steps(sim::Vector3 vector, double per_unit) {
  return {in_steps(vector.x, per_unit), in_steps(vector.y, per_unit), in_steps(vector.z, per_unit)};
}

sim::Vector3 from_steps(const auto& steps, double per_unit) {
  const auto part = [&](auto count) { return static_cast<double>(count) / per_unit; };
  return {part(steps.x()), part(steps.y()), part(steps.z())};
}

}  // namespace

std::vector<v1::Shape> encode_shape(const sim::BodyReport& body) {
  const sim::BodyShape& shape = *body.shape;
  std::map<sim::ChunkPos, sim::Chunk> chunks;
  std::pair<const sim::ChunkPos, sim::Chunk>* last = nullptr;
  for (const sim::BodyBlock& block : shape.blocks) {
    const sim::ChunkPos pos = chunk_of(block.pos());
    if (last == nullptr || last->first != pos) last = &*chunks.try_emplace(pos).first;
    last->second.replace(sim::spot_of(block.x, block.z), sim::within_chunk(block.y), {},
                         {block.material, 0, block.variant});
  }
  std::vector<v1::Shape> parts;
  for (const auto& [pos, chunk] : chunks) {
    v1::Shape& part = parts.emplace_back();
    part.set_body(body.id);
    part.set_part(parts.size() - 1);
    part.set_parts(chunks.size());
    write(pos, part.mutable_chunk()->mutable_chunk());
    part.mutable_chunk()->set_data(encode_snapshot(chunk));
    part.mutable_chunk()->set_checksum(chunk.checksum());
  }
  write(shape.centre, parts.front().mutable_centre());
  write(shape.size, parts.front().mutable_size());
  parts.front().set_weight(shape.weight);
  return parts;
}

void write(const sim::BodyReport& from, v1::Body* to) {
  to->set_id(from.id);
  to->set_x(std::llround(from.position.x * per_cell));
  to->set_y(std::llround(from.position.y * per_cell));
  to->set_z(std::llround(from.position.z * per_cell));
  to->set_qx(in_steps(from.rotation.x, per_quaternion));
  to->set_qy(in_steps(from.rotation.y, per_quaternion));
  to->set_qz(in_steps(from.rotation.z, per_quaternion));
  to->set_qw(in_steps(from.rotation.w, per_quaternion));
  if (const sim::CellPos steps = in_steps(from.velocity, per_speed); steps != sim::CellPos{})
    write(steps, to->mutable_velocity());
  if (const sim::CellPos steps = in_steps(from.spin, per_spin); steps != sim::CellPos{})
    write(steps, to->mutable_spin());
}

void BodyMirror::add_part(const v1::Shape& part) {
  Arriving& arriving = arriving_[part.body()];
  if (part.part() == 0) arriving = {{read_cell(part.size()), read_vector(part.centre()), part.weight()}, part.parts()};
  const sim::ChunkPos pos = read_chunk(part.chunk().chunk());
  const sim::BodyShape& shape = arriving.shape;
  if (part.part() != arriving.received++ || part.part() >= arriving.parts ||
      arriving.parts > shape_cells.chunk_count() || !shape_cells.reaches(pos) ||
      !sim::Box{{1, 1, 1}, shape_cells.size()}.contains(shape.size) ||
      !(shape.centre.length() <= 2 * sim::BodyShape::widest))
    throw Malformed("a part of a body's shape is out of order or out of range");
  sim::Chunk chunk;
  const sim::LayerMask layers = apply_delta(part.chunk().data(), chunk);
  if (chunk.checksum() != part.chunk().checksum()) throw Malformed("a body's shape fails its checksum");
  sim::for_each_bit(layers, [&](int y) {
    const std::uint8_t* materials = chunk.layer(sim::material_plane, y);
    for (int spot = 0; spot < sim::layer_cells; ++spot) {
      if (materials[spot] == sim::air) continue;
      arriving.shape.blocks.push_back(
          sim::BodyBlock::of(cell_at(pos.column(), spot, corner_of(pos).y + y), chunk.at(spot, y)));
    }
  });
}

void BodyMirror::move(const v1::Body& pose) {
  constexpr double farthest = 1 << 26;
  const auto arriving = arriving_.find(pose.id());
  const bool is_renewed = arriving != arriving_.end() && arriving->second.received == arriving->second.parts &&
                          !arriving->second.shape.blocks.empty();
  const sim::Vector3 position = from_steps(pose, per_cell);
  const double length = std::hypot(std::hypot(pose.qx(), pose.qy()), std::hypot(pose.qz(), pose.qw()));
  if (!(is_renewed || bodies_.contains(pose.id())) || length == 0 || position.length() > farthest)
    throw Malformed("a body has no shape, or a pose that is out of range");
  sim::BodyReport& body = bodies_[pose.id()];
  if (is_renewed) {
    std::ranges::sort(arriving->second.shape.blocks, {}, &sim::BodyBlock::order);
    body.shape = std::make_shared<const sim::BodyShape>(std::move(arriving->second.shape));
    arriving_.erase(arriving);
  }
  body = {pose.id(),
          body.shape,
          position,
          {pose.qx() / length, pose.qy() / length, pose.qz() / length, pose.qw() / length},
          from_steps(pose.velocity(), per_speed),
          from_steps(pose.spin(), per_spin)};
}

}  // namespace cairn::proto
