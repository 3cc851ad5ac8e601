#include "server/service/focus_planner.hpp"

#include <spdlog/spdlog.h>

namespace cairn::server {
namespace {

constexpr int square_bits = 2, square_cells = FocusPlanner::square_side * sim::chunk_edge;
static_assert(1 << square_bits == FocusPlanner::square_side);

sim::ColumnPos square_of(sim::ColumnPos column) { return {column.x >> square_bits, column.z >> square_bits}; }

/// With a margin of one column. A column that resumes wakes its neighbours, and were they then paused for that, two
/// squares would keep each other busy for ever.
sim::Box box_of(sim::ColumnPos square) {
  const sim::CellPos corner{square.x * square_cells, 0, square.z * square_cells};
  return sim::Box{corner, corner + sim::CellPos{square_cells - 1, 0, square_cells - 1}}.grown(sim::chunk_edge);
}

/// The squares must be in order. Those in a row make one box.
std::vector<sim::Box> boxes_of(const std::set<sim::ColumnPos>& squares) {
  std::vector<sim::Box> boxes;
  for (const sim::ColumnPos square : squares) {
    if (squares.contains({square.x, square.z - 1})) {
      boxes.back() = boxes.back().joined(box_of(square));
    } else {
      boxes.push_back(box_of(square));
    }
  }
  return boxes;
}

}  // namespace

// A world that was saved while it took turns must not resume all at once.
FocusPlanner::FocusPlanner(Source& source, const Streamer& streamer, Loader& loader, int simulation_distance)
    : source_(source),
      streamer_(streamer),
      loader_(loader),
      distance_(simulation_distance),
      is_rationing_(source.is_paging() && source.world().focus().regions() && simulation_distance == 0) {}

std::vector<sim::CellPos> FocusPlanner::players_middles() const {
  std::vector<sim::CellPos> middles;
  streamer_.for_each_client([&](const std::shared_ptr<Peer>& peer, const Subscription& seen) {
    if (const sim::Avatar* avatar = source_.simulation()->avatar(peer->standing.avatar)) {
      const sim::CellPos place = avatar->walker.position.holder();
      middles.push_back({place.x, 0, place.z});
    }
    if (peer->role < v1::ROLE_PLAYER || seen.region.empty()) return;
    middles.push_back({seen.region.low.x + seen.region.size().x / 2, 0, seen.region.low.z + seen.region.size().z / 2});
  });
  return middles;
}

sim::Focus::Regions FocusPlanner::within_distance() const {
  if (distance_ == 0) return std::nullopt;
  std::set<sim::Box> regions;
  const sim::CellPos reach{distance_, 0, distance_};
  for (const sim::CellPos middle : players_middles()) {
    // Whole columns, so that it changes seldom, and players who are together share one.
    regions.insert(
        sim::Box::of(chunk_of(middle - reach)).joined(sim::Box::of(chunk_of(middle + reach - sim::CellPos{1, 0, 1}))));
  }
  if (regions.size() > sim::SetFocus::most_regions) return std::nullopt;
  return std::vector(regions.begin(), regions.end());
}

std::size_t FocusPlanner::hold(std::span<const sim::ColumnPos> columns, std::set<sim::ColumnPos>& held) const {
  const sim::Engine& simulation = *source_.simulation();
  std::size_t total = 0;
  for (const sim::ColumnPos column : columns) {
    for_each_column_around(column, 1, [&](sim::ColumnPos near) {
      if (!simulation.world().bounds().reaches(near) || !held.insert(near).second) return;
      const bool is_analysed = simulation.structure().find_field(near) != nullptr;
      total += is_analysed ? simulation.pager().bytes(near)
                           : std::max(usual_column_bytes(simulation.world()), simulation.pager().bytes(column));
    });
  }
  return total;
}

std::vector<sim::ColumnPos> FocusPlanner::by_claim(const Squares& squares) const {
  std::set<sim::ColumnPos> near_players;
  for (const sim::CellPos middle : players_middles())
    sim::Box::around(middle, sim::chunk_edge).for_each_column([&](sim::ColumnPos near) {
      near_players.insert(square_of(near));
    });
  const auto claim = [&](sim::ColumnPos square) {
    const auto found = turns_.find(square);
    const Turn turn = found != turns_.end() ? found->second : Turn{};
    const bool has_turn = turn.stage == Stage::loading || turn.stage == Stage::running;
    const bool is_favoured = near_players.contains(square) && turn.stage != Stage::passed_over;
    const bool has_time_left = has_turn && !is_spent(turn);
    return std::tuple(!is_favoured, !has_time_left, has_turn && !has_time_left, turn.since);
  };
  std::vector<std::pair<decltype(claim({})), sim::ColumnPos>> claims;
  for (const auto& entry : squares) claims.emplace_back(claim(entry.first), entry.first);
  std::ranges::sort(claims);
  std::vector<sim::ColumnPos> ordered;
  ordered.reserve(claims.size());
  for (const auto& entry : claims) ordered.push_back(entry.second);
  return ordered;
}

FocusPlanner::Stage FocusPlanner::next_stage(const Turn& turn, bool has_share, bool is_loaded) const {
  if (is_loaded) return Stage::running;
  if (!has_share) return turn.stage == Stage::passed_over ? Stage::passed_over : Stage::waiting;
  return turn.stage == Stage::loading && is_spent(turn) ? Stage::passed_over : Stage::loading;
}

sim::Focus::Regions FocusPlanner::ration(const Squares& squares, const sim::Focus::Regions& otherwise) {
  // Asking for a square keeps it in memory, so one that is still loading has taken its share too.
  std::set<sim::ColumnPos> asked, chosen, held;
  std::size_t bytes = 0;
  for (const sim::ColumnPos square : by_claim(squares)) {
    const std::vector<sim::ColumnPos>& columns = squares.at(square);
    bytes += hold(columns, held);
    if (!asked.empty() &&
        (bytes > sim::working_memory(source_.memory_cap()) / 2 || asked.size() == sim::SetFocus::most_regions))
      break;
    asked.insert(square);
    sim::Survey survey(columns, source_.world().bounds());
    if (loader_.examine(survey)) chosen.insert(square);
  }
  if (chosen.size() == squares.size()) {
    spdlog::info("all that moves fits in memory again");
    is_rationing_ = false;
    turns_.clear();
    return otherwise;
  }
  std::erase_if(turns_, [&](const auto& entry) { return !squares.contains(entry.first); });
  for (const auto& entry : squares) {
    Turn& turn = turns_[entry.first];
    const Stage stage = next_stage(turn, asked.contains(entry.first), chosen.contains(entry.first));
    if (stage != turn.stage) turn = {stage, source_.tick()};
  }
  return boxes_of(chosen);
}

sim::Focus::Regions FocusPlanner::plan() {
  sim::Focus::Regions wanted = within_distance();
  const sim::World& world = source_.world();
  if (!source_.is_paging()) return wanted;
  const std::size_t room = sim::working_memory(source_.memory_cap()) / 4 * 3;
  if (!is_rationing_ && source_.bytes() <= room) return wanted;

  std::set<sim::ColumnPos> busy = source_.simulation()->pager().changing();
  if (is_rationing_) busy.insert(world.focus().paused().begin(), world.focus().paused().end());
  sim::Focus in_range(wanted, {});
  std::erase_if(busy,
                [&](sim::ColumnPos column) { return !world.bounds().reaches(column) || !in_range.covers(column); });
  if (!is_rationing_) {
    std::set<sim::ColumnPos> held;
    if (hold(std::vector(busy.begin(), busy.end()), held) <= room) return wanted;
    spdlog::warn("more is moving than memory-mib holds, so parts of the world take turns");
    is_rationing_ = true;
  }
  Squares squares;
  for (const sim::ColumnPos column : busy) squares[square_of(column)].push_back(column);
  return ration(squares, wanted);
}

}  // namespace cairn::server
