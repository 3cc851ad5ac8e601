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
  if (reply.ack().ooze() != 0) unclaimed_object_ = reply.ack().ooze();
}

v1::ClientMessage ReplayBot::next() {
  if (step_ == 0) objects_.clear();
  v1::ClientMessage message;
  message.ParseFromString(script_[step_].request);
  if (++step_ == script_.size()) {
    step_ = 0;
    lap_start_ += session_.seconds;
  }
  adapt(message);
  return message;
}

void ReplayBot::adapt(v1::ClientMessage& message) {
  using Message = v1::ClientMessage;
  switch (message.body_case()) {
    case Message::kSubscribe: {
      if (!message.subscribe().has_region()) return;
      v1::Box* region = message.mutable_subscribe()->mutable_region();
      if (const sim::Box seen = proto::read_box(*region).clipped(session_.bounds); !seen.empty())
        proto::write(seen, region);
      return move(region);
    }
    case Message::kFill:
      message.mutable_fill()->set_material(translate(message.fill().material()));
      return move(message.mutable_fill()->mutable_box());
    case Message::kSet:
      return move(message.mutable_set());
    case Message::kWhatIf:
      return move(message.mutable_what_if());
    case Message::kIgnite:
      return move(message.mutable_ignite()->mutable_box());
    case Message::kExplode:
      return move(message.mutable_explode()->mutable_centre());
    case Message::kSpawnOoze:
      message.mutable_spawn_ooze()->set_material(translate(message.spawn_ooze().material()));
      return move(message.mutable_spawn_ooze()->mutable_head());
    case Message::kSteerOoze:
      return message.mutable_steer_ooze()->set_ooze(own_object(message.steer_ooze().ooze()));
    case Message::kAskAwake:
      return move(message.mutable_ask_awake()->mutable_box());
    case Message::kInspect:
      return move(message.mutable_inspect()->mutable_position());
    case Message::kAskFlow:
      return move(message.mutable_ask_flow()->mutable_box());
    case Message::kListFields:
      return move(message.mutable_list_fields()->mutable_box());
    case Message::kHello:
    case Message::kPing:
    case Message::kSetWind:
    case Message::kResend:
    case Message::kAskStatus:
    case Message::kAdmin:
    case Message::kFocus:
    case Message::BODY_NOT_SET:
      return;
  }
}

std::uint32_t ReplayBot::own_object(std::uint32_t recorded) {
  if (unclaimed_object_ != 0 && !objects_.contains(recorded)) objects_[recorded] = std::exchange(unclaimed_object_, 0);
  return objects_.contains(recorded) ? objects_[recorded] : recorded;
}

}  // namespace cairn::client
