#include "server/gateway/news_reader.hpp"

#include "proto/events.hpp"
#include "proto/objects.hpp"

namespace cairn::server {

bool NewsReader::continues(Series& series, std::uint64_t number, bool is_whole) {
  if (number <= series.number) return false;
  const bool is_next = std::exchange(series.number, number) + 1 == number;
  if (series.is_sound && !is_next) metrics_.gaps.Increment();
  return series.is_sound = is_whole || (series.is_sound && is_next);
}

bool NewsReader::needs_whole(Series& series, std::uint64_t last_number, const wire::Pass& pass) {
  if (series.number < last_number && std::exchange(series.is_sound, false)) metrics_.gaps.Increment();
  if (series.is_sound || series.asked_in > pass.interests()) return false;
  series.asked_in = asking_.number;
  return true;
}

void NewsReader::take(const wire::Shape& shape) {
  std::vector<Frame> parts;
  for (const std::string& frame : shape.frames()) parts.push_back(std::make_shared<const std::string>(frame));
  bodies_.put_shape(shape.body(), shape.shaped_in(), std::move(parts));
}

void NewsReader::hear(const wire::News& news, bool is_current) {
  if (is_current) std::ranges::transform(news.events(), std::back_inserter(events_), proto::read_event);
  if (!continues(news_, news.number(), news.is_whole())) return;
  oozes_.clear();
  for (const sim::ObjectReport& ooze : proto::read_oozes(news)) oozes_.push_back(std::get<sim::OozeReport>(ooze));
  if (news.is_whole()) {
    std::set<sim::ObjectId> listed;
    for (const wire::News::Body& body : news.bodies()) listed.insert(body.id());
    bodies_.remove_if([&](sim::ObjectId id) { return !listed.contains(id); });
    asked_shapes_.clear();
  } else if (!news.gone().empty()) {
    bodies_.remove_if([&](sim::ObjectId id) { return std::binary_search(news.gone().begin(), news.gone().end(), id); });
  }
  for (const wire::News::Body& body : news.bodies())
    bodies_.put(body.id(), proto::read_box(body.place()), body.pose(), body.shaped_in());
  for (const wire::Shape& shape : news.shapes()) take(shape);
}

bool NewsReader::hear(const wire::Crowd& crowd) {
  if (!continues(crowd_, crowd.number(), crowd.is_whole())) return false;
  if (crowd.is_whole()) avatars_.clear();
  for (const sim::ObjectId id : crowd.gone()) avatars_.erase(id);
  for (const wire::Crowd::Avatar& told : crowd.avatars()) {
    const sim::AvatarReport moved = proto::read_own_avatar(told.own());
    auto& [report, pilot] = avatars_[moved.id];
    std::tie(report.id, report.walker, report.carry, report.current) =
        std::tie(moved.id, moved.walker, moved.carry, moved.current);
    report.intent.yaw = static_cast<std::uint8_t>(told.yaw());
    report.intent.pitch = told.pitch();
    pilot.input = told.own().input();
    pilot.early = told.own().early();
    if (!told.has_label()) continue;
    report.player = told.label().player();
    report.name = told.label().name();
    report.team = told.label().team();
    pilot.link = told.label().link();
    pilot.client = told.label().client();
  }
  return true;
}

void NewsReader::ask_for_shapes(const Audience& audience) {
  const auto earlier = std::exchange(asked_shapes_, {});
  if (!bodies_.lacks_shapes()) return;
  const std::vector<sim::Box> regions = audience.regions(v1::CHANNEL_CELLS);
  for (const BodyFeed::Entry& body : bodies_.entries()) {
    if (!body.parts.empty() || !overlaps_any(body.place, regions)) continue;
    if (!earlier.contains(*asked_shapes_.emplace(body.report.id, body.shaped_in).first))
      asking_.interest.add_shapes(body.report.id);
  }
}

void NewsReader::hear(const wire::Pass& pass, const Audience& audience) {
  if (needs_whole(news_, pass.news(), pass)) asking_.interest.set_whole_news(true);
  if (needs_whole(crowd_, pass.crowd(), pass)) asking_.interest.set_whole_crowd(true);
  for (const wire::Shape& shape : pass.shapes()) take(shape);
  if (news_.is_sound) ask_for_shapes(audience);
}

TickNews NewsReader::take_news(const v1::Tick& common) {
  TickNews news{common, oozes_, bodies_, std::exchange(events_, {})};
  news.common.set_pending_chunks(news_.is_sound ? 0 : 1);
  return news;
}

std::shared_ptr<const Crowd> NewsReader::make_crowd(std::uint64_t tick) const {
  std::vector<sim::ObjectReport> reports;
  reports.reserve(avatars_.size());
  for (const auto& [id, avatar] : avatars_) reports.emplace_back(avatar.report);
  return std::make_shared<const Crowd>(tick, reports);
}

}  // namespace cairn::server
