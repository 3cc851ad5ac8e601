#include "server/audience/avatar_view.hpp"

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

void AvatarView::tell_of_others(const Crowd& crowd, const sim::Box& region, sim::ObjectId own,
                                v1::Avatars& update) const {
  const auto was_shown = [&](const Crowd::Entry& entry) { return entry.id != own_.id && region_.contains(entry.cell); };
  std::string& moves = *update.mutable_moves();
  auto before = seen_->entries.begin();
  const auto pass_until = [&](std::uint64_t id) {
    for (; before != seen_->entries.end() && before->id < id; ++before) {
      if (was_shown(*before)) update.add_gone(before->id);
    }
  };
  for (const Crowd::Entry& entry : crowd.entries) {
    if (entry.id == own || !region.contains(entry.cell)) continue;
    pass_until(entry.id);
    const Crowd::Entry* known = before != seen_->entries.end() && before->id == entry.id ? &*before++ : nullptr;
    if (known == nullptr || !was_shown(*known) || known->label != entry.label) {
      proto::write(crowd.reports[&entry - crowd.entries.data()], update.add_entered());
    } else if (known->pose != entry.pose) {
      proto::append_move(entry.id, known->pose, entry.pose, moves);
    }
  }
  pass_until(UINT64_MAX);
}

Frame AvatarView::follow(const std::shared_ptr<const Crowd>& crowd, const sim::Box& region, const Peer& client) {
  if (!last_frame_.expired() || (region.empty() && region_.empty() && (own_.id | client.standing.avatar) == 0))
    return nullptr;
  v1::ServerMessage message;
  v1::Avatars& update = *message.mutable_avatars();
  tell_of_others(*crowd, region, client.standing.avatar, update);
  tell_of_own(*crowd, client.standing, update);
  seen_ = region.empty() ? std::make_shared<Crowd>() : crowd;
  region_ = region;
  if (update.ByteSizeLong() == 0) return nullptr;
  update.set_tick(crowd->tick);
  Frame frame = make_frame(message);
  last_frame_ = frame;
  return frame;
}

}  // namespace cairn::server
