#include "server/relay/news_writer.hpp"

#include "proto/events.hpp"
#include "proto/objects.hpp"

namespace cairn::server {

void write_shape(const BodyFeed::Entry& body, wire::Shape* to) {
  to->set_body(body.report.id);
  to->set_shaped_in(body.shaped_in);
  for (const Frame& part : body.parts) to->add_frames(*part);
}

std::optional<wire::News> NewsWriter::write_news(const TickNews& news) {
  const BodyFeed& bodies = news.bodies;
  if (!wants_whole_news && news.events.empty() && bodies.version() == bodies_version_ &&
      bodies.just_encoded().empty() && std::ranges::equal(news.oozes, oozes_)) {
    return std::nullopt;
  }
  wire::News written;
  written.set_number(++news_number_);
  written.set_is_whole(std::exchange(wants_whole_news, false));
  for (const sim::Event& event : news.events) proto::write(event, written.add_events());
  for (const sim::OozeReport& ooze : news.oozes) proto::add_ooze(ooze, &written);
  oozes_.assign(news.oozes.begin(), news.oozes.end());

  for (const sim::ObjectId id : std::exchange(bodies_, {})) {
    if (bodies.find(id) == nullptr) written.add_gone(id);
  }
  for (const BodyFeed::Entry& entry : bodies.entries()) {
    bodies_.push_back(entry.report.id);
    if (!written.is_whole() && entry.moved_in <= bodies_version_) continue;
    wire::News::Body* body = written.add_bodies();
    body->set_id(entry.report.id);
    proto::write(entry.place, body->mutable_place());
    body->set_pose(entry.pose);
    body->set_shaped_in(entry.shaped_in);
  }
  bodies_version_ = bodies.version();
  for (const BodyFeed::Entry* entry : bodies.just_encoded()) write_shape(*entry, written.add_shapes());
  return written;
}

std::optional<wire::Crowd> NewsWriter::write_crowd(const Crowd& crowd,
                                                   const std::map<sim::ObjectId, Steering>& pilots) {
  // Even if none has moved: clients are told in every second tick, and this is their gateway's cue.
  if (!wants_whole_crowd && crowd.reports.empty() && avatars_.empty()) return std::nullopt;
  wire::Crowd written;
  written.set_number(++crowd_number_);
  written.set_is_whole(std::exchange(wants_whole_crowd, false));
  written.set_tick(crowd.tick);
  const std::vector<SteeredAvatar> old = std::exchange(avatars_, {});
  auto earlier = old.begin();
  for (const sim::AvatarReport& report : crowd.reports) {
    const auto found = pilots.find(report.id);
    const Steering pilot = found != pilots.end() ? found->second : Steering{};
    avatars_.push_back({report, pilot});
    for (; earlier != old.end() && earlier->report.id < report.id; ++earlier) written.add_gone(earlier->report.id);
    const SteeredAvatar* known = earlier != old.end() && earlier->report.id == report.id ? &*earlier++ : nullptr;
    if (written.is_whole()) known = nullptr;
    if (known != nullptr && known->report == report && known->pilot == pilot) continue;

    wire::Crowd::Avatar* to = written.add_avatars();
    proto::write(report, to->mutable_own());
    to->mutable_own()->set_input(pilot.input);
    to->mutable_own()->set_early(pilot.early);
    to->set_yaw(report.intent.yaw);
    to->set_pitch(report.intent.pitch);
    const auto label = [](const SteeredAvatar& of) {
      return std::tie(of.report.player, of.report.name, of.report.team, of.pilot.link, of.pilot.client);
    };
    if (known != nullptr && label(*known) == label(avatars_.back())) continue;
    to->mutable_label()->set_player(report.player);
    to->mutable_label()->set_name(report.name);
    to->mutable_label()->set_team(report.team);
    to->mutable_label()->set_link(pilot.link);
    to->mutable_label()->set_client(pilot.client);
  }
  for (; earlier != old.end(); ++earlier) written.add_gone(earlier->report.id);
  return written;
}

}  // namespace cairn::server
