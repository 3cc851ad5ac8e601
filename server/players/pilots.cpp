#include "server/players/pilots.hpp"

#include <spdlog/fmt/fmt.h>

#include "proto/edits.hpp"
#include "server/limits.hpp"
#include "server/refused.hpp"

namespace cairn::server {

Pilots::Pilots(std::span<const sim::ObjectReport> objects, const Roster& roster) {
  for (const sim::ObjectReport& object : objects) {
    if (const auto* avatar = std::get_if<sim::AvatarReport>(&object))
      pilots_[avatar->id] = {nullptr, roster.is_guest(avatar->player)};
  }
}

void Pilots::stamp(Request& request) {
  const Peer& from = *request.from;
  v1::ClientMessage& message = request.message;
  message.set_player(proto::is_edit(message) ? from.standing.player : 0);
  if (message.has_spawn_avatar()) {
    message.mutable_spawn_avatar()->set_name(from.name);
    message.mutable_spawn_avatar()->set_team(from.team);
  }
  if (message.has_remove_avatar() && message.remove_avatar().avatar() == 0)
    message.mutable_remove_avatar()->set_avatar(from.standing.avatar);
}

void Pilots::hear(const Request& input, std::uint64_t next_tick) {
  const Peer::Standing& standing = input.from->standing;
  const std::uint64_t tick = input.message.input().tick();
  const sim::Intent intent = proto::read_intent(input.message.input());
  if (!standing.quota->input_rate.take_one(limits::inputs_per_second, input.arrived))
    throw Refused(v1::Refusal::REASON_TOO_FAST, fmt::format("over {} inputs a second", limits::inputs_per_second));
  const auto pilot = pilots_.find(standing.avatar);
  if (pilot == pilots_.end()) throw Refused(v1::Refusal::REASON_NO_AVATAR, "this client has no avatar");
  if (!intent.is_in_range() || tick > next_tick + limits::input_ticks_ahead || !input.message.expect().empty()) {
    throw Refused(v1::Refusal::REASON_OUT_OF_RANGE,
                  fmt::format("an input has an x and z of -127 to 127, a yaw of 0 to 255, a pitch of -64 to 64, a tick "
                              "at most {} ahead, and no `expect`",
                              limits::input_ticks_ahead));
  }
  std::deque<Waiting>& inputs = pilot->second.inputs;
  const std::uint64_t due = std::max(tick, next_tick);
  while (!inputs.empty() && inputs.back().tick > due) inputs.pop_back();
  // The latest must count, or an avatar would run on after it was told to stop.
  if (inputs.size() == limits::waiting_inputs) inputs.pop_front();
  const auto early = static_cast<std::int64_t>(tick - next_tick);
  inputs.push_back({intent, due, input.message.number(),
                    tick == 0 ? 0 : static_cast<int>(std::max<std::int64_t>(early, INT16_MIN))});
}

std::optional<Pilots::Waiting> Pilots::take_input(Pilot& pilot, std::uint64_t tick, const sim::Intent& current) {
  std::optional<Waiting> taken;
  for (; !pilot.inputs.empty() && pilot.inputs.front().tick <= tick; pilot.inputs.pop_front()) {
    // A tap of the key must not be lost because its end came in the same tick.
    if (taken && taken->intent.jump && !current.jump && !pilot.inputs.front().intent.jump) break;
    taken = pilot.inputs.front();
  }
  return taken;
}

std::vector<Pilots::Command> Pilots::take_due(std::uint64_t tick, const sim::Engine& simulation) {
  std::vector<Command> commands;
  std::erase_if(pilots_, [&](const auto& entry) {
    const auto& [id, pilot] = entry;
    if (pilot.client && !pilot.client->closed() && !pilot.client->standing.kicked) return false;
    if (pilot.client) pilot.client->standing.avatar = 0;
    commands.push_back({0, proto::make_request(sim::RemoveAvatar{{}, id, pilot.is_guest})});
    return true;
  });
  for (auto& [id, pilot] : pilots_) {
    if (Peer& client = *pilot.client;
        std::exchange(client.standing.has_new_team, false) && simulation.avatar(id)->team != client.team) {
      const sim::Avatar& avatar = *simulation.avatar(id);
      commands.push_back({0, proto::make_request(sim::SpawnAvatar{{}, avatar.player, {}, avatar.label, client.team})});
      commands.push_back({0, proto::make_request(sim::SteerAvatar{{}, id, avatar.intent})});
    }
    if (pilot.inputs.empty()) continue;
    const sim::Intent current = simulation.avatar(id)->intent;
    const std::optional<Waiting> input = take_input(pilot, tick, current);
    if (!input) continue;
    pilot.last = input;
    pilot.client->standing.input = input->number;
    pilot.client->standing.early = input->early;
    if (input->intent != current)
      commands.push_back({pilot.client->id(), proto::make_request(sim::SteerAvatar{{}, id, input->intent})});
  }
  return commands;
}

bool Pilots::repeat_input(sim::ObjectId avatar) {
  const auto found = pilots_.find(avatar);
  if (found == pilots_.end()) return false;
  if (const std::optional<Waiting>& last = found->second.last) found->second.inputs.push_front(*last);
  return true;
}

void Pilots::settle(const std::shared_ptr<Peer>& from, const sim::Edit& edit, sim::ObjectId spawned) {
  const auto* removal = std::get_if<sim::RemoveAvatar>(&edit);
  if (removal == nullptr && (spawned == 0 || !std::holds_alternative<sim::SpawnAvatar>(edit))) return;
  if (const auto earlier = pilots_.extract(removal != nullptr ? removal->avatar : spawned))
    earlier.mapped().client->standing.avatar = 0;
  if (removal != nullptr) return;
  pilots_[from->standing.avatar = spawned] = {from, from->subject.empty()};
  from->standing.has_new_team = true;
}

}  // namespace cairn::server
