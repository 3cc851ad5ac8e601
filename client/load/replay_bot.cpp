#include "client/load/replay_bot.hpp"

#include <random>
#include <utility>

#include "core/cell.hpp"
#include "proto/geometry.hpp"

namespace cairn::client {

ReplayBot::ReplayBot(const Session& session, std::size_t index, const v1::Welcome& welcome, std::uint64_t seed,
                     double speed)
    : session_(session),
      script_(session.scripts[index % session.scripts.size()]),
      welcome_(welcome),
      world_(proto::read_box(welcome.bounds())),
      speed_(speed) {
  if (index < session.scripts.size()) return;
  std::mt19937_64 random(seed);
  offset_ = {static_cast<int>(random() % world_.size().x), 0, static_cast<int>(random() % world_.size().z)};
  delay_ = std::uniform_real_distribution(0.0, std::min(1.0, session.seconds / speed))(random);
}

sim::CellPos ReplayBot::shift_at(sim::CellPos place) const {
  place = session_.bounds.clamp(place);
  const sim::CellPos moved = place - session_.bounds.low + offset_;
  return world_.low + sim::CellPos{moved.x % world_.size().x, moved.y, moved.z % world_.size().z} - place;
}

void ReplayBot::move(v1::Position* position, sim::CellPos shift) const {
  // What was outside the world stays as it was, to be refused again.
  if (const sim::CellPos pos = proto::read_cell(*position); session_.bounds.contains(pos)) {
    proto::write(world_.clamp(pos + shift), position);
  }
}

void ReplayBot::move(v1::Position* position) const { move(position, shift_at(proto::read_cell(*position))); }

void ReplayBot::move(v1::Box* box) const {
  const sim::Box given = proto::read_box(*box);
  if (!session_.bounds.contains(given)) return;
  const sim::CellPos shift = shift_at(given.low + sim::CellPos{given.size().x / 2, 0, given.size().z / 2});
  move(box->mutable_low(), shift);
  move(box->mutable_high(), shift);
}

void ReplayBot::move(v1::SetCells* cells) const {
  if (cells->cells().empty()) return;
  const sim::CellPos shift = shift_at(proto::read_cell(cells->cells(0).position()));
  for (v1::Placement& cell : *cells->mutable_cells()) {
    move(cell.mutable_position(), shift);
    cell.set_material(translate(cell.material()));
  }
}

std::uint32_t ReplayBot::translate(std::uint32_t material) const {
  const auto name = session_.materials.find(material);
  if (name == session_.materials.end()) return sim::outside;
  for (const v1::Material& known : welcome_.materials()) {
    if (known.name() == name->second) return known.id();
  }
  return sim::outside;
}

void ReplayBot::hear_reply(const v1::ServerMessage& reply) {
  if (const std::uint32_t made = reply.ack().ooze() | reply.ack().body(); made != 0) unclaimed_object_ = made;
}

v1::ClientMessage ReplayBot::next() {
  if (step_ == 0) objects_.clear();
  v1::ClientMessage message;
  message.ParseFromString(script_[step_].request);
  if (++step_ == script_.size()) {
    step_ = 0;
    lap_start_ += session_.seconds;
  }
  const sim::Box seen = proto::read_box(message.subscribe().region()).clipped(session_.bounds);
  if (message.subscribe().has_region() && !seen.empty())
    proto::write(seen, message.mutable_subscribe()->mutable_region());
  adapt(message);
  for (v1::Expect& expect : *message.mutable_expect()) {
    move(expect.mutable_box());
    for (std::uint32_t& material : *expect.mutable_materials()) material = translate(material);
  }
  return message;
}

void ReplayBot::adapt(google::protobuf::Message& message) {
  using google::protobuf::DynamicCastToGenerated;
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const google::protobuf::FieldDescriptor* field = message.GetDescriptor()->field(i);
    if (field->is_repeated() || field->name() == "heading") continue;
    if (field->type() == google::protobuf::FieldDescriptor::TYPE_UINT32) {
      const std::uint32_t number = reflection.GetUInt32(message, field);
      if (field->name() == "material") reflection.SetUInt32(&message, field, translate(number));
      if (field->name() == "ooze" || field->name() == "body") reflection.SetUInt32(&message, field, own_object(number));
    }
    if (field->message_type() == nullptr || !reflection.HasField(message, field)) continue;
    google::protobuf::Message* part = reflection.MutableMessage(&message, field);
    if (auto* position = DynamicCastToGenerated<v1::Position>(part)) {
      move(position);
    } else if (auto* box = DynamicCastToGenerated<v1::Box>(part)) {
      move(box);
    } else if (auto* cells = DynamicCastToGenerated<v1::SetCells>(part)) {
      move(cells);
    } else {
      adapt(*part);
    }
  }
}

std::uint32_t ReplayBot::own_object(std::uint32_t recorded) {
  if (unclaimed_object_ != 0 && !objects_.contains(recorded)) objects_[recorded] = std::exchange(unclaimed_object_, 0);
  return objects_.contains(recorded) ? objects_[recorded] : recorded;
}

}  // namespace cairn::client
