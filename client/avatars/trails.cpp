#include "client/avatars/trails.hpp"

namespace cairn::client {

void Trails::apply(const v1::Avatars& update) {
  constexpr std::size_t most_samples = 12;
  proto::apply(update, latest_);
  for (const sim::ObjectId id : update.gone()) trails_.erase(id);
  const auto tick = static_cast<double>(update.tick());
  for (const auto& [id, avatar] : latest_) {
    std::deque<Sample>& trail = trails_[id];
    if (!trail.empty() && trail.back().walker == avatar.walker && trail.back().intent == avatar.intent) continue;
    // Nothing is said of one that stands still, so it set off only since the last message was due.
    if (!trail.empty() && trail.back().tick < tick - ticks_per_message)
      trail.push_back({tick - ticks_per_message, trail.back().walker, trail.back().intent});
    trail.push_back({tick, avatar.walker, avatar.intent});
    while (trail.size() > most_samples) trail.pop_front();
  }
}

Pose Trails::pose(sim::ObjectId id, double tick) const {
  constexpr double turn = 256;
  const std::deque<Sample>& trail = trails_.at(id);
  const auto next = std::ranges::upper_bound(trail, tick, {}, &Sample::tick);
  const Sample& from = next == trail.begin() ? *next : *(next - 1);
  const Sample& to = next == trail.end() ? from : *next;
  const double share = &from == &to ? 0 : (tick - from.tick) / (to.tick - from.tick);
  Pose pose = Pose::between(from.walker, to.walker, share);
  pose.yaw = std::fmod(turn + from.intent.yaw + share * std::remainder(to.intent.yaw - from.intent.yaw, turn), turn);
  pose.pitch = std::lerp(from.intent.pitch, to.intent.pitch, share);
  return pose;
}

}  // namespace cairn::client
