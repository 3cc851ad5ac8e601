#include "server/stream/player_focus.hpp"

#include <set>

namespace cairn::server {

sim::Focus::Regions focus_around_players(const Streamer& streamer, int distance) {
  if (distance == 0) return std::nullopt;
  std::set<sim::Box> regions;
  streamer.for_each_client([&](const Peer& peer, const Subscription& seen) {
    if (peer.role < v1::ROLE_PLAYER || seen.region.empty()) return;
    const sim::CellPos size = seen.region.size();
    const sim::CellPos middle{seen.region.low.x + size.x / 2, 0, seen.region.low.z + size.z / 2};
    const sim::CellPos reach{distance, 0, distance};
    // Whole columns, so that it changes seldom, and players who are together share one.
    regions.insert(
        sim::Box::of(chunk_of(middle - reach)).joined(sim::Box::of(chunk_of(middle + reach - sim::CellPos{1, 0, 1}))));
  });
  if (regions.size() > sim::Focus::most_regions) return std::nullopt;
  return std::vector(regions.begin(), regions.end());
}

}  // namespace cairn::server
