#include "formats/world/piecemeal.hpp"

#include <map>

#include "sim/world/working_memory.hpp"

namespace cairn::formats {
namespace {

constexpr std::size_t columns_per_piece = 8;
/// Time for a block to fall from the top of the tallest world.
constexpr int longest_wait = 600;

std::vector<sim::Edit> pieces_of(const sim::Place& place) {
  std::map<sim::ColumnPos, std::vector<sim::Placement>> by_column;
  for (const sim::Placement& cell : place.cells) by_column[column_of(cell.pos)].push_back(cell);
  std::vector<sim::Edit> pieces;
  for (std::size_t count = 0; const auto& [column, cells] : by_column) {
    if (count++ % columns_per_piece == 0) pieces.emplace_back(sim::Place{});
    sim::append(std::get<sim::Place>(pieces.back()).cells, cells);
  }
  return pieces;
}

template <class BoxEdit>
std::vector<sim::Edit> pieces_of(const BoxEdit& edit) {
  std::vector<sim::Edit> pieces;
  edit.box.for_each_column([&](sim::ColumnPos column) {
    BoxEdit piece = edit;
    piece.box =
        edit.box.clipped({cell_at(column, 0, edit.box.low.y), cell_at(column, sim::layer_cells - 1, edit.box.high.y)});
    pieces.emplace_back(piece);
  });
  return pieces;
}

}  // namespace

bool is_too_much_at_once(std::span<const sim::Edit> edits, const sim::Engine& simulation) {
  const sim::World& world = simulation.world();
  std::vector<sim::ColumnPos> columns;
  for (const sim::Edit& edit : edits) sim::append(columns, columns_of(edit, world.bounds()));
  return sim::bytes_to_hold(columns, simulation.pager().is_paging(), world) >
         sim::working_memory(simulation.settings().memory_cap) / 2 * 3;
}

Piecemeal::Piecemeal(sim::Engine& simulation, History& history) : simulation_(simulation), history_(history) {
  step(sim::SetFocus{std::vector<sim::Box>()});
}

bool Piecemeal::step(const sim::Edit& piece, const sim::Terms& terms) {
  const bool is_applied = !history_.step(simulation_, {&piece, 1}, {&terms, 1}).receipts.front().unexpected;
  const std::size_t room = sim::working_memory(simulation_.settings().memory_cap);
  for (int wait = 0; wait < longest_wait && simulation_.pager().bytes() > room; ++wait) history_.step(simulation_);
  return is_applied;
}

void Piecemeal::apply(const sim::Edit& edit, sim::Terms terms) {
  if (std::holds_alternative<sim::SetFocus>(edit)) return;
  std::vector<sim::Edit> pieces{edit};
  // Only if it must be cut, since a part of a building may not stand until the rest is there.
  if (is_too_much_at_once({&edit, 1}, simulation_)) {
    if (const auto* place = std::get_if<sim::Place>(&edit)) pieces = pieces_of(*place);
    if (const auto* fill = std::get_if<sim::Fill>(&edit)) pieces = pieces_of(*fill);
    if (const auto* ignite = std::get_if<sim::Ignite>(&edit)) pieces = pieces_of(*ignite);
  }
  for (const sim::Edit& piece : pieces) {
    if (!step(piece, terms)) return;
    terms.expected.clear();
  }
}

void Piecemeal::finish() {
  if (!simulation_.pager().is_paging()) step(sim::SetFocus{});
}

}  // namespace cairn::formats
