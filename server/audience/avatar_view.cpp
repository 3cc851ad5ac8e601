#include "server/audience/avatar_view.hpp"

#include <cstring>

namespace cairn::server {

Crowd::Crowd(std::uint64_t tick, std::span<const sim::ObjectReport> objects) : tick(tick) {
  for (const sim::ObjectReport& object : objects) {
    const auto* avatar = std::get_if<sim::AvatarReport>(&object);
    if (avatar == nullptr) continue;
    const std::hash<std::string> hash;
    entries.push_back({avatar->id, avatar->walker.position.holder(),
                       sim::combine(hash(avatar->name), hash(avatar->team)), proto::AvatarPose::of(*avatar)});
    reports.push_back(*avatar);
  }
}

CrowdChange::CrowdChange(const Crowd& before, const Crowd& now) {
  steps.reserve(now.entries.size());
  auto earlier = before.entries.begin();
  const auto pass_until = [&](std::uint64_t id) {
    for (; earlier != before.entries.end() && earlier->id < id; ++earlier)
      steps.push_back({earlier->id, 0, earlier->cell, absent, 0, 0, false});
  };
  for (std::uint32_t index = 0; const Crowd::Entry& entry : now.entries) {
    pass_until(entry.id);
    const Crowd::Entry* known = earlier != before.entries.end() && earlier->id == entry.id ? &*earlier++ : nullptr;
    const auto first = static_cast<std::uint32_t>(moves.size());
    if (known != nullptr && known->pose != entry.pose) proto::append_move(entry.id, known->pose, entry.pose, moves);
    steps.push_back({entry.id, index++, known != nullptr ? known->cell : absent, entry.cell, first,
                     static_cast<std::uint8_t>(moves.size() - first), known != nullptr && known->label != entry.label});
  }
  pass_until(UINT64_MAX);
  moves.append(longest_move, 0);
}

const CrowdChange& CrowdNews::since(const std::shared_ptr<const Crowd>& before) {
  static const Crowd none(0, {});
  const std::scoped_lock lock(mutex_);
  return changes_.try_emplace(before, before ? *before : none, *crowd).first->second;
}

void AvatarView::tell_of_own(const Crowd& crowd, const Peer::Standing& standing, v1::Avatars& update) {
  const auto found = std::ranges::lower_bound(crowd.reports, standing.avatar, {}, &sim::AvatarReport::id);
  sim::AvatarReport own;
  if (found != crowd.reports.end() && found->id == standing.avatar) own = *found;
  if (own == own_ && (own.id == 0 || standing.input == input_)) return;
  own_ = std::move(own);
  v1::OwnAvatar* to = update.mutable_own();
  if (own_.id == 0) return;
  proto::write(own_, to);
  to->set_input(input_ = standing.input);
  to->set_early(standing.early);
}

void AvatarView::tell_of_others(CrowdNews& news, const sim::Box& region, sim::ObjectId own, v1::Avatars& update) const {
  if (region.empty() && region_.empty()) return;
  const CrowdChange& change = news.since(seen_);
  thread_local std::string moves;
  moves.resize(std::max(moves.size(), change.moves.size()));
  char* end = moves.data();
  // Without a branch, since which of a crowd are in a region cannot be predicted.
  const auto is_within = [](const sim::Box& box, sim::CellPos cell) {
    return (cell.x >= box.low.x) & (cell.x <= box.high.x) & (cell.y >= box.low.y) & (cell.y <= box.high.y) &
           (cell.z >= box.low.z) & (cell.z <= box.high.z);
  };
  const sim::Box before = region_, now = region;
  const char* all_moves = change.moves.data();
  for (const sim::ObjectId own_before = own_.id; const CrowdChange::Step& step : change.steps) {
    const int was_shown = is_within(before, step.from) & (step.id != own_before);
    const int is_shown = is_within(now, step.to) & (step.id != own);
    if (was_shown == is_shown && !step.is_renamed) [[likely]] {
      std::memcpy(end, all_moves + step.move, CrowdChange::longest_move);
      end += step.move_bytes & -is_shown;
    } else if (is_shown != 0) {
      proto::write(news.crowd->reports[step.report], update.add_entered());
    } else if (was_shown != 0) {
      update.add_gone(step.id);
    }
  }
  update.set_moves(moves.data(), end - moves.data());
}

Frame AvatarView::follow(CrowdNews& news, const sim::Box& region, const Peer& client) {
  if (!last_frame_.expired() || (region.empty() && region_.empty() && (own_.id | client.standing.avatar) == 0))
    return nullptr;
  v1::ServerMessage message;
  v1::Avatars& update = *message.mutable_avatars();
  const std::shared_ptr<const Crowd>& crowd = news.crowd;
  tell_of_others(news, region, client.standing.avatar, update);
  tell_of_own(*crowd, client.standing, update);
  seen_ = region.empty() ? nullptr : crowd;
  region_ = region;
  if (update.ByteSizeLong() == 0) return nullptr;
  update.set_tick(crowd->tick);
  Frame frame = make_frame(message);
  last_frame_ = frame;
  return frame;
}

}  // namespace cairn::server
