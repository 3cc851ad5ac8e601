#include "server/audience/subscription.hpp"

#include "proto/geometry.hpp"
#include "server/refused.hpp"

namespace cairn::server {

void require_channel(v1::Channel channel) {
  if (!v1::Channel_IsValid(channel)) throw Refused(v1::Refusal::REASON_UNSUPPORTED, "there is no such channel");
}

Subscription Subscription::read(std::uint64_t number, const v1::Subscribe& given, const sim::Box& bounds) {
  Subscription subscription{.number = number};
  for (const v1::KnownChunk& chunk : given.known()) {
    require_channel(chunk.channel());
    subscription.known[chunk.channel()].push_back({proto::read_chunk(chunk.chunk()), chunk.checksum()});
  }
  const sim::Box inside = given.has_region() ? proto::read_box(given.region()).clipped(bounds) : nowhere;
  if (inside.empty()) return subscription;
  subscription.region = sim::Box::of(sim::chunk_of(inside.low)).joined(sim::Box::of(sim::chunk_of(inside.high)));
  subscription.wants = {true, given.stress(), given.heat(), given.quantity(), given.flow()};
  subscription.avatars = given.avatars();
  return subscription;
}

void Subscription::write(v1::Subscribe* to) const {
  if (!region.empty()) proto::write(region, to->mutable_region());
  to->set_stress(wants[v1::CHANNEL_STRESS]);
  to->set_heat(wants[v1::CHANNEL_HEAT]);
  to->set_quantity(wants[v1::CHANNEL_QUANTITY]);
  to->set_flow(wants[v1::CHANNEL_FLOW]);
  to->set_avatars(avatars);
  for (std::size_t channel = 0; channel < channels; ++channel) {
    for (const auto& [pos, checksum] : known[channel]) {
      v1::KnownChunk* chunk = to->add_known();
      proto::write(pos, chunk->mutable_chunk());
      chunk->set_channel(static_cast<v1::Channel>(channel));
      chunk->set_checksum(checksum);
    }
  }
}

void Subscription::replace_with(Subscription later) {
  for (std::size_t channel = 0; channel < channels; ++channel) {
    if (later.known[channel].empty()) later.known[channel] = std::move(known[channel]);
  }
  *this = std::move(later);
}

}  // namespace cairn::server
