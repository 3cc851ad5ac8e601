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

CrowdChange::CrowdChange(const Crowd& before, const Crowd& now) {
  std::string move;
  const auto add = [&](const Crowd::Entry* was, const Crowd::Entry* is) {
    const auto place_of = [](const Crowd::Entry* entry) {
      return entry != nullptr ? sim::Box::around(entry->cell, 0) : nowhere;
    };
    const bool stays = was != nullptr && is != nullptr;
    from.add(place_of(was));
    to.add(place_of(is));
    move.clear();
    if (stays && was->pose != is->pose) proto::append_move(is->id, was->pose, is->pose, move);
    moves.add(move);
    renamed.resize(to.words());
    if (stays && was->label != is->label) renamed.back() |= sim::bit(static_cast<int>(steps.size() % Places::per_word));
    steps.push_back(is != nullptr ? Step{is->id, static_cast<std::uint32_t>(is - now.entries.data())}
                                  : Step{was->id, 0});
  };
  auto earlier = before.entries.begin();
  for (const Crowd::Entry& entry : now.entries) {
    while (earlier != before.entries.end() && earlier->id < entry.id) add(&*earlier++, nullptr);
    add(earlier != before.entries.end() && earlier->id == entry.id ? &*earlier++ : nullptr, &entry);
  }
  while (earlier != before.entries.end()) add(&*earlier++, nullptr);
}

std::uint32_t CrowdChange::bit_of(sim::ObjectId id, std::size_t word) const {
  const std::size_t first = word * Places::per_word;
  const auto own = std::span(steps).subspan(first, std::min<std::size_t>(Places::per_word, steps.size() - first));
  if (id < own.front().id || id > own.back().id) return 0;
  const auto found = std::ranges::lower_bound(own, id, {}, &Step::id);
  return found->id == id ? sim::bit(static_cast<int>(found - own.begin())) : 0;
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
  thread_local std::string scratch;
  Splice moves(change.moves, scratch);
  for (std::size_t word = 0; word < change.to.words(); ++word) {
    const std::size_t first = word * Places::per_word;
    const std::uint32_t was_shown = change.from.overlapping(region_, word) & ~change.bit_of(own_.id, word);
    const std::uint32_t is_shown = change.to.overlapping(region, word) & ~change.bit_of(own, word);
    const std::uint32_t is_known = was_shown & is_shown & ~change.renamed[word];
    sim::for_each_bit(is_known, [&](int bit) { moves.add(first + bit); });
    sim::for_each_bit(is_shown & ~is_known, [&](int bit) {
      proto::write(news.crowd->reports[change.steps[first + bit].report], update.add_entered());
    });
    sim::for_each_bit(was_shown & ~is_shown, [&](int bit) { update.add_gone(change.steps[first + bit].id); });
  }
  update.set_moves(moves.joined().data(), moves.joined().size());
}

Frame AvatarView::follow(CrowdNews& news, const sim::Box& region, const Peer& client) {
  if (!last_frame_.expired() || (region.empty() && region_.empty() && (own_.id | client.standing.avatar) == 0))
    return nullptr;
  // It keeps its memory from one client to the next.
  thread_local v1::Avatars update;
  update.Clear();
  const std::shared_ptr<const Crowd>& crowd = news.crowd;
  tell_of_others(news, region, client.standing.avatar, update);
  tell_of_own(*crowd, client.standing, update);
  seen_ = region.empty() ? nullptr : crowd;
  region_ = region;
  if (update.ByteSizeLong() == 0) return nullptr;
  update.set_tick(crowd->tick);
  Frame frame = std::make_shared<const std::string>(proto::frame_field(v1::ServerMessage::kAvatarsFieldNumber, update));
  last_frame_ = frame;
  return frame;
}

}  // namespace cairn::server
