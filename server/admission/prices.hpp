#pragma once

#include "server/limits.hpp"
#include "server/net/inbox.hpp"
#include "server/source.hpp"

namespace cairn::server {

/// What a request would make the server do and hold.
struct Price {
  Work work = 0;                          ///< In the tick that takes it.
  std::size_t built_bytes = 0;            ///< At most, that it would add to the world.
  std::vector<sim::ColumnPos> columns{};  ///< They must be in memory, and analysed if `needs_analysis`.
  bool needs_analysis = true;
  std::int64_t area = 0;  ///< In cells, seen from above.
};

/// What any request costs, even one that is refused.
Work price_of_reading(const Request& request);
Price price_of(const sim::Edit& edit, const sim::World& world);
/// What it is likely to cost in the ticks after that, until all is at rest again. It reads the cells.
Work aftermath_of(const sim::Edit& edit, const sim::World& world);
/// Throws Refused if a player's edit or what-if covers more ground than a tick has time for.
void require_area(const Price& price, const Limits& limits, const sim::Scene& scene);
/// Throws Refused if the world could not take it, after edits that may add `waiting_bytes`.
void require_room(const Price& price, std::size_t waiting_bytes, const sim::World& world, const Limits& limits);
/// The most columns that one request may reach.
int columns_per_edit(v1::Role role, const Limits& limits, const sim::Scene& scene);

}  // namespace cairn::server
